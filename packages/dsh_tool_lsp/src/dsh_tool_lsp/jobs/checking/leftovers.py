"""Places that still write a name which the change removed, where a server sees no fault.

It sees none in code for another platform, behind a receiver with no type, or in a template.
"""

import os
from collections.abc import Collection, Mapping, Sequence

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.languages.values import Role
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.gather import Allowance, Gathering
from dsh_tool_lsp.meaning.account.known import Origin, Relation, Subject
from dsh_tool_lsp.meaning.account.subject import qualifiers_of
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.problems.news import Outcome, Seen
from dsh_tool_lsp.meaning.problems.touched import Touched

_MAX_NAMES, _LONGEST_RECEIVER = 20, 200


async def leftovers(job: Job, touched: Touched, outcomes: Sequence[Outcome]) -> dict[Occurrence, Possible]:
    """Without the lines that have a problem listed, and without what resolves to another symbol."""
    seen = Seen(outcomes)
    told_of_the_import = touched.orphans & {path for path, _ in seen.reported}
    seconds = job.options.possible_uses_ms / 1000
    allowance = Allowance(job.budget.half(at_most=seconds), seconds)
    removed = touched.removed
    if len(removed) > _MAX_NAMES:
        job.remarks.note(f"of {len(removed)} names that were removed, only {_MAX_NAMES} were also searched as text")
    found: dict[Occurrence, Possible] = {}
    for name, declarations in list(removed.items())[:_MAX_NAMES]:
        language, server = job.files.language(declarations[0].path), job.files.server_for(declarations[0].path)
        qualifiers = qualifiers_of(declarations, (), language)
        subject = Subject(name, language, tuple(declarations), qualifiers=qualifiers, origin=Origin.REMOVED)
        written = (await job.index.places(name, language)).items
        places = [each for each in written if job.selection.wants(each.path) and each.line not in seen.reported]
        if not os.path.exists(declarations[0].path):
            places = [each for each in places if each.path not in told_of_the_import]
        places = await _beyond_the_checks(job, _within_reach(places, subject, touched), seen, allowance.budget)
        verdicts = await Gathering(job, server, subject, allowance).verdicts(places, (), _as_strangers)
        found |= {place: verdict for place, verdict in verdicts.items() if isinstance(verdict, Possible)}
    unchecked = [place for place, why in found.items() if why.reason is Reason.UNCHECKED]
    if unchecked:
        names = some_of(list(dict.fromkeys(place.name for place in unchecked)))
        count = counted(len(unchecked), "place")
        job.remarks.warn(f"there was no time to look at {count} where {names} is still written; {job.terms.again}")
    return {place: why for place, why in found.items() if why.reason is not Reason.UNCHECKED}


def _within_reach(places: Sequence[Occurrence], subject: Subject, touched: Touched) -> Sequence[Occurrence]:
    """A module's own name is not meant in a file that has one of its own, nor after a receiver that is not it."""
    if any(each.is_member for each in subject.declarations):
        return places
    modules, writers = subject.language.modules, {each.document for each in touched.places.get(subject.name, ())}
    keys = (key for each in subject.declarations for key in modules.keys_of_file(each.path))
    receivers = tuple(f"{os.path.basename(key)}." for key in keys)
    importers = {each.document for each in touched.importers}

    def may_mean_it(place: Occurrence) -> bool:
        if place.document.language.family != subject.language.family or not place.document.has_syntax:
            return True
        if receivers and place.before(1) == "." and place.document not in importers:
            return place.before(_LONGEST_RECEIVER).endswith(receivers)
        return place.document in writers

    return list(filter(may_mean_it, places))


async def _beyond_the_checks(job: Job, places: Sequence[Occurrence], seen: Seen, budget: Budget) -> list[Occurrence]:
    """Where every receiver has a type, a check has seen all the code that its build takes in."""
    checked = (each for each in places if each.path in seen.answered)
    typed = [each for each in checked if not each.document.language.blind_spots.untyped_receivers]
    roles = await job.index.roles(typed, budget.half())

    def was_seen(place: Occurrence) -> bool:
        role = roles[place]
        if not role.sound or role.text or role.in_macro or role.in_template:
            return False
        return not (seen.is_inactive(place) if place.path in seen.inactive else role.conditional)

    return [each for each in places if not was_seen(each)]


async def _as_strangers(
    others: Mapping[Occurrence, Role], stand_ins: Collection[Occurrence], budget: Budget
) -> Mapping[Occurrence, Relation]:
    """The declaration is gone, so whatever a name resolves to is another."""
    return dict.fromkeys(others, Relation.STRANGER)
