"""Asking by name about a component, which a whole file declares and no line of it names."""

import os
import re
from collections.abc import AsyncIterator

from dsh_lsp.kit.text import printable
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.account.defaults import default_imports
from dsh_tool_lsp.arguments import invalid
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.project.servers import locations_of
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Occurrence

_MAX_ASKED, _MAX_LISTED = 200, 20


async def use_of_component(job: Job, name: str, file: str | None) -> Occurrence | None:
    """A place that stands for it: an import, or else a tag. None if no served file is a component of this name."""
    files, plain = job.files, re.sub(r"[-_]", "", name).lower()
    among = [file] if file else await files.served()
    paths = await in_thread(
        lambda _: sorted(each for each in among if files.language(each).component_name(each) == plain)
    )
    paths = list(filter(job.selection.wants, paths)) or paths
    if not paths:
        return None
    if len(paths) > 1:
        rows = "".join(
            printable(f"{files.namer.of_path(each).name}:1:1: component") + "\n" for each in paths[:_MAX_LISTED]
        )
        raise invalid(f'"{name}" names {len(paths)} components; give the file of one:\n{rows.rstrip()}')
    [path] = paths
    async for some in _places_to_ask(job, name, path):
        answers = await job.servers.definitions(some, job.budget.part(0.8))
        for place in some:
            if any(files.namer.path_of(each.uri) == path for each in locations_of(answers, place)):
                return place
    shown = files.namer.of_path(path).name
    raise invalid(
        f'"{name}" is the component {shown}, and no import or tag was found that leads to it; use text search'
    )


async def _places_to_ask(job: Job, name: str, path: str) -> AsyncIterator[list[Occurrence]]:
    """The likeliest first. Each further search is made only when those before it have led nowhere."""
    files, file_name = job.files, os.path.basename(path)
    family = await files.of_family(files.language(path))
    importers = await files.holding(re.findall(r"\w+", file_name)[:1], family)
    places = [
        Occurrence(each, *span) for each in importers for span in each.language.component_imports(each.text, file_name)
    ]
    places.sort(key=lambda each: (each.name != name, each.document.is_all_code))
    yield places[:1]
    yield places[1:_MAX_ASKED]
    others = [place for each in await files.holding([name], family) for place in each.occurrences(name)][:_MAX_ASKED]
    await learn_roles(others, job.budget.part(0.2))
    yield [each for each in others if not each.role.text]
    yield list(await default_imports(job, path))
