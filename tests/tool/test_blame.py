"""Whose an error is, case by case. `test_authors` mixes the daily ones."""

import asyncio
import json
import os
import shutil
import subprocess
import time
from contextlib import suppress

import pytest

from dsh_lsp.internal.cache import cache_folder
from dsh_lsp.model.sessions import Moment
from dsh_tool_lsp.frontends.hooks import journal
from dsh_tool_lsp.frontends.hooks.checks import Checks
from tests.support import lacking, servers
from tests.support.checking import CHANGE, PYTHON, Checking
from tests.support.project import Project
from tests.support.session import Actor, places_in

pytestmark = [lacking.HOOKS, lacking.GIT]

FILES = {"a.py": "one\n", "b.py": "two\n", ".gitignore": ".dsh\n"}
OF_UNKNOWN_AUTHOR = "since your last turn"


@pytest.fixture
async def agent(project):
    project.write(FILES).commit()
    async with project.mounted(PYTHON, [Checking()]) as ask:
        yield await Actor(ask, project).start()


def on_a_branch(project, name, files):
    project.git("checkout", "-b", name)
    project.write(files).commit()
    project.git("checkout", "main")


def with_mypy_and_ruff(project):
    both = {"mypy": servers.checker("mypy", "."), "ruff": servers.entry("ruff", operations=["diagnostics"])}
    return project.configure(servers=both).mounted()


def in_conflict(project, *words):
    with pytest.raises(subprocess.CalledProcessError):
        project.git(*words)


@pytest.mark.parametrize("when", ["between turns", "between calls"])
async def test_the_user_s_error_in_a_file_that_the_agent_edits_next_is_not_the_agent_s(agent, project, when):
    await agent.edit({"b.py": "bad(1)\n"})
    await agent.end_turn()
    if when == "between calls":
        await agent.begin_turn()
    project.write({"a.py": "bad(2)\none\n"})
    if when == "between turns":
        await agent.begin_turn()
    assert places_in(await agent.edit({"a.py": "bad(2)\none\nbad(3)\n"})) == ["a.py:3"]
    assert places_in(await agent.end_turn()) == ["a.py:3", "b.py:1"]


async def test_an_older_error_that_was_mended_does_not_excuse_its_return(project):
    async with project.write({"a.py": "bad", "b.py": ""}).mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        await agent.edit({"b.py": "bad(1)"})
        await agent.edit({"a.py": "good"})
        await agent.end_turn()
        await agent.begin_turn()
        assert places_in(await agent.edit({"a.py": "bad"})) == ["a.py:1"]


@pytest.mark.parametrize("order", ["cut, then paste", "paste, then cut"])
@pytest.mark.parametrize("age", ["older than the session", "the user's"])
async def test_code_that_is_moved_in_two_calls_takes_its_error_along(project, order, age):
    code = "def total():\n    bad\n"
    project.write({"a.py": code if age == "older than the session" else "", "b.py": "x\n"})
    async with project.mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        project.write({"a.py": code})
        edits = [{"a.py": ""}, {"b.py": f"x\n{code}"}]
        for files in edits if order == "cut, then paste" else reversed(edits):
            await agent.shell()
            await agent.checked()
            await agent.edit(files)
        assert (await agent.end_turn(), agent.heard) == ("", [])


async def test_a_linter_s_error_moves_with_its_code_too(project):
    code = "def total() -> int:\n    return missing\n"
    project.write({"a.py": code, "b.py": "", ".gitignore": ".dsh\n"}).commit()
    async with with_mypy_and_ruff(project) as ask:
        agent = await Actor(ask, project).start()
        await agent.edit({"b.py": code})
        await agent.edit({"a.py": ""})
        assert (await agent.end_turn(), agent.heard) == ("", [])


@pytest.mark.parametrize("was_seen", [True, False], ids=["seen before", "seen with it"])
async def test_a_copy_whose_original_stays_is_the_agent_s_at_the_end_of_its_turn(project, was_seen):
    async with project.write({"a.py": ""}).mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        await agent.checked()
        project.write({"a.py": "def total():\n    bad\n"})
        if was_seen:
            await agent.shell()
            await agent.checked()
        assert await agent.edit({"b.py": project.read("a.py")}) == ""
        assert places_in(await agent.end_turn()) == ["b.py:2"]


