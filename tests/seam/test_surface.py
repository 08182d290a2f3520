"""What programs rely on."""

import hashlib
import importlib
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import dsh_lsp
from dsh_lsp import LspError
from dsh_lsp.model.requests import DocumentSymbols, WorkspaceSymbols
from dsh_tool_lsp.frontends.cli import COMMANDS
from dsh_tool_lsp.table import OPERATIONS
from tests.support.project import CHECKOUT
from tests.support.stub import ENTRY, Stub

RELEASED = (
    "ErrorCode Hover HoverPart Location Locations Lsp LspError Operation "
    "Position Provider Query Range Server Source Tool ToolResult hookimpl mount"
)


def test_every_released_name_is_there():
    assert set(RELEASED.split()) <= set(dsh_lsp.__all__)
    assert all(getattr(dsh_lsp, name).__module__.startswith(("dsh_lsp.", "pluggy")) for name in dsh_lsp.__all__)
    assert importlib.import_module("dsh_lsp.testing").__all__ == ["Conformance", "Sample"]


def test_the_jedi_host_that_runs_the_suite_is_the_first_release_unchanged():
    """It stands for every host that others wrote against that release."""
    files = sorted((CHECKOUT / "examples/jedi_host/src").rglob("*.py"))
    assert hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16] == "4aa12d1f8b128e9d"


def test_importing_the_package_loads_nothing_else_of_it():
    code = "import sys, dsh_lsp; print([name for name in sys.modules if name.startswith(('dsh', 'asyncio'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['dsh_lsp']\n"


async def test_the_library_leaves_the_garbage_collector_alone(project, fake, monkeypatch):
    touched = []
    for name in ("disable", "enable", "freeze", "set_threshold"):
        monkeypatch.setattr(f"gc.{name}", lambda *_, name=name: touched.append(name))
    async with project.mounted(fake.entry()) as ask:
        assert len((await ask.references("a.fake:1:1")).sure) == 3
    assert touched == []


async def test_a_provider_that_declares_nothing_is_sent_only_the_four_operations(project):
    async with project.write({"a.txt": "x"}).mounted(ENTRY, [stub := Stub()]) as ask:
        for request in (DocumentSymbols(ask.lsp.read("a.txt")), WorkspaceSymbols("main", project.root, "x")):
            with pytest.raises(LspError, match="LSP_UNSUPPORTED_OPERATION"):
                await ask.lsp.ask(request)
    assert stub.queries == []


def test_each_operation_has_its_command():
    commands = entry_points(group="dsh_lsp_commands")
    assert all(commands[row.command].load() is getattr(COMMANDS, name) for name, row in OPERATIONS.items())
