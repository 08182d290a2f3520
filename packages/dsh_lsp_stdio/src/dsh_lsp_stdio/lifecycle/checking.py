"""Diagnostics: of many files in one turn, of texts that are not on disk, and with proof that silence means none."""

import asyncio
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import cast

from attrs import evolve

from dsh_lsp import ErrorCode, LspError, Problems, Source
from dsh_lsp.disk import Change, Kind
from dsh_lsp.model.checking import Check, Checked
from dsh_lsp.model.requests import Diagnostics
from dsh_lsp_stdio.lifecycle.answering import InternalError, answer
from dsh_lsp_stdio.protocol.diagnostics import flush_pushes
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile


async def check_one(exchange: Exchange, profile: Profile) -> Problems:
    found = cast(Problems, await answer(exchange, profile))
    return await _proved(exchange, profile, exchange.request.source, found)


async def check_many(exchange: Exchange, profile: Profile) -> Checked:
    request: Check = exchange.request
    found: dict[Source, Problems] = {}
    outside_build: list[str] = []
    exchange.client.documents.close_kept()
    exchange.on_trial = bool(request.pretended)
    seconds = 0 if exchange.late else min(request.seconds, exchange.patience - time.monotonic())
    with ExitStack() as pretending, suppress(TimeoutError):
        pretending.callback(_tell_the_truth, profile, request.pretended)
        for source in request.pretended:
            pretending.enter_context(exchange.client.documents.set_aside(str(source.path)))
            pretending.enter_context(profile.opened(source))
        async with asyncio.timeout(seconds):
            for waves in _rounds(request, profile.traits.checks_at_once):
                await profile.take_in(request.pretended)
                for wave in waves:
                    await _check_wave(exchange, profile, wave, found, outside_build)
    changes = [Change(path, Kind.CREATED if path in request.created else Kind.CHANGED) for path in request.changed]
    return Checked(
        files=[found.get(source) for source in request.sources],
        outside_build=outside_build,
        settings=[
            each.path for each in changes if profile.bears_on_problems(each) and not profile.can_be_shown(each.path)
        ],
        pretendable=list(filter(profile.can_be_shown, request.changed)),
        looks_across_files=profile.traits.looks_across_files,
        heeds_texts_across_files=profile.traits.heeds_open_texts,
        warnings=exchange.warnings,
    )


def _rounds(request: Check, size: int) -> Iterator[list[Sequence[Source]]]:
    """Each is the waves of files that are checked together, while the other pretended texts stay open.

    A pretended text is closed for a moment to be checked, so it has a round of its own.
    """
    pretended = {source.path for source in request.pretended}
    for source in request.sources:
        if source.path in pretended:
            yield [[source]]
    if others := [source for source in request.sources if source.path not in pretended]:
        yield [others[first : first + size] for first in range(0, len(others), size)]


async def _check_wave(
    exchange: Exchange,
    profile: Profile,
    wave: Sequence[Source],
    found: dict[Source, Problems],
    outside_build: list[str],
) -> None:
    """The proofs come after, so that no error of ours is open while a file is checked."""
    unproved: dict[Source, Problems] = {}
    at_once = asyncio.Semaphore(profile.traits.parses_at_once or len(wave))

    async def check_unopened(source: Source) -> None:
        result = await _ask(exchange, profile, source, opens=False)
        if result.problems is not None:
            found[source] = result

    async def check(source: Source) -> None:
        if source in found:
            return
        if str(source.path) in exchange.request.only_in_build and await profile.is_outside_build(str(source.path)):
            outside_build.append(str(source.path))
            return
        async with at_once:
            result = await _ask(exchange, profile, source)
        if exchange.on_trial or not _needs_proof(profile, source, result):
            found[source] = result
        else:
            unproved[source] = result

    async def prove(source: Source) -> None:
        async with at_once:
            found[source] = await _proved(exchange, profile, source, unproved[source])

    on_disk = set(wave).difference(exchange.request.pretended) if profile.traits.checks_unopened else ()
    for step, sources in ((check_unopened, on_disk), (check, wave), (prove, unproved)):
        tasks = [asyncio.create_task(step(source)) for source in sources]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            if unfinished := [task for task in tasks if not task.done()]:
                await asyncio.wait(unfinished)  # each closes its document, and awaits nothing more


async def _ask(
    exchange: Exchange, profile: Profile, source: Source, *, on_trial: bool = False, opens: bool = True
) -> Problems:
    own = Exchange(exchange.client, profile, exchange.columns, exchange.row, Diagnostics(source), exchange.context)
    own.among_others, own.on_trial, own.opens = True, on_trial or exchange.on_trial, opens
    with exchange.client.documents.set_aside(own.path):
        await flush_pushes(exchange.client)
        try:
            return cast(Problems, await answer(own, profile))
        except LspError as error:
            if isinstance(error, InternalError) or error.code is ErrorCode.UNSUPPORTED_OPERATION:
                raise
            return Problems(None, [f"{exchange.listed([own.path])}: {error.message}"])


def _needs_proof(profile: Profile, source: Source, found: Problems) -> bool:
    is_empty = found.problems is not None and not found.problems
    return is_empty and str(source.path) not in profile.proved and profile.with_an_error(source) is not None


async def _proved(exchange: Exchange, profile: Profile, source: Source, found: Problems) -> Problems:
    """A server gives an empty list for a file that it does not check, too. Then it misses an error that we add."""
    if not _needs_proof(profile, source, found):
        return found
    spoilt = evolve(source, text=profile.with_an_error(source) or "")
    try:
        trial = await _ask(exchange, profile, spoilt, on_trial=True)
    finally:
        with profile.opened(source):  # some servers keep the text that was closed last
            pass
    if trial.problems:
        profile.proved.add(str(source.path))
        return found
    name, label = exchange.listed([str(source.path)]), exchange.client.launch.label
    cause = f"{label} does not check {name}: it missed an error put into a copy. {profile.traits.why_unchecked}"
    return Problems(None, [*found.warnings, *(trial.warnings if trial.problems is None else [cause])], found.notes)


def _tell_the_truth(profile: Profile, pretended: Sequence[Source]) -> None:
    """Some servers keep a text after it is closed, so the next request tells of these files as changed."""
    paths = (str(source.path) for source in pretended)
    profile.feed.add([Change(path, Kind.CHANGED if os.path.exists(path) else Kind.DELETED) for path in paths])
