"""Every call ends with a right answer or a coded error, the next call works, and nothing is left running."""

import asyncio
import json
import os
import signal
from contextlib import suppress
from pathlib import Path

import anyio
import psutil
import pytest

from dsh_lsp import LspError, Position
from dsh_lsp_stdio.lifecycle import supervisor
from dsh_lsp_stdio.servers.catalogue import records
from dsh_lsp_stdio.wire import process
from tests.support import lacking
from tests.support.mcp_pipe import McpPipe

OPEN, CLOSE, HOVER = "textDocument/didOpen", "textDocument/didClose", "textDocument/hover"
RIGHT = "the word alpha"
DIE = [["write", "the last words\n", 1, 2], ["exit", 3]]
DEATHS = {
    "before initialize": {"start": DIE},
    "during initialize": {"initialize": DIE},
    "after initialize": {"initialized": DIE},
    "during a request": {HOVER: DIE},
    "in the middle of a frame": {HOVER: [["write", 'Content-Length: 90\r\n\r\n{"id":'], *DIE]},
}
STUBBORN = {"on": {"start": [["ignore_sigterm"], ["spawn_child"]], "exit": [], "end of input": [["hang"]]}}


async def hover(ask):
    return (await ask.hover("a.fake:1:1")).text


async def timed_out(ask, name="a.fake"):
    """The message of a query with a short deadline of its own, so that the others keep a long one."""
    with pytest.raises(LspError, match="LSP_TIMEOUT") as raised:
        await ask.lsp.query("hover", ask.lsp.read(name), Position(0, 0), timeout=0.3)
    return str(raised.value)


async def cancel(task):
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
    assert task.cancelled()


@pytest.mark.parametrize("death", DEATHS)
async def test_a_server_that_dies_once_is_restarted_and_asked_again(project, fake, death):
    fake.scripts = [{"on": DEATHS[death]}, {}]
    async with project.mounted(fake.entry()) as ask:
        assert await hover(ask) == RIGHT
    assert len(fake.lives) == 2


@pytest.mark.parametrize("death", DEATHS)
async def test_a_second_death_is_reported_with_its_status_and_standard_error(project, fake, death):
    fake.scripts = [{"on": DEATHS[death]}] * 2 + [{}]
    async with project.mounted(fake.entry()) as ask:
        text = await hover(ask)
        assert text.startswith('LSP_SERVER_FAILED: server "main" exited with status 3')
        assert text.endswith("\n  | the last words")
        assert await hover(ask) == RIGHT


async def test_a_death_between_queries_goes_unnoticed(project, fake):
    fake.scripts = [{"on": {CLOSE: DIE}}]
    async with project.mounted(fake.entry()) as ask:
        for _ in range(5):
            assert await hover(ask) == RIGHT
            await fake.all_ended()


async def test_a_server_that_always_dies_is_not_restarted_in_a_tight_loop(project, fake):
    fake.scripts = [{"on": {"start": DIE}}]
    async with project.mounted(fake.entry()) as ask:
        texts = [await hover(ask) for _ in range(100)]
    assert all(text.startswith("LSP_SERVER_FAILED: ") and "the last words" in text for text in texts)
    assert len(fake.lives) <= 10


async def test_only_the_end_of_standard_error_is_kept(project, fake):
    fake.scripts = [{"on": {"start": [["write", "x" * 1000, 5000, 2], ["write", "\x1b[31mend", 1, 2], ["exit", 1]]}}]
    async with project.mounted(fake.entry(maxStderrBytes=10)) as ask:
        assert (await hover(ask)).endswith("\n  | xx\\x1b[31mend")


@pytest.mark.not_on_windows("under Wine a pipe stays open until the process that closed it ends")
async def test_a_server_that_closes_its_output_ends_the_call_without_waiting_for_the_deadline(project, fake):
    fake.scripts = [{"on": {HOVER: [["close", 1], ["hang"]]}}]
    async with project.mounted(fake.entry(), timeoutMs=10**9) as ask:
        assert (await hover(ask)).startswith('LSP_SERVER_FAILED: server "main" closed its input or output')
        await fake.all_ended()


