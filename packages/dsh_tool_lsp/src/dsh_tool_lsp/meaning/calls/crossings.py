"""The steps through a library: from the calls that enter it to a method that it may call."""

from collections.abc import Collection, Iterator
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import each_in_thread, in_thread, joined_in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.source.calls import holder_given
from dsh_tool_lsp.code.source.document import Document, FileLine, Occurrence
from dsh_tool_lsp.meaning.calls.comebacks import Comeback
from dsh_tool_lsp.meaning.calls.graph import Detour, Edge, Graph, How
from dsh_tool_lsp.meaning.calls.inside_libraries import LibraryInsides, apparent_calls
from dsh_tool_lsp.meaning.calls.overrides import class_that_calls_itself
from dsh_tool_lsp.meaning.calls.sites import holder_of
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.classes import Classes

GRAVE_DOUBT = 12
"""Of a call that is not tied to the method's class, though another call is."""
_DOUBT_OF_A_LEVEL, _MAX_DEPTH = 6, 4


class _Mention(IntEnum):
    """Where a call into a library has the method's class named. The value is its doubt."""

    IN_THE_FUNCTION = 0
    IN_THE_FILE = GRAVE_DOUBT
    NOWHERE = GRAVE_DOUBT + 2


class _Entry(NamedTuple):
    """A call of a library's function."""

    site: Occurrence
    entered: Declaration
    may_be_own: bool
    """Whether it does not resolve, and the project has that name too."""


class _Heirs(NamedTuple):
    """By their names. `ours` have the method, `line` are those with their bases, and `rivals` are all other heirs."""

    ours: set[str]
    line: set[str]
    rivals: set[str]


