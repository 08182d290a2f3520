"""From a target to the declarations that it means, with their bodies."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from dsh_lsp import Location, LspError, Position
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_lsp.model.requests import Definition
from dsh_tool_lsp.asking.arguments import Arguments, invalid
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.calls import value_of_key
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.signatures import fullness
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.symbols.outline import outline_of
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.misses import explain_nothing
from dsh_tool_lsp.meaning.targets.target import Target, explain_miss, occurrence_of

_MAX_HOPS = 3

Named = tuple[Location, str]
"""A server's definition, and the name that it was asked about."""


class Meant(NamedTuple):
    """`others` are the server's definitions at which no declaration is known."""

    declarations: list[Declaration]
    others: list[Location]


async def meant_by(inquiry: Inquiry, target: Target) -> Meant:
    """From a use it follows the definition. A body comes before a prototype."""
    asked = await occurrence_of(inquiry.files, inquiry.index, inquiry.budget, target)
    own = await declaration_at(inquiry.files, inquiry.servers, asked) if asked else None
    if own and "prototype" not in own.marks:
        return Meant([own], [])
    found, others = [own] if own else [], list[Location]()
    locations = (await inquiry.servers.ask(Definition(target.source, target.position))).locations
    for location in locations:
        landing = await in_thread(partial(landing_at, inquiry.files, location, target.name))
        if declaration := await followed(inquiry.files, inquiry.servers, inquiry.budget, landing):
            found.append(declaration)
        else:
            others.append(location)
    if not locations and not own:
        if target.word:
            await explain_nothing(inquiry, target)
        else:
            inquiry.remarks.note(explain_miss(target))
    found.sort(key=lambda each: (each.name != target.name, fullness(each, inquiry.files.language(each.path))))
    return Meant(list(dict.fromkeys(found)), [] if found else others)


async def own_declarations(inquiry: Inquiry, arguments: Arguments) -> list[Declaration]:
    """Of the symbol that a call is about, with its overloads. Any but the project's own is an error."""
    target = await locate(inquiry, arguments)
    found = [each for one in (target, *target.others) for each in (await meant_by(inquiry, one)).declarations]
    own = [each for each in dict.fromkeys(found) if inquiry.files.is_own(each.path)]
    if not own:
        cause = "is declared outside the project" if found else "leads to no declaration"
        raise invalid(f'"{target.name}" {cause}; name a function or a class of the project')
    return own


async def all_own_declarations(inquiry: Inquiry, arguments: Arguments) -> list[Declaration]:
    """The same with those of the symbols that the call names `also`."""
    calls = [arguments, *map(arguments.about, arguments.also)]
    return list(dict.fromkeys([each for call in calls for each in await own_declarations(inquiry, call)]))


def landing_at(files: Files, location: Location, name: str, _: object = None) -> Occurrence | None:
    start, end = location.range.start, location.range.end
    is_wide = start.line != end.line or end.character - start.character > len(name) + 1
    found = files.occurrence_at(location, name) if is_wide and name else None
    found = found or next(iter(namesakes_in_class(files, location, name)), None)
    found = found or files.name_at(location)
    if found and end == Position(0, 0) and name and found.name != name:
        return None  # a module is defined at the top of its file, whatever is written there
    if found:
        found.document.role_at(found.span)  # here, where it may block
    return found


def namesakes_in_class(files: Files, location: Location, name: str) -> list[Occurrence]:
    """For a library that has no source, a server may give only the top of the decompiled file. It blocks."""
    file = files.namer.of_uri(location.uri)
    if location.range.end != Position(0, 0) or file.inside or not file.path or not name:
        return []
    document = files.document(file.path)
    return list(map(files.occurrence_of, document.declared(name))) if document.language.names.overloads else []


async def meanings_of(
    files: Files, servers: Servers, budget: Budget, definitions: Iterable[Named]
) -> dict[Named, Declaration | Occurrence | None]:
    """What is declared at each, else the name that stands there."""
    meanings: dict[Named, Declaration | Occurrence | None] = {}
    for each, landing in (await each_in_thread(lambda at: landing_at(files, *at), definitions)).items():
        if landing and passed_on(landing):
            meanings[each] = await followed(files, servers, budget, landing) or landing
        else:
            meanings[each] = landing and (landing.role.declaration or landing)
    return meanings


async def followed(files: Files, servers: Servers, budget: Budget, place: Occurrence | None) -> Declaration | None:
    """An export that only passes a name on is followed to what it passes."""
    for _ in range(_MAX_HOPS):
        if place is None:
            return None
        onward = passed_on(place)
        declaration = await declaration_at(files, servers, place)
        if onward is None:
            return declaration
        answer = (await servers.definitions([onward], budget.half())).at(onward)
        if not answer:
            return declaration
        landing = await in_thread(partial(landing_at, files, answer[0], onward.name))
        if landing == place:
            return declaration
        place = landing
    return None


def passed_on(place: Occurrence) -> Occurrence | None:
    """For `{ total }` and `{ sum: total }`: the place that names what is passed on."""
    role, here = place.role, place.role.declaration
    if role.shorthand and not here:
        return place
    if here and here.sort is Sort.VARIABLE and here.owner and not here.owner.name:
        return value_of_key(here, place.document)
    return None


async def declaration_at(files: Files, servers: Servers, place: Occurrence) -> Declaration | None:
    """By the syntax, or else by the server's outline."""
    role = place.role
    if role.declaration or (role.sound and (role.called or role.imported or role.shorthand)):
        return role.declaration
    source = files.source(place.document)
    if source is None or not files.is_inside(place.path):
        return None
    with suppress(LspError):  # the caller says what it could not learn
        return next((each for each in await outline_of(files, servers, source) if each.offset == place.start), None)
    return None
