"""`planSignature`: a proved patch that gives a function and all its family other parameters. Nothing is applied."""

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import Arguments, invalid
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.reshaping.finish import Reshaping, finish, whole
from dsh_tool_lsp.jobs.signature.calls import new_calls
from dsh_tool_lsp.jobs.signature.cautions import warn_of_effects, warn_of_unseen_callers
from dsh_tool_lsp.jobs.signature.choice import choice_among
from dsh_tool_lsp.jobs.signature.claim import files_to_check, names_to_keep
from dsh_tool_lsp.jobs.signature.constructions import sites_of_constructor
from dsh_tool_lsp.jobs.signature.declaring import list_in_short
from dsh_tool_lsp.jobs.signature.draft import manuscript_of, refits_of
from dsh_tool_lsp.jobs.signature.functions import Functions, functions_asked_about
from dsh_tool_lsp.jobs.signature.importing import import_what_is_new
from dsh_tool_lsp.jobs.signature.order import Slot, order_asked_for
from dsh_tool_lsp.jobs.signature.refit import Refit
from dsh_tool_lsp.jobs.signature.sites import sites_of_function
from dsh_tool_lsp.render.listing import Listing


async def plan_signature(job: Job) -> Listing:
    """`within` and `exclude` narrow only what is taken in on request, since half a change is of no use."""
    await job.files.feed()
    files, everywhere = job.files, whole(job)
    functions = await functions_asked_about(everywhere)
    own = functions.own
    order = await in_thread(lambda _: _order_of(files, functions, job.arguments))
    sites = await (sites_of_constructor if own.is_constructor else sites_of_function)(everywhere, functions)
    refits = await in_thread(lambda _: refits_of(files, functions.model, sites.lists.values(), order))
    calls = await new_calls(everywhere, refits, sites.calls.values())
    is_asked_for = job.selection.wants if job.arguments.possible else lambda _: False
    choice = await in_thread(lambda _: choice_among(files, refits, sites, calls, is_asked_for))
    manuscript = await in_thread(lambda _: manuscript_of(files, refits, choice.calls))
    if choice.inferred:
        job.remarks.note(
            f"possible calls go along, as they can be of nothing else: {files.some_lines(choice.inferred)}"
        )
    await in_thread(lambda _: warn_of_effects(files, job.remarks, choice.calls))
    if not refits[0].suits_old_calls:
        await warn_of_unseen_callers(everywhere, functions.family)
    unbound = await import_what_is_new(files, job.index, manuscript, functions.model.place.document)
    for name, paths in unbound.imported.items():
        job.remarks.note(f'"{name}" is imported in {files.some_of(paths)}')
    reshaping = Reshaping(
        what=f"{own.qualified} takes ({list_in_short(refits[0])})",
        manuscript=manuscript,
        places=len(choice.calls) + sum(not each.is_unchanged for each in refits),
        names=await in_thread(lambda _: names_to_keep(files, functions, sites)),
        also_checked=await files_to_check(files, job.index, functions, sites),
        possible=choice.left,
        taken=choice.taken,
        can_take_possible=choice.can_take_more,
    )
    try:
        return await finish(job, reshaping)
    except LspError as error:
        missing = next((each for each in unbound.unknown if each in words_in(error.message)), None)
        if missing is None or error.code is not ErrorCode.INVALID_ARGUMENT:
            raise
        raise invalid(f'{error.message.rstrip(".")}. If "{missing}" needs an import there, import it first') from None


def _order_of(files: Files, functions: Functions, arguments: Arguments) -> list[Slot]:
    """It blocks."""
    order = order_asked_for(functions.model, functions.twins, arguments.parameters, arguments.values)
    if Refit(functions.model, order).is_unchanged:
        raise invalid(f"{functions.own.qualified} at {files.place(functions.own)} takes just these parameters already")
    return order
