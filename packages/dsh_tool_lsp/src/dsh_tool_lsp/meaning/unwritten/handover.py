"""The one rule for what leaves our sight: whoever is handed a class or an object whole may need its members by name.

A value is followed from where its class is named, through the variables, parameters and results of the project's own
code, until a library takes it or code enumerates it. That library need not be installed.
"""

import asyncio
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from dsh_lsp.kit.threads import each_in_thread, in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import first_receiver_before, name_spans
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import Destination, Way, parameters_of
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.code.source.leads import decorators_of
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.servers import Answers, Servers
from dsh_tool_lsp.meaning.unwritten.carriers import Carriers
from dsh_tool_lsp.meaning.unwritten.needs import Ground

_MAX_STEPS = 5
"""How many variables and calls a value is followed through."""
_SAMPLES = 3


class Wanted(Enum):
    """Which members are in question. A serializer needs only the first kind."""

    DATA = auto()
    CODE = auto()


class _Step(NamedTuple):
    """What some destinations lead to: out of sight, or on to further holders of the value."""

    exit: Occurrence | None
    holders: Sequence[Declaration] = ()


class Handovers:
    def __init__(self, files: Files, index: Index, servers: Servers, budget: Budget) -> None:
        self._files, self._servers, self._budget = files, servers, budget
        self._carriers = Carriers(files, index, servers, budget)
        self._exits: dict[tuple[Declaration, Wanted], Occurrence | None] = {}

    async def of_member(self, member: Declaration, classes: Classes) -> Ground | None:
        exposure = self._files.language_of(member).exposure
        if not member.is_member or not exposure.is_open_to_libraries(
            await in_thread(lambda _: self._files.sight_of(member))
        ):
            return None
        is_data = member.sort is Sort.VARIABLE or "getter" in member.marks
        for owner in sorted(await classes.holders([member])):
            if is_data and (marked := await asyncio.to_thread(self._marked, member, owner)):
                return Ground(
                    "may be read and written by its name, as it is marked for a serializer or a library", marked
                )
            wanted = Wanted.DATA if is_data or not owner.name else Wanted.CODE
            if place := await self._exit_of(owner, wanted, classes):
                return _ground("its object", place)
        return None

    async def of_decorated(self, declaration: Declaration, classes: Classes) -> Ground | None:
        """A decorator is handed the declaration itself, and may go by its name."""
        decorators = await in_thread(lambda _: self._decorators(declaration))
        place = await self._follow(decorators, [], Wanted.CODE, classes)
        return place and _ground("it", place)

    def _marked(self, field: Declaration, owner: Declaration) -> Occurrence | None:
        """A tag on a field, or a macro on its type. It blocks."""
        marked = (each for each in (field, owner) if "serialized" in self._files.sight_of(each).head.modifiers)
        return next(map(self._files.occurrence_of, marked), None)

    async def _exit_of(self, owner: Declaration, wanted: Wanted, classes: Classes) -> Occurrence | None:
        if not self._files.language_of(owner).exposure.reflects:
            return None
        if (owner, wanted) not in self._exits:
            self._exits[owner, wanted] = await self._follow([], [owner], wanted, classes)
        return self._exits[owner, wanted]

    async def _follow(
        self, destinations: Sequence[Destination], holders: Sequence[Declaration], wanted: Wanted, classes: Classes
    ) -> Occurrence | None:
        """The nearest place at which the value leaves our sight."""
        seen = set(holders)
        for _ in range(_MAX_STEPS):
            carried = [each for holder in holders for each in await self._carriers.of(holder, classes)]
            carried += await joined_in_thread(lambda each: self._by_decorators(each, wanted), holders)
            step = await self._step([*destinations, *carried], wanted, classes)
            destinations, holders = [], [each for each in dict.fromkeys(step.holders) if each not in seen]
            if step.exit or not holders:
                return step.exit
            seen.update(holders)
        return None

    def _by_decorators(self, holder: Declaration, wanted: Wanted) -> list[Destination]:
        """A decorator is handed a class whole, and may serialize what a function returns. It blocks."""
        is_handed = holder.sort is Sort.TYPE or (holder.sort is Sort.FUNCTION and wanted is Wanted.DATA)
        return self._decorators(holder) if is_handed else []

    def _decorators(self, declaration: Declaration) -> list[Destination]:
        home = self._files.document(declaration.path)
        taking = (
            each for each in decorators_of(declaration, home) if not home.language.calling.is_plain_decorator(each.name)
        )
        return [Destination(Way.ARGUMENT, name) for each in taking if (name := _last_name(each))]

    async def _step(self, destinations: Sequence[Destination], wanted: Wanted, classes: Classes) -> _Step:
        destinations = [each for each in _samples(destinations) if _bears_on(each, wanted)]
        for each in destinations:
            if each.way is Way.ENUMERATED:
                return _Step(each.name)
        asked = await in_thread(lambda _: {each: _deciding(each) for each in destinations})
        unknown = [each for each in asked.values() if each and not each.role.declaration]
        answers = await self._servers.definitions(list(dict.fromkeys(unknown)), self._budget)
        classes.unanswered |= answers.gaps(unknown)
        meanings = await each_in_thread(lambda name: self._meant(name, answers), filter(None, asked.values()))
        within: list[tuple[Destination, Occurrence, Declaration]] = []
        for destination, name in asked.items():
            if name is None:
                continue
            meant = meanings[name]
            if destination.way is Way.ARGUMENT and name == destination.name:
                meant = await self._with_constructors(meant, classes)
            if await self._is_an_exit(destination, name, meant, answers, classes):
                return _Step(name)
            within += ((destination, name, each) for each in meant if self._files.is_own(each.path))
        return _Step(None, await joined_in_thread(lambda each: self._onward(*each, wanted), within))

    async def _with_constructors(self, called: Sequence[Declaration], classes: Classes) -> list[Declaration]:
        """For a class of the project, the nearest constructor. It may be a library's, or that of an unknown base."""
        meant = []
        for each in called:
            if each.sort is not Sort.TYPE or not self._files.is_own(each.path):
                meant.append(each)
                continue
            lineage = await classes.lineage([each])
            members = (member for some in (await classes.members(lineage)).values() for member in some)
            meant += [member for member in members if member.is_constructor][:1] or [each]
        return meant

    def _meant(self, name: Occurrence, answers: Answers) -> list[Declaration]:
        """It blocks."""
        landings = [name] if name.role.declaration else map(self._files.name_at, answers.at(name))
        return [each.role.declaration for each in landings if each and each.role.declaration]

    async def _is_an_exit(
        self,
        destination: Destination,
        name: Occurrence,
        meant: Sequence[Declaration],
        answers: Answers,
        classes: Classes,
    ) -> bool:
        is_called = destination.way in (Way.ARGUMENT, Way.RECEIVED) and name == destination.name
        if self._files.are_foreign(answers.at(name)):
            exposure = name.document.language.exposure
            if not is_called:
                return not exposure.open_parameters  # else the variable's type says what is needed
            return not meant or any(map(exposure.may_look_inside, meant))
        if meant:
            return is_called and all([await self._is_out_of_sight(each, classes) for each in meant])
        if not answers.has(name):
            return False
        # It leads nowhere, or to an import that does. A name that the project declares is taken for the project's.
        root = await in_thread(lambda _: _is_imported(name))
        return root if not is_called else root or not await classes.named(name.name)

    async def _is_out_of_sight(self, called: Declaration, classes: Classes) -> bool:
        """For what a name of the project's own leads to: an inherited constructor, or only a stub."""
        language = self._files.language_of(called)
        if not self._files.is_own(called.path):
            return not is_like(
                language.exposure.plain_bases, called.containers[-1]
            ) and language.exposure.may_look_inside(called)
        if called.sort is Sort.TYPE:
            ancestry = await classes.ancestry([called])
            return any(ancestry.of[each].unknown for each in ancestry.ancestors(called))
        return language.names.stub_of(called.path) is not None

    def _onward(
        self, destination: Destination, name: Occurrence, meant: Declaration, wanted: Wanted
    ) -> Iterator[Declaration]:
        """The project's own holders of the value, after one destination. It blocks."""
        if destination.way is Way.ARGUMENT and name == destination.name:
            home = self._files.document(meant.path)
            fields = (each for each in home.facts.declarations if each.owner == meant and each.sort is Sort.VARIABLE)
            yield from _given(destination, parameters_of(meant, home) if meant.sort is Sort.FUNCTION else list(fields))
        elif destination.way is not Way.RECEIVED:
            yield meant
            if meant.owner and meant.sort is Sort.VARIABLE and wanted is Wanted.DATA:
                yield meant.owner  # a serializer goes down through the fields


