"""The places of a rename, each with its new text: the account's, held against the server's own rename."""

from collections.abc import Mapping
from functools import partial

from attrs import Factory, define, evolve

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.renaming import Rename
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.account import Account
from dsh_tool_lsp.meaning.account.evidence import LIKELY
from dsh_tool_lsp.meaning.account.other_names import generated_names
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, Text
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import Family
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.targets.target import target_at
from dsh_tool_lsp.meaning.uses import whole_account
from dsh_tool_lsp.states.change import TextEdit

_OF_ANOTHER_SYMBOL = ("declares_another", "resolves_elsewhere")


@define
class Places:
    sure: set[Occurrence] = Factory(set)
    possible: dict[Occurrence, Possible] = Factory(dict)
    mentions: set[Occurrence] = Factory(set)
    """In comments, strings and documents."""
    by_server: dict[Occurrence, str] = Factory(dict)
    """What the server's own rename writes, where that is more than the name."""
    servers_refusal: str = ""
    of_others: set[Occurrence] = Factory(set)
    """Where the name is declared for another symbol, or resolves to one."""
    likely: set[Occurrence] = Factory(set)
    """The possible ones whose receiver is written as at a sure use, or as the class."""


async def renamed_places(inquiry: Inquiry, family: Family, name: str) -> Places:
    places, files, own = Places(), inquiry.files, family.members[0]
    is_of_a_pattern = await in_thread(lambda _: _is_a_local_of_a_pattern(files, own))
    if is_of_a_pattern:
        inquiry = evolve(inquiry, selection=Selection([own.path], (), files.base))
    for head in family.heads:
        await _take_in(inquiry.files, inquiry.index, inquiry.budget, places, await whole_account(inquiry, head))
    places.sure.update(map(files.occurrence_of, family.members))
    await _hold_against_the_server(inquiry, places, own, name)
    if is_of_a_pattern:
        await in_thread(lambda _: _keep_to_its_scope(places, own))
    await in_thread(lambda _: _drop_what_cannot_reach_it(files, places, own))
    if family.of_libraries or (own.is_member and files.language_of(own).inheritance.implicit_interfaces):
        await _leave_the_library_s_uses(inquiry.files, inquiry.servers, inquiry.budget, places)
    for place in places.sure:
        places.possible.pop(place, None)
    places.mentions -= places.sure | places.possible.keys()
    return places


def _is_a_local_of_a_pattern(files: Files, own: Declaration) -> bool:
    role = files.occurrence_of(own).role
    return own.scope is not None and (role.shorthand or role.declaration is None)


def _keep_to_its_scope(places: Places, own: Declaration) -> None:
    """For the `user` of `const { user } = auth`, a server lists the uses of that key too. It blocks."""
    start, end = own.scope or (0, 0)

    def may_be_it(place: Occurrence) -> bool:
        return place.path == own.path and start <= place.start < end and not place.role.member

    places.sure = set(filter(may_be_it, places.sure))
    places.possible = {place: why for place, why in places.possible.items() if may_be_it(place)}


def _drop_what_cannot_reach_it(files: Files, places: Places, own: Declaration) -> None:
    """A local that is handed out as a key keeps that key. No library evaluates what is hidden from it. It blocks."""
    language = files.language_of(own)
    if own.scope and language.visibility.locals_keep_to_blocks:
        start, end = own.scope
        stays_inside = all(each.path == own.path and start <= each.start < end for each in places.sure)
        far = [each for each in places.possible if each.path != own.path or not start <= each.start < end]
        for place in far if stays_inside else ():
            del places.possible[place]
    if language.new_names.is_hidden_from_libraries(own.name):
        strings = [place for place, why in places.possible.items() if why.reason is Reason.STRING]
        for place in (each for each in strings if each.document.string_around(each.start) != own.name):
            del places.possible[place]
            places.mentions.add(place)


