"""The warnings of a change of parameters: calls that may do otherwise, and callers that no code shows."""

from collections.abc import Sequence
from itertools import filterfalse

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.signature.calls import NewCall
from dsh_tool_lsp.jobs.signature.effects import may_do_otherwise
from dsh_tool_lsp.jobs.signature.functions import types_fit_by_shape
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import Family
from dsh_tool_lsp.meaning.unwritten.needs import Need, Needed
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten

_MAX_NAMED_CALLS = 100


def warn_of_effects(files: Files, remarks: Remarks, calls: Sequence[NewCall]) -> None:
    """It blocks."""
    places = sorted(files.place(each.call.place) for each in calls if may_do_otherwise(each))
    if lines := list(dict.fromkeys(f"{each.file.name}:{each.line}" for each in places)):
        what = "arguments that may have effects change their order or are dropped"
        remarks.warn(f"{what}, at {some_of(lines, _MAX_NAMED_CALLS)}")


async def warn_of_unseen_callers(inquiry: Inquiry, family: Family) -> None:
    """One warning gives the first reason. More would say the same."""
    own = family.members[0]
    if own.is_constructor:
        return
    language = inquiry.files.language_of(own)
    if language.signatures.method_reference_sign:
        await _warn_of_method_references(inquiry, family, language)
    needs = [Need.DECLARED_ENTRY, Need.DECORATED]
    needs += [] if own.name.startswith("_") else [Need.OF_A_BASE]
    needs += [] if language.blind_spots.macros_declare else [Need.PASTED]  # a server sees what a macro pastes
    needs += [Need.IMPLICIT] if types_fit_by_shape(language) else []
    heads = [(each,) for each in family.heads]
    found = await Unwritten(inquiry, inquiry.budget.half()).why_needed(heads, [*needs, Need.PICKED])
    if reason := await in_thread(lambda _: next(filterfalse(_is_only_offered, found.items), None)):
        inquiry.remarks.warn(f"{own.name} {reason.ground.told(inquiry.files, ())}; such a call would not follow")
    else:
        inquiry.remarks.gaps |= found.gaps


async def _warn_of_method_references(inquiry: Inquiry, family: Family, language: Language) -> None:
    """No server lists them. They are sought where the interface is named, or a function that takes one."""
    members = [(each,) for each in family.members]
    found = await Unwritten(inquiry, inquiry.budget.half()).why_needed(members, [Need.DEFINES_ITS_TYPE])
    interfaces = {each.symbol[0].containers[-1] for each in found.items}
    if not interfaces:
        return
    naming = (await inquiry.index.writers(interfaces, language)).items
    declared = (await inquiry.index.declarations(naming, inquiry.budget.half())).items
    takers = {each.name for each in declared if interfaces.intersection(words_in(" ".join(each.parameters or ())))}
    documents = (await inquiry.index.writers(interfaces | takers, language)).items
    if paths := [each.path for each in documents if language.signatures.method_reference_sign in each.text]:
        what = f"a method reference may implement {some_of(sorted(interfaces))}"
        inquiry.remarks.warn(f"{what} in {inquiry.files.some_of(paths)}; its method would not follow")


def _is_only_offered(needed: Needed) -> bool:
    """Another file exports its module as a variable. That calls it no more than any export does. It blocks."""
    own, place = needed.symbol[0], needed.ground.place
    is_held = needed.need is Need.PICKED and not own.is_member and place.path != own.path
    holder = place.role.inside if is_held and place.role.alias else None
    return holder is not None and "exported" in place.document.head_of(holder).modifiers
