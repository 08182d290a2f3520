"""What programs rely on."""

import importlib
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

from dsh_lsp import LspError
from dsh_lsp.model.requests import DocumentSymbols, WorkspaceSymbols
from dsh_tool_lsp.asking.table import OPERATIONS
from dsh_tool_lsp.frontends.cli import COMMANDS
from tests.support.stub import ENTRY, Stub

RELEASED = {
    "dsh_lsp": "Call Calls Capable Context ErrorCode Hover HoverPart Location Locations Lsp LspError Operation "
    "Position Problem Problems Provider Query Range Resolutions Result Server Source Symbol Symbols Tool "
    "ToolResult hookimpl mount",
    "dsh_lsp.blocking": "Lsp Tool mount",
    "dsh_lsp.model.requests": "AtPosition Definition Definitions Describe Diagnostics "
    "DocumentSymbols Implementation InFile "
    "InWorkspace IncomingCalls OutgoingCalls R References Request TypeDefinition WorkspaceSymbols",
    "dsh_lsp.testing": "Conformance Sample",
}
SHOWN = {"dsh_lsp.commands": ["Command", "query_command"], "dsh_lsp.disk": ["Feed"]}


def test_the_names_that_the_manual_shows_are_there():
    modules = {name: importlib.import_module(name) for name in RELEASED}
    assert {name: " ".join(sorted(module.__all__)) for name, module in modules.items()} == RELEASED
    assert all(hasattr(module, name) for module in modules.values() for name in module.__all__)
    assert all(hasattr(importlib.import_module(module), name) for module, names in SHOWN.items() for name in names)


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