@pytest.mark.parametrize("stuck", ["in the request", "before a large file"])
async def test_a_stuck_server_times_out_and_is_killed_without_a_handshake(project, fake, stuck):
    project.write({"c.fake": "large " * (1 if stuck == "in the request" else 2_000_000)})
    fake.scripts = [{"on": {HOVER if stuck == "in the request" else CLOSE: [["hang"]]}}, {}]
    async with project.mounted(fake.entry(killGraceMs=50)) as ask:
        await ask.definition("a.fake:1:1")
        assert "gave no answer" in await timed_out(ask, "c.fake")
        await fake.all_ended()
        assert await hover(ask) == RIGHT
    assert "shutdown" not in fake.lives[0].methods


async def test_a_server_that_honours_cancellation_is_kept(project, fake):
    fake.scripts = [{"once": {HOVER: []}, "on": {"$/cancelRequest": [["cancelled"]]}}]
    async with project.mounted(fake.entry(killGraceMs=60_000)) as ask:
        await ask.definition("a.fake:1:1")
        await timed_out(ask)
        assert await hover(ask) == RIGHT
    [life] = fake.lives
    assert life.methods[5:9] == [OPEN, HOVER, "$/cancelRequest", CLOSE]


async def test_a_server_that_is_still_starting_at_the_deadline_is_kept(project, fake):
    fake.scripts = [{"on": {"initialize": [["await_release"], ["usual"]]}}]
    async with project.mounted(fake.entry(killGraceMs=1)) as ask:
        assert "still loading" in await timed_out(ask)
        (await fake.heard("initialize")).release()
        assert await hover(ask) == RIGHT
    assert len(fake.lives) == 1


@pytest.mark.parametrize(
    "step",
    [["send", {"method": "window/logMessage", "params": {"type": 1, "message": "no SDK"}}], ["write", "no SDK", 1, 2]],
    ids=["logged", "standard error"],
)
async def test_a_handshake_that_never_ends_quotes_the_servers_error(project, fake, step):
    ask_back = ["send", {"id": "x", "method": "workspace/workspaceFolders"}]
    fake.scripts = [{"on": {"initialize": [step, ask_back, ["await_reply"], ["hang"]]}}]
    async with project.mounted(fake.entry(killGraceMs=1)) as ask:
        await timed_out(ask)
        await fake.until(lambda: fake.lives and len(fake.lives[0].messages) > 1)
        assert (await timed_out(ask)).endswith("It says:\n  | no SDK")


async def test_what_a_killed_process_left_in_the_temporary_folder_is_cleared(project, fake, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    for name in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(name, str(temporary))
    async with McpPipe(project.configure(fake.entry())) as living:
        await living.ask("hover", "a.fake:1:alpha")
        async with McpPipe(project) as killed:
            await killed.ask("hover", "a.fake:1:alpha")
            psutil.Process(fake.lives[1].pid).parent().kill()
        await fake.until(lambda: fake.lives[1].ended)
        own = [Path(life.env["TEMP" if os.name == "nt" else "TMPDIR"]) for life in fake.lives]
        (own[1] / "preamble.pch").write_text("left")
        await project.run("hover", "a.fake:1:1")
        assert list(temporary.iterdir()) == [own[0].parent]


async def test_time_in_the_queue_counts_toward_the_deadline(project, fake):
    fake.scripts = [{"on": {HOVER: [["await_release"], ["usual"]]}}]
    async with project.mounted(fake.entry()) as ask:
        first = asyncio.create_task(hover(ask))
        life = await fake.heard(HOVER)
        assert "busy with earlier queries" in await timed_out(ask)
        life.release()
        assert await first == RIGHT
    assert life.methods.count(HOVER) == 1


@pytest.mark.parametrize(
    "script",
    [
        {"start": [["write", "Welcome to the wrapper\n\n" * 1000]]},
        {HOVER: [["write", "noise " * 1000, 3000, 2], ["usual"]]},
        {HOVER: [["send", {"method": "window/logMessage", "params": {"message": "x"}}, 20_000], ["usual"]]},
        {HOVER: [["send", {"method": "$/progress", "params": [1]}], ["body", "7"], ["body", "{}"], ["usual"]]},
        {HOVER: [*(["send", {"id": id, "result": 1}] for id in (1, 999, "2", None, [2], 2.5)), ["usual"]]},
        {HOVER: [["usual"], ["result", "again"], ["error", 1, "and again"]]},
    ],
    ids=["banner", "standard error", "notifications", "odd messages", "stray ids", "duplicates"],
)
async def test_what_is_harmless_costs_no_restart(project, fake, script):
    fake.scripts = [{"on": script}]
    async with project.mounted(fake.entry()) as ask:
        assert [await hover(ask), await hover(ask)] == [RIGHT, RIGHT]
    assert len(fake.lives) == 1


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({HOVER: [["write", "Content-Length: 99999999999\r\n\r\n"]]}, "over maxMessageBytes"),
        ({HOVER: [["body", "{not json"]]}, "not JSON"),
        ({HOVER: [["body", "[" * 1_000_000]]}, "nested too deeply"),
        ({"initialize": [["result", []]]}, "no capabilities"),
        ({"initialize": [["result", {"capabilities": {"positionEncoding": "utf-8"}}]]}, "were not offered"),
    ],
    ids=["huge frame", "bad JSON", "deep nesting", "no capabilities", "other encoding"],
)
async def test_a_broken_stream_is_a_coded_error_and_the_next_call_works(project, fake, script, cause):
    fake.scripts = [{"on": script}, {}]
    async with project.mounted(fake.entry()) as ask:
        text = await hover(ask)
        assert text.startswith("LSP_MALFORMED_RESPONSE: ")
        assert cause in text
        assert await hover(ask) == RIGHT


