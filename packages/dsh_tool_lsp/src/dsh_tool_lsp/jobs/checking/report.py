"""Putting checks into words: their problems, and what they have not checked."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_lsp import Server
from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import are_many, sized
from dsh_tool_lsp.asking.remarks import Remarks, cause_of
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.checking.quotes import private_values, without_values
from dsh_tool_lsp.meaning.problems.ages import gist_of
from dsh_tool_lsp.meaning.problems.outcomes import Aged, Outcome, left_out_by_checkers
from dsh_tool_lsp.render.places import Place

_ORDER = ("error", "warning", "info")
_MAX_CHARACTERS = 300
_MAX_REMARKS = 3


class Coverage(NamedTuple):
    """How many files some server has checked, and how many some has not."""

    checked: int
    unchecked: int


def report_coverage(files: Files, remarks: Remarks, terms: Terms, outcomes: Sequence[Outcome]) -> Coverage:
    """If every server that had files has failed, the call fails."""
    failed = [each for each in outcomes if each.failure]
    if failed and failed[0].failure and all(each.failure for each in outcomes if each.request.paths):
        raise failed[0].failure
    for outcome in failed:
        remarks.warn(failure_of(outcome))
    checked, unchecked, late, outside, unbuilt = (set[str]() for _ in range(5))
    notes, warnings = dict[str, None](), dict[str, None]()
    has_a_word = {path for each in outcomes if each.server.is_checker for path in each.checked.files}
    for outcome in outcomes:
        if outcome.server.is_checker and outcome.failure:
            continue  # its files have fallen to their servers
        faulty = {each.path for each in outcome.listed}
        for path in outcome.request.paths:
            result, is_pointed = outcome.checked.files.get(path), path in outcome.request.pointed
            if path in outcome.checked.unaffected:
                continue
            if path in outcome.checked.outside_build:
                if not outcome.server.is_checker:
                    (unbuilt if is_pointed else outside).add(path)
                elif is_pointed and path not in has_a_word and files.server_for(path) is None:
                    unbuilt.add(path)
            elif result is None:
                (unchecked if outcome.failure else late).add(path)
            else:
                (unchecked if result.problems is None else checked).add(path)
                notes |= dict.fromkeys(result.notes if is_pointed and not outcome.request.is_second_look else ())
                if is_pointed or path in faulty or result.problems is None:
                    warnings |= dict.fromkeys(result.warnings)
    for remark, texts in ((remarks.note, list(notes)), (remarks.warn, list(warnings))):
        for text in texts[:_MAX_REMARKS]:
            remark(text)
        if len(texts) > _MAX_REMARKS:
            remark(f"{counted(len(texts) - _MAX_REMARKS, 'more such remark')} left out; ask about one file for its own")
    if late:
        remarks.warn(f"not checked in time: {some_files(files, late)}; {terms.again}")
    if unchecked and len(checked | unchecked | late) > 1:
        remarks.warn(f"not checked by every server: {some_files(files, unchecked)}")
    if unbuilt:
        cure = "declare the module, or turn its feature on"
        remarks.warn(f"not checked, as this build leaves them out: {some_files(files, unbuilt)}; {cure}")
    if looked_at := left_out_by_checkers(outcomes):
        cause = "the project's checker leaves them out"
        remarks.note(f"checked only for what breaks at run time, as {cause}: {some_files(files, looked_at)}")
    if outside:
        remarks.note(f"outside this build, and not checked as they write no changed name: {some_files(files, outside)}")
    return Coverage(len(checked), len(unchecked | late | unbuilt))


def failure_of(outcome: Outcome) -> str:
    assert outcome.failure
    if outcome.server.is_checker:
        return f"the verdict of the project's checker is missing: {cause_of(outcome.failure)}"
    return f'what server "{outcome.server.name}" would find is missing: {cause_of(outcome.failure)}'


def unlisted_errors(files: Files, outcomes: Sequence[Outcome]) -> list[str]:
    """One count for each cause, of the problems that may be older and that nothing ties to the change."""
    by_doubt: dict[str, list[str]] = {}
    for each in (each for outcome in outcomes for each in outcome.counted):
        by_doubt.setdefault(each.doubt, []).append(each.path)
    return [
        f"not listed: {counted(len(paths), 'problem')} in {some_files(files, set(paths))}, away from the change, "
        f"that may be older, since {doubt}; ask about a file for its own"
        for doubt, paths in by_doubt.items()
    ]


def some_files(files: Files, paths: Collection[str]) -> str:
    return f"{counted(len(paths), 'file')} ({files.some_of(paths)})"


async def problem_places(files: Files, index: Index, found: Sequence[tuple[Server, Aged]]) -> list[Place]:
    """The surely new first, and among those the errors."""
    places = await places_of_problems(files, index, found)

    def in_order() -> list[Place]:
        ranks = ((bool(aged.doubt), _ORDER.index(aged.problem.severity)) for _, aged in found)
        return [place for _, place in sorted(set(zip(ranks, places, strict=True)))]

    return await sized(in_order, large=are_many(found))


async def places_of_problems(files: Files, index: Index, found: Sequence[tuple[Server, Aged]]) -> list[Place]:
    """One for each, in their order."""
    if not found:
        return []
    private = await private_values(files, index, [(aged.path, aged.problem.message) for _, aged in found])
    return await sized(lambda: [_place(files, server, aged, private) for server, aged in found], large=are_many(found))


def _place(files: Files, server: Server, aged: Aged, private: Sequence[str]) -> Place:
    problem = aged.problem
    message = _shortened(gist_of(without_values(problem.message, private)))
    text = f"{problem.severity}: {message}"
    fields = {"severity": problem.severity, "message": message, "code": problem.code or "", "server": server.name}
    if len(files.checkers_of(aged.path)) > 1:
        text += f" [{server.name}]"
    if aged.doubt:
        text += " (may be older)"
        fields["age"] = "unknown"
    return files.place(problem.location)._replace(text=text, fields=tuple(fields.items()))


def _shortened(message: str) -> str:
    """To one line. Its beginning says what is wrong, and the end of a chain of reasons says why."""
    text = " ".join(message.split())
    if len(text) <= _MAX_CHARACTERS:
        return text
    ending = _MAX_CHARACTERS // 3
    return f"{text[: _MAX_CHARACTERS - ending]}…{text[-ending:]}"
