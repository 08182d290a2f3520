"""The background process for the command line."""

import asyncio
import os
import pty
import re
import shutil
import signal
import stat
from contextlib import suppress

import psutil
import pytest

from dsh_lsp.cli.background import Daemon
from dsh_lsp.daemon.address import attach
from tests.support.fake import PATIENCE

HOVER = "textDocument/hover"
QUERY = ("--daemon", "hover", "a.fake:1:1")
RIGHT = (0, "the word alpha\n", "")


@pytest.fixture(autouse=True)
async def runtime(project, fake, tmp_path, monkeypatch):
    """Its path is too long for a socket's address."""
    folder = tmp_path / ("run" * 40)
    folder.mkdir()
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    project.configure(fake.entry())
    yield folder
    for process in daemons(folder):
        with suppress(psutil.Error):
            process.terminate()


def daemons(runtime):
    found = psutil.process_iter(["cmdline"])
    return [
        each
        for each in found
        if "dsh_lsp.cli.background" in (line := " ".join(each.info["cmdline"] or ())) and str(runtime) in line
    ]


async def ended(process):
    """An orphan may stay a zombie, where nothing reaps."""
    async with asyncio.timeout(PATIENCE):
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                with suppress(psutil.TimeoutExpired):
                    await asyncio.to_thread(process.wait, 0.1)


async def test_it_prints_what_a_command_of_its_own_does_from_one_warm_and_fresh_server(project, fake, runtime):
    project.configure(fake.entry(misspelt=1)).write({"sub/c.fake": "alpha"})
    commands = [["references", "c.fake:1:1"], ["hover", "absent.fake:1:1", "--json"], ["hover", "a:1"], ["tools"]]
    alone = [await project.run(*words, cwd="sub") for words in commands]
    assert daemons(runtime) == []
    lives = len(fake.lives)
    assert [await project.run(*words, "--daemon", cwd="sub") for words in commands] == alone
    project.write({"b.fake": "\n\nalpha"})
    run = await project.run("references", "a.fake:1:1", env=os.environ | {"DSH_LSP_DAEMON": "1", "CALL_ID": "7"})
    assert ("b.fake:3:1" in run.out, len(fake.lives) - lives) == (True, 1)


async def test_ten_at_once_leave_one_process_which_status_shows_and_stop_ends(project, fake, runtime):
    assert await asyncio.gather(*(project.run(*QUERY) for _ in range(10))) == [RIGHT] * 10
    [daemon], [life] = daemons(runtime), fake.lives
    assert daemon.net_connections("inet") == []
    assert stat.S_IMODE(next(runtime.iterdir()).stat().st_mode) == 0o700
    assert re.findall(r"pid (\d+)", (await project.run("daemon", "status")).out) == [str(daemon.pid), str(life.pid)]
    assert (await project.run("daemon", "stop")).status == 0
    assert (psutil.pid_exists(life.pid), daemons(runtime)) == (False, [])
    assert "no daemon" in (await project.run("daemon", "status")).out


@pytest.mark.parametrize("change", ["lsp.json", "VIRTUAL_ENV", "NAMED", "upgrade", "killed"])
async def test_a_new_set_up_gets_a_new_process(project, fake, runtime, change, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    project.configure(fake.entry(args=["${NAMED}"]))
    assert await project.run(*QUERY) == RIGHT
    [old] = daemons(runtime)
    if change == "lsp.json":
        project.configure(fake.entry(keepOpen=1))
    elif change == "upgrade":
        (tmp_path / "an_lsp_plugin-2.dist-info").mkdir()
    elif change == "killed":
        old.kill()
    else:
        monkeypatch.setenv(change, "other")
    assert await project.run(*QUERY) == RIGHT
    await ended(old)
    assert (len(fake.lives), len(daemons(runtime))) == (2, 1)


async def test_a_failed_start_reads_the_same_and_leaves_nothing(project, runtime):
    project.write({".dsh/lsp.json": "{"})
    assert await project.run(*QUERY) == await project.run(*QUERY[1:])
    await asyncio.gather(*map(ended, daemons(runtime)))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_cancels_the_query_and_keeps_the_server(project, fake, number):
    fake.scripts = [{"once": {HOVER: []}, "on": {"$/cancelRequest": [["cancelled"]]}}]
    screen, terminal = pty.openpty()
    process = await project.start(*QUERY, stderr=terminal)
    os.close(terminal)
    await fake.heard(HOVER)
    assert await asyncio.to_thread(os.read, screen, 1000)  # its progress
    process.send_signal(number)
    assert ((await process.communicate())[0], process.returncode) == (b"", 128 + number)
    os.close(screen)
    await fake.heard("$/cancelRequest")
    assert (await project.run(*QUERY), len(fake.lives)) == (RIGHT, 1)


@pytest.mark.parametrize("fault", ["open to others", "a symlink"])
async def test_a_folder_that_is_not_private_is_not_used(project, runtime, tmp_path, fault):
    folder = runtime / f"dsh-lsp-{os.getuid()}"
    if fault == "a symlink":
        (tmp_path / "elsewhere").mkdir(0o700)
        folder.symlink_to(tmp_path / "elsewhere")
    else:
        folder.mkdir()
        folder.chmod(0o755)
    run = await project.run(*QUERY)
    assert (run[:2], run.err.count("running without the daemon"), list(folder.iterdir())) == (RIGHT[:2], 1, [])


async def test_it_ends_when_its_workspace_is_gone(project, runtime):
    await project.run(*QUERY)
    [daemon] = daemons(runtime)
    shutil.rmtree(project.root)
    await ended(daemon)
    assert list(runtime.rglob("*.sock")) == []


async def test_it_ends_when_idle(project, runtime):
    listener = attach(str(runtime), "a.sock", listen=True)
    daemon = Daemon(str(runtime / "a.sock"), (str(project.root), None, True), idle_seconds=0.05)
    await asyncio.wait_for(daemon.serve(listener), PATIENCE)
    assert not (runtime / "a.sock").exists()


async def test_the_client_imports_next_to_nothing(project):
    await project.run(*QUERY)
    run = await project.run(*QUERY, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.err.split("\n")}
    assert (run.out, "socket" in imported) == (RIGHT[1], True)
    assert imported.isdisjoint({"asyncio", "attrs", "argparse", "pluggy", "typing", "logging", "subprocess"})
