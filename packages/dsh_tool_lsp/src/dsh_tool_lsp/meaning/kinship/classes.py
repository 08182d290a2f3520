"""The one walk of a class hierarchy.

The facts give the names of a class's bases, and the server says which class each name means. Where it cannot, every
class of that name is a guess. A class here is whatever holds members: a type, a block that extends one, a literal.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from attrs import Factory, define

from dsh_lsp.kit.text import words
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Found, Gap
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.servers import Servers

T = TypeVar("T")
_MAX_RENAMINGS = 4
_MAX_VALUE_WORDS = 12


@define
class Bases:
    """Of one class."""

    sure: set[Declaration] = Factory(set)
    guessed: set[Declaration] = Factory(set)
    computed: dict[Occurrence, Hashable] = Factory(dict)
    """A variable, a parameter or a call, which may be any class. The value is equal for two uses of one."""
    unresolved: list[Occurrence] = Factory(list)
    """Neither the server nor a name leads anywhere."""
    unread: list[Occurrence] = Factory(list)
    """It is a library's, and is no class that could be read."""
    only_guessed: list[Occurrence] = Factory(list)
    """The project has classes of its name. It may be a library's all the same."""

    @property
    def unknown(self) -> list[Occurrence]:
        return [*self.unresolved, *self.computed, *self.only_guessed]


class Ancestry:
    """Some classes, with the bases of each up to the top."""

    def __init__(self, bases: Mapping[Declaration, Bases]) -> None:
        self.of = bases
        self._ancestors: dict[tuple[Declaration, bool], list[Declaration]] = {}

    def parents(self, child: Declaration, *, sure: bool = False) -> list[Declaration]:
        """From left to right."""
        bases, written = self.of[child], [base.name for base in child.bases]

        def order(parent: Declaration) -> tuple[int, str, int]:
            return written.index(parent.name) if parent.name in written else len(written), parent.path, parent.offset

        return sorted(bases.sure if sure else bases.sure | bases.guessed, key=order)

    def ancestors(self, start: Declaration, *, sure: bool = False) -> list[Declaration]:
        """A class and all that it derives from, breadth first."""
        if (start, sure) not in self._ancestors:
            order, seen = [start], {start}
            for child in order:
                new = [each for each in self.parents(child, sure=sure) if each not in seen]
                seen.update(new)
                order += new
            self._ancestors[start, sure] = order
        return self._ancestors[start, sure]

    def computed_bases(self, start: Declaration) -> set[Hashable]:
        return {key for each in self.ancestors(start) for key in self.of[each].computed.values()}

    def unresolved_bases(self, start: Declaration) -> set[Hashable]:
        return {place.name for each in self.ancestors(start) for place in self.of[each].unresolved}


@define
class Pedigree:
    """What one call has learnt of its classes with no gap. What a step could only guess stays that step's."""

    bases: dict[Declaration, Bases] = Factory(dict)
    named: dict[tuple[str, str], list[Declaration]] = Factory(dict)
    """By the family of languages, and the name."""


