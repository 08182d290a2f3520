"""`dsh-lsp mcp`, through the official client and on the wire."""

import os

from mcp import Client, StdioServerParameters

from tests.support import languages
from tests.support.mcp_pipe import McpPipe
from tests.support.project import PROGRAM
from tests.support.stub import install

HOVER = "textDocument/hover"


def client_of(project):
    return Client(StdioServerParameters(command=PROGRAM, args=["mcp"], cwd=project.root, env=dict(os.environ)))


async def test_a_real_client_gets_real_references_from_a_read_only_tool(project):
    code = languages.create(project, "ty")
    async with client_of(project.configure(code.entry())) as client:
        [tool] = (await client.list_tools()).tools
        found = await client.call_tool(**McpPipe.call("findReferences", code.use))
        refused = await client.call_tool("lsp", {"operation": "hover"})
    assert (tool.name, tool.annotations.read_only_hint) == ("lsp", True)
    assert (found.is_error, found.structured_content) == (False, None)
    assert [line.partition(": ")[0] for line in found.content[0].text.split("\n")] == code.expected()
    assert refused.is_error
    assert refused.content[0].text.startswith("LSP_INVALID_ARGUMENT: file_path is missing")


async def test_with_no_enabled_server_it_starts_and_lists_no_tools(project):
    async with client_of(project) as client:
        assert (await client.list_tools()).tools == []
        assert "dsh-lsp init" in (await client.call_tool("lsp", {})).content[0].text


async def test_a_long_wait_is_a_progress_notification_if_the_client_asked(project, fake):
    fake.scripts = [{"on": {HOVER: [["await_release"], ["usual"]]}}]
    async with McpPipe(project.configure(fake.entry())) as client:
        call = client.call("hover", "a.fake:1:alpha")
        client.begin("tools/call", **call)
        life = await fake.heard(HOVER)
        client.begin("tools/call", **call, _meta={"progressToken": "mine"})
        progress = await client.receive()
        assert (progress["method"], progress["params"]["progressToken"]) == ("notifications/progress", "mine")
        assert "answering an earlier query" in progress["params"]["message"]
        life.release()
        life.release()


async def test_a_clients_cancellation_reaches_the_server_and_closes_the_document(project, fake):
    fake.scripts = [{"once": {HOVER: []}, "on": {"$/cancelRequest": [["cancelled"]]}}]
    async with McpPipe(project.configure(fake.entry(killGraceMs=60_000))) as client:
        number = client.begin("tools/call", **client.call("hover", "a.fake:1:alpha"))
        life = await fake.heard(HOVER)
        client.send(method="notifications/cancelled", params={"requestId": number})
        await fake.heard("textDocument/didClose")
        assert "$/cancelRequest" in life.methods
        assert await client.ask("hover", "a.fake:1:alpha") == "the word alpha"
    assert fake.lives == [life]


async def test_stray_output_and_stray_input_do_not_break_the_protocol(project, fake, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", install(tmp_path, "print('stray', flush=True)")["PYTHONPATH"])
    async with McpPipe(project.configure(fake.entry())) as client:
        client.process.stdin.write(b"\n\xff not json\n")
        assert await client.ask("hover", "a.fake:1:alpha") == "the word alpha"
    assert "stray" in client.error