@pytest.mark.parametrize(
    ("edits", "places"),
    [
        ({"shop/cart.py": "from made.rates import VAT\n\n\ndef tax():\n    return VAT\n"}, []),
        ({"shop/cart.py": "from made.rates import FEE\n\n\ndef tax():\n    return FEE\n"}, ["shop/cart.py:1"]),
        ({"shop/till.py": "from shop.carts import tax\n"}, ["shop/till.py:1"]),
        (
            {
                "shop/cart.py": "from .built import VAT\n\nRATE = VAT\n",
                "shop/sums/tax.py": "from ..built import VAT\n\n\ndef tax():\n    return VAT\n",
                "shop/till.py": "from shop.sums.tax import tax\n",
            },
            [],
        ),
        ({"shop/fees.py": "from .built import VAT\n"}, ["shop/fees.py:1"]),
    ],
    ids=["another path", "another name", "one that resolved", "with code that moves", "with new code"],
)
async def test_an_import_that_did_not_resolve_before_either_is_older(project, edits, places):
    cart = "from .built import VAT\n\n\ndef tax():\n    return VAT\n"
    project.write({"shop/__init__.py": "", "shop/cart.py": cart, "shop/till.py": "from shop.cart import tax\n"})
    project.commit()
    async with project.mounted(servers.entry("ty")) as ask:
        agent = await Actor(ask, project).start()
        await agent.edit(edits)
        assert places_in(await agent.end_turn()) == places
        assert sorted((await ask.call(CHANGE)).lines) == places


@pytest.mark.parametrize(
    "lines",
    [
        ["checkout theirs"],
        ["merge theirs"],
        ["merge --squash theirs"],
        ["rebase theirs"],
        ["cherry-pick theirs"],
        ["reset --hard theirs"],
        ["checkout theirs", "rebase main"],
        ["checkout theirs -- a.py"],
        ["stash pop"],
        ["stash apply"],
    ],
    ids=", ".join,
)
async def test_an_error_that_git_brings_is_not_the_agent_s_and_one_beside_it_is(project, lines):
    project.write(FILES).commit()
    on_a_branch(project, "theirs", {"a.py": "bad(1)\n"})
    project.write({"c.py": ""}).commit()
    project.write({"a.py": "bad(2)\n"}).git("stash")
    async with project.mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        async with agent.calling():
            for line in lines:
                project.git(*line.split())
            project.write({"b.py": "bad(3)\n"}).commit()
        await agent.end_turn()
    assert "bad" in project.read("a.py")
    assert list(map(places_in, agent.heard)) == [["b.py:1"]] * 2


@pytest.mark.parametrize("command", ["stash pop", "stash apply"])
async def test_an_error_in_a_stash_s_untracked_file_is_not_the_agent_s(agent, project, command):
    project.write({"new.py": "bad(1)\n"}).git("stash", "--include-untracked")
    await agent.begin_turn()
    assert await agent.git(command) == ""
    await agent.edit({"new.py": "bad(1)\nbad(2)\n"})
    assert places_in(await agent.end_turn()) == ["new.py:2"]


async def test_a_new_file_that_is_stashed_before_any_check_keeps_its_author(agent, project):
    project.write({"theirs.py": "bad(1)\n"})
    async with agent.calling():
        project.write({"own.py": "bad(2)\n"}).git("stash", "--include-untracked")
    assert places_in(await agent.git("stash pop")) == ["own.py:1"]


@pytest.mark.parametrize("typed", ["before the session", "between turns", "in the turn"])
@pytest.mark.parametrize("mended", ["in the turn", "between turns"])
async def test_an_error_that_the_user_s_syntax_error_hides_is_told_once_it_shows(project, typed, mended):
    project.write({"pay.py": "def pay() -> None: ...\n", "till.py": "from pay import pay\npay()\n", "draft.py": ""})
    project.write({".gitignore": ".dsh\n"}).commit()
    half_typed = {"draft.py": "def half(:\n"}
    project.write(half_typed if typed == "before the session" else {})
    async with project.mounted(servers.checker("mypy", ".")) as ask:
        agent = await Actor(ask, project).start()
        project.write(half_typed if typed == "between turns" else {})
        await agent.begin_turn()
        project.write(half_typed if typed == "in the turn" else {})
        told = await agent.edit({"pay.py": "def pay(cents: int) -> None: ...\n"})
        assert ("warning: " in told, "stops at an error in draft.py" in told, places_in(told)) == (True, True, [])
        if mended == "between turns":
            assert await agent.end_turn() == ""
        project.write({"draft.py": "theirs: int = ''\n"})
        if mended == "between turns":
            await agent.begin_turn()
        ending = await agent.send(Moment.END_OF_TURN)
        assert ending == ("", "dsh-lsp: 1 new error since the last turn, of unknown author.")
        assert places_in(await agent.begin_turn()) == ["till.py:2"]


