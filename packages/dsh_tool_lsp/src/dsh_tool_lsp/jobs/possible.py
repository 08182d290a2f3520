"""Possible uses as they are shown: in groups, the surest first, with one short warning."""

from collections import Counter
from collections.abc import Callable, Mapping

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import are_many, sized
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.evidence import FAR, LIKELY, receiver_of
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.servers import Answers, Failed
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
    _name_bundles(job, Counter(each.path for each in possible if each not in listed))
    listed = _without_the_least_likely_strings(job, listed, tier)
    is_long = len(listed) > job.options.max_locations

    def ranked(occurrence: Occurrence, why: Possible) -> tuple[tuple[object, ...], Place]:
        rank, likeliness, place = _RANKS[why.reason], tier(occurrence), job.place(occurrence)
        heading = why.reason.value.text.format(within=job.terms.argument("within"), again=job.terms.again)
        if why.cause:
            heading += f": {why.cause}"
        is_brought_forward = is_long and likeliness == LIKELY and rank >= _FIRST_UNRELATED
        if is_brought_forward:
            heading = f"written as a linked use is; {heading}"
        receiver = receiver_of(occurrence)
        written = f"{receiver}.{occurrence.name}" if receiver else ""
        place = place._replace(heading=heading, written=written, fields=(("reason", why.reason.value.code),))
        is_late = rank >= _FIRST_UNRELATED and not is_brought_forward
        return (is_late, rank, heading, likeliness, place.file.name, occurrence.start), place

    rows = await sized(lambda: sorted(ranked(*each) for each in listed.items()), large=are_many(listed))
    if shown := sum(job.selection.wants(each.path) for each in listed):
        job.remarks.warn(f"check the {counted(shown, 'possible use')} {advice}")
    return [place for _, place in rows]


def why_unanswered(job: Job, answers: Answers, place: Occurrence) -> Possible | None:
    """None if the server has said what a place means, or that it means nothing."""
    if place not in answers:
        return Possible(Reason.UNCHECKED if job.files.source(place.document) else Reason.UNSERVED)
    answer = answers[place]
    return Possible(Reason.FAILED, answer.cause) if isinstance(answer, Failed) else None


def _name_bundles(job: Job, counts: Counter[str]) -> None:
    if counts:
        names = [f"{job.files.name_of(path)} ({count})" for path, count in counts.most_common()]
        within = job.terms.argument("within")
        job.remarks.note(f"minified or bundled files write it too: {some_of(names)}; {within} lists those places")


def _without_the_least_likely_strings(
    job: Job, possible: dict[Occurrence, Possible], tier: Callable[[Occurrence], int]
) -> dict[Occurrence, Possible]:
    """A common word stands in more strings than anybody would check."""
    strings = [each for each, why in possible.items() if why.reason is Reason.STRING and job.selection.wants(each.path)]
    if len(strings) <= _MAX_STRINGS:
        return possible
    rest = set(sorted(strings, key=lambda each: (tier(each), each.path, each.start))[_MAX_STRINGS:])
    mentions = f"{job.terms.operation('findReferences')} with {job.terms.argument('mentions')}"
    job.remarks.note(f"less likely, it is also in {counted(len(rest), 'more such string')}; {mentions} lists them")
    return {each: why for each, why in possible.items() if each not in rest}