class Crossings:
    def __init__(self, inquiry: Inquiry, graph: Graph, classes: Classes, insides: LibraryInsides) -> None:
        self._inquiry, self._files, self._graph, self._classes = inquiry, inquiry.files, graph, classes
        self._insides = insides
        self._entries: dict[tuple[Declaration, int], list[_Entry]] = {}

    async def into(self, comeback: Comeback) -> list[Edge]:
        """From each call that may lead there, unless it is plainly about another heir of the library's class.

        They are those of the nearest depth that has any from outside its class, and of the next.
        """
        method, why, hook = comeback
        if hook is None or hook.owner is None:
            return []
        heirs, detours, least = await self._heirs(method, hook.owner), dict[Occurrence, Detour](), None
        for depth in range(_MAX_DEPTH):
            entries = [each for each in await self._entries_at(hook, hook.owner, depth) if each.site not in detours]
            for entry, mention in (await each_in_thread(partial(self._mention_at, heirs), entries)).items():
                is_unfounded = mention is _Mention.NOWHERE and self._is_a_stub(hook)
                if mention is not None and not is_unfounded and not _is_no_detour(entry, method, hook):
                    detours[entry.site] = Detour(entry.entered.qualified, why, mention + depth * _DOUBT_OF_A_LEVEL)
            is_last = least is not None
            least = min((each.doubt for site, each in detours.items() if not _is_of_itself(site, heirs)), default=None)
            if is_last:
                break
        relative = {site: each._replace(doubt=max(each.doubt - (least or 0), 0)) for site, each in detours.items()}
        return [Edge(holder_of(site.role), site, method, How.LIBRARY, each) for site, each in relative.items()]

    async def _heirs(self, method: Declaration, base: Declaration) -> _Heirs:
        classes = self._classes
        holders = await classes.holders([method])
        ancestry = await classes.ancestry(candidates := await classes.heirs(holders))
        below = [each for each in candidates if not holders.isdisjoint(ancestry.ancestors(each))]
        ours = {each.name for each in (*holders, *below)}
        line = ours | {each.name for each in await classes.lineage(holders)}
        return _Heirs(ours, line, {each.name for each in await classes.heirs([base])} - line)

    def _mention_at(self, heirs: _Heirs, entry: _Entry) -> _Mention | None:
        """None if it is no call, or is about a rival. It blocks."""
        site = entry.site
        if entry.may_be_own and not any(name in site.document.text for name in heirs.ours):
            return None
        if site.role.text or not site.role.called:
            return None
        if _is_of_itself(site, heirs) or (site.receiver and site.receiver in _holders_of(heirs.ours, site.document)):
            return _Mention.IN_THE_FUNCTION
        caller, itself = holder_of(site.role), class_that_calls_itself(site)
        if entry.may_be_own or (itself and itself.name in heirs.rivals):
            return None
        words = set(words_in(self._files.text_of(caller))) if caller else set()
        if words & heirs.ours:
            return _Mention.IN_THE_FUNCTION
        if words & heirs.rivals:
            return None
        return _Mention.IN_THE_FILE if any(map(site.document.occurrences, heirs.ours)) else _Mention.NOWHERE

    async def _entries_at(self, hook: Declaration, base: Declaration, depth: int) -> list[_Entry]:
        """The calls from which so many further calls inside the library lead to one that calls the hook."""
        if (hook, depth) not in self._entries:
            functions = await self._insides.leading_to(hook, base, depth)
            inherited = [] if depth else [hook, *await in_thread(lambda _: self._others_of_a_stub(hook, base))]
            self._entries[hook, depth] = await self._calls_of([*functions, *inherited])
        return self._entries[hook, depth]

    def _others_of_a_stub(self, hook: Declaration, base: Declaration) -> list[Declaration]:
        """A stub does not show which member calls which, so any may. It blocks."""
        declared = self._files.document(base.path).facts.declarations if self._is_a_stub(hook) else ()
        family = {base, *(each for each in declared if any(written.name == base.name for written in each.bases))}
        return [each for each in declared if each.owner in family and each.name != hook.name]

    async def _calls_of(self, functions: Collection[Declaration]) -> list[_Entry]:
        """The server is asked before any file is parsed, since most places of such names are of something else."""
        wanted = [each for each in functions if each.sort is Sort.FUNCTION and not each.is_constructor]
        by_name = {each.name: each for each in wanted}
        by_line: dict[FileLine, Declaration] = {(each.path, each.position.line): each for each in wanted}
        sites = await joined_in_thread(partial(apparent_calls, by_name), await self._graph.writers(by_name))
        answers = await self._inquiry.servers.definitions(sites, self._inquiry.budget)
        self._inquiry.budget.check()
        self._inquiry.remarks.gaps |= answers.gaps(sites)
        entries = []
        for site in filter(answers.has, sites):
            lines = map(self._files.line_of, answers.at(site))
            if entered := next((by_line[each] for each in lines if each in by_line), None):
                entries.append(_Entry(site, entered, may_be_own=False))
            elif site.receiver and not answers.at(site):
                entries.append(_Entry(site, by_name[site.name], bool(await self._classes.named(site.name))))
        return entries

    def _is_a_stub(self, declaration: Declaration) -> bool:
        return self._files.language_of(declaration).names.stub_of(declaration.path) is not None


def _is_no_detour(entry: _Entry, method: Declaration, hook: Declaration) -> bool:
    """The graph has the calls of what a method overrides. And an override of the hook only passes its call on."""
    caller = holder_of(entry.site.role)
    return entry.entered == hook and hook.name in (method.name, caller and caller.name)


def _is_of_itself(site: Occurrence, heirs: _Heirs) -> bool:
    """Whether an object that may have the method calls what it inherits."""
    itself = class_that_calls_itself(site)
    return bool(itself and itself.name in heirs.line)


def _holders_of(classes: Collection[str], document: Document) -> Iterator[str]:
    """The variables whose value or type is one of some classes. It blocks."""
    holders = (holder_given(place) for name in classes for place in document.occurrences(name))
    return (each.name for each in holders if each)
