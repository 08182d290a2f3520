"""`dsh-lsp hook`, with the events of an agent program and a real server."""

import itertools
import json
import os
import shutil
from pathlib import Path

import psutil
import pytest

from dsh_lsp.daemon.address import sockets_folder
from tests.support import servers
from tests.support.mcp_pipe import McpPipe
from tests.support.project import Project
from tests.support.session import places_in

FILES = {"pay.py": "def pay(): ...\n", "till.py": "from pay import pay\npay()\n", "old.py": "n: int = ''\n"}
BREAK = {"pay.py": "def pay(cents): ...\n"}


class Agent:
    def __init__(self, project, session="one", program="claude", hears_starts=True):
        self.project, self.session, self.program, self.hears_starts = project, session, program, hears_starts
        self.folder, self.calls = ".", itertools.count()

    async def send(self, event, env=None, **more):
        process = await self.project.start("hook", self.program, cwd=self.folder, env=os.environ | (env or {}))
        given = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.project.root)} | more
        out, _ = await process.communicate(json.dumps(given).encode())
        assert (process.returncode, len(out) <= 2048) == (0, True)
        return json.loads(out or "{}")

    async def start(self, **more):
        assert await self.send("SessionStart", **more) == {}
        return self

    async def edit(self, files, **more):
        """By a shell command, unless a tool is named. `files` may be a function that changes them."""
        before, after = ("BeforeTool", "AfterTool") if self.program == "gemini" else ("PreToolUse", "PostToolUse")
        call = {"tool_name": "Bash"} | ({} if self.program == "gemini" else {"tool_use_id": str(next(self.calls))})
        if self.hears_starts:
            assert await self.send(before, **call | more) == {}
        if callable(files):
            files()
        else:
            self.project.write(files)
        return (await self.send(after, **call | more)).get("hookSpecificOutput", {}).get("additionalContext", "")

    async def told_of(self, files, **more):
        """By this event, or by a later one if the check takes longer."""
        told = await self.edit(files, **more)
        for _ in range(200):
            told = told or await self.edit({}, **more)
        return told

    async def reminder(self):
        """By this event, or by a later one if the check takes longer."""
        for _ in range(20):
            if reason := (await self.send("Stop")).get("reason"):
                return reason
        return ""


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
    _, *rows = (await agent.told_of(lambda: os.rename(project / "pay.py", project / "paid.py"))).split("\n")
    assert [row.partition(": error: ")[0] for row in rows] == ["till.py:1:6"]
    await project.run("daemon", "stop")
    assert "till.py:1:6" not in await agent.told_of({"new.py": "x: int = ''\n"})


@pytest.mark.parametrize("source", ["compact", "resume"])
async def test_a_session_that_goes_on_keeps_its_errors_and_gains_none_of_the_user_s(project, source):
    agent = await Agent(project).start()
    await agent.told_of(BREAK)
    if source == "resume":
        await agent.send("Stop")
    await project.run("daemon", "stop")
    project.write({"draft.py": "m: int = ''\n"})
    await agent.start(source=source)
    assert places_in(await agent.reminder()) == ["till.py:2"]


PATCH = "*** Begin Patch\n*** Update File: pay.py\n@@\n-def pay(): ...\n+def pay(cents): ...\n*** End Patch"


@pytest.mark.parametrize(
    ("program", "tool", "arguments"),
    [
        ("claude", "Write", {"file_path": "pay.py"}),
        ("codex", "apply_patch", {"command": PATCH}),
        ("gemini", "replace", {"file_path": "./pay.py"}),
        ("opencode", "edit", {"filePath": "pay.py"}),
        ("opencode", "apply_patch", {"patchText": PATCH}),
    ],
)
async def test_an_edit_answers_only_for_the_files_that_it_names(project, program, tool, arguments):
    agent = await Agent(project, program=program).start()
    told = await agent.told_of(BREAK | {"draft.py": "m: int = ''\n"}, tool_name=tool, tool_input=arguments)
    assert ("your edits" in told, places_in(told)) == (True, ["till.py:2"])


async def test_an_edit_that_fails_answers_for_nothing_and_one_of_another_file_for_that(project):
    agent, failing = await Agent(project, program="gemini").start(), {"tool_response": {"error": {"type": "changed"}}}
    assert await agent.edit(BREAK, tool_name="replace", tool_input={"file_path": "pay.py"}, **failing) == ""
    misnamed = {"tool_name": "replace", "tool_input": {"file_path": "new.py"}}
    told = await agent.told_of({"shop/new.py": "x: int = ''\n"}, **misnamed)
    assert ("your edits" in told, places_in(told)) == (True, ["shop/new.py:1"])


async def test_a_subagent_that_reads_does_not_get_the_message_of_one_that_wrote(project):
    agent = await Agent(project).start()
    await agent.send("SubagentStart", agent_id="writer")
    await agent.told_of(BREAK, agent_id="writer")
    assert await agent.edit({}, agent_id="reader") == ""
    assert await agent.send("SubagentStop", agent_id="reader") == await agent.send("Stop") == {}
    assert "till.py:2:1" in (await agent.send("SubagentStop", agent_id="writer"))["reason"]


