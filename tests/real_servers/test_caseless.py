"""On a disk that ignores case and Unicode form, and sends no events, a file has one name and a call sweeps once."""

import os
import subprocess
import sys
from ctypes.util import find_library
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

import pytest

from dsh_lsp.disk.tree import Tree
from tests.support import servers
from tests.support.project import CHECKOUT, Project

FILES = {
    "Shop/Lib.py": "def total(): ...\n",
    "app.py": "from Shop.Lib import total\ndef main(): total()\n",
    "top.py": "from app import main\ndef start(): main()\n",
}
PLACES = ["Shop/Lib.py:1:5", "app.py:1:22", "app.py:2:13"]


@pytest.fixture
def mount_point():
    """Below /dev, where a mount gives no sandboxed test that runs beside this one another daemon."""
    with TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder).resolve()


@pytest.fixture
def project(tmp_path, mount_point):
    if not (os.access("/dev/fuse", os.W_OK) and find_library("fuse")):
        pytest.skip("it needs /dev/fuse, and libfuse2, which scripts/install-servers installs")
    store, point = Project(tmp_path / "store"), Project(mount_point)
    command = [sys.executable, CHECKOUT / "tests/support/caseless_disk.py", store.root, point.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as disk:
        try:
            assert disk.stdout.readline(), "the disk was not mounted"
            yield Project(point / "Project").write(FILES)
        finally:
            disk.terminate()


async def test_a_path_in_another_case_means_the_same_file(project):
    async with project.mounted(servers.entry("ty")) as ask:
        for name in ("shop/lib.py", "Shop/Lib.py", str(project / "shop/LIB.py").replace("Project", "PROJECT")):
            assert (await ask.references(f"{name}:1:total")).sure == PLACES
        assert (await ask.references("app.py:2:total", within="SHOP")).sure == PLACES[:1]
    run = await project.run("references", "lib.py:1:total", cwd="../project/shop")
    assert run.out.startswith("../app.py:1:22: "), run
    assert "\nLib.py:1:5: " in run.out


async def test_a_file_that_git_spells_otherwise_is_listed_once(project):
    composed = normalize("NFC", "café.py")
    project.write({composed: "def brew(): ...\n", "tea.py": "def steep(): ...\n"}).commit()
    async with project.mounted(servers.entry("ty")) as ask:
        assert (await ask.hover("tea.py:1:steep")).text
        for old, new in ((composed, normalize("NFD", composed)), ("tea.py", "Tea.py")):
            (project / old).rename(project / "between").rename(project / new)
        for symbol, name in (("brew", normalize("NFD", composed)), ("steep", "Tea.py")):
            assert (await ask.call({"operation": "findReferences", "symbol": symbol})).sure == [f"{name}:1:5"]


async def test_a_rename_of_the_case_alone_is_a_change(project):
    project.commit()
    (project / "app.py").rename(project / "between").rename(project / "App.py")
    async with project.mounted(servers.entry("ty")) as ask:
        assert "no changes" not in (reply := await ask.call({"operation": "diagnostics"})).text.lower()
        assert "changed since HEAD" in reply.text, reply.text


async def test_a_call_sweeps_once_and_the_next_is_fresh(project, monkeypatch):
    sweeps, sweep = [], Tree.sweep
    monkeypatch.setattr(Tree, "sweep", lambda tree: sweeps.append(tree.root) or sweep(tree))
    project.commit()
    calls = [
        {"operation": "findReferences", "symbol": "total"},
        {"operation": "incomingCalls", "symbol": "total", "depth": 3},
        {"operation": "diagnostics"},
    ]
    async with project.mounted(servers.entry("ty")) as ask:
        for number, arguments in enumerate(calls):
            project.write({"app.py": FILES["app.py"] + "total(1)\n" * (number + 1)})
            sweeps.clear()
            assert f"app.py:{number + 3}" in (await ask.call(arguments)).lines
            assert sweeps.count(str(project.root)) == 1