async def test_a_checker_that_waits_for_trust_is_named_once(project, home):
    shutil.rmtree(home / "lsp-trusted")
    (home / "lsp.json").write_text(json.dumps({"servers": {"main": PYTHON}}))
    project.write(FILES).configure(servers={"mypy": servers.checker("mypy", ".")})
    async with project.mounted(plugins=[Checking()]) as ask:
        agent = await Actor(ask, project).start()
        assert await agent.shell() == ""
        assert 'checker "mypy"' in await agent.edit({"a.py": "three\n"})
        assert await agent.edit({"a.py": "four\n"}) == ""


async def test_once_an_older_syntax_error_is_mended_the_next_error_is_surely_the_agent_s(project):
    project.write({"a.py": "def half(:\n", "b.py": "older: int = ''\n", ".gitignore": ".dsh\n"}).commit()
    async with project.mounted(servers.checker("mypy", ".")) as ask:
        agent = await Actor(ask, project).start()
        assert places_in(await agent.edit({"a.py": "def whole() -> None: ...\n"})) == []
        told = await agent.edit({"c.py": "own: int = ''\n"})
        assert (told.startswith("dsh-lsp: your edits"), places_in(told)) == (True, ["c.py:1"])
        assert places_in(await agent.end_turn()) == ["c.py:1"]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("n = missing + absent\n", ["a.py:1", "a.py:1"]),
        ("<<<<<<< ours\nn = 1\n", ["a.py:1"]),
    ],
    ids=["two names", "a conflict"],
)
async def test_an_error_that_two_checks_find_is_told_once(project, text, places):
    project.write({"a.py": "", ".gitignore": ".dsh\n"}).commit()
    async with with_mypy_and_ruff(project) as ask:
        agent = await Actor(ask, project).start()
        told = await agent.edit({"a.py": text})
        assert f"{len(places)} new error" in told
        assert places_in(told) == places_in(await agent.end_turn()) == places


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("begun_by", ["the agent", "the user"])
async def test_the_resolution_of_a_conflict_is_the_agent_s_and_neither_side_is(project, command, begun_by):
    """mypy stops at the markers, and so sees nothing else until they are gone."""
    project.write({"a.py": "n = 0\n", "b.py": "", ".gitignore": ".dsh\n"}).commit()
    on_a_branch(project, "theirs", {"a.py": "n = 1\nx: int = ''\n", "b.py": "y: int = ''\n"})
    project.write({"a.py": "n = 2\n"}).commit()
    if begun_by == "the user":
        in_conflict(project, command, "theirs")
    async with project.mounted(servers.checker("mypy", ".")) as ask:
        agent = await Actor(ask, project).start()
        if begun_by == "the agent":
            await agent.shell(lambda: in_conflict(project, command, "theirs"))
        await agent.checked()
        agent.heard.clear()
        await agent.edit({"a.py": "n: str = 3\nx: int = ''\n"})
        assert places_in(await agent.end_turn()) == ["a.py:1"]
    assert {place for each in agent.heard for place in places_in(each)} == {"a.py:1"}


async def test_an_error_that_only_a_merge_has_is_the_agent_s(project):
    project.write({"pay.py": "def pay(): ...\n", ".gitignore": ".dsh\n"}).commit()
    on_a_branch(project, "theirs", {"till.py": "from pay import pay\npay()\nn: int = ''\n"})
    async with project.mounted(servers.entry("ty")) as ask:
        agent = await Actor(ask, project).start()
        await agent.edit({"pay.py": "def pay(cents): ...\n"})
        await agent.git("commit -am cents", "merge --no-edit theirs")
        assert places_in(await agent.end_turn()) == ["till.py:2"]


