"""Kinship that only a server knows: of interfaces that no class names, and in a language whose syntax is not known."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import Implementation
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.kinship.kin import Tie
from dsh_tool_lsp.meaning.servers import Servers


class Implementations(NamedTuple):
    """A server answers in both directions: with the types of an interface, and the interfaces of a type."""

    places: set[Occurrence]
    is_whole: bool


async def implementations_of(files: Files, servers: Servers, place: Occurrence, budget: Budget) -> Implementations:
    source = files.source(place.document)
    if source is None:
        return Implementations(set(), True)
    try:
        result = await servers.ask_aside(Implementation(source, place.position), budget)
    except LspError as error:
        if error.code is ErrorCode.DISPOSED:
            raise
        return Implementations(set(), error.code is ErrorCode.UNSUPPORTED_OPERATION)
    found = (files.occurrence_at(at, place.name) or files.name_at(at) for at in result.locations)
    return Implementations(await in_thread(lambda _: _of_its_sort(place, filter(None, found))), not result.warnings)


def _of_its_sort(place: Occurrence, found: Iterable[Occurrence]) -> set[Occurrence]:
    """For any method of a type, a server may give a built-in interface which that type satisfies. It blocks."""
    own = place.role.declaration
    is_a_method = own and own.is_member and place.document.language.inheritance.implicit_interfaces
    return {each for each in found if each.name == place.name or not is_a_method}


async def ties_by_server(
    files: Files,
    servers: Servers,
    own: Collection[Occurrence],
    others: Collection[Occurrence],
    budget: Budget,
    is_embedded: Callable[[], Awaitable[bool]] | None = None,
) -> dict[Occurrence, Tie]:
    """Two kinds of tie show only when the server is asked at the other end.

    One leads into another platform's code. The other leads to an interface which a method's own type does not satisfy,
    and a type that embeds that one does.
    """
    family, is_whole = set[Occurrence](), True
    for each in own:
        found = await implementations_of(files, servers, each, budget)
        family |= found.places
        is_whole &= found.is_whole
    is_abstract = any(map(is_interface, own))
    apart = [each for each in others if each not in family]
    asked_too = {each for each in apart if (is_abstract or is_interface(each)) and _may_be_unseen(each)}
    interfaces = set(filter(is_interface, apart)) - asked_too
    if interfaces and is_embedded and await is_embedded():
        asked_too |= interfaces
    ties = {}
    for other in others:
        is_kin, is_known = other in family, is_whole
        if other in asked_too:
            found = await implementations_of(files, servers, other, budget)
            is_kin, is_known = not found.places.isdisjoint(own), is_whole and found.is_whole
        if is_kin:
            ties[other] = Tie.ABOVE if is_interface(other) and not is_abstract else Tie.BELOW
        else:
            ties[other] = Tie.STRANGER if is_known else Tie.UNKNOWN
    return ties


def is_interface(place: Occurrence) -> bool:
    """Or a method of one."""
    declaration = place.role.declaration
    return bool(declaration and ("abstract" in declaration.marks or declaration.kind == "interface"))


def _may_be_unseen(place: Occurrence) -> bool:
    document, inheritance = place.document, place.document.language.inheritance
    return inheritance.implicit_interfaces and inheritance.may_be_left_out(document.path, document.text)
