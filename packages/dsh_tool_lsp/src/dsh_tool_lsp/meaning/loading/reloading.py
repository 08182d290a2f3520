"""How the modules load after a change, held against how they did before it."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index, Scope
from dsh_tool_lsp.code.index.resolver import Resolver
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.loading.order import Failure, Loading
from dsh_tool_lsp.states.compare import Difference, Edit

T = TypeVar("T")


class Reloading:
    """Either side of the difference is the working tree. Its methods block."""

    def __init__(self, files: Files, on_disk: Collection[str], changes: Difference, *, with_annotations: bool) -> None:
        def unchanged(path: str) -> Document | None:
            return files.document(path) if path in on_disk else None

        def after(path: str) -> Document | None:
            return changes.edits[path].new if path in changes.edits else unchanged(path)

        def before(path: str) -> Document | None:
            return changes.edits[path].old if path in changes.edits else unchanged(path)

        resolver = Resolver(files, {*on_disk, *changes.edits})
        self.after = Loading(resolver, after, with_annotations=with_annotations)
        self._before = Loading(resolver, before, with_annotations=with_annotations)
        self._files, self._former = files, {new: old.path for new, old in changes.moved_from.items()}

    @classmethod
    async def of(cls, files: Files, index: Index, changes: Difference, *, with_annotations: bool) -> "Reloading":
        scope = Scope("loaded", lambda path: bool(files.language(path).modules.loading))
        on_disk = set((await index.paths(scope)).items)
        return await in_thread(lambda _: cls(files, on_disk, changes, with_annotations=with_annotations))

    def first_failures(
        self, entries: Sequence[str], cycle: Collection[str], check: Callable[[], None]
    ) -> list[Failure | None]:
        """For each entry. One that failed before is left out, and taken for one that nothing loads first."""
        former_cycle = {self._former.get(path, path) for path in cycle}
        found: list[Failure | None] = []
        for entry in entries:
            check()
            try:
                failures = self.after.failures_from(entry, cycle)
                if not (failures and self._has_failed(self._former.get(entry, entry), former_cycle, check)):
                    found.append(next(iter(failures), None))
            except RecursionError:
                found.append(None)
        return found

    def _has_failed(self, entry: str, cycle: set[str], check: Callable[[], None]) -> bool:
        """The cycle may have had other files then."""
        if self._before.failures_from(entry, cycle):
            return True
        return bool(self._before.failures_from(entry, cycle | self._before.cycle_through(entry, check)))

    def in_words(self, failure: Failure, cycle: Collection[str]) -> str:
        way = ", ".join(self._files.name_of(each) for each in failure.way if each in cycle)
        return f"{failure.place.name} is needed before it is defined, in a cycle of imports: {way}"


async def in_time(budget: Budget, work: Callable[[Callable[[], None]], T]) -> T:
    """In a thread. The check that the work is given raises `OutOfTime`, too."""

    def run(check: Checkpoint) -> T:
        def go_on() -> None:
            check()
            budget.check()

        return work(go_on)

    return await in_thread(run)


def loads_otherwise(edit: Edit) -> bool:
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
