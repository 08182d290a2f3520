"""Calls that may no longer fit their function, and that a check cannot hold against its new source."""

import os
from collections.abc import Collection, Sequence
from functools import cache

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Role
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.checking.blind import may_be_uses, not_checked, resolves
from dsh_tool_lsp.meaning.built_output import is_built_from, is_built_output
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.outcomes import Outcome, Seen, left_out_by_checkers
from dsh_tool_lsp.meaning.problems.touched import Touched
from dsh_tool_lsp.meaning.servers import Answers
from dsh_tool_lsp.states.compare import Difference
from dsh_tool_lsp.states.declarations import new_lines

_BUILT = "comes through built output that is missing, or older than the change; build it, and check again"
_UNRESOLVED = "comes through an import that does not resolve, in a file that the project's checker leaves out"
_IN_AN_EXAMPLE = "lies in code inside a comment or a string, such as a doc test; see that its arguments still fit"


async def warn_of_unseen_calls(
    inquiry: Inquiry, changes: Difference, touched: Touched, outcomes: Sequence[Outcome]
) -> None:
    doubtful, reported = touched.behind_output | left_out_by_checkers(outcomes), Seen(outcomes).reported
    places = [each for name in sorted(touched.narrowed) for each in touched.places.get(name, ())]
    places = [each for each in places if each.line not in reported and inquiry.selection.wants(each.path)]
    causes = await _beyond_the_source(inquiry, touched, [each for each in places if each.path in doubtful])
    examples = await in_thread(lambda _: _old_examples(changes, places))
    causes |= dict.fromkeys(await may_be_uses(inquiry.files, inquiry.index, examples, touched), _IN_AN_EXAMPLE)
    for why in (_BUILT, _UNRESOLVED, _IN_AN_EXAMPLE):
        if some := [place for place, cause in causes.items() if cause == why]:
            inquiry.remarks.warn(not_checked(inquiry.files, "a call", some, why))


def _old_examples(changes: Difference, places: Sequence[Occurrence]) -> dict[Occurrence, Role]:
    """The calls as in a doc test. One on a line that the change has written was made for it. It blocks."""

    @cache
    def written_in(document: Document) -> Collection[int]:
        return new_lines(changes.former(document.path), document) if document.path in changes.edits else ()

    examples = (each for each in places if each.after(1) == "(" and each.role.embedded)
    return {each: each.role for each in examples if each.position.line not in written_in(each.document)}


async def _beyond_the_source(
    inquiry: Inquiry, touched: Touched, places: Sequence[Occurrence]
) -> dict[Occurrence, str | None]:
    """For each call among them, why it does not lead to the function as it is now, if it does not."""
    budget = inquiry.budget.half()
    roles = await inquiry.index.roles(places, budget)
    code = (each for each in places if not (roles[each].text or roles[each].declaration))
    calls = [each for each in code if roles[each].called or roles[each].constructed]
    answers = await inquiry.servers.definitions(calls, budget)
    if len(roles) < len(set(places)) or len(answers) < len(set(calls)):
        inquiry.remarks.warn(f"there was no time to see whether the check reached every use; {inquiry.terms.again}")
    return await in_thread(lambda _: {each: _why_unseen(inquiry.files, touched, answers, each) for each in answers})


def _why_unseen(files: Files, touched: Touched, answers: Answers, call: Occurrence) -> str | None:
    if not resolves(answers, call):
        if call.path in touched.behind_output:
            return _BUILT
        return None if call.role.member else _UNRESOLVED
    for built in filter(None, map(files.path_of, answers.at(call))):
        for own in touched.altered[call.name]:
            if _is_older(built, own.path) and _declares(files, built, own):
                return _BUILT
    return None


def _declares(files: Files, built: str, own: Declaration) -> bool:
    return is_built_output(files, built) and any(
        is_built_from(files, each, own) for each in files.document(built).facts.declarations
    )


def _is_older(path: str, other: str) -> bool:
    try:
        return os.stat(path).st_mtime_ns <= os.stat(other).st_mtime_ns
    except OSError:
        return True
