"""`dsh-lsp mcp`, through the official client and on the wire."""

import asyncio
import json
import os
import select

import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp_types import ListRootsResult, Root

from tests.support import languages
from tests.support.mcp_pipe import McpPipe
from tests.support.project import PROGRAM, Project
from tests.support.stub import install

HOVER = "textDocument/hover"


def client_of(project, **options):
    return Client(
        StdioServerParameters(command=PROGRAM, args=["mcp"], cwd=project.root, env=dict(os.environ)), **options
    )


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


async def test_the_model_is_told_of_each_operation_and_the_tool_is_loaded_at_once(project, fake):
    async with client_of(project.configure(fake.entry())) as client:
        [tool] = (await client.list_tools()).tools
        assert all(
            f"- {name}: " in client.instructions for name in tool.input_schema["properties"]["operation"]["enum"]
        )
    assert tool.meta == {"anthropic/alwaysLoad": True}


@pytest.mark.parametrize(
    ("more", "ending"),
    [
        ({"wait_for_previous": True}, "b.fake:2:3: alpha"),
        ({"toolSummary": "x"}, "note: there is no argument toolSummary, so that was ignored"),
        *(({"exclude": text}, "exclude leaves out 1 location") for text in ('["b.fake"]', "['x', 'b.*']", "x, b.fake")),
        *(({name: "x"}, "depth, since") for name in ("filePath", "symbl", "path", "excludes")),
    ],
)
async def test_what_a_client_adds_or_mangles_is_taken_and_a_misspelling_is_not(project, fake, more, ending):
    async with McpPipe(project.configure(fake.entry())) as client:
        call = client.call("findReferences", "a.fake:1:alpha")
        result = await client.request("tools/call", name="lsp", arguments=call["arguments"] | more)
    text = result["content"][0]["text"]
    assert (ending in text, result["isError"]) == (True, ending == "depth, since"), text


async def test_started_in_the_home_folder_it_takes_the_project_of_the_file_or_of_the_client(project, fake, monkeypatch):
    home = Project(project.configure(fake.entry()).root.parent).write({"private.fake": "alpha"})
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home.root))

    async def ask(client, file):
        result = await client.call_tool(
            "lsp", {"operation": "findReferences", "file_path": file, "line": 1, "character": 1}
        )
        return result.content[0].text

    async def roots(context):
        return ListRootsResult(roots=[Root(uri=project.root.as_uri())])

    async with client_of(home) as client:
        assert "knows no project" in await ask(client, "a.fake") + await ask(client, str(home / "private.fake"))
        found = await ask(client, str(project / "a.fake"))
        assert (found.count(".fake:"), await ask(client, "a.fake")) == (3, found)
    async with client_of(home, list_roots_callback=roots, mode="legacy") as client:
        assert await ask(client, "a.fake") == found


async def test_a_failed_start_is_the_answer_to_the_client_s_greeting(project, fake):
    process = await project.configure(fake.entry() | {"command": "absent"}).start("mcp")
    out, err = await process.communicate(b'{"jsonrpc": "2.0", "id": 7, "method": "initialize", "params": {}}\n')
    reply = json.loads(out)
    assert (process.returncode, reply["id"], reply["error"]["message"]) == (2, 7, err.decode().strip())
    assert err.startswith(b"LSP_EXECUTABLE_NOT_FOUND")
