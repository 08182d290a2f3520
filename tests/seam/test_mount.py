"""Plugins, and the lifetime of providers."""

import asyncio
import json
import re
import sys

import pytest

from dsh_lsp import Hover, Locations, LspError, Position, hookimpl, mount
from tests.support.stub import ENTRY, Stub, at, install


async def test_with_no_enabled_server_no_plugin_is_imported_and_there_is_no_tool(project, tmp_path):
    environment = install(tmp_path, "raise SystemExit('imported')")
    project.configure({"enabled": False})
    assert await project.run("tools", env=environment) == (0, "", "")
    assert json.loads((await project.run("--dump-config", env=environment)).out)["plugins"] == []
    async with mount(project.root) as lsp:
        assert lsp.tools == ()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_module", "ModuleNotFoundError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("@hookimpl\ndef dsh_lsp_providers(server): ...", "dsh_lsp_providers"),
        ("@hookimpl\ndef dsh_lsp_provider(sever): ...", "sever"),
        ("@hookimpl\nasync def dsh_lsp_provider(server): ...", "is async"),
        ("@hookimpl\ndef dsh_lsp_provider(server): return 7", "returned 7, not a provider"),
        ("@hookimpl\ndef dsh_lsp_provider(server): return 1 / 0", "ZeroDivisionError"),
        ("@hookimpl\ndef dsh_lsp_tools(lsp, options): return ['x']", "not a tool"),
    ],
)
async def test_a_broken_plugin_fails_the_start_by_name(project, tmp_path, code, cause):
    project.configure({"command": sys.executable, "extensionToLanguage": {".a": "a"}})
    status, out, err = await project.run("tools", env=install(tmp_path, code))
    assert (status, out) == (2, "")
    assert err.startswith('LSP_INVALID_PROVIDER: the plugin "extra" is broken')
    assert cause in err


async def test_a_host_that_no_plugin_takes_fails_the_start_and_closes_earlier_providers(project):
    project.configure(servers={"first": ENTRY, "second": {"host": "nobody", "extensionToLanguage": {".b": "b"}}})
    stub = Stub()
    with pytest.raises(LspError, match=r'LSP_INVALID_PROVIDER: .*"second": no plugin takes the host "nobody"'):
        async with mount(project.root, plugins=[stub]):
            pass
    assert stub.closed == 1


async def test_any_plugin_goes_before_the_stdio_host_and_belongs_to_one_mount(project):
    class Greedy(Stub):
        @hookimpl
        def dsh_lsp_provider(self, server):
            return self

    project.configure({"command": "no-such-program", "extensionToLanguage": {".txt": "text"}})
    async with mount(project.root, plugins=[Greedy()]) as lsp:
        assert [tool.name for tool in lsp.tools] == ["lsp"]
        with pytest.raises(LspError, match="LSP_EXECUTABLE_NOT_FOUND"):
            async with mount(project.root):
                pass


async def test_a_plugin_gets_the_tool_options_as_written(project):
    seen = []

    class Plugin:
        @hookimpl
        def dsh_lsp_tools(self, options):
            seen.append(options)

    async with project.mounted(ENTRY, [Stub(), Plugin], maxLocations=5):
        assert seen == [{"maxLocations": 5}]


async def test_a_provider_that_fails_to_close_does_not_keep_the_others_open(project):
    class Failing(Stub):
        async def aclose(self):
            await super().aclose()
            raise OSError

    project.configure(servers={"one": ENTRY, "two": ENTRY | {"extensionToLanguage": {".b": "b"}}})
    async with mount(project.root, plugins=[stub := Failing()]):
        pass
    assert stub.closed == 2


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (lambda _: {}["key"], r"LSP_SERVER_FAILED: .*raised KeyError"),
        (lambda _: None, "LSP_MALFORMED_RESPONSE"),
        (Hover(), "LSP_MALFORMED_RESPONSE"),
        (Locations(["a.txt"]), "LSP_MALFORMED_RESPONSE"),
        (Locations([at("x:y", 0, 1)]), "LSP_MALFORMED_RESPONSE"),
        (Locations(warnings="text"), "LSP_MALFORMED_RESPONSE"),
        (lambda _: asyncio.Event().wait(), "LSP_TIMEOUT"),
    ],
)
async def test_a_providers_fault_becomes_a_coded_error(project, answer, error):
    project.write({"a.txt": "word"})
    async with project.mounted(ENTRY, [Stub(answer)], timeoutMs=50 if error == "LSP_TIMEOUT" else 55_000) as ask:
        reply = await ask.definition("a.txt:1:1")
    assert reply.is_error
    assert re.match(error, reply.text)


async def test_a_typed_query_needs_no_tool(project):
    project.write({"a.txt": "word"})
    expected = Locations([at(project / "a.txt", 1, 1)] * 2, warnings=["partial"])
    async with project.mounted(ENTRY, [stub := Stub(expected)]) as ask:
        source = ask.lsp.read("a.txt")
        assert await ask.lsp.query("findReferences", source, Position(0, 2)) == expected
        with pytest.raises(LspError, match="LSP_INVALID_ARGUMENT"):
            await ask.lsp.query("textDocument/rename", source, Position(0, 2))
    assert [(query.source, query.position) for query in stub.queries] == [(source, Position(0, 2))]


async def test_leaving_the_block_ends_running_and_later_queries(project):
    project.write({"a.txt": "word"})
    started = asyncio.Event()
    async with project.mounted(ENTRY, [Stub(lambda _: started.set() or asyncio.Event().wait())]) as ask:
        running = asyncio.create_task(ask.hover("a.txt:1:1"))
        await started.wait()
    assert (await running).text.startswith("LSP_DISPOSED: ")
    assert (await ask.hover("a.txt:1:1")).text.startswith("LSP_DISPOSED: ")
