"""The warnings of a rename: who may need the old name, though no code that we can see writes it."""

import asyncio

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.tests import is_test
from dsh_tool_lsp.jobs.renaming.plan import Plan, libraries_of
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import function_named_in_calls
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten

_BY_ITS_NAME = (Need.DECLARED_ENTRY, Need.PASTED, Need.PICKED, Need.LOADED)
_OF_ITS_FUNCTION = (Need.DECLARED_ENTRY, Need.TEST, Need.NAMED_BY_DECORATOR, Need.OF_A_BASE)


async def warn_of_what_is_unseen(inquiry: Inquiry, plan: Plan) -> None:
    """One warning gives the first reason. More would say the same: that the name may be needed."""
    own, files = plan.own, inquiry.files
    if plan.family.of_libraries:
        inquiry.remarks.warn(
            f"it will no longer implement {libraries_of(plan.family)}, which code may ask for while it runs"
        )
    if warning := await in_thread(lambda _: _of_the_test_runner(files, plan)):
        inquiry.remarks.warn(warning)
    unwritten = Unwritten(inquiry, inquiry.budget.half())
    if own.sort is Sort.PARAMETER and function_named_in_calls(files, own):
        await _warn_of_callers(files, inquiry.remarks, unwritten, plan)
    for member in plan.family.heads:  # the objects of a class are followed with those of its heirs
        found = await unwritten.why_needed([(member,)], await asyncio.to_thread(_needs_of, files, member, plan))
        for each in found.items:
            inquiry.remarks.warn(f"{own.name} {each.ground.told(files, ())}; that would not follow")
            return
        inquiry.remarks.gaps |= found.gaps


def _needs_of(files: Files, member: Declaration, plan: Plan) -> list[Need]:
    """It blocks."""
    language = files.language_of(member)
    as_a_field = [Need.HANDED_OVER] if language.exposure.names_a_field(member) else []
    if member.scope:
        return [Need.PICKED, *as_a_field]
    sight, needs = files.sight_of(member), [*_BY_ITS_NAME, *as_a_field]
    is_run = is_test(member, files.document(member.path), relative(member.path, files.workspace))
    is_labelled = "labelled" in sight.head.modifiers and not language.new_names.is_hidden_from_libraries(plan.name)
    if is_run or is_labelled:  # the runner and the label say how it is known outside
        return [Need.DECLARED_ENTRY]
    if member.offset in files.document(member.path).facts.exported:  # it is taken as the default, under any name
        needs.remove(Need.LOADED)
    elif "injected" not in member.marks:
        needs.append(Need.NAMED_BY_DECORATOR)
    if member.is_member and not plan.family.of_libraries and language.exposure.is_open_to_libraries(sight):
        needs += [Need.HANDED_OVER, Need.OF_A_BASE]
        needs += [Need.UNDER_A_LIBRARY] if language.blind_spots.untyped_receivers else []
    return needs


def _of_the_test_runner(files: Files, plan: Plan) -> str:
    """It goes by a function's name. It blocks."""
    own, testing = plan.own, files.language_of(plan.own).testing
    is_in_a_test_file = testing.is_test_file(relative(own.path, files.workspace))
    if own.scope or own.sort not in (Sort.FUNCTION, Sort.TYPE) or not is_in_a_test_file:
        return ""
    was, will_be = (is_like(testing.functions, name) for name in (own.name, plan.name))
    if was == will_be:
        return ""
    return f"a test runner goes by such a name, and may {'no longer' if was else 'begin to'} run it"


async def _warn_of_callers(files: Files, remarks: Remarks, unwritten: Unwritten, plan: Plan) -> None:
    """Those that may give a parameter's name without writing it."""
    functions = [each for member in plan.family.members if (each := function_named_in_calls(files, member))]
    found = await unwritten.why_needed([(each,) for each in functions], _OF_ITS_FUNCTION)
    for needed in found.items[:1]:
        ground = f"{needed.symbol[0].name} {needed.ground.told(files, ())}"
        remarks.warn(f"{plan.own.name} may be given by its name from outside, as {ground}")
