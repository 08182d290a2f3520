"""What to say where no chain was found: where the search ended, and what it did not follow."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.calls.chains import MAX_CALLS
from dsh_tool_lsp.meaning.calls.sites import holder_of
from dsh_tool_lsp.meaning.calls.ways import Ways

_MAX_COMEBACKS = 2


def note_where_it_ends(files: Files, remarks: Remarks, stops: Sequence[Declaration], legs: Sequence[Ways]) -> None:
    ends = list(pairwise(each.qualified[:200] for each in stops))
    if len(legs) > 1:
        halves = (
            f"{'there is a way' if leg.chains else 'none was found'} from {start} to {goal}"
            for (start, goal), leg in zip(ends, legs, strict=True)
        )
        remarks.note(", and ".join(halves))
    for (start, _), leg in zip(ends, legs, strict=True):
        if not leg.chains:
            remarks.note(f"not followed: {'; '.join(_not_followed(files, leg))}")
            _note_comebacks(files, remarks, start, leg)


def _note_comebacks(files: Files, remarks: Remarks, start: str, ways: Ways) -> None:
    for (method, why, _), tail in ways.comebacks[:_MAX_COMEBACKS]:
        at = files.some_lines([files.occurrence_of(method)])
        onward = "".join(f" > {each.callee.qualified[:100]}" for each in tail)
        leads = f" It may lead on: {method.name[:100]}{onward}." if onward else ""
        remarks.note(
            f"a library may call {method.qualified[:200]} at {at}, which {why}.{leads} "
            f"It is not known whether {start} enters that library, or where"
        )


def _not_followed(files: Files, ways: Ways) -> list[str]:
    graph, parts = ways.steps.graph, []

    def of_the_start(sites: Collection[Occurrence]) -> list[Occurrence]:
        return [each for each in sites if (holder := holder_of(each.role)) and graph.key(holder) in ways.reached]

    if names := list(dict.fromkeys(each.qualified[:100] for each in ways.uncalled)):
        parts.append(f"whatever calls {some_of(names)}, where the way back from the goal ends")
    if values := [site for each in ways.uncalled for site in ways.steps.passings.get(graph.key(each), ())]:
        parts.append(f"all that may become of a function that is handed over, at {files.some_lines(values)}")
    if indirect := of_the_start(graph.indirect):
        parts.append(f"calls through a variable or of an unknown name, at {files.some_lines(indirect)}")
    if ways.lacks_detours and (entries := of_the_start(graph.into_libraries)):
        parts.append(f"calls into libraries, which may call back far from the goal, at {files.some_lines(entries)}")
    if ways.comebacks:
        parts.append("guesses by a common name")
    if ways.is_cut:
        parts.append(f"chains of more than {MAX_CALLS} calls")
    return [*parts, "names that code computes, and calls that are not written, such as an operator's"]
