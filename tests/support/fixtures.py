import gc
import os
import shutil
import weakref

import pytest

from dsh_lsp.disk.tree import Tree
from dsh_lsp.internal import texts
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.wire.process import Process
from dsh_tool_lsp.code.source.document import Document
from tests.support.fake import Fake
from tests.support.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve() / "project")


@pytest.fixture
def untrusted(home):
    """Nothing is trusted, as for a new user."""
    shutil.rmtree(home / "lsp-trusted")


@pytest.fixture
def another_user():
    """An owner and a group to give a file to."""
    if os.geteuid() != 0:
        pytest.skip("only root can give a file away")
    return 4321, 8765


@pytest.fixture
async def fake(project):
    """A fake server, and two files for it. The test fails if one of its processes is left running."""
    project.write({"a.fake": "alpha beta\ngamma alpha\n", "b.fake": "beta\n  alpha\n"})
    async with Fake() as server:
        yield server


@pytest.fixture
def alive(monkeypatch):
    """What has been made for servers and not yet freed, with the cycle collector off."""
    made = weakref.WeakSet()

    def recording(initialize):
        def record(self, *arguments):
            made.add(self)
            initialize(self, *arguments)

        return record

    for kind in (Client, Process, Tree):
        monkeypatch.setattr(kind, "__init__", recording(kind.__init__))
    gc.disable()
    yield lambda: sorted(type(each).__name__ for each in made)
    gc.enable()


@pytest.fixture
def make_unreadable(monkeypatch):
    """For the search, and one file at a time."""
    read = texts.read_bytes

    def make(name):
        def refusing(path, limit):
            if str(path).endswith(name):
                raise PermissionError(13, "Permission denied")
            return read(path, limit)

        monkeypatch.setattr(texts, "read_bytes", refusing)

    return make


@pytest.fixture
def parsed(monkeypatch):
    """The paths of the files whose trees have been asked for."""
    paths, tree = set(), Document.tree
    monkeypatch.setattr(Document, "tree", lambda document: paths.add(document.path) or tree(document))
    return paths
