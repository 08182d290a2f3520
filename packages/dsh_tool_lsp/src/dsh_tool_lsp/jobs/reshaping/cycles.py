"""Whether a change would keep a module from loading. Unlike an edit, a patch must work whichever is loaded first."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.loading.for_types import UNBOUND, counts_on_lazy_annotations, newly_unbound
from dsh_tool_lsp.meaning.loading.reloading import Reloading, in_time, loads_otherwise
from dsh_tool_lsp.meaning.proof.patched import Patched
from dsh_tool_lsp.states.change import Change
from dsh_tool_lsp.states.compare import Difference, compare
from dsh_tool_lsp.states.state import WORKING_TREE


class LoadVerdict(NamedTuple):
    fault: str = ""
    """Why a module would fail to load, with today's place. Empty if none would."""
    is_finished: bool = True


async def how_it_loads(inquiry: Inquiry, change: Change) -> LoadVerdict:
    """It asks no server, so a job may try several arrangements before it hands one to `finish`."""
    files = inquiry.files
    if not any(files.language(path).modules.loading for path in (*change.old_paths, *change.created)):
        return LoadVerdict()
    patched = await in_thread(lambda _: Patched(files, change))
    changes = await in_thread(partial(compare, files, WORKING_TREE, patched.state))
    todays = [each.old for each in changes.edits.values() if each.old]
    with_annotations = not await in_thread(lambda _: any(map(counts_on_lazy_annotations, todays)))
    if fault := await in_thread(lambda _: _unbound_in(files, patched, changes, with_annotations)):
        return LoadVerdict(fault)
    suspects = await in_thread(lambda _: _suspects(patched, changes))
    if not suspects:
        return LoadVerdict()
    reloading = await Reloading.of(files, inquiry.index.aside(), changes, with_annotations=with_annotations)
    try:
        return LoadVerdict(
            await in_time(inquiry.budget.half(), partial(_of_cycles, files, patched, reloading, suspects))
        )
    except OutOfTime:
        return LoadVerdict(is_finished=False)


def _unbound_in(files: Files, patched: Patched, changes: Difference, with_annotations: bool) -> str:
    for path, edit in changes.edits.items():
        for place in newly_unbound(changes.former(path), edit.new, with_annotations=with_annotations):
            cure = "an import at run time may close a cycle"
            return f"{_at(files, patched, place)}, {place.name} {UNBOUND}; {cure}"
    return ""


def _suspects(patched: Patched, changes: Difference) -> list[str]:
    """The files that import otherwise, and those that get code from another, by the paths that they will have."""
    receiving = {
        patched.document(each.new_path).path for each in patched.change.carried if each.new_path != each.old_path
    }
    return [path for path, edit in changes.edits.items() if path in receiving or loads_otherwise(edit)]


def _of_cycles(
    files: Files, patched: Patched, reloading: Reloading, suspects: Sequence[str], check: Callable[[], None]
) -> str:
    """A cycle is entered from each of its files, and from each file outside it whose imports change."""
    done = set[str]()
    for path in (each for each in suspects if each not in done):
        cycle = reloading.after.cycle_through(path, check)
        if len(cycle) < 2:
            continue
        done |= cycle
        outside = (each for each in suspects if each not in cycle and reloading.after.imports_any(each, cycle))
        if failure := next(filter(None, reloading.first_failures([*sorted(cycle), *outside], cycle, check)), None):
            first, at = files.name_of(failure.way[0]), _at(files, patched, failure.place)
            return f"if {first} is loaded first, then {at}, {reloading.in_words(failure, cycle)}"
    return ""


def _at(files: Files, patched: Patched, piece: Occurrence) -> str:
    path = patched.known_as(piece.path)
    is_new = patched.tracing.origin(path, piece.start) is None
    return f"{'in what is written ' if is_new else ''}at {files.place(patched.today(path, piece))}"
