"""What the syntax says of a place that writes a function's name: whether it calls, and who does."""

from collections.abc import Collection
from enum import Enum, auto

from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.languages.words import name_spans
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Document, Occurrence

_DATA = (Sort.PARAMETER, Sort.VARIABLE)


class Act(Enum):
    CALLS = auto()
    PASSES = auto()
    """It uses the name as a value, which may be called elsewhere."""
    NOTHING = auto()


def act_of(role: Role, meant: Collection[Declaration] = ()) -> Act:
    """The one test for a call. `meant` is what the name means, if that is known: to read a property is to call it."""
    if role.called or role.constructed:
        return Act.CALLS
    if role.declaration or role.imported or role.in_exports or role.reserved:
        return Act.NOTHING
    if role.sound and any("getter" in each.marks for each in meant):
        return Act.CALLS
    return Act.NOTHING if role.as_type or role.assigned or role.keyword else Act.PASSES


def may_run_something(role: Role) -> bool:
    return not role.text and not role.declaration and act_of(role) is not Act.NOTHING


def holder_of(role: Role) -> Declaration | None:
    """The function that a place lies in; else the class or the variable whose value it helps to make."""
    named = (each for each in ancestors(role.inside) if each.name and each.sort not in (Sort.BLOCK, Sort.NAMESPACE))
    return next((each for each in named if each.sort is not Sort.VARIABLE or _is_named_elsewhere(each)), None)


def _is_named_elsewhere(variable: Declaration) -> bool:
    """No local, and no key of a literal."""
    return variable.scope is None and not (variable.owner and not variable.owner.name)


def sites_in(document: Document, body: Declaration) -> list[Occurrence]:
    """One for each name and receiver, without the locals and what a function inside it holds. It blocks."""
    spans = list(name_spans(document.text, body.offset + len(body.name), body.extent[1]))
    places = dict(zip((Occurrence(document, *span) for span in spans), document.roles_at(spans), strict=True))
    local = {place.name for place, role in places.items() if role.declaration and role.declaration.sort in _DATA}
    sites: dict[object, Occurrence] = {}
    for place, role in places.items():
        is_local = place.name in local and not role.member and not role.called
        if may_run_something(role) and not is_local and holder_of(role) == body:
            is_overloaded = role.called and document.language.names.overloads
            receiver = place.before(40).split()[-1:] if role.member else ()
            sites.setdefault(place if is_overloaded else (place.name, role.called, *receiver), place)
    return list(sites.values())
