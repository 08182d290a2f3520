"""A change of imports that fails when the program runs, though every name resolves. No checker sees that."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.code.index.resolver import Fit
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.loading.for_types import UNBOUND, newly_unbound
from dsh_tool_lsp.meaning.loading.reloading import Reloading, in_time, loads_otherwise
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.states.compare import Difference, Edit

_MAX_ENTRIES = 200


class LoadFailures(NamedTuple):
    errors: list[Place]
    is_finished: bool = True


async def load_failures(inquiry: Inquiry, changes: Difference) -> LoadFailures:
    """A cycle that fails only in some orders is no error, and gets a warning."""
    edits = [each for each in changes.edits.values() if inquiry.selection.wants(each.path)]
    unbound = await in_thread(lambda _: [place for each in edits for place in newly_unbound(each.old, each.new)])
    errors = [_error(inquiry.files, place, f"{place.name} {UNBOUND}") for place in unbound]
    of_cycles = await _of_cycles(inquiry, changes, edits)
    return of_cycles._replace(errors=errors + of_cycles.errors)


def _error(files: Files, place: Occurrence, message: str) -> Place:
    fields = (("severity", "error"), ("message", message), ("code", "at-load"), ("server", ""))
    return files.place(place)._replace(text=f"error: {message}", fields=fields)


async def _of_cycles(inquiry: Inquiry, changes: Difference, edits: Sequence[Edit]) -> LoadFailures:
    """A cycle is entered from each file outside it that imports one of its files. With none, from each of its own."""
    files, errors = inquiry.files, list[Place]()
    reordered = await in_thread(lambda _: [each.path for each in edits if loads_otherwise(each)])
    if not reordered:
        return LoadFailures([])
    index, budget, done = inquiry.index.aside(), inquiry.budget.half(), set[str]()
    reloading = await Reloading.of(files, index, changes, with_annotations=False)
    try:
        for path in (each for each in reordered if each not in done):
            cycle = await in_time(budget, partial(reloading.after.cycle_through, path))
            if len(cycle) < 2:
                continue
            done |= cycle
            links = (await index.importers(sorted(cycle), budget)).items
            budget.check()
            importers = {each.path for each in links if each.written.is_eager and each.fit is not Fit.DOUBTFUL}
            entries = sorted(importers - cycle or cycle)[:_MAX_ENTRIES]
            failures = await in_time(budget, partial(reloading.first_failures, entries, cycle))
            if failure := next(filter(None, failures), None):
                needs = reloading.in_words(failure, cycle)
                if all(failures):
                    errors.append(_error(files, failure.place, needs))
                else:
                    first, place = files.name_of(failure.way[0]), files.some_lines([failure.place])
                    inquiry.remarks.warn(f"if {first} is loaded first, then at {place} {needs}")
    except OutOfTime:
        inquiry.remarks.warn(f"there was no time to see whether the new imports close a cycle; {inquiry.terms.again}")
        return LoadFailures(errors, is_finished=False)
    return LoadFailures(errors)
