"""`planSignature`: a proved patch that gives a function and all its family other parameters. Nothing is applied."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import Arguments, invalid
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.signatures import ParameterList
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.reshaping.dropping import drop_unused_imports
from dsh_tool_lsp.jobs.reshaping.finish import Reshaping, finish, whole
from dsh_tool_lsp.jobs.signature.bodies import refuse_what_a_body_forbids
from dsh_tool_lsp.jobs.signature.calls import NewCall, new_calls
from dsh_tool_lsp.jobs.signature.cautions import warn_of_effects, warn_of_unseen_callers
from dsh_tool_lsp.jobs.signature.choice import choice_among
from dsh_tool_lsp.jobs.signature.claim import files_to_check, names_to_keep
from dsh_tool_lsp.jobs.signature.constructions import sites_of_constructor
from dsh_tool_lsp.jobs.signature.declaring import rewritten_declaration
from dsh_tool_lsp.jobs.signature.functions import Functions, functions_asked_about
from dsh_tool_lsp.jobs.signature.order import Slot, order_asked_for
from dsh_tool_lsp.jobs.signature.refit import Refit, refit_of
from dsh_tool_lsp.jobs.signature.sites import sites_of_function
from dsh_tool_lsp.jobs.signature.writing import rewritten_call
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite


async def plan_signature(job: Job) -> Listing:
    """`within` and `exclude` narrow only what is taken in on request, since half a change is of no use."""
    await job.files.feed()
    files, everywhere = job.files, whole(job)
    functions = await functions_asked_about(everywhere)
    own = functions.own
    order = await in_thread(lambda _: _order_of(files, functions, job.arguments))
    sites = await (sites_of_constructor if own.is_constructor else sites_of_function)(everywhere, functions)
    refits = await in_thread(lambda _: _refits(files, functions.model, sites.lists.values(), order))
    calls = await new_calls(everywhere, refits, sites.calls.values())
    is_asked_for = job.selection.wants if job.arguments.possible else lambda _: False
    choice = await in_thread(lambda _: choice_among(files, refits, sites, calls, is_asked_for))
    manuscript = await in_thread(lambda _: _written(files, refits, choice.calls))
    if choice.inferred:
        job.remarks.note(
            f"possible calls go along, as they can be of nothing else: {files.some_lines(choice.inferred)}"
        )
    await in_thread(lambda _: warn_of_effects(files, job.remarks, choice.calls))
    if not refits[0].suits_old_calls:
        await warn_of_unseen_callers(everywhere, functions.family)
    names = ", ".join(each.parameter.name or each.parameter.text for each in order)
    reshaping = Reshaping(
        what=f"{own.qualified} takes ({names})",
        manuscript=manuscript,
        places=len(choice.calls) + sum(not each.is_unchanged for each in refits),
        names=await in_thread(lambda _: names_to_keep(files, functions, sites)),
        also_checked=await files_to_check(files, job.index, functions, sites),
        possible=choice.left,
        taken=choice.taken,
        can_take_possible=choice.can_take_more,
    )
    return await finish(job, reshaping)


def _order_of(files: Files, functions: Functions, arguments: Arguments) -> list[Slot]:
    """It blocks."""
    order = order_asked_for(functions.model, functions.twins, arguments.parameters, arguments.values)
    if Refit(functions.model, order).is_unchanged:
        raise invalid(f"{functions.own.qualified} at {files.place(functions.own)} takes just these parameters already")
    return order


def _refits(files: Files, model: ParameterList, lists: Collection[ParameterList], order: Sequence[Slot]) -> list[Refit]:
    """The model's comes first. It blocks."""
    declared = [each for written in lists if (each := written.place.role.declaration)]
    refits = []
    for written in sorted(
        lists, key=lambda each: (each.extent != model.extent or each.place != model.place, each.place.path, each.extent)
    ):
        refit = refit_of(files, written, model, order, repeats=_repeats(written, declared))
        if not (refit.is_unchanged or can_be_patched(files, written.place)):
            cause = "in a file that is a library's, a bundle, not UTF-8, or made for secrets"
            raise invalid(f"it is also declared at {files.place(written.place)}, {cause}")
        refits.append(refit)
    return refits


def _repeats(written: ParameterList, declared: Sequence[Declaration]) -> bool:
    """Whether another declaration of the same function is the one to give defaults."""
    own = written.place.role.declaration
    if own is None or not written.place.document.language.signatures.only_prototypes_have_defaults:
        return False
    twins = (each for each in declared if each.identity == own.identity)
    first = min(twins, key=lambda each: ("prototype" not in each.marks, each))
    return first != own and (first.path == own.path or "prototype" in first.marks)


def _written(files: Files, refits: Sequence[Refit], calls: Sequence[NewCall]) -> Manuscript:
    """It blocks."""
    rewrites: defaultdict[str, list[Rewrite]] = defaultdict(list)
    cut: defaultdict[str, list[Span]] = defaultdict(list)
    for new in calls:
        rewrites[new.call.place.path].append(rewritten_call(new.call, new.arguments))
        cut[new.call.place.path] += (each.item.core for each in new.dropped)
    places = [each.written.place for each in refits]
    empty_list = max(each.document.language.signatures.no_parameters(each.path) for each in places)
    for refit in (each for each in refits if not each.is_unchanged):
        refuse_what_a_body_forbids(files, refit, cut[refit.written.place.path])
        rewrites[refit.written.place.path] += rewritten_declaration(refit, empty_list)
    manuscript = Manuscript(files)
    manuscript.rewrite(rewrites)
    losing = [*(path for path in cut if cut[path]), *(each.written.place.path for each in refits if each.dropped)]
    for path in dict.fromkeys(losing):
        drop_unused_imports(files, manuscript, path)
    return manuscript
