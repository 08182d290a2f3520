"""Queries, cancellations, crashes and closes in any order, over several workspaces."""

import asyncio
import os
import tempfile
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import psutil
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.support.fake import Fake
from tests.support.project import Project

OPEN, CLOSE, HOVER = "textDocument/didOpen", "textDocument/didClose", "textDocument/hover"
WORKSPACES = ("one", "two", "three")


class PoolMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        self.root = Path(self.stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        self.project = Project(self.root).write({f"{name}/a.fake": name for name in WORKSPACES})
        self.fake = self.runner.run(self.stack.enter_async_context(Fake()))
        self.calls, self.cancelled, self.crashes = [], set(), 0
        self.runner.run(self._mount())

    async def _mount(self):
        self.mount = AsyncExitStack()
        entry = self.fake.entry(maxProcesses=2, killGraceMs=60_000)
        self.ask = await self.mount.enter_async_context(self.project.mounted(entry))

    async def _call(self, name):
        text = (await self.ask.hover("a.fake:1:1", workspace=self.root / name)).text
        return name, text

    async def _collect(self, *also_allowed):
        allowed = (*also_allowed, *["LSP_SERVER_FAILED"] * (self.crashes > 1))
        for call, outcome in zip(self.calls, await asyncio.gather(*self.calls, return_exceptions=True), strict=True):
            if isinstance(outcome, asyncio.CancelledError):
                assert call in self.cancelled
            else:
                name, text = outcome
                assert text == f"the word {name}" or text.startswith(allowed)
        self.calls = []

    async def _close(self):
        await self.mount.aclose()
        await self._collect("LSP_DISPOSED")
        await self.fake.all_ended()
        assert psutil.Process().children() == []
        self.crashes = 0

    @rule(name=st.sampled_from(WORKSPACES))
    def query(self, name):
        self.calls.append(self.runner.get_loop().create_task(self._call(name)))
        self.runner.run(asyncio.sleep(0))

    @precondition(lambda self: self.calls)
    @rule()
    def go_on_until_a_server_hears_something(self):
        def heard():
            return sum(len(life.messages) for life in self.fake.lives)

        async def go_on(before):
            news = asyncio.create_task(self.fake.until(lambda: heard() > before))
            await asyncio.wait([news, asyncio.create_task(asyncio.wait(self.calls))], return_when="FIRST_COMPLETED")
            news.cancel()

        self.runner.run(go_on(heard()))

    @precondition(lambda self: self.calls)
    @rule()
    def finish(self):
        self.runner.run(self._collect())

    @precondition(lambda self: self.calls)
    @rule(which=st.integers(0, 5))
    def cancel(self, which):
        call = self.calls[which % len(self.calls)]
        self.cancelled.add(call)
        call.cancel()

    @rule(name=st.sampled_from(WORKSPACES))
    def crash(self, name):
        for process in self._processes().get(str(self.root / name), ()):
            self.crashes += 1
            with suppress(psutil.Error):
                process.kill()

    @rule()
    def close_and_mount_again(self):
        self.runner.run(self._close())
        self.runner.run(self._mount())

    def _processes(self):
        by_folder = {}
        for process in psutil.Process().children():
            with suppress(psutil.Error):
                by_folder.setdefault(process.cwd(), []).append(process)
        return by_folder

    @invariant()
    def a_workspace_has_at_most_one_process(self):
        assert all(len(processes) == 1 for processes in self._processes().values())

    @invariant()
    def one_query_runs_at_a_time_and_closes_what_it_opened(self):
        for life in self.fake.lives:
            steps = [method for method in life.methods if method in (OPEN, HOVER, CLOSE)]
            assert steps == ([OPEN, HOVER, CLOSE] * len(steps))[: len(steps)]
            if "exit" in life.methods:
                assert len(steps) % 3 == 0

    def teardown(self):
        with self.runner:
            try:
                self.runner.run(self._close())
                self.one_query_runs_at_a_time_and_closes_what_it_opened()
            finally:
                self.runner.run(self.stack.aclose())


TestPool = PoolMachine.TestCase
TestPool.settings = settings(max_examples=4 if os.name == "nt" else 25, stateful_step_count=30)
