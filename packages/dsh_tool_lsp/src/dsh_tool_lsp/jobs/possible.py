"""What is shown beside the sure places: the possible ones in groups, the surest first, and a note on the rest."""

from collections import Counter
from collections.abc import Callable, Mapping

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import are_many, sized
from dsh_tool_lsp.asking.arguments import Arguments
from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.evidence import FAR, LIKELY
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason, Text
from dsh_tool_lsp.meaning.uses import Uses
from dsh_tool_lsp.render.places import Place

_RANKS = {reason: rank for rank, reason in enumerate(Reason)}
_FIRST_UNRELATED = _RANKS[Reason.PATH]
_MAX_STRINGS = 20


async def possible_places(
    job: Job,
    possible: Mapping[Occurrence, Possible],
    tier: Callable[[Occurrence], int] = lambda _: FAR,
    advice: str = "before you rename or delete",
) -> list[Place]:
    """`tier` ranks the places of one reason. Past a page, the likely ones of all reasons go before the others."""
    listed = {each: why for each, why in possible.items() if why.reason is not Reason.BUNDLE or job.arguments.within}
    _name_bundles(job.files, job.remarks, job.terms, Counter(each.path for each in possible if each not in listed))
    listed = _without_the_least_likely_strings(job.remarks, job.selection, job.terms, listed, tier)
    is_long = len(listed) > job.options.max_locations

    def ranked(occurrence: Occurrence, why: Possible) -> tuple[tuple[object, ...], Place]:
        rank, likeliness, place = _RANKS[why.reason], tier(occurrence), job.files.place(occurrence)
        heading = why.reason.value.text.format(within=job.terms.argument("within"), again=job.terms.again)
        if why.cause:
            heading += f": {why.cause}"
        is_brought_forward = is_long and likeliness == LIKELY and rank >= _FIRST_UNRELATED
        if is_brought_forward:
            heading = f"written as a linked use is; {heading}"
        receiver = occurrence.receiver
        written = f"{receiver}.{occurrence.name}" if receiver else ""
        place = place._replace(heading=heading, written=written, fields=(("reason", why.reason.value.code),))
        is_late = rank >= _FIRST_UNRELATED and not is_brought_forward
        return (is_late, rank, heading, likeliness, place.file.name, occurrence.start), place

    rows = await sized(lambda: sorted(ranked(*each) for each in listed.items()), large=are_many(listed))
    if shown := sum(job.selection.wants(each.path) for each in listed):
        job.remarks.warn(f"check the {counted(shown, 'possible use')} {advice}")
    return [place for _, place in rows]


def note_the_rest(remarks: Remarks, terms: Terms, arguments: Arguments, uses: Uses, *, has_uses: bool) -> None:
    """An answer with no use and no such note means that the name is written nowhere else."""
    account, mentions = uses.account, terms.argument("mentions")
    if arguments.operation.name != "findReferences":
        mentions = f"{terms.operation('findReferences')} with {mentions}"
    kinds = Counter(each.kind for each in account.verdicts.values() if isinstance(each, Text))
    others = uses.counts["ruled_out"]
    parts = []
    if kinds and not (has_uses and kinds.keys() == {"a comment"}):
        parts.append(f"{counted(kinds.total(), 'time')} in strings, comments or documents")
    if others and not has_uses:
        parts.append(f"{counted(others, 'time')} for other symbols")
    if parts and not arguments.mentions:
        remarks.note(f'"{account.subject.name}" is also written {" and ".join(parts)}; {mentions} lists them')


def _name_bundles(files: Files, remarks: Remarks, terms: Terms, counts: Counter[str]) -> None:
    if counts:
        names = [f"{files.name_of(path)} ({count})" for path, count in counts.most_common()]
        within = terms.argument("within")
        remarks.note(f"minified or bundled files write it too: {some_of(names)}; {within} lists those places")


def _without_the_least_likely_strings(
    remarks: Remarks,
    selection: Selection,
    terms: Terms,
    possible: dict[Occurrence, Possible],
    tier: Callable[[Occurrence], int],
) -> dict[Occurrence, Possible]:
    """A common word stands in more strings than anybody would check."""
    strings = [each for each, why in possible.items() if why.reason is Reason.STRING and selection.wants(each.path)]
    if len(strings) <= _MAX_STRINGS:
        return possible
    rest = set(sorted(strings, key=lambda each: (tier(each), each.path, each.start))[_MAX_STRINGS:])
    mentions = f"{terms.operation('findReferences')} with {terms.argument('mentions')}"
    remarks.note(f"less likely, it is also in {counted(len(rest), 'more such string')}; {mentions} lists them")
    return {each: why for each, why in possible.items() if each not in rest}