class Classes:
    def __init__(
        self, files: Files, index: Index, servers: Servers, language: Language, budget: Budget, pedigree: Pedigree
    ) -> None:
        self.gaps: set[Gap] = set()
        self.unanswered: set[Gap] = set()
        """Why the server has not said what some bases are. Those are guessed."""
        self._files, self._index, self._servers = files, index, servers
        self._language, self._budget, self._pedigree = language, budget, pedigree
        self._asking = budget.most()  # the rest is for guessing where the server was not asked
        self._bases: dict[Declaration, Bases] = {}
        self._named: dict[str, list[Declaration]] = {}

    @property
    def is_whole(self) -> bool:
        """Whether its searches have seen all. If not, two classes that seem apart may be kin."""
        return Found((), frozenset(self.gaps)).is_whole

    async def ancestry(self, starts: Iterable[Declaration]) -> Ancestry:
        level = set(starts) - self._bases.keys()
        while level:
            shared = self._pedigree.bases
            self._bases |= {each: shared[each] for each in level if each in shared}
            await self._resolve(sorted(each for each in level if each not in self._bases))
            if self.is_whole and not self.unanswered:
                shared |= {each: self._bases[each] for each in level}
            bases = (self._bases[each] for each in level)
            level = {base for each in bases for base in each.sure | each.guessed} - self._bases.keys()
        return Ancestry(self._bases)

    async def lineage(self, starts: Collection[Declaration], *, sure: bool = False) -> list[Declaration]:
        """Some classes and all that they derive from, the nearest first."""
        ancestry = await self.ancestry(starts)
        return list(dict.fromkeys(each for start in starts for each in ancestry.ancestors(start, sure=sure)))

    async def heirs(self, tops: Iterable[Declaration]) -> list[Declaration]:
        """All that may derive from some classes, by names alone."""
        return self.seen(await self._index.heirs({each.name for each in tops}, self._language, self._budget))

    async def joining(self, tops: Collection[Declaration]) -> list[Declaration]:
        """The heirs of some classes that have further bases."""
        heirs = [each for each in await self.heirs(tops) if len(each.bases) > 1]
        ancestry = await self.ancestry(heirs)
        return [each for each in heirs if any(above in tops for above in ancestry.ancestors(each))]

    async def named(self, name: str) -> list[Declaration]:
        shared, key = self._pedigree.named, (self._language.family, name)
        if key not in shared and name not in self._named:
            found = await self._index.declared(name, self._language, self._budget)
            if found.gaps:
                self._named[name] = self.seen(found)
            else:
                shared[key] = list(found.items)
        return shared[key] if key in shared else self._named[name]

    async def members(self, holders: Collection[Declaration]) -> dict[Declaration, list[Declaration]]:
        """Those that are written inside each class."""
        found: dict[Declaration, list[Declaration]] = {each: [] for each in holders}
        documents = list(map(self._files.document, dict.fromkeys(each.path for each in holders)))
        declared = await self._index.declarations(documents, self._budget)
        for each in self.seen(declared):
            if each.name and each.owner and each.owner in found:
                found[each.owner].append(each)
        return found

    async def members_named(self, name: str, holders: Collection[Declaration]) -> list[Declaration]:
        """In the order of their classes."""
        return [each for some in (await self.members(holders)).values() for each in some if each.name == name]

    async def holders(self, members: Iterable[Declaration]) -> set[Declaration]:
        return {holder for some in (await self.owners(members)).values() for holder in some}

    async def owners(self, members: Iterable[Declaration]) -> dict[Declaration, set[Declaration]]:
        """The class of each. For one that is declared outside its class, each that it may be."""
        found = {}
        for member in members:
            if member.owner:
                found[member] = {member.owner}
            elif member.is_member:
                found[member] = await self._qualifying(member)
        return found

    async def foreign_bases(self, holders: Collection[Declaration]) -> list[Occurrence]:
        """The libraries' classes from which some classes derive through the project's own."""
        own = [each for each in await self.lineage(holders) if self._files.is_own(each.path)]
        ancestry = await self.ancestry(own)
        read = (each for child in own for each in ancestry.parents(child) if each not in own)
        return [*map(self._files.occurrence_of, read), *(each for child in own for each in ancestry.of[child].unread)]

    async def extensions(self, holder: Declaration) -> list[Declaration]:
        """The blocks that add to a type."""
        documents = self.seen(await self._index.writers([holder.name], self._language))
        parsed = [each for each in documents if each.has_syntax]
        declared = self.seen(await self._index.declarations(parsed, self._budget))
        named = (each for each in declared if each.kind == "extension" and each.name == holder.name)
        blocks = {self._files.occurrence_of(each): each for each in named}
        landed = await self._landings(list(blocks))
        return [block for place, block in blocks.items() if holder in (_classes_at(landed.get(place, ())) or [holder])]

    async def _qualifying(self, member: Declaration) -> set[Declaration]:
        """The classes whose qualified names agree best with what stands before a member's."""
        written = member.containers
        if self._language.inheritance.classes_are_annotated:
            annotated = await in_thread(lambda _: self._files.document(member.path).facts.annotated)
            if tables := {each for each in annotated if each.table == written[-1]}:
                return tables
        named = await self._types_named(written[-1])
        paths = {each: (*each.containers, each.name) for each in named}
        exact = [each for each in named if paths[each] == written]
        longer = [each for each in named if paths[each][-len(written) :] == written]
        best = exact or longer or named
        return {each for each in best if each.path == member.path} or set(best)

    async def _types_named(self, name: str) -> list[Declaration]:
        return [each for each in await self.named(name) if each.sort is Sort.TYPE]

    async def _resolve(self, children: Sequence[Declaration]) -> None:
        self._bases |= {child: Bases() for child in children}
        written = [(child, place) for child in children for place in self._files.bases_of(child)]
        if self._language.inheritance.classes_are_annotated:  # their names are the same in all files
            for child, place in written:
                self._bases[child].sure.update(await self._types_named(place.name))
            return
        landings = await self._landings([place for child, place in written if self._files.is_own(child.path)])
        for child, place in written:
            landed = landings.get(place, ())
            classes = _classes_at(landed)
            self._bases[child].sure.update(classes)
            if landed and not any(self._files.is_own(each.path) for each in landed):
                self._bases[child].unread += [] if classes else [place]
            elif all(self._language.names.stub_of(each.path) for each in classes):  # the class itself is elsewhere
                await self._guess(child, place, landed)

    async def _guess(self, child: Declaration, place: Occurrence, landed: Sequence[Occurrence]) -> None:
        """For the base that is written at `place`. A library's class is guessed to derive only from its own file's."""
        bases, is_own = self._bases[child], self._files.is_own(child.path)
        names = await in_thread(lambda _: _names_behind(place, landed))
        guesses = {each for name in names for each in place.document.declared(name) if each.sort is Sort.TYPE}
        for name in names if is_own else ():
            guesses.update(await self._types_named(name))
        bases.guessed |= guesses - {child}
        if is_own and guesses - {child} and not _classes_at(landed):
            bases.only_guessed.append(place)
        if computed := next(filter(_is_computed, landed), None):
            bases.computed[place] = computed
        elif not guesses - {child}:
            (bases.unresolved if is_own else bases.unread).append(place)

    async def _landings(self, places: Sequence[Occurrence]) -> dict[Occurrence, list[Occurrence]]:
        """The names that the server gives as the definitions of each place. Their files have been parsed."""
        answers = await self._servers.definitions(places, self._asking)
        self.unanswered |= answers.gaps(places)

        def land(place: Occurrence) -> list[Occurrence]:
            landed = list(filter(None, map(self._files.name_at, answers.at(place))))
            _classes_at(landed)
            return landed

        return await each_in_thread(land, answers) if answers else {}

    def seen(self, found: Found[T]) -> list[T]:
        """What a search has found. Its gaps become this step's."""
        self.gaps |= found.gaps
        return list(found.items)


