"""Possible uses as they are shown: in groups, the surest first, with one short warning."""

from collections import Counter
from collections.abc import Callable, Mapping

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import sized
from dsh_tool_lsp.account.evidence import FAR, LIKELY, receiver_of
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.remarks import some_of
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.source.document import Occurrence

_RANKS = {reason: rank for rank, reason in enumerate(Reason)}
_FIRST_UNRELATED = _RANKS[Reason.PATH]
_MANY = 200


async def possible_places(
    job: Job,
    possible: Mapping[Occurrence, Possible],
    tier: Callable[[Occurrence], int] = lambda _: FAR,
    advice: str = "before you rename or delete",
) -> list[Place]:
    """`tier` ranks the places of one reason. Past a page, the likely ones of all reasons go before the others."""
    listed = {each: why for each, why in possible.items() if why.reason is not Reason.BUNDLE or job.arguments.within}
    _name_bundles(job, Counter(each.document.path for each in possible if each not in listed))
    is_long = len(listed) > job.options.max_locations

    def ranked(occurrence: Occurrence, why: Possible) -> tuple[tuple[object, ...], Place]:
        rank, likeliness, place = _RANKS[why.reason], tier(occurrence), job.place(occurrence)
        heading = why.reason.value.text.format(within=job.terms.argument("within"))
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

    rows = await sized(lambda: sorted(ranked(*each) for each in listed.items()), large=len(listed) > _MANY)
    if shown := sum(job.selection.wants(each.document.path) for each in listed):
        job.remarks.warn(f"check the {counted(shown, 'possible use')} {advice}")
    return [place for _, place in rows]


def _name_bundles(job: Job, counts: Counter[str]) -> None:
    if counts:
        names = [f"{job.files.namer.of_path(path).name} ({count})" for path, count in counts.most_common()]
        within = job.terms.argument("within")
        job.remarks.note(f"minified or bundled files write it too: {some_of(names)}; {within} lists those places")


def warn_of_unsearched(job: Job, matters: Callable[[str], bool] = lambda _: True) -> None:
    files = job.files
    named = [
        f"{files.namer.of_path(path).name} ({read.fault})"
        for path, read in files.unsearched.items()
        if job.selection.wants(path) and matters(path)
    ]
    if named:
        too_large = any(not read.readable for read in files.unsearched.values())
        cure = "; maxDocumentBytes in lsp.json sets the limit on size" if too_large else ""
        job.remarks.warn(f"not searched, so something may be missing: {some_of(named)}{cure}")