async def test_a_lone_surrogate_reaches_an_mcp_client_as_text(project, fake):
    fake.scripts = [{"once": {HOVER: [["body", '{"id": ID, "result": {"contents": "a\\ud800b\xff"}}']]}}]
    project.configure(fake.entry())
    async with McpPipe(project) as client:
        assert await client.ask("hover", "a.fake:1:alpha") == "a\\ud800b\ufffd"
        assert await client.ask("hover", "a.fake:1:alpha") == RIGHT


@pytest.mark.parametrize("during", ["initialize", HOVER])
@pytest.mark.parametrize("victim", ["running", "queued"])
async def test_a_cancelled_caller_harms_no_other_and_leaves_no_document_open(project, fake, during, victim):
    fake.scripts = [{"once": {during: [["await_release"], ["usual"]]}}]
    async with project.mounted(fake.entry(killGraceMs=60_000)) as ask:
        calls = {name: asyncio.create_task(hover(ask)) for name in ("running", "queued", "last")}
        life = await fake.heard(during)
        await cancel(calls.pop(victim))
        life.release()
        assert await asyncio.gather(*calls.values()) == [RIGHT, RIGHT]
    assert fake.lives == [life]
    assert life.methods.count(OPEN) == life.methods.count(CLOSE)


@pytest.mark.parametrize("during", ["initialize", HOVER])
async def test_closing_ends_the_queries_in_flight(project, fake, during):
    fake.scripts = [{"on": {during: [["hang"]]}}]
    async with project.mounted(fake.entry(shutdownTimeoutMs=100)) as ask:
        calls = asyncio.gather(hover(ask), hover(ask))
        await fake.heard(during)
    assert [text.partition(":")[0] for text in await calls] == ["LSP_DISPOSED"] * 2
    await fake.all_ended()
    assert len(fake.lives) == 1


@lacking.SIGNALS
async def test_shutdown_goes_shutdown_exit_sigterm_sigkill_on_the_whole_group(project, fake):
    fake.scripts = [STUBBORN]
    async with project.mounted(fake.entry(shutdownTimeoutMs=1000, killGraceMs=1000)) as ask:
        await hover(ask)
    await fake.all_ended()
    assert fake.lives[0].methods[-3:] == ["shutdown", "exit", "SIGTERM"]


