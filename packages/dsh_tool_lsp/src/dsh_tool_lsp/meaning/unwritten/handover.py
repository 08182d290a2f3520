"""The one rule for what leaves our sight: whoever is handed a class or an object whole may need its members by name.

A value is followed from where its class is named, through the variables, parameters and results of the project's own
code, until a library takes it or code enumerates it. That library need not be installed.
"""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing

from dsh_lsp.kit.threads import joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import Destination, Passing
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.code.source.leads import decorators_of
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.unwritten.carriers import Carriers
from dsh_tool_lsp.meaning.unwritten.needs import Ground
from dsh_tool_lsp.meaning.unwritten.takers import Needing, Takers, takers_at

_MAX_STEPS = 5
"""How many variables and calls a value is followed through."""


class Handovers:
    def __init__(self, files: Files, index: Index, servers: Servers, budget: Budget) -> None:
        self._files, self._servers, self._budget = files, servers, budget
        self._carriers = Carriers(files, index, servers, budget)
        self._exits: dict[tuple[Declaration, Needing], Occurrence | None] = {}

    async def of_member(self, member: Declaration, classes: Classes) -> Ground | None:
        exposure = self._files.language_of(member).exposure
        if exposure.names_a_field(member):
            place = await self._follow([], await classes.heirs([member]), Needing.DATA, classes)
            return place and _ground("what embeds it", place)
        sight = await asyncio.to_thread(self._files.sight_of, member)
        if not (member.is_member and exposure.is_open_to_libraries(sight)):
            return None
        is_data = member.sort is Sort.VARIABLE or "getter" in member.marks
        for owner in sorted(await classes.holders([member])):
            if is_data and (marked := await asyncio.to_thread(self._marked, member, owner)):
                return Ground("may be needed by its name, as it is marked for a serializer or a library", marked)
            key = owner, Needing.DATA if is_data or not owner.name else Needing.CODE
            if key not in self._exits:
                self._exits[key] = await self._follow([], [owner], key[1], classes) if exposure.reflects else None
            if place := self._exits[key]:
                return _ground("its object", place)
        return None

    async def of_decorated(self, declaration: Declaration, classes: Classes) -> Ground | None:
        """A decorator is handed the declaration itself, and may go by its name."""
        decorators = await asyncio.to_thread(self._decorators, declaration)
        place = await self._follow(decorators, [], Needing.CODE, classes)
        return place and _ground("it", place)

    def _marked(self, field: Declaration, owner: Declaration) -> Occurrence | None:
        """A tag on a field, or a macro on its type. It blocks."""
        marked = (each for each in (field, owner) if "serialized" in self._files.sight_of(each).head.modifiers)
        return next(map(self._files.occurrence_of, marked), None)

    async def holders_of(self, owner: Declaration, classes: Classes) -> list[Declaration]:
        """The variables, parameters and functions of the project that a value of a type or a literal gets to."""
        return [each async for takers in self._steps([], [owner], Needing.CODE, classes) for each in takers.holders]

    async def _follow(
        self, destinations: Sequence[Destination], holders: Sequence[Declaration], needing: Needing, classes: Classes
    ) -> Occurrence | None:
        """The nearest place at which the value leaves our sight."""
        async with aclosing(self._steps(destinations, holders, needing, classes)) as steps:
            async for takers in steps:
                if takers.outside:
                    return takers.outside
        return None

    async def _steps(
        self, destinations: Sequence[Destination], holders: Sequence[Declaration], needing: Needing, classes: Classes
    ) -> AsyncGenerator[Takers, None]:
        """Those that hold the value itself are followed apart from those that hold an object with it inside."""
        outer: list[Declaration] = []
        seen, seen_outer = set(holders), set(holders)
        for _ in range(_MAX_STEPS):
            direct = await self._takers(destinations, holders, needing, classes)
            yield direct
            around = await self._takers([], outer, Needing.INNER_DATA, classes) if outer else Takers(None, (), ())
            yield around
            destinations, holders = [], _new_among(direct.holders, seen)
            outer = _new_among([*direct.wholes, *around.holders, *around.wholes], seen_outer)
            if not (holders or outer):
                return

    async def _takers(
        self, destinations: Sequence[Destination], holders: Sequence[Declaration], needing: Needing, classes: Classes
    ) -> Takers:
        carried = [*destinations, *[each for holder in holders for each in await self._carriers.of(holder, classes)]]
        carried += await joined_in_thread(lambda each: self._by_decorators(each, needing), holders)
        return await takers_at(self._files, self._servers, self._budget, classes, carried, needing)

    def _by_decorators(self, holder: Declaration, needing: Needing) -> list[Destination]:
        """A decorator is handed a class whole, and may serialize what a function returns. It blocks."""
        is_handed = holder.sort is Sort.TYPE or (holder.sort is Sort.FUNCTION and needing is not Needing.CODE)
        return self._decorators(holder) if is_handed else []

    def _decorators(self, declaration: Declaration) -> list[Destination]:
        """Each by its last name, as `route` of `app.route`. It blocks."""
        home, found = self._files.document(declaration.path), []
        for written in decorators_of(declaration, home):
            if (name := written.last_name) and not home.language.calling.is_plain_decorator(written.name):
                found.append(Destination(Passing.ARGUMENT, name))
        return found


def _new_among(some: Iterable[Declaration], seen: set[Declaration]) -> list[Declaration]:
    """They count as seen from then on."""
    found = [each for each in dict.fromkeys(some) if each not in seen]
    seen.update(found)
    return found


def _ground(what: str, place: Occurrence) -> Ground:
    taker = ".".join(filter(None, [place.receiver, place.name]))[:100]
    return Ground(f"may be needed by its name, as {what} goes whole to a library or an enumeration ({taker})", place)
