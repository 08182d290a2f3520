"""One server's processes: one for each workspace, stopped when idle or over the cap."""

import asyncio
from collections import Counter
from functools import partial
from pathlib import Path
from typing import cast

from dsh_lsp import Context, ErrorCode, LspError
from dsh_lsp.disk import Disk
from dsh_lsp.internal.exports import export_of
from dsh_lsp.model.checking import Check, Checked
from dsh_lsp.model.requests import R, Request
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.lifecycle.session import Session
from dsh_lsp_stdio.lifecycle.supervisor import Supervisor

# An export's server ends with its check. One that a deadline has cut off waits this long for the call that goes on.
_UNFINISHED_EXPORT_SECONDS = 120


class Pool:
    def __init__(self, launch: Launch, disk: Disk) -> None:
        self._launch = launch
        self._disk = disk
        self._closed = False
        self._callers: Counter[Path] = Counter()
        self._idle: dict[Path, asyncio.TimerHandle] = {}
        """The workspaces that no caller is in, the least recently used first."""
        self._exports: set[Path] = set()
        self.supervisors: dict[Path, Supervisor] = {}

    async def answer(self, request: Request[R], context: Context) -> R:
        root = request.workspace
        if root not in self.supervisors and export_of(root):
            await self._stop_idle_exports()
            self._exports.add(root)
        if self._closed:
            raise LspError(ErrorCode.DISPOSED, f"{self._launch.label} was shut down; mount it again")
        if root not in self.supervisors:
            self.supervisors[root] = Supervisor(self._launch, partial(Session, self._launch, root, self._disk, {}))
        if timer := self._idle.pop(root, None):
            timer.cancel()
        self._callers[root] += 1
        self._keep_to_cap()
        is_unfinished = True
        try:
            result = await self.supervisors[root].answer(request, context)
            is_unfinished = isinstance(request, Check) and bool(request.unreached(cast(Checked, result)))
            return result
        except LspError as error:
            is_unfinished = error.code is ErrorCode.TIMEOUT
            raise
        finally:
            self._callers[root] -= 1
            if not self._callers[root]:
                del self._callers[root]
                if not self._closed:
                    seconds = self._launch.options.idle_timeout_ms / 1000
                    if root in self._exports:
                        seconds = min(seconds, _UNFINISHED_EXPORT_SECONDS) if is_unfinished else 0
                    self._idle[root] = asyncio.get_running_loop().call_later(seconds, self._stop, root)
                    self._keep_to_cap()

    async def aclose(self) -> None:
        """Stop every process. If this is cancelled, they are killed instead."""
        self._closed = True
        while self._idle:
            self._idle.popitem()[1].cancel()
        for supervisor in self.supervisors.values():
            supervisor.close()
        await asyncio.gather(
            *filter(None, (each.stopping for each in self.supervisors.values())), return_exceptions=True
        )

    async def _stop_idle_exports(self) -> None:
        """A later state has taken their place. Its process may take over their builds, once they have let go."""
        idle = {root: self.supervisors[root] for root in self._exports.intersection(self._idle)}
        for root in idle:
            self._stop(root, politely=False)
        if stopping := [each.stopping for each in idle.values() if each.stopping]:
            await asyncio.wait(stopping)

    def _keep_to_cap(self) -> None:
        while self._idle and len(self._idle) + len(self._callers) > self._launch.options.max_processes:
            self._stop(next(iter(self._idle)))

    def _stop(self, root: Path, politely: bool = True) -> None:
        self._idle.pop(root).cancel()
        supervisor = self.supervisors[root]
        supervisor.retire(politely=politely)

        def forget(_: object = None) -> None:
            in_use = root in self._idle or root in self._callers
            if (
                self.supervisors.get(root) is supervisor
                and not in_use
                and (not supervisor.stopping or supervisor.stopping.done())
            ):
                del self.supervisors[root]
                self._exports.discard(root)

        if supervisor.stopping:
            supervisor.stopping.add_done_callback(forget)
        else:
            forget()
