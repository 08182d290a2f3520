"""Routing, and the guarded reader."""

import os

import pytest

from dsh_lsp.kit.uris import path_of
from tests.support import lacking
from tests.support.stub import ENTRY, Stub


async def test_an_extension_without_a_server_lists_those_that_have_one(project):
    entry = {"host": "stub", "extensionToLanguage": {".b": "b", ".a": "a"}}
    async with project.mounted(entry, [Stub()]) as ask:
        for name in ("x.c", "Makefile"):
            reply = await ask.hover(f"{name}:1:1")
            assert reply.text.startswith("LSP_UNAVAILABLE: ")
            assert "are .a, .b" in reply.text


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.txt", "does not exist"),
        ("folder.txt", "a folder"),
        pytest.param("fifo.txt", "not a regular file", marks=lacking.FIFOS),
        ("latin.txt", "not UTF-8 (byte 0xe9 on line 2)"),
        ("utf16.txt", "not UTF-8"),
        ("unmarked.txt", "not UTF-8"),
        ("large.txt", "101 bytes, over the limit of 100; raise maxDocumentBytes"),
        ("../project-next-door.txt", "outside the workspace"),
        pytest.param("link.txt", "outside the workspace", marks=lacking.SYMLINKS),
        pytest.param("loop.txt", "symbolic links", marks=lacking.SYMLINKS),
        ("x" * 300 + ".txt", "cannot read" if os.name == "nt" else "too long"),
        ("\ud800.txt", "cannot read" if os.name == "nt" else "no path can"),
    ],
    ids=ascii,
)
async def test_no_server_sees_a_rejected_source(project, name, cause):
    project.write({"folder.txt/a": "", "latin.txt": b"a\ncaf\xe9", "large.txt": "x" * 101})
    project.write({"utf16.txt": "ab".encode("utf-16"), "unmarked.txt": "ab".encode("utf-16-le")})
    project.write({"../project-next-door.txt": "secret"})
    if os.name != "nt":
        os.mkfifo(project / "fifo.txt")
        os.symlink("../project-next-door.txt", project / "link.txt")
        os.symlink("loop.txt", project / "loop.txt")
    project.configure(ENTRY, maxDocumentBytes=100)
    async with project.mounted(plugins=[stub := Stub()]) as ask:
        reply = await ask.hover(f"{name}:1:1")
    assert reply.text.startswith("LSP_SOURCE_REJECTED: ")
    assert cause in reply.text
    assert stub.queries == []


@lacking.SYMLINKS
async def test_a_source_is_resolved_and_has_no_byte_order_mark(project):
    project.write({"real/a.TXT": "\ufeffone\r\n"})
    os.symlink("real/a.TXT", project / "link.txt")
    async with project.mounted(ENTRY, [Stub()]) as ask:
        source = ask.lsp.read("link.txt")
    assert (source.workspace, source.path) == (project.root, project / "real/a.TXT")
    assert (source.text, source.language_id) == ("one\r\n", "text")


async def test_a_worktree_is_a_workspace_of_its_own_and_a_submodule_is_not(project):
    project.write({"tree/.git": "gitdir: /x/.git/worktrees/tree\n", "tree/src/a.txt": ""})
    project.write({"module/.git": "gitdir: ../.git/modules/module\n", "module/a.txt": ""})
    async with project.mounted(ENTRY, [Stub()]) as ask:
        assert ask.lsp.read("tree/src/a.txt").workspace == project / "tree"
        assert ask.lsp.read("module/a.txt").workspace == project.root


@pytest.mark.parametrize(
    ("uri", "windows", "path"),
    [
        ("file:///a/%5Bid%5D%20b.ts", False, "/a/[id] b.ts"),
        ("file:///a/[id] b#1.ts", False, "/a/[id] b#1.ts"),
        ("file://localhost/a", False, "/a"),
        ("file:/a", False, "/a"),
        ("file://elsewhere/a", False, None),
        ("file:///a%00", False, None),
        ("jdt://contents/a", False, None),
        ("file:///c%3A/Code/a%20b.py", True, "C:\\Code\\a b.py"),
        ("file:///C:/Code/a.py", True, "C:\\Code\\a.py"),
        ("file://share/code/a.py", True, "\\\\share\\code\\a.py"),
    ],
)
def test_uris_are_compared_as_decoded_paths(uri, windows, path):
    assert path_of(uri, windows=windows) == path
