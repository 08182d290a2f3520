"""What differs on Windows. `scripts/test-windows` runs it."""

import asyncio
import logging
import os
import stat
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from mcp import Client, StdioServerParameters

from dsh_lsp import Locations, LspError
from dsh_lsp.internal.paths import is_link_status, is_plain_folder
from tests.support import languages
from tests.support.fake import PATIENCE, SERVER
from tests.support.mcp_pipe import McpPipe
from tests.support.project import PROGRAM
from tests.support.stub import ENTRY, Stub, at

pytestmark = pytest.mark.only_on_windows("it is about Windows")

HOVER = "textDocument/hover"
BATCH = f'@"{sys.executable}" %*\r\n'


@pytest.mark.parametrize("server", ["ty", "pyright"])
async def test_a_real_server_answers_an_mcp_client_from_a_cold_start_and_after_an_edit(project, server):
    code = languages.create(project, server)
    project.configure(code.entry())
    async with Client(StdioServerParameters(command=PROGRAM, args=["mcp"], cwd=project.root, env=os.environ)) as client:

        async def references():
            found = await client.call_tool(**McpPipe.call("findReferences", code.use))
            return [line.partition(": ")[0] for line in found.content[0].text.split("\n")]

        assert await references() == code.expected()
        project.write({"Größe.py": f"from shapes import {code.symbol}\n"})
        assert set(await references()) == {*code.expected(), "Größe.py:1:20"}
        started = psutil.Process().children(recursive=True)
        assert len(started) > 2  # the launcher, its Python, and the server
    assert psutil.wait_procs(started, PATIENCE)[1] == []


async def test_a_program_in_the_repository_never_stands_in_for_an_installed_one(project, home, tmp_path):
    code = languages.create(project, "ty")
    (home / "lsp.json").write_text(
        '{"requireTrust": true, "servers": {"a": {"command": "ty", "args": ["server"], '
        '"extensionToLanguage": {".py": "python"}}}}'
    )
    names = [f"{name}.{kind}" for name in ("ty", "git", "taskkill") for kind in ("bat", "cmd")]
    project.write(dict.fromkeys(names, f'@echo ran > "{tmp_path / "ran"}"\r\n') | {".git/HEAD": ""})
    run = await project.run("references", code.use, env=os.environ | {"PATH": f";{os.environ['PATH']};"})
    assert (run.out.count("\n"), (tmp_path / "ran").exists()) == (len(code.expected()), False)


async def test_arguments_reach_a_batch_file_unchanged(project, fake):
    words = ["two words", "--flag=a,b;c", "C:\\Program Files (x86)\\x", "*"]
    project.write({"my tools/serve.cmd": BATCH})
    async with project.mounted(fake.entry(command="my tools/serve", args=words)) as ask:
        await ask.hover("a.fake:1:1")
    assert (fake.lives[0].argv, fake.lives[0].env["NODEFAULTCURRENTDIRECTORYINEXEPATH"]) == (words, "1")


@pytest.mark.parametrize("word", ["a&calc", "%PATH%", 'say "hi"', "a|b", "a>b", "a^b", "!A!"])
async def test_an_argument_that_cmd_would_interpret_is_refused_by_name(project, fake, word):
    with pytest.raises(LspError, match=r"LSP_CONFIG_INVALID.*serve\.cmd is a batch file") as raised:
        async with project.write({"serve.cmd": BATCH}).mounted(fake.entry(command="./serve", args=[word])):
            pass
    assert word in raised.value.message


async def test_piped_output_and_errors_are_utf8(project, fake):
    project.configure(fake.entry()).write({"é/日本.fake": "delta"})
    assert (await project.run("definition", "é/日本.fake:1:1")).out == "é/日本.fake:1:1: delta\n"
    assert "cannot read é/語.fake" in (await project.run("hover", "é/語.fake:1:1")).err


