"""The one walk of a class hierarchy.

The syntax gives the names of a class's bases, and the server says which class each name means. Where it cannot,
every class of that name is a guess.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.text import words
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Base, Declaration, Sort
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.servers import Answers, Servers, locations_of
from dsh_tool_lsp.project.syntax import declared_in
from dsh_tool_lsp.source.document import Document, Occurrence

Select = Callable[[Document], Iterable[Declaration]]

_MAX_RENAMINGS = 4
_MAX_VALUE_WORDS = 12


class _Meant(NamedTuple):
    """What the server says that a written name means."""

    names: Sequence[Occurrence] = ()
    classes: Sequence[Declaration] = ()
    """Those that the names declare."""


class Hierarchy:
    """A class is any declaration that holds members: a type, a block that extends one, an object literal."""

    def __init__(self, files: Files, servers: Servers, language: Language, budget: Budget) -> None:
        self.complete = True
        """False once the time ran out in a search. Two classes that seem apart may then be kin."""
        self.lost: dict[Declaration, list[Occurrence]] = {}
        """For each class, the bases that neither the server nor a name leads to."""
        self._files, self._servers, self._language, self._budget = files, servers, language, budget
        self._asking = budget.part(0.7)  # the rest is for guessing where the server was not asked
        self._sure: dict[Declaration, set[Declaration]] = {}
        self._guessed: dict[Declaration, set[Declaration]] = {}
        self._given: set[Declaration] = set()
        """The classes whose base is a parameter."""
        self._by_name: dict[str, list[Declaration]] = {}
        self._ancestors: dict[tuple[Declaration, bool], set[Declaration]] = {}

    def bases(self, child: Declaration, *, sure: bool = False) -> set[Declaration]:
        """Call `climb` first."""
        return self._sure.get(child, set()) | (set() if sure else self._guessed.get(child, set()))

    def ancestors(self, start: Declaration, *, sure: bool = False) -> set[Declaration]:
        """A class and all that it derives from. Call `climb` first."""
        if (start, sure) not in self._ancestors:
            seen, waiting = {start}, [start]
            while waiting:
                new = self.bases(waiting.pop(), sure=sure) - seen
                seen |= new
                waiting += new
            self._ancestors[start, sure] = seen
        return self._ancestors[start, sure]

    def may_derive_from_any(self, holder: Declaration) -> bool:
        """Whether a base on its way up is a parameter, of a function or a template. Call `climb` first."""
        return not self._given.isdisjoint(self.ancestors(holder))

    def members(self, holder: Declaration) -> Sequence[Declaration]:
        """Those that are written inside a class. It blocks."""
        document = self._files.document(holder.path)
        return document.remembered("members", partial(_members_by_owner, document)).get(holder, ())

    def fits(self, holder: Declaration, interface: Declaration) -> bool:
        """Whether a class satisfies an interface that it need not name. It blocks."""
        if "structural" in holder.marks or "structural" not in interface.marks:
            return False
        needed = {each.name for each in self.members(interface) if "optional" not in each.marks}
        held = {member.name for each in self.ancestors(holder) for member in self.members(each)}
        return bool(needed) and needed <= held

    async def owners(self, members: Iterable[Declaration]) -> dict[Declaration, set[Declaration]]:
        """The class of each. For one that is declared outside its class, each that it may be."""
        members = [each for each in members if each.is_member]
        await self._find({each.containers[-1] for each in members if not each.owner})
        return {each: {each.owner} if each.owner else self._meant_by(each) for each in members}

    async def extensions(self, holder: Declaration) -> list[Declaration]:
        """The blocks that add to a type of this name."""
        documents = await self._holding([holder.name])
        found = await self._select(documents, lambda each: _extensions(each, holder.name))
        answers = await self._servers.definitions(list(map(self._files.occurrence_of, found)), self._asking)
        meant = await in_thread(lambda check: self._read(answers, check))
        return [
            each
            for each in found
            if holder in (meant.get(self._files.occurrence_of(each), _Meant()).classes or [holder])
        ]

    async def climb(self, starts: Iterable[Declaration]) -> None:
        """Learn the bases of some classes, to the top."""
        level = set(starts) - self._sure.keys()
        while level:
            await self._resolve(sorted(level, key=lambda each: (each.path, each.offset)))
            level = {base for each in level for base in self.bases(each)} - self._sure.keys()
        self._ancestors.clear()

    async def below(self, tops: Collection[Declaration]) -> set[Declaration]:
        """All that derive from some classes, surely or by a guess."""
        candidates = await self.named_below(tops)
        await self.climb(candidates)
        return {each for each in candidates if not self.ancestors(each).isdisjoint(tops)}.difference(tops)

    async def joining(self, tops: Iterable[Declaration]) -> set[Declaration]:
        """Those that may derive from some classes, and have other bases too."""
        found = {each for each in await self.named_below(tops) if len(each.bases) > 1}
        await self.climb(found)
        return found

    async def named_below(self, tops: Iterable[Declaration]) -> set[Declaration]:
        """All that may derive from some classes, by names alone."""
        found, names = set[Declaration](), {each.name for each in tops} - {""}
        newest = frozenset(names)
        while newest and self.complete:
            documents = await self._holding(newest)
            heirs = await self._select(documents, partial(_heirs, names=newest))
            found.update(heirs)
            renamed = await in_thread(partial(_other_names, documents, newest))
            newest = frozenset({each.name for each in heirs if each.sort is Sort.TYPE} | renamed) - names - {""}
            names |= newest
        return found

    async def _resolve(self, classes: Sequence[Declaration]) -> None:
        written = [(each, base, self._occurrence(each, base)) for each in classes for base in each.bases]
        inside = [place for _, _, place in written if self._files.namer.of_path(place.document.path).inside]
        answers = await self._servers.definitions(inside, self._asking)
        meant = await in_thread(lambda check: self._read(answers, check)) if answers else {}
        for each in classes:
            self._sure[each], self._guessed[each] = set(), set()
        doubtful, landed = [], {}
        for child, _, place in written:
            landed[place], bases = meant.get(place, _Meant())
            self._sure[child].update(bases)
            if all(map(self._is_own_stub, bases)) and not self._is_in_a_library(locations_of(answers, place)):
                doubtful.append((child, place))
        if doubtful:
            await self._guess(doubtful, landed)

    async def _guess(
        self, written: Sequence[tuple[Declaration, Occurrence]], landed: dict[Occurrence, Sequence[Occurrence]]
    ) -> None:
        """A library's class is guessed to derive only from its own file's."""
        self._given.update(child for child, place in written if any(map(_is_parameter, landed[place])))
        names = await in_thread(lambda _: {place: _names_behind(place, landed[place]) for _, place in written})
        is_own = {child: self._files.namer.of_path(child.path).inside for child, _ in written}
        await self._find({name for child, place in written if is_own[child] for name in names[place]})

        def guess(check: Check) -> None:
            for child, place in written:
                check()
                guesses = set[Declaration]()
                for name in names[place]:
                    guesses.update(_types(place.document, name), self._by_name[name] if is_own[child] else ())
                guesses.discard(child)
                self._guessed[child] |= guesses
                if not guesses:
                    self.lost.setdefault(child, []).append(place)

        await in_thread(guess)

    def _read(self, answers: Answers, check: Check) -> dict[Occurrence, _Meant]:
        found: dict[Occurrence, _Meant] = {}
        for place in answers:
            check()
            names = list(filter(None, map(self._files.name_at, locations_of(answers, place))))
            declared = (each.role.declaration for each in names)
            classes = [each for each in declared if each and each.sort is Sort.TYPE and not _is_alias(each)]
            found[place] = _Meant(names, classes)
        return found

    def _is_own_stub(self, holder: Declaration) -> bool:
        """The class that such a file describes is elsewhere, and may have more members."""
        return bool(self._language.stub_of(holder.path)) and self._files.namer.of_path(holder.path).inside

    def _is_in_a_library(self, locations: Sequence[Location]) -> bool:
        if not locations:
            return False
        return not any(self._files.namer.of_uri(each.uri).inside for each in locations)

    def _occurrence(self, child: Declaration, base: Base) -> Occurrence:
        return Occurrence(self._files.document(child.path), base.offset, base.offset + len(base.name))

    def _meant_by(self, member: Declaration) -> set[Declaration]:
        """The classes whose qualified names agree best with what stands before a member's."""
        named, written = self._by_name[member.containers[-1]], member.containers
        paths = {each: (*each.containers, each.name) for each in named}
        exact = [each for each in named if paths[each] == written]
        longer = [each for each in named if paths[each][-len(written) :] == written]
        best = exact or longer or named
        return {each for each in best if each.path == member.path} or set(best)

    async def _find(self, names: Collection[str]) -> None:
        for name in set(names) - self._by_name.keys():
            found = await self._select(await self._holding([name]), partial(_types, name=name))
            self._by_name[name] = found

    async def _holding(self, names: Collection[str]) -> list[Document]:
        if self._budget.is_spent:
            self.complete = False
            return []
        return await self._files.holding(names, await self._files.of_family(self._language))

    async def _select(self, documents: Sequence[Document], select: Select) -> list[Declaration]:
        found = await declared_in(documents, select, self._budget)
        self.complete &= found.complete
        return found.declarations


