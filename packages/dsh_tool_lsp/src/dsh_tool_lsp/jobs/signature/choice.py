"""Which calls the patch rewrites, and which places it leaves alone and lists. It blocks."""

from collections.abc import Callable, Mapping, Sequence

from attrs import Factory, define

from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.signature.calls import NewCall
from dsh_tool_lsp.jobs.signature.refit import Refit
from dsh_tool_lsp.jobs.signature.sites import Sites
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason


@define
class Choice:
    calls: list[NewCall] = Factory(list)
    left: dict[Occurrence, Possible] = Factory(dict)
    inferred: list[Occurrence] = Factory(list)
    taken: int = 0
    """How many possible calls are among `calls` on request."""
    can_take_more: bool = False


def choice_among(
    files: Files,
    refits: Sequence[Refit],
    sites: Sites,
    calls: Mapping[Occurrence, NewCall | Possible],
    is_asked_for: Callable[[str], bool],
) -> Choice:
    """A call that would stay as it is needs no checking, whatever it is of."""
    choice = Choice()
    # Where a caller may give too many arguments, a new parameter may take one of those.
    is_lenient = bool(refits[0].written.place.document.language.signatures.omitted)
    is_harmless = all(each.suits_old_calls for each in refits) and not is_lenient
    if not is_harmless:
        choice.left = {place: why for place, why in sites.possible.items() if place not in calls}
    for place, new in calls.items():
        doubt = sites.possible.get(place)
        if isinstance(new, Possible):
            if new.reason is Reason.MISFIT and new.cause and not doubt:
                raise invalid(f"the call at {files.place(place)} cannot follow, as {new.cause}; change that first")
            if not (is_harmless or (doubt and new == Possible(Reason.MISFIT))):  # else it is of another function
                choice.left[place] = doubt or new
        elif new.is_unchanged:
            continue
        elif not can_be_patched(files, place) or _needs_escapes(new):
            choice.left[place] = doubt or Possible(Reason.UNPATCHED)
        elif doubt is None or place in sites.inferred or is_asked_for(place.path):
            choice.calls.append(new)
            choice.inferred += [place] if doubt and place in sites.inferred else []
            choice.taken += doubt is not None and place not in sites.inferred
        else:
            choice.left[place], choice.can_take_more = doubt, True
    return choice


def _needs_escapes(new: NewCall) -> bool:
    """Code in a notebook or in an attribute of a tag stands between quotes itself."""
    place = new.call.place
    has_quotes = any(isinstance(each.source, str) and '"' in each.source for each in new.arguments)
    return has_quotes and not (place.document.is_all_code or place.role.sound or place.role.text)