@pytest.fixture
def on_hangup():
    """Sets what children inherit for SIGHUP. It is the default at first, also when the tests run under nohup."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield lambda action: signal.signal(signal.SIGHUP, action)
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("on_hangup")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", None)])
@pytest.mark.parametrize("server", [STUBBORN, {"on": {"start": [["spawn_child"]]}}], ids=["stubborn", "with a child"])
@lacking.SIGNALS
async def test_nothing_outlives_the_mcp_server(project, fake, ending, server):
    fake.scripts = [server]
    project.configure(fake.entry(shutdownTimeoutMs=100, killGraceMs=100))
    async with McpPipe(project) as client:
        assert await client.ask("hover", "a.fake:1:alpha") == RIGHT
        if ending:
            client.process.send_signal(ending)
            await client.process.wait()
    assert client.process.returncode == (128 + ending if ending else 0)
    await fake.all_ended()


@lacking.SIGNALS
async def test_a_hangup_is_ignored_under_nohup(project, fake, on_hangup):
    on_hangup(signal.SIG_IGN)
    async with McpPipe(project.configure(fake.entry())) as client:
        client.process.send_signal(signal.SIGHUP)
        assert await client.ask("hover", "a.fake:1:alpha") == RIGHT
    assert client.process.returncode == 0


@lacking.SIGNALS
async def test_a_second_signal_cuts_a_long_shutdown_short(project, fake):
    fake.scripts = [STUBBORN]
    project.configure(fake.entry(shutdownTimeoutMs=10**9))
    async with McpPipe(project) as client:
        await client.ask("hover", "a.fake:1:alpha")
        client.process.terminate()
        await fake.heard("exit")
        client.process.terminate()
    await fake.all_ended()
    assert client.process.returncode == 128 + signal.SIGTERM


@pytest.mark.parametrize("during", ["initialize", HOVER])
async def test_a_mount_that_an_anyio_scope_cancels_still_stops_its_servers(project, fake, during):
    fake.scripts = [{"on": {during: [["hang"]]}}]

    async def work():
        async with project.mounted(fake.entry(shutdownTimeoutMs=100)) as ask:
            await hover(ask)

    async with anyio.create_task_group() as group:
        group.start_soon(work)
        await fake.heard(during)
        group.cancel_scope.cancel()
    assert psutil.Process().children() == []


async def test_a_silent_server_is_replaced_and_a_success_resets_the_patience(project, fake, monkeypatch):
    monkeypatch.setattr(supervisor, "_MIN_SILENCE_SECONDS", 0)
    monkeypatch.setattr(process, "processor_seconds", lambda _: 0)  # a slow start must not pass for work
    records()  # else the first query would spend its time on importing them
    hung = {"on": {"initialize": [["hang"]]}}
    fake.scripts = [hung, {}, hung, {}]

    async def timeouts_until_replaced(ask):
        """A process may be silent for twice the timeout, and twice that after each hang."""
        before = len(fake.lives)
        with pytest.raises(LspError, match="still loading"):
            await ask.lsp.query("hover", ask.lsp.read("a.fake"), Position(0, 0), timeout=0.7)
        await fake.until(lambda: len(fake.lives) > before)
        with suppress(LspError):
            await ask.lsp.query("hover", ask.lsp.read("a.fake"), Position(0, 0), timeout=0.3)
        await fake.until(lambda: fake.lives[before].ended)

    async with project.mounted(fake.entry()) as ask:
        await timeouts_until_replaced(ask)
        assert (await ask.definition("a.fake:1:1")).sure == ["a.fake:1:1"]
        psutil.Process(fake.lives[1].pid).kill()
        await fake.all_ended()
        await timeouts_until_replaced(ask)
        assert await hover(ask) == RIGHT


async def test_a_message_that_its_handler_fails_on_is_logged_once(project, fake, caplog):
    fake.scripts = [{"on": {HOVER: [["send", {"method": "$/progress", "params": {}}, 3], ["usual"]]}}]
    async with project.mounted(fake.entry()) as ask:
        assert await hover(ask) == RIGHT
    assert caplog.messages == ["""server "main" sent a $/progress that could not be handled: KeyError('token')"""]


@pytest.mark.parametrize(
    ("profile", "method", "file"),
    [
        ("typescript", "workspace/executeCommand", "tsconfig.json"),
        ("clangd", "textDocument/documentSymbol", "compile_commands.json"),
    ],
)
async def test_an_error_in_a_step_of_loading_is_a_warning(project, fake, profile, method, file):
    project.write({file: json.dumps([{"directory": str(project.root), "file": "a.fake"}])})
    fake.scripts = [{"on": {method: [["error", 1, "no such luck"]]}}]
    async with project.mounted(fake.entry(profile=profile)) as ask:
        reply = await ask.references("a.fake:1:1")
    assert len(reply.places) == 3
    assert reply.warnings[0].endswith("so this may be incomplete. It says: no such luck")


async def test_the_cause_of_a_failed_load_is_given_though_gopls_logs_it_after_the_answer(project, fake):
    logged = f"go/packages.Load #1: err: no such directive\n\tdirectory={project.root}\n"
    steps = [
        ["error", 0, "no package metadata for file"],
        ["send", {"id": 90, "method": "workspace/workspaceFolders"}],
        ["await_reply"],
        ["send", {"method": "window/logMessage", "params": {"type": 1, "message": logged}}],
    ]
    fake.scripts = [{"on": {"textDocument/hover": steps}}]
    async with project.mounted(fake.entry(profile="gopls")) as ask:
        assert (await ask.hover("a.fake:1:1")).warnings[0].endswith("It says: no such directive")
