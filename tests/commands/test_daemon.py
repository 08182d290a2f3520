"""The background process for the command line."""

import asyncio
import os
import re
import shutil
import signal
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from dsh_lsp.cli.background import Daemon
from dsh_lsp.daemon.address import attach
from dsh_lsp.daemon.starter import MAX_SETUPS
from tests.support.fake import PATIENCE
from tests.support.project import PROGRAM, Project
from tests.support.stub import install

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


@pytest.mark.parametrize("change", ["lsp.json", "a new name in lsp.json", "upgrade", "killed", "frozen"])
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
    elif change == "frozen":
        old.suspend()
    else:
        project.configure(fake.entry(args=["${PWD}"]))
    assert await project.run(*QUERY) == RIGHT
    await ended(old)
    assert (len(fake.lives), len(daemons(runtime))) == (2, 1)


@pytest.mark.parametrize("name", ["PATH", "SHELLCHECK_OPTS", "NAMED_TOKEN"])
async def test_two_shells_keep_a_process_each_with_their_own_variables(project, fake, runtime, name):
    project.configure(fake.entry(env={"GIVEN": "${NAMED_TOKEN:-}"}))
    shells = [os.environ | {name: f"{os.environ['PATH']}:/{value}"} for value in "ab"]
    for number, shell in enumerate(shells * 2):
        passing = {"OLDPWD": str(number), "SHLVL": str(number), "OTHER_TOKEN": str(number)}
        run = await project.run(*QUERY, env=shell | passing | {"CLAUDE_CODE_ENTRYPOINT": str(number)})
        assert (run[:2], f"has other variables ({name})" in run.err) == (RIGHT[:2], number == 1)
    seen = "GIVEN" if name == "NAMED_TOKEN" else name
    assert [life.env[seen] for life in fake.lives] == [shell[name] for shell in shells]
    assert (len(daemons(runtime)), "OLDPWD" in fake.lives[0].env) == (2, False)


async def test_variables_that_no_server_reads_start_no_second_daemon(project, fake, runtime):
    project.configure(fake.entry())
    for value in "ab":
        unread = dict.fromkeys(["PYENV_DIR", "TERM", "EDITOR", "npm_lifecycle_event", "MY_OWN"], value)
        assert await project.run(*QUERY, env=os.environ | unread) == RIGHT
    assert (len(daemons(runtime)), [life.env["MY_OWN"] for life in fake.lives]) == (1, ["a"])


async def test_past_a_few_set_ups_the_least_used_ends(project, fake, runtime):
    for number in (*range(MAX_SETUPS), 0):
        await project.run(*QUERY, env=os.environ | {"SET_UP_FLAGS": str(number)})
    by_number = {each.environ()["SET_UP_FLAGS"]: each for each in daemons(runtime)}
    await project.run(*QUERY)
    await ended(by_number.pop("1"))
    assert set(by_number.values()) < set(daemons(runtime))


async def test_a_caller_outside_a_sandbox_does_not_get_its_view_of_the_disk(project, runtime):
    project.write({"hidden/c.fake": "alpha"})
    words = ("--daemon", "references", "a.fake:1:1")
    script = 'mount -t tmpfs none hidden && exec "$@"'
    sandbox = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", PROGRAM, *words]
    inside = await asyncio.to_thread(subprocess.run, sandbox, cwd=project.root, capture_output=True, text=True)
    if not inside.stdout:
        pytest.skip(f"no sandbox can be made here: {inside.stderr}")
    assert ("hidden" in inside.stdout, "hidden/c.fake:1:1" in (await project.run(*words)).out) == (False, True)


async def test_a_new_mount_starts_a_second_daemon_only_if_it_is_in_the_workspace(project, tmp_path):
    """On a machine of its own, so that no other test sees the mounts."""
    (tmp_path / "stick").mkdir()
    project.write({"inner/c.fake": "alpha"})
    ask = '"$0" --daemon hover a.fake:1:1 >/dev/null; "$0" daemon status | grep -c "^pid"'
    script = f'{ask}; mount -t tmpfs none "$1"; {ask}; mount -t tmpfs none inner; {ask}'
    machine = ["unshare", "--map-root-user", "--mount", "--pid", "--fork", "--mount-proc", "sh", "-ec", script]
    command = [*machine, PROGRAM, tmp_path / "stick"]
    done = await asyncio.to_thread(subprocess.run, command, cwd=project.root, capture_output=True, text=True)
    if not done.stdout:
        pytest.skip(f"no sandbox can be made here: {done.stderr}")
    assert done.stdout.split() == ["1", "1", "2"]


async def test_those_of_all_workspaces_are_shown_and_stopped_also_a_frozen_one(project, fake, runtime, tmp_path):
    other = Project(tmp_path.resolve() / "other").write({"a.fake": "alpha"}).configure(fake.entry())
    assert [await each.run(*QUERY) for each in (project, other)] == [RIGHT] * 2
    running = sorted(daemons(runtime), key=lambda each: str(other.root) in each.cmdline()[-1])
    running[1].suspend()
    shown = (await project.run("daemon", "status", "--all")).out
    assert f"pid {running[0].pid} for {project.root}\n  memory: " in shown
    assert f"pid {running[1].pid} for {other.root} (it does not answer)\n  memory: " in shown
    assert str(other.root) not in (await project.run("daemon", "status")).out
    assert (await project.run("daemon", "stop", "--all")).out.count("stopped pid") == 2
    await asyncio.gather(*map(ended, running), fake.all_ended())


async def test_its_own_exceptions_are_logged(project, runtime, tmp_path):
    code = """
import dsh_tool_lsp.service, sys
def fail(*_): raise KeyError("a bug")
if "background" in sys.argv[0]: dsh_tool_lsp.service.Service.answer = fail
"""
    assert (await project.run(*QUERY, env=install(tmp_path, code))).out == RIGHT[1]
    log = re.search("log of exceptions: (.*)", (await project.run("daemon", "status")).out)[1]
    assert "KeyError: 'a bug'" in Path(log).read_text()


async def test_a_failed_start_reads_the_same_and_leaves_nothing(project, runtime):
    project.write({".dsh/lsp.json": "{"})
    assert await project.run(*QUERY) == await project.run(*QUERY[1:])
    await asyncio.gather(*map(ended, daemons(runtime)))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_cancels_the_query_and_keeps_the_server(project, fake, number):
    fake.scripts = [{"once": {HOVER: []}, "on": {"$/cancelRequest": [["cancelled"]]}}]
    screen, terminal = os.openpty()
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
    for _ in range(2):
        run = await project.run(*QUERY, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.err.split("\n")}
    assert (run.out, "socket" in imported) == (RIGHT[1], True)
    assert imported.isdisjoint({"asyncio", "attrs", "argparse", "pluggy", "typing", "logging", "subprocess"})