def _is_alias(declaration: Declaration) -> bool:
    return declaration.kind == "type" and "structural" not in declaration.marks and not declaration.bases


def _types(document: Document, name: str) -> list[Declaration]:
    return [each for each in document.declared(name) if each.sort is Sort.TYPE]


def _extensions(document: Document, name: str) -> list[Declaration]:
    return [each for each in document.declarations if each.kind == "extension" and each.name == name]


def _members_by_owner(document: Document) -> dict[Declaration, list[Declaration]]:
    members: dict[Declaration, list[Declaration]] = defaultdict(list)
    for each in document.declarations:
        if each.owner and each.name:
            members[each.owner].append(each)
    return members


def _heirs(document: Document, names: frozenset[str]) -> list[Declaration]:
    if not _may_derive(document, names):
        return []
    return [each for each in document.declarations if any(base.name in names for base in each.bases)]


def _may_derive(document: Document, names: frozenset[str]) -> bool:
    return document.remembered(("derives", names), lambda: document.language.may_derive(document.text, names))


def _other_names(documents: Sequence[Document], names: frozenset[str], check: Check) -> set[str]:
    """The names that imports and assignments give to these."""
    found: set[str] = set()
    for document in documents:
        check()
        if _may_derive(document, names):
            found.update(given for original, given in document.renamings if original in names)
    return found


def _is_parameter(name: Occurrence) -> bool:
    role = name.role
    return role.declaration.sort is Sort.PARAMETER if role.declaration else role.in_template


def _names_behind(place: Occurrence, definitions: Sequence[Occurrence]) -> set[str]:
    """A base's name, those that its file renames to that, and for a variable those that its value is made from."""
    names, renamings = {place.name}, place.document.renamings
    for each in definitions:
        if (variable := each.role.declaration) and variable.sort is Sort.VARIABLE:
            value = each.document.text[each.end : variable.extent[1]]
            names.update(word for _, word in islice(words(value), _MAX_VALUE_WORDS))
    for _ in range(_MAX_RENAMINGS):
        names |= {original for original, given in renamings if given in names}
    return names
