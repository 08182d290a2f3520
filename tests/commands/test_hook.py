"""`dsh-lsp hook`, with the events of an agent program and a real server."""

import asyncio
import json
import os
import shutil

import psutil
import pytest

from dsh_lsp.disk import Feed
from dsh_lsp.model.sessions import Moment
from tests.support import servers
from tests.support.fake import PATIENCE
from tests.support.mcp_pipe import McpPipe

FILES = {"pay.py": "def pay(): ...\n", "till.py": "from pay import pay\npay()\n", "old.py": "n: int = ''\n"}
BREAK = {"pay.py": "def pay(cents): ...\n"}


class Agent:
    def __init__(self, project, session="one", program="claude"):
        self.project, self.session, self.program = project, session, program

    async def send(self, event, env=None, **more):
        process = await self.project.start("hook", self.program, env=os.environ | (env or {}))
        given = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.project.root)} | more
        out, _ = await process.communicate(json.dumps(given).encode())
        assert (process.returncode, len(out) <= 2048) == (0, True)
        return json.loads(out or "{}")

    async def start(self, **more):
        assert await self.send("SessionStart", **more) == {}
        return self

    async def edit(self, files, **more):
        self.project.write(files)
        return (await self.send("PostToolUse", **more)).get("hookSpecificOutput", {}).get("additionalContext", "")

    async def told_of(self, files, **more):
        """By this event, or by a later one if the check takes longer."""
        told = await self.edit(files, **more)
        for _ in range(200):
            told = told or await self.edit({}, **more)
        return told


@pytest.fixture(autouse=True)
async def shop(project):
    project.write(FILES).configure(servers.entry("ty"))
    yield
    await project.run("daemon", "stop", "--all")


def running(name, project):
    found = psutil.process_iter(["name", "cwd"])
    return sum((each.info["name"], each.info["cwd"]) == (name, str(project.root)) for each in found)


@pytest.mark.parametrize("has_git", [True, False], ids=["git", "no git"])
async def test_each_new_error_is_told_once_and_the_user_s_own_work_never(project, has_git):
    if has_git:
        project.commit()
    project.write({"draft.py": "m: int = ''\n", "till.py": FILES["till.py"] + "k: int = ''\n"})
    agent = await Agent(project).start()
    _, *rows = (await agent.told_of(BREAK)).split("\n")
    assert [row.partition(": error: ")[0] for row in rows] == ["till.py:2:1"]
    assert await agent.edit({}) == await agent.edit({"till.py": "\n" + project.read("till.py")}) == ""
    if has_git:
        project.commit()
    assert "till.py:3:1" in (await agent.send("Stop"))["reason"]
    assert await agent.send("Stop", stop_hook_active=True) == await agent.send("Stop") == {}
    assert await agent.edit({"pay.py": FILES["pay.py"]}) == ""
    assert await agent.send("Stop") == {}
    assert "till.py:3:1" in await agent.told_of(BREAK)


@pytest.mark.parametrize("has_git", [True, False], ids=["git", "no git"])
async def test_the_start_is_known_though_it_was_never_checked(project, has_git):
    """The daemon ends, and the record of its first check with it. So the snapshot must be exported."""
    project.write({".gitignore": "made/\n", "made/rates.py": "VAT: int = 1\n", "gone.py": "def f(): ...\n"})
    if has_git:
        project.commit()
    os.remove(project / "gone.py")
    project.write({"draft.py": "from made.rates import VAT\nfrom gone import f\nVAT.upper()\n"})
    agent = await Agent(project).start()
    await project.run("daemon", "stop")
    for area in os.scandir(os.environ["DSH_LSP_CACHE_DIR"]):
        if area.name.startswith("problems"):
            shutil.rmtree(area)
    os.rename(project / "pay.py", project / "paid.py")
    _, *rows = (await agent.told_of({})).split("\n")
    assert [row.partition(": error: ")[0] for row in rows] == ["till.py:1:6"]
    await project.run("daemon", "stop")
    assert "till.py:1:6" not in await agent.told_of({"new.py": "x: int = ''\n"})


async def test_a_shortened_conversation_keeps_its_start_and_a_resumed_one_does_not(project):
    agent = await Agent(project).start()
    project.write(BREAK)
    await agent.start(source="compact")
    assert "till.py:2:1" in await agent.told_of({})
    await agent.start(source="resume")
    assert "till.py" not in await agent.told_of({"new.py": "x: int = ''\n"})


