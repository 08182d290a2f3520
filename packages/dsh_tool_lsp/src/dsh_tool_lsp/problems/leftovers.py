"""Places that still write a name which the change removed, where a server sees no fault.

It sees none in code for another platform, behind a receiver with no type, or in a template.
"""

from collections.abc import Collection
from functools import partial

from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.account.facts import Facts, Reach, Subject, Unasked
from dsh_tool_lsp.account.judge import judge, why_unresolved
from dsh_tool_lsp.account.search import find_everywhere, reach_of
from dsh_tool_lsp.account.subject import qualifiers_of
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration
from dsh_tool_lsp.problems.affected import removed_names
from dsh_tool_lsp.problems.changes import Changes
from dsh_tool_lsp.project.servers import Failed
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Occurrence
from dsh_tool_lsp.symbols.outline import is_prominent

_MAX_NAMES = 20
_UNCHECKED = Possible(Reason.UNCHECKED)

Line = tuple[str, int]


async def leftovers(job: Job, changes: Changes, reported: Collection[Line]) -> dict[Occurrence, Possible]:
    """Without the `reported` lines, and without what resolves to another symbol."""
    budget = job.budget.part(0.6, at_most=job.options.possible_uses_ms / 1000)
    removed = await in_thread(lambda _: _removed(changes))
    if len(removed) > _MAX_NAMES:
        job.remarks.note(f"of {len(removed)} names that were removed, only {_MAX_NAMES} were also searched as text")
    unsettled: dict[Occurrence, Possible] = {}
    for name, declarations in list(removed.items())[:_MAX_NAMES]:
        language = job.files.language(declarations[0].path)
        subject = Subject(name, language, tuple(declarations), qualifiers=qualifiers_of(declarations, (), language))
        places = await find_everywhere(job.files, name, subject.language)
        await learn_roles(places, budget)
        unsettled |= await in_thread(partial(_unsettled, job, subject, places, reported))
    answers = await job.servers.definitions([each for each, why in unsettled.items() if why == _UNCHECKED], budget)
    for place, answer in answers.items():
        if isinstance(answer, Failed):
            unsettled[place] = Possible(Reason.FAILED, answer.cause)
        elif answer:
            del unsettled[place]
        else:
            unsettled[place] = Possible(why_unresolved(place.role, place.document.language))
    return unsettled


def _removed(changes: Changes) -> dict[str, list[Declaration]]:
    """The outermost first. What only a function or a value holds is the server's to find."""
    names, found = removed_names(changes.edits), dict[str, list[Declaration]]()
    declared = [each for edit in changes.edits if edit.old for each in edit.old.declarations if each.name in names]
    for each in sorted(declared, key=lambda each: len(each.containers)):
        if each.scope is None and is_prominent(each):
            found.setdefault(each.name, []).append(each)
    return found


def _unsettled(
    job: Job, subject: Subject, places: Collection[Occurrence], reported: Collection[Line], check: Check
) -> dict[Occurrence, Possible]:
    files, found = job.files, {}
    server = files.server_for(subject.declarations[0].path)
    for place in places:
        check()
        path = place.document.path
        if place.role.declaration or (path, place.position.line) in reported or not job.selection.wants(path):
            continue
        reach = reach_of(place.document, subject.language, server, files) if server else Reach.DOCUMENT
        unasked = Unasked.NOT_YET if files.server_for(path) else Unasked.NO_SERVER
        verdict = judge(subject, Facts(place, reach, role=place.role, resolution=unasked))
        if isinstance(verdict, Possible):
            found[place] = verdict
    return found
