"""From a manuscript to the answer: it is restyled and proved, and then refused or offered."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from attrs import evolve

from dsh_lsp import LspError
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.offer import Offer, can_be_patched, offer
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.reshaping.cycles import how_it_loads
from dsh_tool_lsp.jobs.reshaping.style.restyle import restyle
from dsh_tool_lsp.meaning.account.verdicts import Possible
from dsh_tool_lsp.meaning.proof.faults import error_in_words, more_faults, shift_in_words
from dsh_tool_lsp.meaning.proof.proof import Claim, Proof
from dsh_tool_lsp.meaning.proof.prover import Prover
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.states.change import Change
from dsh_tool_lsp.states.manuscript import Manuscript


class Reshaping(NamedTuple):
    what: str
    """It begins the summary, as in "Cart.total takes (a, b)"."""
    manuscript: Manuscript
    places: int
    """How many the summary counts: calls, imports, declarations."""
    names: Collection[Occurrence] = ()
    """Today's, which must keep their meaning. One that the manuscript has dropped is passed over."""
    also_checked: Sequence[Document] = ()
    """Untouched files that must get no new error."""
    possible: Mapping[Occurrence, Possible] = MappingProxyType({})
    """They are left alone, and listed."""
    taken: int = 0
    """How many possible uses were taken in on request."""
    can_take_possible: bool = True
    """Whether to advise the argument that takes them in."""


def whole(job: Job) -> Job:
    """The job with no `within` or `exclude`, and with possible uses, since half a patch is of no use."""
    return evolve(job, selection=Selection((), (), job.files.base), options=evolve(job.options, possible_uses=True))


async def finish(job: Job, reshaping: Reshaping) -> Listing:
    """Any fault is a refusal that names today's place."""
    job, files, what = whole(job), job.files, reshaping.what
    change = await in_thread(lambda _: _final_change(files, reshaping))
    loads = await how_it_loads(job, change)
    if loads.fault:
        raise invalid(f"if {what}, a module would fail to load: {loads.fault}")
    names = {*reshaping.names, *await _untouched_imports(job, change)}
    proof = await Prover(job).prove(Claim(change, names, reshaping.also_checked), job.budget.most())
    if proof.faults:
        raise await in_thread(lambda _: _refusal(files, what, proof))
    if not loads.is_finished:
        proof = proof._replace(lacks=proof.lacks or "there was no time to see whether its imports close a cycle")
    cure = f"; {job.terms.argument('possible')} takes them in" if reshaping.can_take_possible else ""
    possible = await possible_places(job, reshaping.possible, advice=f"that the patch leaves alone{cure}")
    unproved = len(reshaping.possible) + reshaping.taken
    offered = Offer(what, change, proof, (), possible, unproved, reshaping.places)
    return await offer(files, job.remarks, job.terms, offered)


def _final_change(files: Files, reshaping: Reshaping) -> Change:
    """It blocks."""
    manuscript = reshaping.manuscript
    restyle(files, manuscript)
    change = manuscript.change()
    if not (change.old_paths or change.created):
        raise invalid(f"there is nothing to change: {reshaping.what} already")
    for path, (first, *_) in change.edited.items():
        place = Occurrence(files.document(path), first.start, first.end)
        if not can_be_patched(files, place):
            kinds = "not UTF-8, a bundle, a link, a library's or a store of secrets"
            raise invalid(f"{files.place(place)} would have to change, and no patch touches a file that is {kinds}")
    return change


async def _untouched_imports(job: Job, change: Change) -> list[Occurrence]:
    """Of the modules that move. A server may have no error at one, if an editable install leads to the old file."""
    by_family: dict[str, list[str]] = {}
    for path in change.moved:
        if (language := job.files.language(path)).modules.loading:
            by_family.setdefault(language.family, []).append(path)
    found = [await job.index.importers(paths, job.budget.little()) for paths in by_family.values()]
    return [link.place for links in found for link in links.items if link.path not in change.edited]


def _refusal(files: Files, what: str, proof: Proof) -> LspError:
    """An error comes first, as its message says more than a lost name does. It blocks."""
    errors = sorted(proof.errors, key=lambda each: files.place(each.place))
    shifts = sorted(proof.shifts, key=lambda each: files.place(each.place))
    cause = error_in_words(files, errors[0]) if errors else shift_in_words(files, shifts[0])
    more = more_faults(files, [*(each.place for each in errors), *(each.place for each in shifts)][1:])
    return invalid(f"if {what}, the code would break: {cause}{more}")