async def test_an_edit_is_not_lost_when_the_time_runs_out_while_it_is_looked_at(project, monkeypatch):
    async def endless(_):
        await asyncio.Event().wait()

    async with project.mounted() as ask:
        await ask.tool.follow("one", Moment.START, PATIENCE)
        project.write({"new.py": "x: int = ''\n"})
        assert "new.py:1:10" in (await ask.tool.follow("one", Moment.EDIT, PATIENCE)).to_model
        project.write(BREAK)
        with monkeypatch.context() as patch:
            patch.setattr(Feed, "project_files", endless)
            await ask.tool.follow("one", Moment.EDIT, 0.5)
        assert "till.py:2:1" in (await ask.tool.follow("one", Moment.EDIT, PATIENCE)).to_model


async def test_many_errors_fit_and_every_file_is_named_first(project):
    agent = await Agent(project).start()
    told = await agent.told_of({"a.py": "".join(f"n{each}: int = 'é'\n" for each in range(300))} | BREAK)
    assert ("301 new errors" in told, "till.py:2:1" in told, "more in 1 file" in told) == (True, True, True)
    assert await agent.edit({}) == ""


async def test_it_never_prolongs_a_turn_twice_in_a_row(project):
    agent = await Agent(project).start()
    await agent.told_of(BREAK)
    assert (await agent.send("Stop"))["decision"] == "block"
    await agent.told_of({"new.py": "x: int = ''\n"})
    assert await agent.send("Stop") == {}


@pytest.mark.parametrize("is_overtime", [False, True])
async def test_an_error_that_first_shows_after_a_reminder_is_not_lost(project, is_overtime):
    agent = await Agent(project).start()
    await agent.told_of(BREAK)
    assert (await agent.send("Stop"))["decision"] == "block"
    project.write({"new.py": "x: int = ''\n"})
    if is_overtime:
        said = await agent.send("Stop", stop_hook_active=True)
        assert said == {"systemMessage": "dsh-lsp: the last edits have brought 1 new error."}
    assert "new.py:1:10" in (await agent.send("Stop"))["reason"]


async def test_one_server_serves_the_hooks_and_mcp_whatever_variables_an_event_has(project):
    agent = await Agent(project).start(env={"ONLY_FOR_HOOKS": "1"})
    async with McpPipe(project) as client:
        assert "till.py:2:1" in await agent.told_of(BREAK, env={"ONLY_NOW": "1"})
        assert "pay.py:1:5" in await client.ask("goToDefinition", "till.py:2:pay")
        assert running("ty", project) == 1
        await project.run("daemon", "stop")
        assert "pay.py:1:5" in await client.ask("goToDefinition", "till.py:2:pay")


async def test_a_failure_is_told_once_logged_and_blocks_nothing(project):
    project.configure(servers.entry("ty", args=["--no-such-flag"]))
    agent = await Agent(project).start()
    assert "warning: your edits are not fully checked" in await agent.told_of(BREAK)
    assert "decision" not in await agent.send("Stop")
    assert "log of exceptions" in (await project.run("daemon", "status")).out


async def test_edits_before_it_followed_the_session_are_no_all_clear(project):
    assert "came before dsh-lsp began to follow" in await Agent(project).told_of(BREAK)


async def test_a_missing_program_is_told(project):
    project.configure(servers.entry("ty", command="absent"))
    assert "LSP_EXECUTABLE_NOT_FOUND" in (await Agent(project).send("SessionStart"))["systemMessage"]
    assert "LSP_EXECUTABLE_NOT_FOUND" in await Agent(project).edit(BREAK)


async def test_with_no_server_or_no_event_it_says_nothing_and_starts_nothing(project):
    process = await project.start("hook", "claude")
    assert ((await process.communicate(b"\xff no json"))[0], process.returncode) == (b"", 0)
    shutil.rmtree(project / ".dsh")
    agent = await Agent(project).start()
    assert (await agent.edit(BREAK), await agent.send("Stop")) == ("", {})
    assert "no daemon is running" in (await project.run("daemon", "status")).out


async def test_it_imports_next_to_nothing(project):
    await Agent(project).start()
    process = await project.start("hook", "claude", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    _, err = await process.communicate(b'{"hook_event_name": "PostToolUse", "session_id": "one"}')
    imported = {line.rpartition("|")[2].strip() for line in err.decode().split("\n")}
    assert imported & {"socket", "asyncio", "attrs", "argparse", "typing", "logging", "subprocess"} == {"socket"}
