"""A change of imports that fails when the program runs, though every name resolves. No checker sees that."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.budget import Budget, OutOfTime
from dsh_tool_lsp.code.index.index import Scope
from dsh_tool_lsp.code.index.resolver import Fit, Resolver
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.loading import Failure, Loading, needed_at_run_time
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.states.compare import Difference, Edit

_MAX_ENTRIES = 200


class LoadFailures(NamedTuple):
    errors: list[Place]
    is_finished: bool = True


async def load_failures(inquiry: Inquiry, changes: Difference) -> LoadFailures:
    """A cycle that fails only in some orders is no error, and gets a warning."""
    edits = [each for each in changes.edits.values() if inquiry.selection.wants(each.path)]
    unbound = await in_thread(lambda _: [place for each in edits for place in _newly_unbound(each)])
    cause = "is imported only for type checkers, and is not defined when this runs"
    errors = [_error(inquiry.files, place, f"{place.name} {cause}") for place in unbound]
    of_cycles = await _of_cycles(inquiry, changes, edits)
    return of_cycles._replace(errors=errors + of_cycles.errors)


def _newly_unbound(edit: Edit) -> list[Occurrence]:
    now = list(needed_at_run_time(edit.new)) if edit.new else []
    before = {each.name for each in needed_at_run_time(edit.old)} if now and edit.old else set()
    return [each for each in now if each.name not in before]


def _error(files: Files, place: Occurrence, message: str) -> Place:
    fields = (("severity", "error"), ("message", message), ("code", "at-load"), ("server", ""))
    return files.place(place)._replace(text=f"error: {message}", fields=fields)


async def _of_cycles(inquiry: Inquiry, changes: Difference, edits: Sequence[Edit]) -> LoadFailures:
    """A cycle is entered from each file outside it that imports one of its files. With none, from each of its own."""
    files, errors = inquiry.files, list[Place]()
    reordered = await in_thread(lambda _: [each.path for each in edits if _loads_otherwise(each)])
    if not reordered:
        return LoadFailures([])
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
            budget.check()
            importers = {each.path for each in links if each.written.is_eager and each.fit is not Fit.DOUBTFUL}
            entries = sorted(importers - cycle or cycle)[:_MAX_ENTRIES]
            failures = await in_thread(partial(_first_failures, loading, earlier, entries, cycle, budget))
            if failure := next(filter(None, failures), None):
                way = ", ".join(files.name_of(each) for each in failure.way if each in cycle)
                needs = f"{failure.place.name} is needed before it is defined, in a cycle of imports: {way}"
                if all(failures):
                    errors.append(_error(files, failure.place, needs))
                else:
                    first, place = files.name_of(failure.way[0]), files.some_lines([failure.place])
                    inquiry.remarks.warn(f"if {first} is loaded first, then at {place} {needs}")
    except OutOfTime:
        inquiry.remarks.warn(f"there was no time to see whether the new imports close a cycle; {inquiry.terms.again}")
        return LoadFailures(errors, is_finished=False)
    return LoadFailures(errors)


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


def _first_failures(
    loading: Loading,
    earlier: Loading,
    entries: Sequence[str],
    cycle: Collection[str],
    budget: Budget,
    check: Checkpoint,
) -> list[Failure | None]:
    """For each entry. One that failed before is left out, and taken for one that nothing loads first."""
    found: list[Failure | None] = []
    for entry in entries:
        check()
        budget.check()
        try:
            failures = loading.failures_from(entry, cycle)
            if not (failures and earlier.failures_from(entry, cycle)):
                found.append(next(iter(failures), None))
        except RecursionError:
            found.append(None)
    return found
