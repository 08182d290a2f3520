"""Diagnostics: of many files in one turn, and with proof that silence means none."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from attrs import evolve

from dsh_lsp import ErrorCode, LspError, Problems, Source
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.tasks import together
from dsh_lsp.model.checking import Check, Checked, Rule
from dsh_lsp.model.requests import Diagnostics
from dsh_lsp_stdio.lifecycle.answering import InternalError, answer, failures_named
from dsh_lsp_stdio.protocol import decode
from dsh_lsp_stdio.protocol.diagnostics import flush_pushes
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.servers.generic import Profile, Proof

_MAX_FILE_BYTES = 16 << 20
# If the engine's check of the whole project takes longer, the rest of the time goes to the likeliest files.
_SHARE_OF_THE_WHOLE = 0.75


async def check_one(exchange: Exchange, profile: Profile) -> Problems:
    found = cast(Problems, await answer(exchange, profile))
    if found.problems is None or found.problems:
        return found
    return await _proved(exchange, profile, exchange.request.source, found)


async def check_many(exchange: Exchange, profile: Profile) -> Checked:
    round_, request = Round(exchange), exchange.request
    exchange.client.documents.close_kept()
    end = time.monotonic() if exchange.late else min(time.monotonic() + request.seconds, exchange.patience)
    is_cut_short = True
    if not exchange.late:
        with suppress(TimeoutError), failures_named(exchange):
            async with asyncio.timeout((end - time.monotonic()) * _SHARE_OF_THE_WHOLE):
                await profile.check_project(round_)
                is_cut_short = False
    with failures_named(exchange):
        found = {path: await _decoded(exchange, path, items) for path, items in round_.reported.items()}
    found |= {path: profile.checked[path] for path in round_.waiting if path in profile.checked}
    unproved = {path for path in request.pointed if request.proves}

    async def check(path: str) -> None:
        if path not in found:
            found[path] = await _opened_and_checked(exchange, profile, path)
        if path in unproved and (source := _source(exchange, path)):
            found[path] = await _proved(exchange, profile, source, found[path])
        unproved.discard(path)

    with suppress(TimeoutError):
        async with asyncio.timeout(end - time.monotonic()):
            left = [path for path in request.paths if path in round_.waiting or (path in found and path in unproved)]
            await _each(check, left, profile.traits.checks_at_once)
    if profile.traits.project_files is None and found.keys() >= round_.waiting.keys():
        profile.checked.clear()  # it is not known what else an unknown server reads
    warnings = exchange.warnings
    if request.is_second_look:
        found = {path: _only_breaks(each, profile) for path, each in found.items()}
        warnings = [each for each in warnings if each not in profile.faults_of_settings]
    return Checked(
        {path: each for path, each in found.items() if each.problems or path not in unproved},
        round_.outside_build,
        round_.unaffected,
        round_.linted,
        {path: profile.proofs[path].rules_off for path in request.pointed if path in profile.proofs},
        profile.traits.rules_of_breaks,
        {path: profile.inactive[path] for path in request.pointed if path in profile.inactive} | round_.inactive,
        round_.stops_at_errors,
        is_cut_short=is_cut_short or exchange.late,
        warnings=warnings,
        notes=exchange.notes,
    )


def _only_breaks(found: Problems, profile: Profile) -> Problems:
    if found.problems is None:
        return found
    traits, warnings = profile.traits, [each for each in found.warnings if each not in profile.faults_of_settings]
    names = {name for rule in traits.rules_of_breaks for name in (rule.name, rule.former_name) if name}
    errors = (each for each in found.problems if each.severity == "error")
    breaks = (each for each in errors if not names or not each.code or each.code in names)
    problems = [each for each in breaks if not re.search(traits.harmless, each.message)]
    return evolve(found, problems=problems, warnings=warnings)


async def _each(work: Callable[[str], Awaitable[None]], paths: Sequence[str], at_once: int) -> None:
    waiting = iter(paths)

    async def worker() -> None:
        for path in waiting:
            await work(path)

    await together([worker() for _ in range(at_once)])  # each closes its document when cancelled, and awaits nothing


async def _decoded(exchange: Exchange, path: str, items: list[object]) -> Problems:
    if not items:
        return Problems()
    return await exchange.columns.from_server(decode.decode(decode.problems, items, identifier(path)["uri"]))


def _source(exchange: Exchange, path: str) -> Source | None:
    try:
        text = read_bytes(path, _MAX_FILE_BYTES).decode("utf-8-sig")
    except (OSError, UnicodeDecodeError):
        return None
    return Source(exchange.client.root, Path(path), text, exchange.client.language_of(path) or "")


async def _opened_and_checked(exchange: Exchange, profile: Profile, path: str) -> Problems:
    source = _source(exchange, path)
    if source is None or "\0" in source.text[:4]:
        return Problems(None, [f"{exchange.listed([path])} was not checked, since it is too large, or not UTF-8 text"])
    found = await _ask(exchange, profile, source)
    if found.problems is not None and time.monotonic() < exchange.patience:
        profile.checked[path] = found
    return found


async def _ask(exchange: Exchange, profile: Profile, source: Source, *, on_trial: bool = False) -> Problems:
    own = Exchange(exchange.client, profile, exchange.columns, exchange.row, Diagnostics(source), exchange.context)
    own.among_others, own.on_trial = True, on_trial
    own.is_second_look = isinstance(exchange.request, Check) and exchange.request.is_second_look
    with exchange.client.documents.set_aside(own.path):
        await flush_pushes(exchange.client)
        try:
            return cast(Problems, await answer(own, profile))
        except LspError as error:
            if isinstance(error, InternalError) or error.code is ErrorCode.UNSUPPORTED_OPERATION:
                raise
            return Problems(None, [f"{exchange.listed([own.path])}: {error.message}"])


async def _proved(exchange: Exchange, profile: Profile, source: Source, found: Problems) -> Problems:
    """A server gives an empty list for a file that it does not check, too. Then it misses the errors that we add.

    Those that it misses beside others that it finds show which of its rules are off.
    """
    path = str(source.path)
    if found.problems is None or (found.problems and not profile.traits.vital_rules):
        return found
    text = profile.with_an_error(source)
    if text is None or (path in profile.proofs and profile.proofs[path].text_hash == hash(text)):
        return found
    try:
        trial = await _ask(exchange, profile, evolve(source, text=text), on_trial=True)
    finally:
        with profile.opened(source):  # some servers keep the text that was closed last
            pass
    if trial.problems:
        profile.proofs[path] = Proof(hash(text), _rules_off(profile.traits.vital_rules, trial))
    if trial.problems or found.problems:
        return found
    name, label = exchange.listed([path]), exchange.client.launch.label
    cause = f"{label} does not check {name}: it missed an error put into a copy. {profile.traits.why_unchecked}"
    return Problems(None, [*found.warnings, *(trial.warnings if trial.problems is None else [cause])], found.notes)


def _rules_off(rules: Sequence[Rule], trial: Problems) -> list[Rule]:
    reported = {each.code for each in trial.problems or ()}
    return [rule for rule in rules if reported.isdisjoint(filter(None, (rule.name, rule.former_name)))]