async def test_a_warm_answer_is_asked_for_once(project, fake):
    async with project.mounted(fake.entry()) as ask:
        for _ in range(3):
            await ask.definition("b.fake:1:beta")
    assert fake.lives[0].methods.count("textDocument/definition") == 3


async def test_a_servers_spelling_of_a_path_and_another_drive(project):
    project.write({"Src/Cart.txt": "word\nword"})
    lowered = (project / "Src/Cart.txt").as_uri().lower().replace("c:", "c%3A")
    answer = Locations([at(lowered, 1, 1), at(lowered.upper(), 2, 1), at("file:///q:/lib/a.txt", 1, 1)])
    async with project.mounted(ENTRY, [Stub(answer)]) as ask:
        assert (await ask.references("src/CART.txt:1:1")).sure == [
            "Src/Cart.txt:1:1",
            "Src/Cart.txt:2:1",
            "Q:/lib/a.txt:1:1",
        ]
        assert len((await ask.references("Src/Cart.txt:1:1", within="**/C*.txt")).sure) == 2


def test_a_junction_is_a_link():
    """Wine makes none, so this is the status that CPython gives for one."""
    junction = SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=stat.IO_REPARSE_TAG_MOUNT_POINT)
    entry = SimpleNamespace(is_dir=lambda **_: True, stat=lambda **_: junction)
    assert (is_link_status(junction), is_plain_folder(entry), is_link_status(os.lstat("."))) == (True, False, False)


def test_a_notebooks_selector_loop_gets_answers(project):
    entry = {"command": sys.executable, "args": [SERVER], "extensionToLanguage": {".fake": "fake"}}

    async def cell():
        async with project.write({"a.fake": "alpha"}).mounted(entry) as ask:
            return (await ask.hover("a.fake:1:1")).text

    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        assert runner.run(cell()) == "the word alpha"


@pytest.mark.parametrize("ending", ["the input ends", "it is killed"])
async def test_a_stubborn_server_behind_a_batch_file_and_its_child_end_with_us(project, fake, ending):
    fake.scripts = [{"on": {"start": [["spawn_child"]], "exit": [], "end of input": [["hang"]]}}]
    project.write({"serve.cmd": BATCH}).configure(fake.entry(command="./serve", shutdownTimeoutMs=100))
    async with McpPipe(project) as client:
        await client.ask("hover", "a.fake:1:alpha")
        server = psutil.Process(fake.lives[0].pid)
        started = [server, *server.children()]
        if ending == "it is killed":
            [python] = psutil.Process(client.process.pid).children()
            python.kill()
    assert (len(started) > 1, (await asyncio.to_thread(psutil.wait_procs, started, PATIENCE))[1]) == (True, [])


async def test_the_daemon_is_declined_and_the_command_still_answers(project, fake):
    run = await project.configure(fake.entry()).run("--daemon", "hover", "a.fake:1:1")
    assert (run.out, "running without the daemon" in run.err) == ("the word alpha\n", True)
    assert b"no daemon" in subprocess.check_output([PROGRAM, "daemon", "status", "--all"])


@pytest.mark.parametrize("kind", ["ProactorEventLoop", "SelectorEventLoop"])
def test_no_wake_up_is_lost_when_threads_send_at_once(kind, caplog):
    """Under Wine that takes scripts/wine_wakeups.py. Without it, any test that uses threads may time out."""

    def wake_often(loop):
        for _ in range(300):
            loop.call_soon_threadsafe(int)

    async def be_woken():
        await asyncio.gather(*(asyncio.to_thread(wake_often, asyncio.get_running_loop()) for _ in range(4)))

    with (
        caplog.at_level(logging.DEBUG, "asyncio"),
        asyncio.Runner(debug=True, loop_factory=getattr(asyncio, kind)) as runner,
    ):
        runner.run(asyncio.wait_for(be_woken(), PATIENCE))
    assert [str(record.exc_info[1]) for record in caplog.records if record.exc_info] == []