async def _take_in(files: Files, index: Index, budget: Budget, places: Places, account: Account) -> None:
    """An alias keeps its own name. An accessor that the build makes does not, if it is one."""
    places.sure |= account.linked
    twins = [each for each, verdict in account.verdicts.items() if verdict == Possible(Reason.TWIN)]
    roles, evidence = await index.roles(twins, budget.half()), account.evidence
    for place, verdict in account.verdicts.items():
        if isinstance(verdict, Linked) or (place in roles and not roles[place].imported):
            places.sure.add(place)
        elif isinstance(verdict, Possible):
            places.possible.setdefault(place, verdict)
            places.likely.update([place] if evidence.tier(place) == LIKELY else [])
        elif isinstance(verdict, Text):
            places.mentions.add(place)
        elif verdict.rule in _OF_ANOTHER_SYMBOL:
            places.of_others.add(place)
    generated = {name for each in account.subject.declarations for name in generated_names(files, each)}
    for place in account.by_other_names:
        if place.name in generated:
            places.possible[place] = Possible(Reason.GENERATED)


async def _hold_against_the_server(inquiry: Inquiry, places: Places, own: Declaration, name: str) -> None:
    """It knows which half of `{ width }` is meant, and that the other half's uses then stay as they are.

    It may keep an export's old name, as `export { start as open }`. That is undone, as the account has all importers.
    """
    written = await _servers_rename(inquiry.files, inquiry.servers, inquiry.budget, places, own, name)
    roles = await inquiry.index.roles([*places.sure, *written], inquiry.budget.half())
    longer = {place: text for place, text in written.items() if text != name}
    places.by_server = {place: text for place, text in longer.items() if roles[place].shorthand}
    if places.by_server:
        importers = {each.document for each in places.sure if roles[each].imported and not roles[each].shorthand}
        server, at_own = inquiry.files.server_for(own.path), inquiry.files.occurrence_of(own)
        for place in places.sure - written.keys():
            role = roles[place]
            is_imported = place.document in importers and not role.member
            is_its_declaration = role.declaration and not roles[at_own].shorthand
            if (
                not (is_imported or is_its_declaration or place == at_own)
                and inquiry.files.server_for(place.path) is server
            ):
                places.sure.remove(place)
                if role.member and len(longer) > len(places.by_server):
                    places.possible[place] = Possible(Reason.ALIAS)
    places.sure.update(written)


async def _servers_rename(
    files: Files, servers: Servers, budget: Budget, places: Places, own: Declaration, name: str
) -> Mapping[Occurrence, str]:
    """Only its edits that replace the name, and nothing else."""
    target = target_at(files, own)
    try:
        planned = await servers.ask_aside(Rename(target.source, target.position, name), budget.half())
    except LspError as error:
        places.servers_refusal = "" if error.code is ErrorCode.UNSUPPORTED_OPERATION else cause_of(error)
        return {}

    def placed(_: object) -> dict[Occurrence, str]:
        found = {}
        for each in planned.replacements:
            place, span = files.occurrence_at(each.location, own.name), each.location.range
            is_exact = place and place.span == tuple(map(place.document.grid.offset, (span.start, span.end)))
            if place and is_exact and name in each.text:
                found[place] = each.text
        return found

    return await in_thread(placed)


async def _leave_the_library_s_uses(files: Files, servers: Servers, budget: Budget, places: Places) -> None:
    """Among a method's references, a server lists the calls of a library's methods that share an interface with it."""
    answers = await servers.definitions(list(places.sure), budget.most())
    places.sure -= {place for place in answers if files.are_foreign(answers.at(place))}


def edit_at(files: Files, place: Occurrence, places: Places, own: Declaration, name: str) -> TextEdit:
    """It may have to parse the file."""
    binding = place.document.binding_around(place.start) if place.role.shorthand else ""
    if words := binding.removesuffix(place.name):  # they stay with the variable
        key, variable = (name, own.name) if own.is_member else (own.name, name)
        return TextEdit(place.start - len(words), place.end, f"{key}: {words}{variable}")
    return TextEdit(*place.span, _new_text(files, place, places, own, name))


def _new_text(files: Files, place: Occurrence, places: Places, own: Declaration, name: str) -> str:
    generated = partial(generated_names, files)
    if place in places.by_server:
        return places.by_server[place]
    if place.name != own.name and place.name in (accessors := generated(own)):
        return dict(zip(accessors, generated(evolve(own, name=name)), strict=False)).get(place.name, name)
    if place.role.shorthand and not place.role.imported and not place.role.in_mock:
        return f"{name}: {own.name}" if own.is_member else f"{own.name}: {name}"
    if "-" in place.name:  # as a template spells it
        return next(iter(place.document.language.names.spellings(name)), name)
    return name
