"""The call graph, worked out only where a search goes. Both directions judge a place in the same way."""

from collections.abc import Collection, Hashable, Sequence
from enum import Enum
from itertools import takewhile
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.threads import are_many, joined_in_thread, sized
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.account.judge import why_unresolved
from dsh_tool_lsp.meaning.account.unanswered import why_unanswered
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.calls.overrides import class_that_calls_itself, is_of_the_base, overrides_run_by
from dsh_tool_lsp.meaning.calls.sites import Act, act_of, holder_of, may_run_something, sites_in
from dsh_tool_lsp.meaning.calls.territory import Territory
from dsh_tool_lsp.meaning.calls.writings import Writings
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.kin import Kin
from dsh_tool_lsp.meaning.kinship.signatures import signature
from dsh_tool_lsp.meaning.servers import Answers
from dsh_tool_lsp.meaning.targets.declared import Named, meanings_of

_FEW_NAMESAKES = 3
_GAPS = {Reason.FAILED: Cause.FAILED, Reason.UNCHECKED: Cause.NO_TIME}


class How(Enum):
    """What a step rests on. The value is its label."""

    CALL = ""
    OVERRIDE = "through what it overrides"
    PASSED = "possible: it is used as a value"
    UNTYPED = "possible: the name does not resolve"
    COMMON = "possible: the name does not resolve, and is a common one"
    CALLBACK = "possible: through a library's or a like member"
    EVENT = "possible: it is registered"
    STORED = "possible: it is kept in a variable"
    LIBRARY = "possible: the library comes back"

    @property
    def is_sure(self) -> bool:
        return self in (How.CALL, How.OVERRIDE)


_COSTS = {How.CALL: 1, How.OVERRIDE: 1, How.PASSED: 2, How.UNTYPED: 3, How.COMMON: 6}
_COSTS |= dict.fromkeys([How.CALLBACK, How.EVENT, How.STORED, How.LIBRARY], 4)


class Detour(NamedTuple):
    """What lies between a call and a function that it does not name."""

    entered: str
    """What the call does name."""
    why: str
    """Why the callee may run then, as a clause about the callee."""
    doubt: int = 0
    """How much less speaks for this call than for the likeliest one, as a cost."""


class Edge(NamedTuple):
    """`caller` is None at a file's top level."""

    caller: Declaration | None
    site: Occurrence
    callee: Declaration
    how: How
    detour: Detour | None = None

    @property
    def cost(self) -> int:
        """A search prefers a few sure calls to one guess."""
        return _COSTS[self.how]


Targets = dict[Declaration, How]


class Resolved(NamedTuple):
    """What the name at one place means."""

    site: Occurrence
    meanings: dict[Location, Declaration | Occurrence | None]
    """For each of the server's definitions: what is declared there, else the name that stands there."""
    doubt: Possible | None = None
    """Why that is not known, if it is not."""


