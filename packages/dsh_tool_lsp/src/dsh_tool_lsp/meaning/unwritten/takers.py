"""Who gets a value at one of its destinations: a library, or further variables of the project's own."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from dsh_lsp.kit.threads import each_in_thread, in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import first_receiver_before
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import Destination, Passing, parameters_of
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.servers import Answers, Servers

_SAMPLES = 3
_CALLS = (Passing.ARGUMENT, Passing.RECEIVED)


class Needing(Enum):
    """Which members are in question. A serializer needs only the first kind."""

    DATA = auto()
    CODE = auto()
    INNER_DATA = auto()
    """That of an object in one of the value's fields. A serializer goes down to it, and an enumeration does not."""


class Takers(NamedTuple):
    outside: Occurrence | None
    """The first place at which the value leaves our sight."""
    holders: Sequence[Declaration]
    """The variables, parameters and functions of the project that have it next."""
    wholes: Sequence[Declaration]
    """The classes of those that are fields, where data is in question."""


class _Lead(NamedTuple):
    """`name` is the one whose meaning says where the value goes."""

    destination: Destination
    name: Occurrence

    @property
    def is_a_call(self) -> bool:
        return self.destination.way in _CALLS and self.name == self.destination.name


async def takers_at(
    files: Files,
    servers: Servers,
    budget: Budget,
    classes: Classes,
    destinations: Sequence[Destination],
    needing: Needing,
) -> Takers:
    destinations = [each for each in _samples(destinations) if _bears_on(each, needing)]
    outside = next((each.name for each in destinations if each.way is Passing.ENUMERATED), None)
    destinations = [each for each in destinations if each.way is not Passing.ENUMERATED]
    leads = await in_thread(lambda _: list(filter(None, map(_lead_of, destinations))))
    unknown = await in_thread(
        lambda _: list(dict.fromkeys(each.name for each in leads if not each.name.role.declaration))
    )
    answers = await servers.definitions(unknown, budget)
    classes.unanswered |= answers.gaps(unknown)
    meanings = await each_in_thread(lambda lead: _meant(files, lead.name, answers), leads)
    within: list[tuple[_Lead, Declaration]] = []
    for lead, meant in meanings.items():
        if lead.is_a_call:
            meant = [await _with_its_constructor(files, classes, each) for each in meant]
        if outside is None and await _leads_outside(files, classes, lead, meant, answers):
            outside = lead.name
        within += ((lead, each) for each in meant if files.is_own(each.path))
    fields = (meant for lead, meant in within if not lead.is_a_call and meant.sort is Sort.VARIABLE)
    wholes = [each.owner for each in fields if each.owner and needing is not Needing.CODE]
    return Takers(outside, await joined_in_thread(lambda each: _holders(files, *each), within), wholes)


def _samples(destinations: Sequence[Destination]) -> list[Destination]:
    """A few of the calls that are written alike."""
    alike: dict[object, list[Destination]] = {}
    for each in dict.fromkeys(destinations):
        written = each.name.receiver, each.name.name, each.position, each.keyword
        alike.setdefault(written if each.way is Passing.ARGUMENT else each, []).append(each)
    return [each for some in alike.values() for each in some[:_SAMPLES]]


def _bears_on(destination: Destination, needing: Needing) -> bool:
    if needing is Needing.DATA:
        return True
    if needing is Needing.INNER_DATA:
        return destination.way is not Passing.ENUMERATED
    if destination.way is Passing.ARGUMENT:
        return not is_like(destination.name.document.language.exposure.data_takers, destination.name.name)
    return destination.way not in (Passing.ENUMERATED, Passing.RECEIVED)


def _lead_of(destination: Destination) -> _Lead | None:
    """What a list's `append` takes, that list holds. What `print` takes goes nowhere. It blocks."""
    name, document = destination.name, destination.name.document
    exposure = document.language.exposure
    if destination.way not in _CALLS or destination.keyword or not exposure.is_plain_taker(name.name):
        return _Lead(destination, name)
    if destination.way is Passing.ARGUMENT and is_like(exposure.keepers, name.name) and name.receiver.isidentifier():
        return _Lead(destination, name.receiver_place)
    return None


def _meant(files: Files, name: Occurrence, answers: Answers) -> list[Declaration]:
    """A server's range may begin at a receiver, as with `self.hooks`. It blocks."""
    defined = (files.occurrence_at(each, name.name) or files.name_at(each) for each in answers.at(name))
    landings = [name] if name.role.declaration else defined
    return [each.role.declaration for each in landings if each and each.role.declaration]


async def _with_its_constructor(files: Files, classes: Classes, called: Declaration) -> Declaration:
    """For a class of the project, the nearest constructor if it has one. That may be a library's."""
    if called.sort is not Sort.TYPE or not files.is_own(called.path):
        return called
    members = await classes.members(await classes.lineage([called]))
    return next((each for some in members.values() for each in some if each.is_constructor), called)


async def _leads_outside(
    files: Files, classes: Classes, lead: _Lead, meant: Sequence[Declaration], answers: Answers
) -> bool:
    exposure = lead.name.document.language.exposure
    if files.are_foreign(answers.at(lead.name)):
        if lead.is_a_call:
            return not meant or any(map(exposure.may_look_inside, meant))
        return not exposure.open_parameters  # else the type of the library's variable says what is needed
    if meant:
        return lead.is_a_call and all([await _runs_unseen(files, classes, each) for each in meant])
    if not answers.has(lead.name):
        return False
    # It leads nowhere, or to an import that does. A function that the project declares is taken for the project's.
    if await in_thread(lambda _: _is_imported(lead.name)):
        return True
    return lead.is_a_call and not await classes.named(lead.name.name)


async def _runs_unseen(files: Files, classes: Classes, called: Declaration) -> bool:
    """For what a name of the project leads to: an inherited constructor, that of an unknown base, or only a stub."""
    language = files.language_of(called)
    if not files.is_own(called.path):
        is_plain = any(is_like(language.exposure.plain_bases, each) for each in called.containers[-1:])
        return not is_plain and language.exposure.may_look_inside(called)
    if called.sort is Sort.TYPE:
        ancestry = await classes.ancestry([called])
        return any(ancestry.of[each].unknown for each in ancestry.ancestors(called))
    return language.names.stub_of(called.path) is not None


def _is_imported(name: Occurrence) -> bool:
    """Whether an import brings in the name, or what it is a member of. It blocks."""
    root = first_receiver_before(name.document.text, name.start) or name.name
    places = name.document.occurrences(root)
    written = max((each for each in places if each.start <= name.start), key=lambda each: each.start, default=name)
    local = written.local_declaration()
    if local and local.sort is Sort.PARAMETER:  # it hides a module of that name
        return False
    return any(each.role.imported for each in places[:_SAMPLES])


def _holders(files: Files, lead: _Lead, meant: Declaration) -> Iterator[Declaration]:
    """A class with no constructor takes its arguments into its fields. It blocks."""
    if not lead.is_a_call:
        yield meant
    elif lead.destination.way is Passing.ARGUMENT:
        home = files.document(meant.path)
        fields = [each for each in home.facts.declarations if each.owner == meant and each.sort is Sort.VARIABLE]
        yield from _given(lead.destination, parameters_of(meant, home) if meant.sort is Sort.FUNCTION else fields)


def _given(argument: Destination, parameters: Sequence[Declaration]) -> Sequence[Declaration]:
    """What has no parameter of its own goes to the last."""
    if argument.keyword:
        return [each for each in parameters if each.name == argument.keyword] or parameters[-1:]
    return parameters[argument.position : argument.position + 1] or parameters[-1:]
