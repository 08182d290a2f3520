"""Showing a process texts that no file has, and asking it about that state."""

import asyncio
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any, cast

from dsh_lsp import ErrorCode, LspError, Problems, Resolutions, Source
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.model.requests import Definitions, Diagnostics, Request
from dsh_lsp.model.trying import Examined, Trial, Tried
from dsh_lsp_stdio.lifecycle.answering import InternalError, answer
from dsh_lsp_stdio.protocol.diagnostics import PULL, flush_pushes
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.operations import ROWS
from dsh_lsp_stdio.servers.generic import Profile


def changes_back(trial: Trial) -> list[DiskChange]:
    """To the server, the end of a trial is a change of those files. It is told so as of any other."""
    paths = (str(each.path) for each in trial.texts)
    return [DiskChange(path, Kind.CHANGED if os.path.exists(path) else Kind.DELETED) for path in paths]


class Sitting:
    """One trial, in one turn of the process."""

    def __init__(self, exchange: Exchange, profile: Profile) -> None:
        self._exchange, self._profile, self._client = exchange, profile, exchange.client
        self._trial: Trial = exchange.request
        self._columns = exchange.columns.showing({str(each.path): each.text for each in self._trial.texts})
        self._end = min(time.monotonic() + self._trial.seconds, exchange.patience)
        self._definitions: dict[str, Resolutions] = {}
        self._problems: dict[str, Problems] = {}

    async def run(self) -> Tried:
        if not self._exchange.late and (files := await self._within_sight()):
            self._client.documents.close_idle()
            with ExitStack() as shown, suppress(TimeoutError):
                for source in self._trial.texts:
                    if self._profile.is_read_by_others(str(source.path)):
                        shown.enter_context(self._profile.opened(source))
                async with asyncio.timeout(self._end - time.monotonic()):
                    for source in self._trial.texts:
                        await self._profile.take_in(str(source.path))
                    await self._examine_all(files)
        return Tried(self._definitions, self._problems, self._exchange.warnings)

    async def _within_sight(self) -> list[Examined]:
        """The files about which the server's word would be of the trial's state. Any other gets the cause."""
        files = {str(each.source.path): each for each in self._trial.files}
        unsaved = [path for path, each in files.items() if each.is_checked and not os.path.exists(path)]
        if unsaved and not self._profile.traits.adopts_unsaved_files:
            cause = f"{self._client.launch.label} would not check {self._exchange.listed(unsaved)} in its project"
            cut_off: Mapping[str, str] = dict.fromkeys(files, cause)
        else:
            cut_off = await self._profile.cut_off(list(files), [str(each.path) for each in self._trial.texts])
        for path, cause in cut_off.items():
            count = len(files.pop(path).positions)
            self._problems[path] = Problems(None, [cause])
            self._definitions[path] = Resolutions([()] * count, failures=dict.fromkeys(range(count), cause))
        return list(files.values())

    async def _examine_all(self, files: Sequence[Examined]) -> None:
        for each in files:
            if each.is_checked:
                await self._examine(each)
        await self._resolve([each for each in files if not each.is_checked])

    async def _examine(self, file: Examined) -> None:
        """A server that only pushes its diagnostics does so for a file that is opened anew."""
        path = str(file.source.path)
        is_on_demand = self._profile.traits.checks_on_demand or self._client.supports("diagnosticProvider", PULL)
        with ExitStack() as held:
            if not is_on_demand:
                held.enter_context(self._client.documents.set_aside(path))
                await flush_pushes(self._client)
            held.enter_context(self._profile.opened(file.source))
            self._problems[path] = await self._check(file.source)
            await self._resolve([file])

    async def _check(self, source: Source) -> Problems:
        try:
            return cast(Problems, await self._ask(Diagnostics(source)))
        except LspError as error:
            if isinstance(error, InternalError):
                raise
            is_unchecked = error.code is ErrorCode.UNSUPPORTED_OPERATION
            return Problems(None, [error.message if is_unchecked else f"{source.path.name}: {error.message}"])

    async def _resolve(self, files: Sequence[Examined]) -> None:
        asked = [(each.source, each.positions) for each in files if each.positions]
        if not asked:
            return
        request = Definitions(self._trial.server, self._trial.workspace, asked, self._end - time.monotonic())
        found, first = cast(Resolutions, await self._ask(request)), 0
        for source, positions in asked:
            own = range(first, first := first + len(positions))
            failures = {index - own.start: cause for index, cause in found.failures.items() if index in own}
            self._definitions[str(source.path)] = Resolutions(
                found.definitions[own.start : own.stop], failures=failures
            )

    async def _ask(self, request: Request[Any]) -> object:
        own = Exchange(self._client, self._profile, self._columns, ROWS[type(request)], request, self._exchange.context)
        own.among_others = own.on_trial = True
        return await answer(own, self._profile)