def _classes_at(landed: Iterable[Occurrence]) -> list[Declaration]:
    declared = (each.role.declaration for each in landed)
    return [each for each in declared if each and each.sort is Sort.TYPE and not _is_alias(each)]


def _is_alias(declaration: Declaration) -> bool:
    return declaration.kind == "type" and "structural" not in declaration.marks and not declaration.bases


def _is_computed(name: Occurrence) -> bool:
    """Whether what stands here is known only when the program runs, or a template is used."""
    declaration = name.role.declaration
    if declaration is None:
        return name.role.in_template
    if declaration.sort is Sort.VARIABLE:
        return all(given != name.name for _, given in name.document.facts.renamings)
    return declaration.sort in (Sort.PARAMETER, Sort.FUNCTION)


def _names_behind(place: Occurrence, landed: Sequence[Occurrence]) -> set[str]:
    """A base's name, those that are renamed to that, and for a variable those that its value is made from."""
    names = {place.name}
    for each in landed:
        if (variable := each.role.declaration) and variable.sort is Sort.VARIABLE:
            value = each.document.text[each.end : variable.extent[1]]
            names.update(word for _, word in islice(words(value), _MAX_VALUE_WORDS))
    documents: set[Document] = {place.document, *(each.document for each in landed)}
    renamings = [each for document in documents for each in document.facts.renamings]
    for _ in range(_MAX_RENAMINGS):
        names |= {original for original, given in renamings if given in names}
    return names
