"""The warnings of a change of parameters: calls that may do otherwise, and callers that no code shows."""

from collections.abc import Sequence
from itertools import filterfalse

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.remarks import Remarks, some_of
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
    needs = [Need.DECLARED_ENTRY, Need.DECORATED, Need.OF_A_BASE]
    needs += [] if language.blind_spots.macros_declare else [Need.PASTED]  # a server sees what a macro pastes
    needs += [Need.IMPLICIT] if types_fit_by_shape(language) else []
    heads = [(each,) for each in family.heads]
    found = await Unwritten(inquiry, inquiry.budget.half()).why_needed(heads, [*needs, Need.PICKED])
    if reason := await in_thread(lambda _: next(filterfalse(_is_only_offered, found.items), None)):
        inquiry.remarks.warn(f"{own.name} {reason.ground.told(inquiry.files, ())}; such a call would not follow")
    else:
        inquiry.remarks.gaps |= found.gaps


def _is_only_offered(needed: Needed) -> bool:
    """Another file exports its module as a variable. That calls it no more than any export does. It blocks."""
    own, place = needed.symbol[0], needed.ground.place
    is_held = needed.need is Need.PICKED and not own.is_member and place.path != own.path
    holder = place.role.inside if is_held and place.role.alias else None
    return holder is not None and "exported" in place.document.head_of(holder).modifiers
