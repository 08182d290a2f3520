"""What programs rely on."""

import hashlib
import importlib
import pkgutil
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import dsh_lsp.kit
from dsh_lsp import LspError
from dsh_lsp.model.requests import DocumentSymbols, WorkspaceSymbols
from dsh_tool_lsp.frontends.cli import COMMANDS
from dsh_tool_lsp.table import OPERATIONS
from tests.support.project import CHECKOUT
from tests.support.stub import ENTRY, Stub

RELEASED = {
    "dsh_lsp": "Call Calls Capable Context ErrorCode Hover HoverPart Location Locations Lsp LspError Operation "
    "Position Problem Problems Provider Query Range Resolutions Result Server Source Symbol Symbols Tool "
    "ToolResult hookimpl mount",
    "dsh_lsp.blocking": "Lsp Tool mount",
    "dsh_lsp.model.requests": "AtPosition Definition Definitions Describe Diagnostics "
    "DocumentSymbols Implementation InFile "
    "InWorkspace IncomingCalls OutgoingCalls R References Request TypeDefinition WorkspaceSymbols",
    "dsh_lsp.disk": "Change Disk Feed Found Hit Kind Miss PACKAGE_FOLDERS stamp_of",
    "dsh_lsp.kit.errors": "ErrorCode LspError",
    "dsh_lsp.kit.files": "are_large peek read_bytes",
    "dsh_lsp.kit.grid": "ASTRAL Grid positions_of",
    "dsh_lsp.kit.options": "ENTRY_KEYS at_least keys_of parse_options place_of schema_of warn_of_unknown_keys",
    "dsh_lsp.kit.progress": "Report paced status_line",
    "dsh_lsp.kit.routing": "extension_of language_of no_server pattern_of",
    "dsh_lsp.kit.terminal": "StatusLine",
    "dsh_lsp.kit.text": "LINE_BREAK counted find_word index_of is_word line_of printable split_lines "
    "utf16_length word_at "
    "words",
    "dsh_lsp.kit.threads": "Abandoned Check in_thread sized",
    "dsh_lsp.kit.uris": "path_of",
    "dsh_lsp.kit.workspace": "find_workspace is_inside is_worktree",
    "dsh_lsp.commands": "Asked Command Config Printed config_from load_config mount_config project_file query_command "
    "read_config_file user_file",
    "dsh_lsp.testing": "Conformance Sample",
}


def test_the_public_names_are_the_released_ones_and_no_more():
    kit = {f"dsh_lsp.kit.{each.name}" for each in pkgutil.iter_modules(dsh_lsp.kit.__path__)}
    modules = {name: importlib.import_module(name) for name in kit.union(RELEASED)}
    assert {name: " ".join(sorted(module.__all__)) for name, module in modules.items()} == RELEASED
    assert all(hasattr(module, name) for module in modules.values() for name in module.__all__)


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
