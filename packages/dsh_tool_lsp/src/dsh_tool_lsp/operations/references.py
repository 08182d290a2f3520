"""`findReferences`: the server's answer, and an account of every other place where the name is written."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp import Location, Position, Source
from dsh_lsp.disk import Feed
from dsh_lsp.kit.threads import sized
from dsh_lsp.model.requests import References
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.account import Account
from dsh_tool_lsp.occurrences.doubts import Doubt, warning_of
from dsh_tool_lsp.occurrences.mentions import find_mentions
from dsh_tool_lsp.occurrences.scan import Occurrence, Scan, warn_of_misses
from dsh_tool_lsp.occurrences.unnamed import constructed_classes, note_implicit_calls
from dsh_tool_lsp.operations.misses import explain_nothing
from dsh_tool_lsp.operations.target import Target, explain_miss, locate
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order, places_of


class Uses(NamedTuple):
    """`located` are the server's own; `linked` are all that are sure, as far as they lie in the project's files."""

    located: Sequence[Location]
    linked: set[Occurrence]
    found: set[Occurrence]
    possible: dict[Occurrence, Doubt]


async def references(job: Job) -> Listing:
    target = await locate(job)
    feed = await job.feed(target.source.workspace)
    uses = await find_uses(job, target, feed)
    places = await places_of(uses.located, job.namer)
    if uses.found:
        places = in_order([*places, *(each.place(job) for each in uses.found)])
    if not target.word and (not places or job.arguments.mentions):
        job.notes.append(explain_miss(target))
    elif job.arguments.mentions:
        try:
            async with asyncio.timeout(job.seconds_left):
                places += await find_mentions(job, feed, target.word, places)
        except TimeoutError:
            job.warnings.append("the search for text matches ran out of time, so they are missing")
    return job.listing(places, await possible_places(job, target.name, uses.possible))


async def possible_places(job: Job, word: str, possible: dict[Occurrence, Doubt]) -> list[Place]:
    """They come with their one warning."""
    if possible:
        job.warnings.append(warning_of(word, possible.values()))
    return await sized(lambda: in_order(each.place(job) for each in possible), large=len(possible) > 200)


async def find_uses(job: Job, target: Target, feed: Feed) -> Uses:
    """Of each of the target's declarations that the uses so far do not include."""
    uses = await _uses_at(job, target, feed)
    for other in target.others:
        known = {(job.namer.path_of(each.uri), each.range.start.line) for each in uses.located}
        if (str(other.source.path), other.position.line) not in known and not any(
            _spot(each) == (str(other.source.path), other.position) for each in uses.possible
        ):
            more = await _uses_at(job, other, feed)
            linked = uses.linked | more.linked
            sure = set(map(_spot, linked))
            doubts = {_spot(each): (each, why) for each, why in (uses.possible | more.possible).items()}
            possible = dict(doubt for spot, doubt in doubts.items() if spot not in sure)
            uses = Uses([*uses.located, *more.located], linked, uses.found | more.found, possible)
    return uses


def _spot(occurrence: Occurrence) -> tuple[str, Position]:
    return occurrence.file.path, occurrence.position


async def _uses_at(job: Job, target: Target, feed: Feed) -> Uses:
    source = target.source
    located, account = await _accounted(job, feed, source, target.position, target.name, beside=not target.word)
    if not located and target.word:
        await explain_nothing(job, target)
    if account is None or not (target.word or account.linked):
        return Uses(located, set(), set(), {})
    uses = Uses(located, account.linked | account.found, account.found, account.possible)
    warn_of_misses(job, account.scan.misses)
    await note_implicit_calls(account, source, len(located) + len(account.found))
    classes = await constructed_classes(account, source, feed)
    for path, declared in classes:
        home = job.lsp.read(path, workspace=source.workspace)
        _, calls = await _accounted(job, feed, home, declared.position, declared.name)
        if calls:
            await calls.parse(calls.linked)
            sure = {each for each in calls.linked | calls.found if each.role.called}
            uses.found.update(sure)
            uses.linked.update(sure)
            uses.possible.update({each: why for each, why in calls.possible.items() if each.role.called})
    if classes:
        job.notes.append(
            f"{target.name} is called without its name being written. The calls of its class are listed, but not "
            "those of a class that is held in a variable"
        )
    return uses


async def _accounted(
    job: Job, feed: Feed, source: Source, position: Position, word: str, *, beside: bool = False
) -> tuple[Sequence[Location], Account | None]:
    """The text is searched while the server works."""
    server = job.lsp.server_for(source.path)
    if not (word and server and job.options.possible_uses):
        return (await job.ask(References(source, position))).locations, None
    searching = asyncio.create_task(Scan(job, server, word).search(feed))
    try:
        located = (await job.ask(References(source, position))).locations
        if not searching.done():
            await asyncio.wait([searching], timeout=max(job.seconds_left, 0) * 0.8)
        if not searching.done():
            job.warnings.append(f'there was no time to look where else "{word}" is written; call again')
            return located, None
    finally:
        searching.cancel()
    account = Account(searching.result(), feed, source, position)
    await account.settle(located, beside=beside)
    return located, account
