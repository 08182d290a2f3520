"""A question does not wait for a check, nor for work that cannot end in time; and an export's server ends."""

import asyncio
import os
import subprocess
import sys
import time

import pytest

from dsh_lsp import LspError, Position
from dsh_lsp.model.requests import Describe
from dsh_lsp.model.timing import CallTime
from dsh_lsp_stdio.lifecycle import supervisor
from dsh_lsp_stdio.protocol import exchange, progress
from dsh_lsp_stdio.wire import process
from dsh_lsp_stdio.wire.descendants import processor_seconds
from tests.stdio.test_faults import HOVER, RIGHT, hover
from tests.support import lacking
from tests.support.checking import CHANGE
from tests.support.fake_server import CAPABILITIES

PULL = "textDocument/diagnostic"
START = {"line": 0, "character": 0}
FAULTY = ["result", {"kind": "full", "items": [{"range": {"start": START, "end": START}, "message": "no"}]}]
PULLING = {"capabilities": CAPABILITIES | {"diagnosticProvider": {}}, "on": {PULL: [FAULTY]}}


def reporting(kind, count):
    value = {"kind": kind, "title": "indexing", "message": count, "percentage": 0}
    return ["send", {"method": "$/progress", "params": {"token": "t", "value": value}}]


async def test_a_question_goes_before_a_check_which_then_goes_on(project, fake):
    fake.scripts = [PULLING | {"once": {PULL: []}}]
    async with project.mounted(fake.entry()) as ask:
        check = asyncio.create_task(ask.call(CHANGE | {"file_path": "."}))
        await fake.heard(PULL)
        assert (await hover(ask), check.done()) == (RIGHT, False)
        assert len((await check).sure) == len(list(project.root.rglob("*.fake")))
    assert len(fake.lives) == 1


async def test_a_timeout_names_the_time_of_the_whole_call_and_a_short_step_replaces_no_server(
    project, fake, monkeypatch
):
    monkeypatch.setattr(supervisor, "_MIN_SILENCE_SECONDS", 0)
    fake.scripts = [{"on": {"initialize": [["await_release"], ["usual"]]}}]
    async with project.mounted(fake.entry()) as ask:
        request, call = Describe(ask.lsp.read("a.fake"), Position(0, 0)), CallTime(time.monotonic() - 400, 1000)
        for seconds in (0.5, 0.05, 0.05):
            with pytest.raises(LspError, match=r"(after|in) 4\d\d s"):
                await ask.lsp.ask(request, timeout=seconds, call=call)
        (await fake.heard("initialize")).release()
        assert await hover(ask) == RIGHT
    assert len(fake.lives) == 1


async def test_a_server_that_is_silent_and_at_work_is_not_replaced(project, fake, monkeypatch):
    monkeypatch.setattr(supervisor, "_MIN_SILENCE_SECONDS", 0)
    monkeypatch.setattr(process, "processor_seconds", lambda _: time.monotonic() + 1000)
    fake.scripts = [{"on": {"initialize": [["hang"]]}}]
    async with project.mounted(fake.entry()) as ask:
        waiting = asyncio.create_task(hover(ask))
        await fake.heard("initialize")
        waiting.cancel()
        for seconds in (0.5, 0.1, 0.1):
            with pytest.raises(LspError, match="LSP_TIMEOUT"):
                await ask.lsp.query("hover", ask.lsp.read("a.fake"), Position(0, 0), timeout=seconds)
        assert [life.ended for life in fake.lives] == [False]


async def test_work_that_cannot_end_in_time_is_not_waited_for(project, fake, monkeypatch):
    monkeypatch.setattr(progress, "_WATCHED_SECONDS", 0.2)
    fake.scripts = [{"once": {HOVER: [reporting("begin", "1/900000000"), ["usual"]]}}]
    async with project.mounted(fake.entry(), timeoutMs=100_000_000) as ask:
        reply = await asyncio.wait_for(ask.hover("a.fake:1:1"), 60)
    assert (reply.text.split("\n")[0], "(1 of 900000000 done)" in reply.warnings[0]) == (RIGHT, True)


async def test_work_that_can_is(project, fake, monkeypatch):
    monkeypatch.setattr(progress, "_WATCHED_SECONDS", 0.2)
    fake.scripts = [{"once": {HOVER: [reporting("begin", "1/40"), ["usual"], ["later", 1.2, *reporting("end", "")]]}}]
    async with project.mounted(fake.entry()) as ask:
        assert await hover(ask) == RIGHT


@lacking.GIT
async def test_the_server_of_an_export_ends_with_its_check(project, fake):
    fake.scripts = [PULLING]
    project.commit()
    async with project.write({"new.fake": ""}).mounted(fake.entry()) as ask:
        assert (await ask.call(CHANGE)).sure == ["new.fake:1:1"]
        await fake.until(lambda: [life.ended for life in fake.lives] == [False, True])


@pytest.mark.not_on_windows("Windows does not count the time of a child that has ended")
def test_the_work_of_a_child_counts():
    before = processor_seconds(os.getpid())
    subprocess.run([sys.executable, "-c", "import time\nwhile time.process_time() < 0.3: pass"], check=True)
    assert processor_seconds(os.getpid()) - before > 0.2


SHOP = """class Till:
    def pay(self): ...
class Bank:
    def pay(self): ...
Till.pay
any.pay
def f(pay):
    pay
"""


@pytest.mark.parametrize(
    ("operation", "line", "lines"),
    [
        ("goToDefinition", 5, {2}),
        ("goToDefinition", 6, {2, 4}),
        ("goToDefinition", 8, {7}),
        ("findReferences", 5, {2, 4, 5, 6, 7, 8}),
    ],
)
async def test_while_a_server_is_swamped_our_own_index_answers(project, fake, monkeypatch, operation, line, lines):
    monkeypatch.setattr(progress, "_WATCHED_SECONDS", 0.2)
    monkeypatch.setattr(exchange, "_SWAMPED_SECONDS", 0.2)
    silent = {"textDocument/definition": [], "textDocument/references": []}
    fake.scripts = [{"once": {HOVER: [reporting("begin", "1/900000000"), ["usual"]]}, "on": silent}]
    entry = fake.entry() | {"extensionToLanguage": {".py": "python"}}
    async with project.write({"shop.py": SHOP}).mounted(entry, timeoutMs=100_000_000) as ask:
        await ask.hover("shop.py:1:7")
        question = {"operation": operation, "file_path": "shop.py", "line": line, "symbol": "pay"}
        reply = await asyncio.wait_for(ask.call(question), 60)
    assert {int(each.split(":")[1]) for each in (*reply.places, *reply.possible)} == lines
    assert ("is yet to read shop.py" in reply.text, len(fake.lives)) == (True, 1)
