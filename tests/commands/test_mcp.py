"""`dsh-lsp mcp`, through the official client and on the wire."""

import asyncio
import json
import os
import select

import pytest
from mcp import Client, MCPError, StdioServerParameters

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
        with pytest.raises(MCPError, match="dsh-lsp init") as raised:
            await client.call_tool("lsp", {})
    assert raised.value.code == -32602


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


async def test_a_batch_is_answered_as_one(project, fake):
    async with McpPipe(project.configure(fake.entry())) as client:
        call = {"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": client.call("hover", "a.fake:1:alpha")}
        notice, ping = {"jsonrpc": "2.0", "method": "notifications/x"}, {"jsonrpc": "2.0", "id": 7, "method": "ping"}
        client.process.stdin.write(json.dumps([call, notice, ping, 5]).encode() + b"\n[]\n")
        empty, replies = sorted([await client.receive(), await client.receive()], key=lambda each: type(each) is list)
    by_id = {reply["id"]: reply for reply in replies}
    assert (by_id["a"]["result"]["content"][0]["text"], by_id[7]["result"]) == ("the word alpha", {})
    assert (len(replies), by_id[None]["error"]["code"], empty["error"]["code"]) == (3, -32600, -32600)


@pytest.mark.parametrize("order", [("id", "params"), ("params", "id")])
async def test_a_message_over_the_limit_is_refused_by_its_id(project, fake, order):
    members = {"id": 99, "params": {"id": 1, "text": "x" * (65 << 20)}}
    async with McpPipe(project.configure(fake.entry())) as client:
        client.send(method="ping", **{name: members[name] for name in order})
        reply = await client.receive()
        assert (reply["id"], "over the limit" in reply["error"]["message"]) == (99, True)
        assert await client.ask("hover", "a.fake:1:alpha") == "the word alpha"


@pytest.mark.not_on_windows("select takes no pipe on Windows")
async def test_finished_answers_are_still_there_to_read_after_the_input_ends(project, fake):
    project.write({"c.fake": ("alpha " + "x" * 150 + "\n") * 5000})
    project.configure(fake.entry(), tool={"maxLocations": 10**4, "maxResultChars": 10**7})
    async with McpPipe(project) as client:
        output = client.process._transport.get_pipe_transport(1)
        output.pause_reading()
        client.begin("tools/call", **client.call("findReferences", "a.fake:1:alpha"))
        assert await asyncio.to_thread(select.select, [output.get_extra_info("pipe")], [], [], 60)
        client.process.stdin.close()
        await fake.heard("exit")
        await fake.all_ended()
        output.resume_reading()
        assert (await client.receive())["result"]["content"][0]["text"].count("\n") == 5002
    assert client.process.returncode == 0


async def test_a_running_call_is_refused_when_the_input_ends(project, fake):
    fake.scripts = [{"on": {HOVER: [["hang"]]}}]
    async with McpPipe(project.configure(fake.entry(shutdownTimeoutMs=100))) as client:
        number = client.begin("tools/call", **client.call("hover", "a.fake:1:alpha"))
        await fake.heard(HOVER)
        client.process.stdin.close()
        reply = await client.receive()
    assert (reply["id"], reply["error"]["code"]) == (number, -32000)
