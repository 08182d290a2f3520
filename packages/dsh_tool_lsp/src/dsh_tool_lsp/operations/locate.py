"""The operations that answer with locations."""

import asyncio
import time

from dsh_lsp import Locations
from dsh_lsp.model.requests import AtPosition, Definition, Implementation, References
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.operations.target import Target, explain_miss, locate
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order, places_of


async def definition(job: Job) -> Listing:
    return Listing(await _places(job, locate(job), Definition))


async def implementation(job: Job) -> Listing:
    return Listing(await _places(job, locate(job), Implementation))


async def references(job: Job) -> Listing:
    target = locate(job)
    places = await _places(job, target, References)
    if job.arguments.mentions and target.word:
        from dsh_tool_lsp.occurrences.mentions import find_mentions

        deadline = time.monotonic() + job.seconds_left
        found, whole = await asyncio.to_thread(find_mentions, target.source.workspace, target.word, job.namer, deadline)
        known = {(place.file, place.line, place.character + shift) for place in places for shift in (0, 1)}
        places += in_order(match for match in found if match[:3] not in known)
        if not whole:
            job.warnings.append("the search for text matches ran out of time, so some may be missing")
    return Listing(places)


async def _places(job: Job, target: Target, kind: type[AtPosition[Locations]]) -> list[Place]:
    places = places_of((await job.ask(kind(target.source, target.position))).locations, job.namer)
    if not target.word and (not places or job.arguments.mentions):
        job.notes.append(explain_miss(target))
    return places