@pytest.mark.parametrize(
    ("away", "back"), [(["commit -am work", "checkout -b other HEAD^"], "checkout main"), (["stash"], "stash pop")]
)
async def test_what_git_takes_away_before_any_check_keeps_its_authors(agent, project, away, back):
    project.write({"b.py": "bad(1)\n"})
    async with agent.calling():
        project.write({"a.py": "bad(2)\n"})
        for line in away:
            project.git(*line.split())
    assert (await agent.end_turn(), agent.heard) == ("", [])
    await agent.begin_turn()
    assert places_in(await agent.git(back)) == places_in(await agent.end_turn()) == ["a.py:1"]


async def test_without_git_s_log_a_switch_of_branch_blames_no_one(project):
    project.write(FILES).commit()
    on_a_branch(project, "theirs", {"a.py": "bad\n"})
    project.git("config", "core.logAllRefUpdates", "false")
    shutil.rmtree(project / ".git/logs")
    async with project.mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        assert (OF_UNKNOWN_AUTHOR in await agent.git("checkout theirs"), await agent.end_turn()) == (True, "")


async def test_what_a_submodule_s_commit_brings_is_not_blamed(project, tmp_path):
    library = Project(tmp_path / "library").write({"rates.py": ""})
    library.commit()
    on_a_branch(library, "theirs", {"rates.py": "bad\n"})
    project.write(FILES).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "library")
    project.commit()
    async with project.mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        assert "your edits" not in await agent.git("-C library checkout theirs")
        assert await agent.end_turn() == ""


async def test_a_file_that_is_written_late_in_a_command_may_be_the_user_s(agent, project, monkeypatch):
    call = await agent.begin_call()
    monkeypatch.setattr(journal, "_EARLY", -(10**9))
    project.write({"a.py": "bad\n"})
    told = await agent.end_call(call)
    assert (places_in(told), OF_UNKNOWN_AUTHOR in told, await agent.end_turn()) == (["a.py:1"], True, "")


async def test_what_is_written_while_a_command_waits_for_permission_is_not_the_agent_s(agent, project, monkeypatch):
    call = await agent.begin_call()
    project.write({"a.py": "bad\n"})
    monkeypatch.setattr(journal, "_HOOK_S_USUAL_START", 0)
    monkeypatch.setattr(journal, "_HOOK_S_SLOWEST_START", 0)
    monkeypatch.setattr(journal, "_TICK", 0)
    assert (await agent.end_call(call, ran_since=time.time()), await agent.end_turn()) == ("", "")


async def test_what_is_written_just_before_a_command_is_permitted_blocks_nothing(agent, project, monkeypatch):
    call, prompted = await agent.begin_call(), time.time_ns()
    project.write({"a.py": "bad\n"})
    permitted = time.time_ns()
    monkeypatch.setattr(journal, "_HOOK_S_USUAL_START", 0)
    monkeypatch.setattr(journal, "_HOOK_S_SLOWEST_START", permitted - prompted)
    monkeypatch.setattr(journal, "_TICK", 0)
    assert OF_UNKNOWN_AUTHOR in await agent.end_call(call, ran_since=permitted / 10**9)
    assert await agent.end_turn() == ""


async def test_two_commands_at_once_blame_neither(agent, project):
    other = await Actor(agent.ask, project, "two").start()
    async with other.calling():
        await agent.shell(lambda: project.write({"a.py": "bad\n"}))
    assert [OF_UNKNOWN_AUTHOR in each for each in agent.heard + other.heard] == [True, True]
    assert (await agent.end_turn(), await other.end_turn()) == ("", "")


@pytest.mark.parametrize("names", [["a.py"], None], ids=["an edit", "a command"])
async def test_a_call_that_never_ends_is_not_blamed_for_what_follows(agent, project, names):
    await agent.begin_call(names)
    project.write({"a.py": "bad\n"})
    await agent.begin_turn()
    await agent.checked()
    await agent.shell()
    assert await agent.end_turn() == ""
    assert [OF_UNKNOWN_AUTHOR in each for each in agent.heard] == ([] if names else [True])


async def test_what_a_command_in_the_background_brings_is_told_and_blocks_nothing(agent, project):
    await agent.end_call(await agent.begin_call(), goes_on=True)
    project.write({"a.py": "bad\n"})
    told = await agent.send(Moment.END_OF_TURN)
    assert (told.to_model, told.to_user) == ("", "dsh-lsp: 1 new error since the last turn, of unknown author.")
    assert places_in(await agent.begin_turn()) == ["a.py:1"]