class Graph:
    """Of one language. A search, by `out_of`, `into` or `places_of`, raises `OutOfTime` when the budget is spent."""

    def __init__(self, inquiry: Inquiry, language: Language, territory: Territory | None = None) -> None:
        self._inquiry, self._language = inquiry, language
        self._writings = Writings(inquiry, language, territory or Territory())
        self._kinship = inquiry.kinship(language, inquiry.budget.most())
        self._meanings: dict[Named, Declaration | Occurrence | None] = {}
        self._overrides: dict[Hashable, list[Kin]] = {}
        self.indirect: set[Occurrence] = set()
        """The calls through a variable, or of what is not known at all."""
        self.into_libraries: set[Occurrence] = set()

    def key(self, declaration: Declaration) -> Hashable:
        """Equal for a prototype and its body, and for twins."""
        if self._language.names.overloads and declaration.sort is Sort.FUNCTION and declaration.parameters is None:
            # What was read around a place in its body may lack its head.
            declared = self._inquiry.files.document(declaration.path).declared(declaration.name)
            declaration = next((each for each in declared if each == declaration), declaration)
        return declaration.identity, signature(declaration, self._language)

    async def out_of(self, callers: Collection[Declaration]) -> list[Edge]:
        bodies = {body for each in callers for body in await self._bodies(each)}

        def sites_of(body: Declaration) -> list[Occurrence]:
            """With those of its overloads, where these are one function."""
            self._inquiry.budget.check()
            document = self._inquiry.files.document(body.path)
            alike = {body, *(each for each in document.declared(body.name) if self.key(each) == self.key(body))}
            return [site for each in sorted(alike) for site in sites_in(document, each)]

        return await self.edges_at(list(dict.fromkeys(await joined_in_thread(sites_of, sorted(bodies)))))

    async def into(self, callees: Collection[Declaration]) -> list[Edge]:
        keys, places = set(map(self.key, callees)), await self._writings.that_may_run(callees)
        sites = [each for each in places if may_run_something(each.role) or _may_take_a_fixture(each.role)]
        return [each for each in await self.edges_at(sites) if self.key(each.callee) in keys]

    async def places_of(self, names: Collection[str]) -> list[Occurrence]:
        """Where some names, or those that their files give them, are written. Their roles are known."""
        return await self._writings.of(names)

    async def writers(self, words: Collection[str]) -> list[Document]:
        """The files of its territory that may write one of some words."""
        return await self._writings.writers(words)

    async def resolve(self, sites: Sequence[Occurrence], budget: Budget) -> list[Resolved]:
        """The roles of the sites are known."""
        inquiry = self._inquiry
        answers = await inquiry.servers.definitions(sites, budget)
        new = {(at, site.name) for site in answers for at in answers.at(site)} - self._meanings.keys()
        self._meanings |= await meanings_of(
            inquiry.files, inquiry.servers, inquiry.budget, takewhile(lambda _: not inquiry.budget.is_spent, new)
        )
        return await sized(lambda: [self._resolved(each, answers) for each in sites], large=are_many(sites))

    def _resolved(self, site: Occurrence, answers: Answers) -> Resolved:
        if unanswered := why_unanswered(self._inquiry.files, answers, site):
            return Resolved(site, {}, unanswered)
        if any((at, site.name) not in self._meanings for at in answers.at(site)):
            return Resolved(site, {}, Possible(Reason.UNCHECKED))
        meanings = {at: self._meanings[at, site.name] for at in answers.at(site)}
        if not meanings:
            return Resolved(site, {}, Possible(why_unresolved(site.role, site.document.language)))
        stops = (each for each in meanings.values() if isinstance(each, Occurrence) and each.document is site.document)
        if len(meanings) == 1 and any(each.role.imported for each in stops):
            return Resolved(site, {}, Possible(Reason.IMPORT))
        return Resolved(site, meanings)

    async def overrides_at(self, site: Occurrence, member: Declaration) -> list[Kin]:
        """Those that may run where a name means a member."""
        key = member, is_of_the_base(site), class_that_calls_itself(site)
        if key not in self._overrides:
            namesakes = [each for each in await self._kinship.classes.named(member.name) if each.is_member]
            self._overrides[key] = await overrides_run_by(site, member, namesakes, self._kinship)
        return self._overrides[key]

    async def _bodies(self, declaration: Declaration) -> list[Declaration]:
        is_whole = "prototype" not in declaration.marks and not self._language.names.stub_of(declaration.path)
        if declaration.scope or (is_whole and not declaration.conditional):
            return [declaration]
        return [each for each in await self._declared(declaration.name) if self.key(each) == self.key(declaration)]

    async def edges_at(self, sites: Sequence[Occurrence]) -> list[Edge]:
        """The roles of the sites are known."""
        budget, edges = self._inquiry.budget, list[Edge]()
        resolved = await self.resolve([each for each in sites if not each.role.declaration], budget)
        by_site = {each.site: each for each in resolved}
        for site in sites:
            budget.check()
            targets = await (self._targets(by_site[site]) if site in by_site else self._fixtures(site))
            edges += [Edge(holder_of(site.role), site, callee, how) for callee, how in targets.items()]
        budget.check()
        return edges

    async def _fixtures(self, site: Occurrence) -> Targets:
        """A parameter has the fixture of its name run."""
        parameter, injects = site.role.declaration, self._language.visibility.injects
        fixtures = (each for each in await self._declared(site.name) if "injected" in each.marks)
        return {each: How.CALL for each in fixtures if parameter and injects(each, parameter)}

    async def _targets(self, resolved: Resolved) -> Targets:
        """What a place may run."""
        (site, meanings, doubt), files = resolved, self._inquiry.files
        declared = [each for each in meanings.values() if isinstance(each, Declaration)]
        if doubt and doubt.reason in _GAPS:
            self._inquiry.remarks.gaps.add(Gap(_GAPS[doubt.reason], detail=doubt.cause))
        if doubt or (not declared and list(map(files.path_of, meanings)) == [site.path]):
            return await self._by_name_alone(site)
        if act_of(site.role) is Act.CALLS and files.are_foreign(list(meanings)):
            self.into_libraries.add(site)
        targets = Targets()
        for meaning in declared:
            runs, is_own = act_of(site.role, [meaning]) is Act.CALLS, files.is_own(meaning.path)
            if is_own:
                targets |= await self._own_targets(site, meaning, runs=runs)
            if meaning.is_member and meaning.sort is not Sort.TYPE and (runs or meaning.sort is Sort.FUNCTION):
                for kin in await self.overrides_at(site, meaning):
                    sure_way = How.OVERRIDE if runs else How.PASSED
                    targets.setdefault(kin.declaration, sure_way if kin.sure and is_own else How.CALLBACK)
        if any(each.name == site.name and _is_a_local_value(each) for each in declared):
            # A server may add the function whose type the variable has. Another of that type may be its value.
            return {
                each: How.STORED if how.is_sure and each.name != site.name else how for each, how in targets.items()
            }
        return targets

    async def _own_targets(self, site: Occurrence, meaning: Declaration, *, runs: bool) -> Targets:
        if meaning.sort is Sort.FUNCTION:
            return {meaning: How.CALL if runs else How.PASSED}
        if meaning.sort is Sort.TYPE:
            how = How.CALL if runs and not self._language.calling.calls_convert else How.PASSED
            return dict.fromkeys([meaning, *(await self._constructors(meaning) if runs else ())], how)
        if "holder" in meaning.marks and runs and meaning.scope is None:
            return {meaning: How.CALL}
        self.indirect.update([site] if runs else [])
        return {meaning: How.PASSED} if meaning.sort is Sort.VARIABLE and meaning.scope is None else {}

    async def _constructors(self, holder: Declaration) -> list[Declaration]:
        calling = self._language.calling
        names = [*calling.constructors, *([holder.name] if calling.constructors_bear_class_name else [])]
        found = [each for name in names for each in await self._kinship.inherited(holder, name)]
        return [each for each in found if self._inquiry.files.is_own(each.path)]

    async def _by_name_alone(self, site: Occurrence) -> Targets:
        """Any of that name which could be written so."""
        role = site.role
        named = [each for each in await self._declared(site.name) if each.scope is None]
        if not (role.member or self._language.visibility.bare_members):
            named = [each for each in named if not each.is_member]
        if role.called:
            named = [each for each in named if each.sort in (Sort.FUNCTION, Sort.TYPE)]
        else:
            named = [each for each in named if "getter" in each.marks]
        if role.called and not named:
            self.indirect.add(site)
        return dict.fromkeys(named, How.UNTYPED if len(set(map(self.key, named))) <= _FEW_NAMESAKES else How.COMMON)

    async def _declared(self, name: str) -> list[Declaration]:
        self._inquiry.budget.check()
        return await self._kinship.classes.named(name)


def _is_a_local_value(declaration: Declaration) -> bool:
    return declaration.scope is not None and declaration.sort in (Sort.VARIABLE, Sort.PARAMETER)


def _may_take_a_fixture(role: Role) -> bool:
    return bool(role.declaration and role.declaration.sort is Sort.PARAMETER)
