"""The warnings of a change of parameters: calls that may do otherwise, and callers that no code shows."""

from collections.abc import Sequence

from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.signature.calls import NewCall
from dsh_tool_lsp.jobs.signature.effects import may_do_otherwise
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import Family
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten

_MAX_NAMED_CALLS = 100
_OF_ANY_FUNCTION = (Need.DECLARED_ENTRY, Need.DECORATED, Need.PICKED, Need.PASTED, Need.OF_A_BASE)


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
    goes_by_shape = language.inheritance.implicit_interfaces or language.blind_spots.untyped_receivers
    needs = [*_OF_ANY_FUNCTION, *([Need.IMPLICIT] if goes_by_shape else [])]
    found = await Unwritten(inquiry, inquiry.budget.half()).why_needed([(each,) for each in family.heads], needs)
    for each in found.items[:1]:
        inquiry.remarks.warn(f"{own.name} {each.ground.told(inquiry.files, ())}; such a call would not follow")
    if not found.items:
        inquiry.remarks.gaps |= found.gaps
