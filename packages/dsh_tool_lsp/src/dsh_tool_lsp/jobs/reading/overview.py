"""`documentSymbol` of a folder, or of a library."""

import os
from collections import Counter

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.asking.selection import named_among
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.reading.folders import Overview
from dsh_tool_lsp.jobs.reading.offers import offered_by
from dsh_tool_lsp.meaning.symbols.outline import declaration_places
from dsh_tool_lsp.meaning.targets.libraries import in_a_library
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place

_MAX_PARTS, _MAX_IMPORTED = 12, 5


async def of_folder(job: Job, name: str) -> Listing:
    files = job.files
    files.enter([name])
    documents = [each for each in (await job.index.writing([""], job.index.served)).items if not each.is_bundle]
    paths = await in_thread(lambda _: named_among((each.path for each in documents), name, files.base))
    top = os.path.commonpath(list(map(os.path.dirname, paths)))
    families = {files.documents[path].language.family for path in paths}
    wanted = [each for each in documents if each.language.family in families and not job.selection.excludes(each.path)]
    wanted.sort(key=lambda each: not is_inside(each.path, top))
    parsed = (await job.index.parsed(wanted, job.budget.most())).items
    own = [each for each in parsed if is_inside(each.path, top)]
    links = await job.index.links(parsed, [each.path for each in own], job.budget.most())

    def work(check: Checkpoint) -> tuple[Overview, list[Place]]:
        overview = Overview(files, top, own, links.items)
        overview.count(parsed, check)
        users = overview.users
        ranked = sorted(users, key=lambda each: (-len(users[each]), each.path, each.offset))
        counts = (len(users[each]) for each in ranked)
        return overview, list(map(_with_count, declaration_places(job.files, ranked), counts))

    overview, places = await in_thread(work)
    job.remarks.note("the counts come from imports and the names written, so 0 does not mean unused")
    _note_parts(job.remarks, overview.imports)
    return job.listing(places)


def _with_count(place: Place, users: int) -> Place:
    return place._replace(label=f"({counted(users, 'file')})", fields=(*place.fields, ("users", users)))


def _note_parts(remarks: Remarks, imports: Counter[tuple[str, str]]) -> None:
    by_part: dict[str, list[tuple[str, int]]] = {}
    for (part, other), count in sorted(imports.items(), key=lambda each: (-each[1], each[0])):
        by_part.setdefault(part, []).append((other, count))
    parts = sorted(by_part, key=lambda part: -sum(count for _, count in by_part[part]))
    for part in parts[:_MAX_PARTS]:
        others = [f"{other} ({count})" for other, count in by_part[part]]
        remarks.note(f"{part} imports {some_of(others, _MAX_IMPORTED)}")
    if len(parts) > _MAX_PARTS:
        remarks.note(f"{counted(len(parts) - _MAX_PARTS, 'more part')} import less")


async def of_library(job: Job, name: str) -> Listing | None:
    """None if no library has the name."""
    library = await in_a_library(job, name)
    if library is None:
        return None
    declarations = await offered_by(job, library)
    if not declarations:
        job.remarks.warn(f"{name} resolves, but no declaration could be read there; ask for one of its names")
    return job.listing(await in_thread(lambda _: declaration_places(job.files, declarations)))
