"""The references of a field with their labels, and with `writes` only those that may write it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import are_many, sized
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.references.constructions import filling_by_order, keywords_of
from dsh_tool_lsp.jobs.references.fields import Access, accesses_at
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.uses import Uses
from dsh_tool_lsp.render.places import Place, in_order

_SECONDS_FOR_LABELS, _MAX_OWNERS = 3, 8
_BY_ORDER = Possible(Reason.CONSTRUCTION, "by position")


class Rows(NamedTuple):
    sure: list[Place]
    possible: list[Place]


async def rows_of_a_field(job: Job, uses: Uses, sure: Sequence[Place]) -> Rows:
    accesses = await _accesses(job, uses)
    writers = (each.holder for each in accesses.values() if each.verb)
    keywords = await keywords_of(job, uses.account, {each for each in writers if each and each.is_constructor})
    by_order = [each for each in await filling_by_order(job, uses.account.subject) if job.selection.wants(each.path)]
    if job.arguments.writes:
        accesses |= await accesses_at(keywords, job.budget)
        sure = in_order([*sure, *map(job.files.place, keywords)], job.files.is_ignored)
        unsure = await _possible_writers(job, uses, accesses, by_order)
        if len(owners := _owners(uses, accesses)) > 1:
            job.remarks.note(f"it is one field in {some_of(owners, _MAX_OWNERS)}, so the writes of each are listed")
        if others := sum(not each.may_write for each in accesses.values()):
            job.remarks.note(f"left out: {counted(others, 'other use')}; code that is handed its value may mutate that")
    else:
        unsure = await possible_places(job, uses.possible, uses.tier)
        if keywords:
            job.remarks.note(f"a constructor's keyword also writes it, at {job.files.some_lines(keywords)}")
        if by_order:
            job.remarks.note(f"it may also be written by its position, at {job.files.some_lines(by_order)}")

    def labelled() -> Rows:
        by_row = defaultdict(Access, {job.files.place(at)[:3]: each for at, each in accesses.items()})
        kept = [each for each in sure if by_row[each[:3]].may_write or not job.arguments.writes]
        return Rows(*([by_row[each[:3]].labelling(each) for each in some] for some in (kept, unsure)))

    return await sized(labelled, large=are_many(sure, unsure))


def _owners(uses: Uses, read: Collection[Occurrence]) -> list[str]:
    """The types that declare it, which derive from one another or from one base."""
    declared = (each.role.declaration for each in (*uses.account.linked, *uses.found) if each in read)
    return sorted({each.containers[-1] for each in declared if each and each.owner and each.owner.name})


async def _possible_writers(
    job: Job, uses: Uses, accesses: dict[Occurrence, Access], by_order: Sequence[Occurrence]
) -> list[Place]:
    """A string seldom writes a field, so all strings share one note."""
    possible = {each: why for each, why in uses.possible.items() if accesses.get(each, Access()).may_write}
    if strings := [each for each, why in possible.items() if why.reason is Reason.STRING]:
        job.remarks.note(f"not listed: strings that only hold its name, at {job.files.some_lines(strings)}")
    listed = {each: why for each, why in possible.items() if why.reason is not Reason.STRING}
    return await possible_places(job, listed | dict.fromkeys(by_order, _BY_ORDER), uses.tier, "for writes")


async def _accesses(job: Job, uses: Uses) -> dict[Occurrence, Access]:
    """Labels that nobody asked for hold up no answer for long."""
    sure = sorted({*uses.account.linked, *uses.found}, key=lambda each: (each.path, each.start))
    wanted = [each for each in (*sure, *uses.possible) if job.selection.wants(each.path)]
    budget = job.budget.most() if job.arguments.writes else job.budget.half(at_most=_SECONDS_FOR_LABELS)
    accesses = await accesses_at(wanted, budget)
    if unread := len(set(wanted)) - len(accesses):
        told = f"the time ran out before it was seen which of the last {counted(unread, 'use')} write it"
        if job.arguments.writes:
            job.remarks.warn(f"{told}, so they are all listed; {job.terms.argument('within')} narrows the search")
        else:
            job.remarks.note(f"{told}; {job.terms.argument('writes')} looks at all")
    embedded = (each for each, why in uses.possible.items() if why.reason is Reason.EMBEDDED)
    examples_in_documents = (each for each in embedded if each in accesses and not job.files.is_code(each.path))
    return accesses | dict.fromkeys(examples_in_documents, Access(is_known=True))
