"""Where the names of some declarations are written, surely or possibly, by their accounts."""

import asyncio
from collections.abc import Collection

from attrs import Factory, define

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.account import Account
from dsh_tool_lsp.meaning.account.evidence import LIKELY
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, RuledOut, Text
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.uses import whole_account

_OF_ANOTHER_SYMBOL = (RuledOut("declares_another"), RuledOut("resolves_elsewhere"))


@define
class NamedPlaces:
    sure: set[Occurrence] = Factory(set)
    possible: dict[Occurrence, Possible] = Factory(dict)
    likely: set[Occurrence] = Factory(set)
    """The possible ones whose receiver is written as at a sure use, or as the class."""
    expansions: set[Occurrence] = Factory(set)
    """The possible ones that are uses of a macro which makes the name."""
    strings: set[Occurrence] = Factory(set)
    """Those in strings that are not known to be code."""
    of_others: set[Occurrence] = Factory(set)
    """Where the name means something else than a local."""

    def take_in(self, files: Files, account: Account) -> None:
        """It blocks."""
        self.sure |= account.linked
        evidence = account.evidence
        for place, verdict in (account.verdicts | account.by_other_names).items():
            if isinstance(verdict, Linked) or verdict == Possible(Reason.TWIN):
                self.sure.add(place)
            elif verdict in (Text("a string"), Possible(Reason.STRING)):
                self.strings.add(place)
            elif isinstance(verdict, Possible):
                self.possible.setdefault(place, verdict)
                self.likely.update([place] if evidence.tier(place) == LIKELY else [])
            if verdict in _OF_ANOTHER_SYMBOL or place in self.possible:
                declared = place.role.declaration
                is_another = declared.scope is None if declared else verdict in _OF_ANOTHER_SYMBOL
                self.of_others.update([place] if is_another else [])
        self._take_in_other_names(
            list(filter(None, (place_at_reference(files, each) for each in account.unnamed))), account
        )

    def _take_in_other_names(self, places: Collection[Occurrence], account: Account) -> None:
        """A server lists the uses of an alias. It may list those of a macro too, whose arguments are its own."""
        if not (places and account.subject.language.blind_spots.macros_declare):
            self.sure.update(places)
            return
        roles = [each.role for each in (*self.sure, *self.possible, *places)]
        aliases = {role.alias.name for role in roles if role.alias}
        self.sure.update(each for each in places if each.name in aliases)
        if not any(role.in_macro for role in roles):  # else the macro's body stands for them
            self.possible |= {each: Possible(Reason.MACRO) for each in places if each.name not in aliases}
            self.expansions.update(each for each in places if each.name not in aliases)


def place_at_reference(files: Files, location: Location) -> Occurrence | None:
    """The name that a reference in the project begins with, or else its first character. It blocks."""
    path = files.path_of(location)
    if path is None or not files.is_own(path):
        return None
    document = files.document(path)
    offset = document.grid.offset(location.range.start)
    name = document.name_at(offset)
    is_bracket = document.text.startswith(("(", "{"), offset)
    return name if name and not is_bracket else Occurrence(document, offset, offset + 1)


async def named_places_of(inquiry: Inquiry, heads: Collection[Declaration]) -> NamedPlaces:
    """Of two twins, a server knows only the one that this build takes."""
    named, accounts = NamedPlaces(), {head: await whole_account(inquiry, head) for head in heads}
    known = {head.identity for head, account in accounts.items() if account.located}
    for head, account in accounts.items():
        if account.located or head.identity not in known:
            await asyncio.to_thread(named.take_in, inquiry.files, account)
    named.of_others -= named.sure
    return named


async def leave_what_is_of_others(inquiry: Inquiry, named: NamedPlaces, overloads: Collection[Declaration]) -> None:
    """An account takes overloads for kin, and a server the methods of a library that share an interface with it."""
    files, places = inquiry.files, [*named.sure, *named.possible]
    answers = await inquiry.servers.definitions(places, inquiry.budget.half())
    inquiry.remarks.gaps |= answers.gaps(named.sure)

    def leave(_: object) -> None:
        declared = set(map(files.occurrence_of, overloads))
        for place in places:
            is_an_overload = place in declared or (
                bool(answers.at(place)) and declared.issuperset(answers.landings(place))
            )
            if is_an_overload or files.are_foreign(answers.at(place)):
                named.sure.discard(place)
                named.possible.pop(place, None)
                named.of_others.add(place)

    await in_thread(leave)
