"""`planRename`: a proved patch for the symbol and all that goes with it. Nothing is applied."""

from collections.abc import Collection

from attrs import evolve

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import Arguments
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.offer import Offer, offer
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.renaming.cautions import warn_of_what_is_unseen
from dsh_tool_lsp.jobs.renaming.conflicts import refuse_what_is_no_name
from dsh_tool_lsp.jobs.renaming.mending import Mender
from dsh_tool_lsp.jobs.renaming.mentions import mentions_of, outside_records
from dsh_tool_lsp.jobs.renaming.plan import Plan, draw_up
from dsh_tool_lsp.jobs.renaming.symbol import symbol_to_rename
from dsh_tool_lsp.jobs.renaming.unseen import add_what_is_unseen, by_elimination
from dsh_tool_lsp.meaning.account.verdicts import Reason
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import in_order


async def plan_rename(job: Job) -> Listing:
    """`within` and `exclude` narrow only what is taken in on request, since half a rename is of no use."""
    await job.files.feed()
    files, own = job.files, await symbol_to_rename(job)
    name = files.language_of(own).names.bare(job.arguments.new_name)
    refuse_what_is_no_name(name, own, files.language_of(own))
    whole = evolve(job, selection=Selection((), (), files.base), options=evolve(job.options, possible_uses=True))
    first = await draw_up(whole, own, name)
    await add_what_is_unseen(whole, first)
    inferred = await in_thread(lambda _: by_elimination(files, first))
    asked_for = await in_thread(lambda _: _asked_for(files, job.selection, job.arguments, first))
    plan, proof = await Mender(whole).proved(first.with_places(inferred | asked_for))
    await warn_of_what_is_unseen(whole, plan)
    chosen, left, change = await in_thread(lambda _: (plan.chosen(files), plan.left(files), plan.change(files)))
    _note_what_was_added(files, job.remarks, inferred & chosen, chosen - first.places.sure - inferred - asked_for)
    if mentions := outside_records(files, plan.places.mentions - chosen):
        cure = "" if job.arguments.mentions else f"; {job.terms.argument('mentions')} takes in comments and documents"
        job.remarks.note(f"it is left in text at {files.some_lines(mentions)}{cure}")
    advice = f"that the patch leaves alone; {job.terms.argument('possible')} takes them in"
    possible = await possible_places(whole, left, advice=advice)
    taken = in_order(files.place(each)._replace(label="(mention)") for each in chosen & plan.places.mentions)
    unproved = len(left) + len((inferred | asked_for) & chosen & first.places.possible.keys())
    what = f"{own.qualified} becomes {name}"
    return await offer(files, job.remarks, job.terms, Offer(what, change, proof, taken, possible, unproved))


def _asked_for(files: Files, selection: Selection, arguments: Arguments, plan: Plan) -> set[Occurrence]:
    """It blocks."""
    wanted = mentions_of(files, plan) if arguments.mentions else set()
    if arguments.possible:
        wanted.update(each for each, why in plan.places.possible.items() if why.reason is not Reason.GENERATED)
    return {each for each in wanted if selection.wants(each.path)}


def _note_what_was_added(
    files: Files, remarks: Remarks, inferred: Collection[Occurrence], mended: Collection[Occurrence]
) -> None:
    if inferred:
        remarks.note(f"possible uses go along, as nothing else has the name: {files.some_lines(inferred)}")
    if mended:
        remarks.note(f"the proof showed that more must go along: {files.some_lines(mended)}")