def _ground(what: str, place: Occurrence) -> Ground:
    taker = ".".join(filter(None, [place.receiver, place.name]))[:100]
    return Ground(f"may be needed by its name, as {what} goes whole to a library or an enumeration ({taker})", place)


def _bears_on(destination: Destination, wanted: Wanted) -> bool:
    if wanted is Wanted.DATA:
        return True
    takes_data = is_like(destination.name.document.language.exposure.data_takers, destination.name.name)
    return destination.way not in (Way.ENUMERATED, Way.RECEIVED) and not (
        destination.way is Way.ARGUMENT and takes_data
    )


def _deciding(destination: Destination) -> Occurrence | None:
    """The name whose meaning says where the value goes. What a list's `append` takes, that list holds. It blocks."""
    name, exposure = destination.name, destination.name.document.language.exposure
    if destination.way not in (Way.ARGUMENT, Way.RECEIVED) or destination.keyword:
        return name
    if not is_like(exposure.plain_takers, name.name):
        return name
    if destination.way is Way.ARGUMENT and is_like(exposure.keepers, name.name) and name.receiver.isidentifier():
        return name.document.written(name.receiver, name.document.text.rindex(name.receiver, 0, name.start))
    return None


def _is_imported(name: Occurrence) -> bool:
    """Whether an import brings in the name, or what it is a member of. It blocks."""
    root = first_receiver_before(name.document.text, name.start) or name.name
    return any(each.role.imported for each in name.document.occurrences(root)[:_SAMPLES])


def _last_name(written: Occurrence) -> Occurrence | None:
    """`route` of `app.route`."""
    spans = list(name_spans(written.document.text, *written.span))
    return Occurrence(written.document, *spans[-1]) if spans else None


def _given(argument: Destination, parameters: Sequence[Declaration]) -> Sequence[Declaration]:
    """What has no parameter of its own goes to the last."""
    if argument.keyword:
        return [each for each in parameters if each.name == argument.keyword] or parameters[-1:]
    return parameters[argument.position : argument.position + 1] or parameters[-1:]


def _samples(destinations: Sequence[Destination]) -> list[Destination]:
    """A few of the calls that are written alike."""
    alike: dict[object, list[Destination]] = {}
    for each in dict.fromkeys(destinations):
        is_a_call = each.way is Way.ARGUMENT
        alike.setdefault((each.name.receiver, each.name.name, *each[2:]) if is_a_call else each, []).append(each)
    return [each for some in alike.values() for each in some[:_SAMPLES]]