async def test_edits_that_overlap_are_each_their_own_agent_s(agent, project):
    first, second = agent.subagent("first"), agent.subagent("second")
    calls = await first.begin_call(["a.py"]), await second.begin_call(["b.py"])
    project.write({"a.py": "bad(1)\n", "b.py": "bad(2)\n"})
    await first.end_call(calls[0])
    assert places_in(await second.end_call(calls[1])) == ["b.py:1"]
    assert places_in(await first.shell()) == ["a.py:1"]


async def test_the_main_agent_answers_only_for_a_subagent_that_is_gone_and_was_never_reminded(agent):
    gone, reminded, at_work = map(agent.subagent, ["gone", "reminded", "at work"])
    for each in (gone, reminded, at_work):
        await each.begin_turn()
        await each.edit({f"{each.agent}.py": "bad\n"})
    await reminded.end_turn()
    for each in (gone, reminded):
        await each.send(Moment.END_OF_OVERTIME)
    assert (await agent.shell(), places_in(await agent.end_turn())) == ("", ["gone.py:1"])


async def test_a_subagent_with_no_id_does_not_take_the_main_agent_s_message(agent, monkeypatch):
    monkeypatch.setattr(Checks, "usual_seconds", float("inf"))
    assert await agent.edit({"a.py": "bad\n"}) == ""
    await agent.checked()
    await agent.send(Moment.START_OF_DELEGATION, call="errand")
    assert await agent.shell() == ""
    await agent.send(Moment.END_OF_DELEGATION, call="errand")
    assert places_in(await agent.shell()) == ["a.py:1"]


@pytest.mark.parametrize("has_git", [True, False], ids=["git", "no git"])
@pytest.mark.parametrize("when", ["between calls", "in a call"])
async def test_a_session_goes_on_when_the_cache_is_deleted(project, has_git, when):
    if has_git:
        project.write(FILES).commit()
    async with project.write({"a.py": "bad(1)\n"}).mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        await agent.edit({"b.py": "bad(2)\n"})
        call = await agent.begin_call() if when == "in a call" else None
        shutil.rmtree(cache_folder())
        call = call or await agent.begin_call()
        project.write({"a.py": "bad(1)\none\nbad(3)\n"})
        assert places_in(await agent.end_call(call)) == ["a.py:3"]
        assert places_in(await agent.edit({"c.py": "bad(4)\n"})) == ["c.py:1"]
        assert {"b.py:1", "c.py:1"} <= set(places_in(await agent.end_turn())) <= {"a.py:3", "b.py:1", "c.py:1"}


@pytest.mark.parametrize(
    ("checker", "files", "edit"),
    [
        (("mypy", "."), {"a.py": ""}, {"a.py": "n: int = ''\n"}),
        (("tsc",), {"a.ts": "", "tsconfig.json": "{}"}, {"a.ts": "export const n: number = '';\n"}),
    ],
    ids=["mypy", "tsc"],
)
async def test_so_does_the_project_s_checker(project, checker, files, edit):
    project.write(files | {".gitignore": ".dsh\n"}).commit()
    async with project.mounted(servers.checker(*checker)) as ask:
        agent = await Actor(ask, project).start()
        await agent.checked()
        shutil.rmtree(cache_folder())
        told = await agent.edit(edit)
        assert (places_in(told), "warning" in told) == ([f"{name}:1" for name in edit], False)


async def test_an_edit_is_not_lost_when_its_hook_gives_up(agent, project):
    call = await agent.begin_call(["a.py"])
    os.rename(project.write({"new.py": "bad\n"}) / "new.py", project / "a.py")
    ending = asyncio.create_task(agent.end_call(call))
    await asyncio.sleep(0)
    ending.cancel()
    with suppress(asyncio.CancelledError):
        await ending
    assert places_in(await agent.end_turn()) == ["a.py:1"]


@pytest.mark.parametrize("is_overtime", [False, True])
async def test_an_error_that_first_shows_after_a_reminder_is_not_lost(agent, monkeypatch, is_overtime):
    monkeypatch.setattr(Checks, "usual_seconds", float("inf"))
    await agent.edit({"a.py": "bad(1)\n"})
    assert await agent.end_turn()
    assert await agent.edit({"b.py": "bad(2)\n"}) == ""
    if is_overtime:
        assert await agent.send(Moment.END_OF_OVERTIME) == ("", "dsh-lsp: the last edits have brought 1 new error.")
    assert "b.py:1" in places_in(await agent.end_turn())
