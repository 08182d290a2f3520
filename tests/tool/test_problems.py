"""The order of a check, which problems are older, and a check that runs out of time."""

import asyncio
import itertools
import os
import time
from types import SimpleNamespace

import pytest

from dsh_lsp_stdio.servers.rust.conditions import inactive_lines
from dsh_tool_lsp.frontends.hooks import checks
from dsh_tool_lsp.meaning.problems.ages import FileState, older_ones
from dsh_tool_lsp.meaning.problems.records import Finding
from tests.support import lacking
from tests.support.checking import CHANGE, PYTHON, Checking
from tests.support.session import Actor


@lacking.GIT
async def test_every_file_is_checked_and_the_likeliest_come_first(project):
    files = {"a_apart.py": "", "b_importer.py": "import z", "c_user.py": "thing.total()", "z.py": "def total(): ..."}
    project.write(files).commit()
    async with project.write({"z.py": "def total(tax): ..."}).mounted(PYTHON, [stub := Checking()]) as ask:
        reply = await ask.call(CHANGE)
    assert list(map(os.path.basename, stub.asked[0].paths)) == ["z.py", "c_user.py", "b_importer.py", "a_apart.py"]
    assert reply.text.startswith("No new problems.\nnote: checked 4 files; 1 file changed since HEAD")


@lacking.GIT
async def test_what_was_not_checked_is_named_and_is_no_all_clear(project):
    project.write({f"m{number}.py": "" for number in range(4)}).commit()
    async with project.write({"m3.py": "x = 2"}).mounted(PYTHON, [Checking(3)]) as ask:
        reply = await ask.call(CHANGE)
    assert "No new problems" not in reply.text
    assert reply.warnings == ["not checked in time: 1 file (m2.py); call again to go on"]


@lacking.GIT
async def test_an_edit_during_a_check_of_the_commit_is_not_recorded_as_older(project):
    project.write({"a.py": "fine"}).commit()
    stub = Checking(meanwhile=lambda request: len(stub.asked) == 1 and project.write({"a.py": "bad"}))
    async with project.mounted(PYTHON, [stub]) as ask:
        replies = [await ask.call(CHANGE) for _ in range(2)]
    assert [reply.sure for reply in replies] == [["a.py:1:1"]] * 2


@lacking.GIT
async def test_a_commit_is_checked_once_and_excuses_nothing_after_the_next(project):
    project.write({"a.py": "bad", "b.py": ""}).commit()
    async with project.write({"b.py": "x = 1"}).mounted(PYTHON, [stub := Checking()]) as ask:
        for _ in range(2):
            assert "1 older problem is left out" in (await ask.call(CHANGE)).text
        assert [each.workspace == project.root for each in stub.asked] == [True, False, True]
        project.write({"a.py": "fine"}).commit()
        project.write({"a.py": "bad"})
        assert (await ask.call(CHANGE)).sure == ["a.py:1:1"]


@lacking.GIT
async def test_what_may_be_older_is_one_count_unless_it_is_on_a_changed_line_or_writes_a_changed_name(project):
    def fail_in_the_export(request):
        if request.workspace != project.root:
            raise RuntimeError("it broke")

    project.write({"a.py": "bad\n" * 70 + "pay(bad)", "b.py": "def pay(): ...\nbad\n"}).commit()
    project.write({"b.py": "def pay(cents): ...\nbad\nbad = 1"})
    async with project.mounted(PYTHON, [Checking(meanwhile=fail_in_the_export)]) as ask:
        reply = await ask.call(CHANGE)
    assert (reply.places, reply.text.count("(may be older)\n")) == (["a.py:71:1", "b.py:3:1"], 2)
    [warning] = reply.warnings
    assert all(words in warning for words in ("71 problems in 2 files", "it broke"))


@lacking.GIT
async def test_a_later_page_does_not_outlive_a_commit(project):
    project.write({"a.py": ""}).commit()
    async with project.write({"a.py": "bad\nbad"}).mounted(PYTHON, [Checking()], maxLocations=1) as ask:
        assert (await ask.call(CHANGE | {"offset": 0})).places == ["a.py:1:1"]
        project.commit()
        assert (await ask.call(CHANGE | {"offset": 1})).places == []


def state(text, message="no", own_names=()):
    lines = enumerate(text.split("\n"))
    return FileState(
        text, [Finding(number, "error", "", message) for number, line in lines if "bad" in line], own_names
    )


@pytest.mark.parametrize(
    ("before", "now", "older"),
    [
        ("a\nbad", "\n\na\nbad", [3]),
        ("bad\na\nb", "a\nb\n  bad", [2]),
        ("a\nbad(1)\nb", "a\nbad(2)\nb", [1]),
        ("a\nb\nbad", "bad\na\nb\nbad", [3]),
        ("bad(1)\na\nb", "fine\na\nb\nbad(2)", []),
    ],
    ids=["shifted", "moved", "rewritten", "one more of the kind", "one mended and one made"],
)
def test_an_older_problem_excuses_only_itself(before, now, older):
    assert [state(now).findings[index].line for index in older_ones(state(now), state(before))] == older


@pytest.mark.parametrize(
    ("before", "now", "is_older"),
    [
        ("Cart has no total", "Basket has no total", True),
        ("lacks: a, b", "lacks: b, a", True),
        ("as on line 3", "as on line 9", True),
        ("Cart has no total", "Basket has no weight", False),
    ],
)
def test_a_message_may_differ_only_by_a_new_name_or_an_order(before, now, is_older):
    assert bool(older_ones(state("bad", now, {"Basket"}), state("bad", before, {"Cart"}))) is is_older


async def test_a_long_file_that_was_made_anew_is_compared():
    before, now = ("".join(f"x = {number % step}\n" for number in range(20_000)) + "bad" for step in (7, 11))
    assert await asyncio.to_thread(older_ones, state(now), state(before)) == {0}


@pytest.mark.parametrize(
    ("condition", "is_active"),
    [
        ("unix", True),
        ("windows", False),
        ('feature = "on"', True),
        ('all(unix, not(feature = "on"))', False),
        ('any(windows, not(feature = "off"))', True),
    ],
)
def test_the_lines_that_a_condition_of_rust_turns_off(condition, is_active):
    text = f"fn a() {{}}\n#[cfg({condition})]\nfn b() {{\n    c();\n}}\nfn d() {{}}\n"
    inactive = {line for lines in inactive_lines(text, [{"unix", 'feature="on"'}]) for line in lines}
    assert inactive & {0, 3, 5} == (set() if is_active else {3})


@lacking.HOOKS
async def test_an_edit_s_hook_does_not_wait_for_a_check_that_takes_over_half_its_time(project, monkeypatch):
    clock = SimpleNamespace(monotonic=itertools.count(step=10**6).__next__, time=time.time)
    monkeypatch.setattr(checks, "time", clock)
    may_answer = asyncio.Event()

    class Slow(Checking):
        async def answer(self, request, context):
            await may_answer.wait()
            return await super().answer(request, context)

    async with project.write({"a.py": ""}).mounted(PYTHON, [Slow()]) as ask:
        may_answer.set()
        agent = await Actor(ask, project).start()
        for text in ("x", "xx"):  # the first may fall to the check of the start
            await agent.edit({"a.py": text})
            await agent.end_turn()
        may_answer.clear()
        assert await asyncio.wait_for(agent.edit({"a.py": "bad"}, seconds=1.5 * 10**6), 60) == ""
        may_answer.set()
        assert "a.py:1:1" in await agent.end_turn()