@pytest.mark.parametrize("known_by", ["a variable", "the hook's own folder", "the session's daemon"])
async def test_a_session_stays_with_its_project_in_a_submodule(project, tmp_path, known_by):
    library = Project(tmp_path / "library").write({"rates.py": "VAT = 1\n"})
    library.commit()
    project.write({"tax.py": "from library.rates import VAT\n"}).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "library")
    project.commit()
    agent = await Agent(project).start()
    if known_by != "the session's daemon":
        await project.run("daemon", "stop")
        os.unlink(next(Path(sockets_folder()).glob("*.link")))
    agent.folder = "." if known_by == "the hook's own folder" else "library"
    env = {"CLAUDE_PROJECT_DIR": str(project.root)} if known_by == "a variable" else {}
    told = await agent.told_of({"library/rates.py": "TAX = 1\n"}, cwd=str(project / "library"), env=env)
    assert places_in(told) == ["tax.py:1"]


@pytest.mark.parametrize("is_committed", [True, False])
async def test_edits_in_a_worktree_are_checked_or_said_not_to_be(project, home, is_committed):
    (home / "lsp.json").unlink(missing_ok=True)
    project.write({".gitignore": "work\n" if is_committed else "work\n.dsh\n"}).commit()
    project.git("worktree", "add", "work")
    agent, there = await Agent(project).start(), {"cwd": str(project / "work"), "agent_id": "helper"}
    await agent.send("SubagentStart", **there)
    told = await agent.told_of({"work/pay.py": BREAK["pay.py"]}, **there)
    assert (places_in(told), "worktree has no" in told) == ((["till.py:2"], False) if is_committed else ([], True))
    assert await agent.edit({}, **there) == ""


async def test_the_hooks_of_an_earlier_connection_tell_and_blame_no_one(project):
    """They have no event for the start of a turn or of a call."""
    agent = await Agent(project, hears_starts=False).start()
    project.write({"draft.py": "m: int = ''\n"})
    assert await agent.send("Stop") == {}
    project.write({"second.py": "k: int = ''\n"})
    told = await agent.told_of(BREAK, tool_name="Edit", tool_input={"file_path": str(project / "pay.py")})
    assert (places_in(told), "since your last turn" in told, "your edits" in told) == (["till.py:2"], True, False)
    assert places_in(await agent.told_of({"new.py": "x: int = ''\n"})) == ["new.py:1"]
    assert await agent.send("Stop") == {}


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
    assert "came before dsh-lsp began to follow" in await Agent(project, hears_starts=False).told_of(BREAK)


async def test_a_failure_to_start_is_told_once_for_each_cause(project):
    project.configure(servers.entry("ty", command="absent"))
    agent = Agent(project)
    assert "LSP_EXECUTABLE_NOT_FOUND" in (await agent.send("SessionStart"))["systemMessage"]
    assert "LSP_EXECUTABLE_NOT_FOUND" in await agent.edit(BREAK)
    assert (await agent.edit({}), await agent.send("UserPromptSubmit"), await agent.send("Stop")) == ("", {}, {})
    assert "LSP_CONFIG_INVALID" in await agent.edit(lambda: project.write({".dsh/lsp.json": "{"}))
    assert "LSP_CONFIG_INVALID" in await Agent(project, "two").edit({})


async def test_a_cache_that_cannot_be_written_is_named_as_the_cause(project, tmp_path):
    (tmp_path / "file").touch()
    agent, env = Agent(project), {"DSH_LSP_CACHE_DIR": str(tmp_path / "file" / "cache")}
    assert f"{env['DSH_LSP_CACHE_DIR']}: Not a directory" in await agent.edit(BREAK, env=env)
    assert await agent.edit({}, env=env) == ""


async def test_with_no_server_or_no_event_it_says_nothing_and_starts_nothing(project):
    process = await project.start("hook", "claude")
    assert ((await process.communicate(b"\xff no json"))[0], process.returncode) == (b"", 0)
    shutil.rmtree(project / ".dsh")
    agent = await Agent(project).start()
    assert (await agent.edit(BREAK), await agent.send("Stop")) == ("", {})
    assert "no daemon is running" in (await project.run("daemon", "status")).out


async def test_what_is_saved_while_the_tests_run_blocks_nothing_and_what_another_s_command_writes_does(project):
    tester, writer = await Agent(project).start(), await Agent(project, "two").start()
    tests = {"tool_name": "Bash", "tool_use_id": "tests", "tool_input": {"command": "pytest -q"}}
    await tester.send("PreToolUse", **tests)
    await writer.edit(BREAK, tool_input={"command": "sed -i 's/()/(cents)/' pay.py"})
    assert places_in(await writer.reminder()) == ["till.py:2"]
    project.write({"draft.py": "half: int = ''\n"})
    told = str(await tester.send("PostToolUse", **tests))
    told += await tester.told_of({}) if "draft.py" not in told else ""
    assert ("since your last turn" in told, "draft.py" in told, "till.py" in told) == (True, True, False)
    assert "reason" not in await tester.send("Stop")


async def test_it_imports_next_to_nothing(project):
    await Agent(project).start()
    process = await project.start("hook", "claude", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    _, err = await process.communicate(b'{"hook_event_name": "PostToolUse", "session_id": "one"}')
    imported = {line.rpartition("|")[2].strip() for line in err.decode().split("\n")}
    assert imported & {"socket", "asyncio", "attrs", "argparse", "typing", "logging", "subprocess"} == {"socket"}
