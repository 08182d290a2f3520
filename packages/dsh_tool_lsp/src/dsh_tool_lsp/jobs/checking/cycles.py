"""A change of imports that makes modules fail as they load each other. No checker sees that."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.budget import Budget, OutOfTime
from dsh_tool_lsp.code.index.index import Scope
from dsh_tool_lsp.code.index.resolver import Fit, Resolver
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.loading import Failure, Loading
from dsh_tool_lsp.states.compare import Difference, Edit

_MAX_ENTRIES = 200


async def warn_of_cycles(inquiry: Inquiry, changes: Difference) -> None:
    """A cycle is entered from each file outside it that imports one of its files. With none, from each of its own."""
    files = inquiry.files
    edits = (each for each in changes.edits.values() if inquiry.selection.wants(each.path))
    reordered = await in_thread(lambda _: [each.path for each in edits if _loads_otherwise(each)])
    if not reordered:
        return
    scope = Scope("loaded", lambda path: bool(files.language(path).modules.loading))
    index, budget = inquiry.index.aside(), inquiry.budget.half()
    paths = set((await index.paths(scope)).items)

    def now(path: str) -> Document | None:
        return files.document(path) if path in paths else None

    def before(path: str) -> Document | None:
        return changes.edits[path].old if path in changes.edits else now(path)

    resolver = await in_thread(lambda _: Resolver(files, paths.union(changes.edits)))
    loading, earlier, done = Loading(resolver, now), Loading(resolver, before), set[str]()
    try:
        for path in (each for each in reordered if each not in done):
            cycle = await in_thread(partial(_cycle_through, loading, path, budget))
            if len(cycle) < 2:
                continue
            done |= cycle
            links = (await index.importers(sorted(cycle), budget)).items
            importers = {each.path for each in links if each.written.is_eager and each.fit is not Fit.DOUBTFUL}
            entries = sorted(importers - cycle or cycle)[:_MAX_ENTRIES]
            if failure := await in_thread(partial(_new_failure, loading, earlier, entries, cycle, budget)):
                way = ", then ".join(map(files.name_of, failure.way))
                needs = f"{files.some_lines([failure.place])} needs {failure.place.name} before it is defined"
                inquiry.remarks.warn(f"a cycle of imports fails at load: {needs}, if the order is {way}")
    except OutOfTime:
        inquiry.remarks.warn(f"there was no time to see whether the new imports close a cycle; {inquiry.terms.again}")


def _loads_otherwise(edit: Edit) -> bool:
    return bool(edit.new and edit.new.language.modules.loading) and _steps_of(edit.old) != _steps_of(edit.new)


def _steps_of(document: Document | None) -> list[tuple[str, ...]]:
    """Its eager imports in their order, with what it defines between them, and the bases of its classes."""
    if document is None:
        return []
    steps = {each.offset: (each.module, *each.names) for each in document.facts.imports if each.is_eager}
    last = max(steps, default=0)
    declared = (each for each in document.facts.declarations if each.offset < last or (steps and each.bases))
    steps |= {each.offset: (each.name, *(base.name for base in each.bases)) for each in declared}
    return [steps[offset] for offset in sorted(steps)]


def _cycle_through(loading: Loading, path: str, budget: Budget, check: Checkpoint) -> set[str]:
    def go_on() -> None:
        check()
        budget.check()

    return loading.cycle_through(path, go_on)


def _new_failure(
    loading: Loading,
    earlier: Loading,
    entries: Sequence[str],
    cycle: Collection[str],
    budget: Budget,
    check: Checkpoint,
) -> Failure | None:
    """An entry that failed before is taken for one that nothing loads first."""
    for entry in entries:
        check()
        budget.check()
        with suppress(RecursionError):
            if (failures := loading.failures_from(entry, cycle)) and not earlier.failures_from(entry, cycle):
                return failures[0]
    return None
