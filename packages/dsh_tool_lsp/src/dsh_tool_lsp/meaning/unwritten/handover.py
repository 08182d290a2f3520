"""The members that a library may use of an object that it is given, though the object's class names no base of it.

The evidence is a call that takes the object, and a library that writes the member's name near the called function.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import each_in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Found, Gap
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import name_spans, words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.calls import callee_given, calls_in
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.unwritten.objects import variables_of, whereabouts_of

_SAMPLES, _MAX_CALLS = 3, 400


class Handovers:
    def __init__(self, files: Files, index: Index, servers: Servers, budget: Budget) -> None:
        self._files, self._index, self._servers, self._budget = files, index, servers, budget
        self._takers: dict[Declaration, tuple[dict[str, Occurrence], set[Gap]]] = {}
        self._libraries: dict[str, Document] = {}
        self._known: dict[Location, set[str]] = {}

    async def taker_of(self, member: Declaration, classes: Classes) -> Found[Occurrence]:
        """A call of a library's function that is given the member's object, and knows a member of that name."""
        owner = member.owner
        if not (owner and owner.name and self._files.language_of(member).blind_spots.untyped_receivers):
            return Found([])
        if owner not in self._takers:
            self._takers[owner] = await self._by_member_name(await self._calls_that_take(owner, classes))
        takers, gaps = self._takers[owner]
        return Found([takers[member.name]] if member.name in takers else [], frozenset(gaps))

    async def _calls_that_take(self, owner: Declaration, classes: Classes) -> list[Occurrence]:
        files, language = self._files, self._files.language_of(owner)
        names, kin, writers = await whereabouts_of(files, self._index, classes, owner)

        def in_file(document: Document) -> Iterator[Occurrence]:
            places = [place for name in names for place in document.occurrences(name)]
            places += variables_of(names, document)
            if own := [each for each in kin if each.path == document.path]:
                receivers = (place for name in language.names.own_receivers for place in document.occurrences(name))
                places += (at for at in receivers if any(each.holds(at.path, at.start) for each in own))
            return filter(None, (callee_given(each) for each in places if each.after(1) != "."))

        documents = dict.fromkeys([*(files.document(each.path) for each in kin), *writers])
        return _samples(await joined_in_thread(in_file, documents))

    async def _by_member_name(self, calls: Sequence[Occurrence]) -> tuple[dict[str, Occurrence], set[Gap]]:
        answers = await self._servers.definitions(calls, self._budget)
        foreign = {at: each for each in calls for at in answers.at(each) if self._files.are_foreign([at])}
        new = [at for at in foreign if at not in self._known]
        libraries = await each_in_thread(self._library_at, new)
        parsed = await self._index.aside().parsed(list(filter(None, dict.fromkeys(libraries.values()))), self._budget)

        def learn(function: Location) -> set[str]:
            library = libraries[function]
            return _members_known_to(function, library) if library and library in parsed.items else set()

        self._known |= await each_in_thread(learn, new)
        late = {each for each in parsed.gaps if each.cause is Cause.NO_TIME}
        return {name: call for at, call in foreign.items() for name in self._known[at]}, answers.gaps(calls) | late

    def _library_at(self, function: Location) -> Document | None:
        """The declarations of a whole platform may fill one file. It blocks."""
        path = self._files.path_of(function)
        if path and path not in self._libraries:
            self._libraries[path] = self._files.document(path).at_any_size()
        return self._libraries[path] if path else None


def _samples(callees: Sequence[Occurrence]) -> list[Occurrence]:
    """A few of those that are written alike."""
    alike: dict[tuple[str, str], list[Occurrence]] = {}
    for each in dict.fromkeys(callees):
        alike.setdefault((each.receiver, each.name), []).append(each)
    return [each for some in alike.values() for each in some[:_SAMPLES]][:_MAX_CALLS]


def _members_known_to(function: Location, library: Document) -> set[str]:
    """Those that it writes, those of the types that it names and their bases, and those that its class calls."""
    offset, declarations = library.grid.offset(function.range.start), library.facts.declarations
    around = [each for each in declarations if each.name and each.holds(each.path, offset)]
    around = [each for each in around if each.sort is not Sort.NAMESPACE]
    if not around:
        return set()
    own, outermost = max(around), min(around)
    types = _types_named(words_in(library.text[slice(*own.extent)]), declarations)
    heads = (word for each in types for word in _words_of_head(each, library))
    known = {name for each in (own, *types, *_types_named(heads, declarations)) for name in _members_in(each, library)}
    return known.union(each.name for each in calls_in(library, *outermost.extent) if each.role.member)


def _types_named(words: Iterable[str], declarations: Sequence[Declaration]) -> list[Declaration]:
    """A variable with a capital may stand for a type."""
    names = {each for each in words if each.lstrip("_")[:1].isupper()}
    return [each for each in declarations if each.name in names and each.sort in (Sort.TYPE, Sort.VARIABLE)]


def _words_of_head(named: Declaration, library: Document) -> list[str]:
    """Its bases, or all that an alias stands for."""
    if named.sort is Sort.VARIABLE or named.kind == "type":
        return words_in(library.text[slice(*named.extent)])
    return [word for base in named.bases for word in words_in(base.written)]


def _members_in(holder: Declaration, library: Document) -> set[str]:
    """Those that it declares, and those that it writes after a dot."""
    text, declarations, (start, end) = library.text, library.facts.declarations, holder.extent
    first, last = (bisect_left(declarations, at, key=lambda each: each.offset) for at in (start, end))
    written = {text[at:to] for at, to in name_spans(text, start, end) if text.endswith(".", 0, at)}
    return written.union(each.name for each in declarations[first:last] if each.is_member and each != holder)
