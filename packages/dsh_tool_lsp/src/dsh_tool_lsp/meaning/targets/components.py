"""Asking by name about a component, which a whole file declares and no line of it names."""

import re
from collections.abc import AsyncIterator

from dsh_lsp.kit.text import printable
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry

_MAX_ASKED, _MAX_LISTED = 200, 20


async def use_of_component(inquiry: Inquiry, name: str, file: str | None) -> Occurrence | None:
    """A place that stands for it: an import, or else a tag. None if no served file is a component of this name."""
    files, plain = inquiry.files, re.sub(r"[-_]", "", name).lower()
    among = [file] if file else (await inquiry.index.paths(inquiry.index.served)).items
    named = (each for each in among if files.language(each).modules.component_name(each) == plain)
    paths = await in_thread(lambda _: sorted(named))
    paths = list(filter(inquiry.selection.wants, paths)) or paths
    if not paths:
        return None
    if len(paths) > 1:
        rows = (printable(f"{files.namer.of_path(each).shown}:1:1: component") for each in paths[:_MAX_LISTED])
        raise invalid("\n".join([f'"{name}" names {len(paths)} components; give the file of one:', *rows]))
    [path] = paths
    async for some in _places_to_ask(inquiry.files, inquiry.index, inquiry.budget, name, path):
        answers = await inquiry.servers.definitions(some, inquiry.budget.most())
        for place in some:
            if path in answers.paths(place):
                return place
    shown = files.name_of(path)
    raise invalid(
        f'"{name}" is the component {shown}, and no import or tag was found that leads to it; use text search'
    )


async def _places_to_ask(
    files: Files, index: Index, budget: Budget, name: str, path: str
) -> AsyncIterator[list[Occurrence]]:
    """The likeliest first. Each further search is made only when those before it have led nowhere."""
    importers = (await index.importers([path], budget.half())).items
    importers = [each for each in importers if each.written.takes_default]
    places = [each.given for each in importers if each.written.default_name]
    places.sort(key=lambda each: (each.name != name, each.document.is_all_code))
    yield places[:1]
    yield places[1:_MAX_ASKED]
    writers = await index.writers([name], files.language(path))
    others = [place for each in writers.items for place in each.occurrences(name)][:_MAX_ASKED]
    roles = await index.roles(others, budget.little())
    yield [each for each in others if not roles[each].text]
    yield [each.place for each in importers]
