"""Accounting for every place where a name is written: it is linked, it is ruled out, or it is possible."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import filterfalse

from dsh_lsp import Location, Position, Source
from dsh_lsp.disk import Feed
from dsh_lsp.kit.threads import Check, in_thread, sized
from dsh_tool_lsp.occurrences.aliases import Alias, alias_uses, is_alias, seeming_aliases
from dsh_tool_lsp.occurrences.doubts import Doubt, unresolved
from dsh_tool_lsp.occurrences.qualifiers import of_other_types
from dsh_tool_lsp.occurrences.resolve import Landings, Resolver
from dsh_tool_lsp.occurrences.scan import Occurrence, Scan, is_quick, nearest_first, parse
from dsh_tool_lsp.occurrences.scope import escapes, is_plainly_a_call, may_be, may_be_left_out
from dsh_tool_lsp.occurrences.verdict import Verdict

_FAMILY_SHARE = 0.6
_ALIAS_DEPTH = 4
_MANY_LOCATIONS = 200


class Account:
    """`linked` are the server's references, `found` those that it missed, and `anchors` the symbol's declarations."""

    def __init__(self, scan: Scan, feed: Feed, source: Source, position: Position) -> None:
        self.scan, self.job = scan, scan.job
        self.linked: set[Occurrence] = set()
        self.found: set[Occurrence] = set()
        self.possible: dict[Occurrence, Doubt] = {}
        self.anchors: set[Occurrence] = set()
        self.asked: Occurrence | None = None
        self._feed, self._source, self._position = feed, source, position
        self._seconds = self.job.options.possible_uses_ms / 1000
        self._locations: Sequence[Location] = ()
        self._resolved = False

    async def settle(self, locations: Sequence[Location], *, beside: bool) -> None:
        """Account for all that the server's `locations` leave.

        A position `beside` the name counts as the name only if the server took it so.
        """
        self._locations, self._resolved = locations, bool(locations)
        self._resolver = self._budget(1)
        rest, aliases = await sized(self._match, large=len(locations) > _MANY_LOCATIONS)
        if not (rest or aliases) or (beside and not self.linked):
            return
        await self.parse(filter(None, [self.asked]))
        if not self._resolved and self.asked and (self.asked.role.text or self.asked.role.reserved):
            return
        await self._find_own_declarations()
        if (scoped := self._scoped()) and all(
            each.role.is_local and each.role.declares != "parameter" for each in scoped
        ):
            rest = [each for each in rest if each.file.path == str(self._source.path)]
        if rest := await self._in_code(rest):
            await self._judge(rest)
        await self._follow(aliases + seeming_aliases([*self.found, *self.possible]))

    async def parse(self, occurrences: Iterable[Occurrence], *, in_time: bool = False) -> None:
        def work(check: Check) -> None:
            for _ in parse(unknown):
                check()
                if in_time and self._resolver.seconds_left < self._seconds / 2:
                    return

        unknown = [each for each in occurrences if each.file.grammar and each.number not in each.file.roles]
        if is_quick(unknown):
            work(lambda: None)
        else:
            await in_thread(work)

    async def declarations(self) -> set[Occurrence]:
        """The anchors, which are only looked for when they are needed."""
        await self._find_own_declarations()
        if not self.anchors and self.asked and self._resolved:
            self._anchor(await self._budget(1).landings(self.scan, [self.asked]))
        return self.anchors

    def _budget(self, share: float) -> Resolver:
        return Resolver(self.job, self.scan.server, self._source.workspace, self._seconds * share)

    def _match(self) -> tuple[list[Occurrence], list[Alias]]:
        scan = self.scan
        own = scan.file(str(self._source.path), self._source.text)
        self.asked = own.under(self._position)
        searched = {file.path for file in scan.files} | {own.path}
        inside = [each for each in self._locations if self.job.namer.path_of(each.uri) in searched]
        self.linked = set(filter(None, map(scan.at, inside)))
        files = [file for file in nearest_first({*scan.files, own}, own.path) if self.job.wants(file.path)]
        # In a file that is not UTF-8 the server's columns cannot be matched, so a line stands for its names.
        lines = {(each.file, each.position.line) for each in self.linked if not each.file.utf8}
        rest = [each for file in files for each in file if each not in self.linked]
        return [each for each in rest if (each.file, each.position.line) not in lines], seeming_aliases(self.linked)

    async def _find_own_declarations(self) -> None:
        """The asked file is cheap to look at, and holds the declaration of every local name."""
        if self.anchors or self.asked is None:
            return
        near = [each for each in self.asked.file if each in self.linked or each == self.asked]
        await self.parse(near)
        if self.asked.role.declares and not self.asked.role.shorthand:
            self.anchors = {self.asked}
        else:
            self.anchors = {each for each in near if each.role.is_local and not each.role.shorthand}

    def _scoped(self) -> set[Occurrence]:
        """The anchors, unless one that looks local is used from outside: Python's `global`, C's `extern`."""
        return set() if any(escapes(anchor, self.linked) for anchor in self.anchors) else self.anchors

    def _anchor(self, landings: Landings) -> None:
        self.anchors = self.anchors or set(filter(None, landings.get(self.asked, ()))) if self.asked else set()

    async def _in_code(self, occurrences: list[Occurrence]) -> list[Occurrence]:
        # With nothing to rule out, only comments and strings matter, and most calls show that they are in neither.
        unclear = occurrences if self._resolved or self.anchors else filterfalse(is_plainly_a_call, occurrences)
        await self.parse(unclear, in_time=True)
        scoped = self._scoped()
        return [each for each in occurrences if not each.role.text and may_be(each, scoped)]

    async def _judge(self, rest: list[Occurrence]) -> None:
        if not self._resolved:
            foreign = await of_other_types(self.anchors, rest, self.scan, self._feed)
            self.possible |= {each: Doubt.UNSURE for each in rest if each not in foreign}
            return
        first = [self.asked] if self.asked and not self.anchors else []
        asking = [each for each in rest if not self._is_plainly_another_member(each)]
        landings = await self._resolver.landings(self.scan, first + [each for each in asking if each not in first])
        self._anchor(landings)
        scoped = self._scoped()
        rest = [each for each in rest if may_be(each, scoped)]
        ours = self.anchors | {each for each in self.linked if not each.role.shorthand}
        self.found |= {each for each in rest if not ours.isdisjoint(landings.get(each, ()))}
        rest = [each for each in rest if each not in self.found]
        landings |= {each: [each] for each in set(rest).difference(asking)}
        switching = {each.file for each in rest if each.role.imported and each.role.conditional}
        await self.parse(each for each in self.linked if each.file in switching)
        if any(each.role.owner for each in self.anchors) and any(each.role.owner for each in rest):
            await self.parse(self.linked, in_time=True)  # for the other members that the server has linked
        verdict = Verdict(self.anchors, self.linked | self.found | self.anchors, rest, landings)
        self.possible |= await verdict.possible(self.scan, self._feed, self._budget(_FAMILY_SHARE))

    def _is_plainly_another_member(self, occurrence: Occurrence) -> bool:
        """The declaration of a member is judged by its class, and the server has nothing to add."""
        role, grammar = occurrence.role, occurrence.file.grammar
        if not (role.declares and role.owner and role.sound and self.anchors and grammar):
            return False
        if grammar.implicit_interfaces and may_be_left_out(occurrence.file):
            return False
        return all(role.containers != each.role.containers for each in self.anchors)

    async def _follow(self, aliases: list[Alias], depth: int = 1) -> None:
        """Account for the other names that the symbol is given."""
        if not aliases or not self._resolved or depth > _ALIAS_DEPTH:
            return
        await self.parse(alias.given for alias in aliases)
        anchors = await self.declarations()
        by_name: dict[str, list[Alias]] = {}
        for alias in aliases:
            if is_alias(alias, anchors):
                by_name.setdefault(alias.name, []).append(alias)
        for name, given in by_name.items():
            scan = await Scan(self.job, self.scan.server, name).search(self._feed)
            rest = await in_thread(partial(alias_uses, scan, given, self._locations))
            definitions = await self._resolver.definitions_of(rest)
            judged = await asyncio.to_thread(self._judge_aliased, scan, given, rest, definitions)
            await self._follow([each for each in seeming_aliases(judged) if each.name != self.scan.word], depth + 1)

    def _judge_aliased(
        self, scan: Scan, given: list[Alias], rest: list[Occurrence], definitions: dict[Occurrence, Sequence[Location]]
    ) -> list[Occurrence]:
        """Return those that are not ruled out."""
        spots = {(alias.given.file.path, alias.offset): alias for alias in given}
        homes, ours = {path for path, _ in spots}, self.anchors | self.linked
        for each in rest:
            places = definitions.get(each)
            named = [
                spots[spot] for at in map(scan.at, places or ()) if at and (spot := (at.file.path, at.offset)) in spots
            ]
            imported = any(alias.imported and alias.given not in self.possible for alias in named)
            if imported or not ours.isdisjoint(map(self.scan.at, places or ())):
                self.found.add(each)
            elif named:
                self.possible[each] = Doubt.ALIAS
            elif not places and each.file.path in homes and not each.role.accessed and not each.role.keyword_of:
                self.possible[each] = Doubt.TIME if places is None else unresolved(each)
        return [each for each in rest if each in self.found or each in self.possible]
