"""The call graph, worked out only where a search goes. Both directions judge a place in the same way."""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from enum import Enum
from itertools import takewhile
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.threads import joined_in_thread
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.calls.overrides import class_that_calls_itself, is_of_the_base, overrides_run_by
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.kinship.signatures import signature
from dsh_tool_lsp.meaning.targets.declared import Named, meanings_of

_WORD = re.compile(r"(?<![\w$])(?:[^\W\d]|\$)[\w$]*")
_FEW_NAMESAKES = 3
_DATA = (Sort.PARAMETER, Sort.VARIABLE)


class How(Enum):
    """What a step rests on. The value is its label."""

    CALL = ""
    OVERRIDE = "through what it overrides"
    PASSED = "possible: it is used as a value"
    UNTYPED = "possible: the name does not resolve"
    COMMON = "possible: the name does not resolve, and is a common one"
    CALLBACK = "possible: through a library's or a like member"

    @property
    def is_sure(self) -> bool:
        return self in (How.CALL, How.OVERRIDE)


_COSTS = {How.CALL: 1, How.OVERRIDE: 1, How.PASSED: 2, How.UNTYPED: 3, How.CALLBACK: 4, How.COMMON: 6}


class Edge(NamedTuple):
    """`caller` is None at a file's top level."""

    caller: Declaration | None
    site: Occurrence
    callee: Declaration
    how: How

    @property
    def cost(self) -> int:
        """A search prefers a few sure calls to one guess."""
        return _COSTS[self.how]


Targets = dict[Declaration, How]


def holder_of(role: Role) -> Declaration | None:
    """The function that a place lies in; else the class or the variable whose value it helps to make."""
    named = (each for each in ancestors(role.inside) if each.name and each.sort not in (Sort.BLOCK, Sort.NAMESPACE))
    return next((each for each in named if each.sort is not Sort.VARIABLE or _is_named_elsewhere(each)), None)


def _is_named_elsewhere(variable: Declaration) -> bool:
    """No local, and no key of a literal."""
    return variable.scope is None and not (variable.owner and not variable.owner.name)


class Graph:
    """Of one language. Its methods raise `OutOfTime` when the job's budget is spent."""

    def __init__(self, job: Job, language: Language) -> None:
        self._job, self._language = job, language
        self._kinship = Kinship(job, language, job.budget)
        self._meanings: dict[Named, Declaration | Occurrence | None] = {}
        self._named: dict[str, list[Declaration]] = {}
        self._overrides: dict[Hashable, Targets] = {}
        self._words: dict[Document, dict[str, list[int]]] = {}
        self.indirect: set[Occurrence] = set()
        """The calls through a variable, or of what is not known at all."""
        self.into_libraries: set[Occurrence] = set()

    def key(self, declaration: Declaration) -> Hashable:
        """Equal for a prototype and its body, and for twins."""
        return declaration.identity, signature(declaration, self._language)

    async def out_of(self, callers: Collection[Declaration]) -> list[Edge]:
        bodies = {body for each in callers for body in await self._bodies(each)}

        def sites_in(body: Declaration) -> list[Occurrence]:
            self._job.budget.check()
            return _sites_in(self._job.files.document(body.path), body)

        return await self._edges(await joined_in_thread(sites_in, sorted(bodies)))

    async def into(self, callees: Collection[Declaration]) -> list[Edge]:
        places, keys = await self.places_of(await self._names_of(callees)), set(map(self.key, callees))
        sites = [each for each in places if _may_run_something(each.role) or _may_take_a_fixture(each.role)]
        return [each for each in await self._edges(sites) if self.key(each.callee) in keys]

    async def places_of(self, names: Collection[str]) -> list[Occurrence]:
        """Where some names, or those that their files give them, are written. Their roles are known."""
        job = self._job
        documents = (await job.index.writers(names, self._language)).items
        renamings = await job.index.select(documents, lambda each: each.facts.renamings, job.budget)
        others = {given for original, given in renamings.items if original in names} - {*names, "default"}
        documents = [*documents, *(await job.index.writers(others, self._language)).items]

        def places_in(document: Document) -> Iterable[Occurrence]:
            words = self._words_of(document)
            written = ((at, name) for name in words.keys() & {*names, *others} for at in words[name])
            return (document.written(name, at) for at, name in sorted(written))

        wanted = (each for each in documents if each.has_syntax and not job.selection.excludes(each.path))
        places = await joined_in_thread(places_in, dict.fromkeys(wanted))
        await job.index.roles(places, job.budget)
        self._job.budget.check()
        return places

    def _words_of(self, document: Document) -> dict[str, list[int]]:
        if document not in self._words:
            words = self._words[document] = {}
            for match in _WORD.finditer(document.text):
                words.setdefault(match[0], []).append(match.start())
        return self._words[document]

    async def _names_of(self, callees: Iterable[Declaration]) -> set[str]:
        """A constructor is called by the names of classes, and a default export by any name."""
        job, names = self._job, set()
        for each in callees:
            names.add(each.name)
            if each.is_constructor and each.containers:
                heirs = await job.index.heirs(each.containers[-1:], self._language, job.budget)
                names.update(each.containers[-1:], (heir.name for heir in heirs.items))
            if not each.containers and self._is_a_default_export(each):
                importers = await job.index.importers([each.path], job.budget)
                names.update(importer.written.default_name for importer in importers.items)
        return names - {""}

    def _is_a_default_export(self, declaration: Declaration) -> bool:
        document = self._job.files.document(declaration.path)
        return any(document.text.startswith(declaration.name, at) for at in document.facts.exported)

    async def _bodies(self, declaration: Declaration) -> list[Declaration]:
        is_whole = "prototype" not in declaration.marks and not self._language.names.stub_of(declaration.path)
        if declaration.scope or (is_whole and not declaration.conditional):
            return [declaration]
        return [each for each in await self._declared(declaration.name) if self.key(each) == self.key(declaration)]

    async def _edges(self, sites: Sequence[Occurrence]) -> list[Edge]:
        job = self._job
        asked = [each for each in sites if not each.role.declaration]
        answers = await job.servers.definitions(asked, job.budget)
        self._job.budget.check()
        job.remarks.gaps |= answers.gaps(asked)
        new = {(at, site.name) for site in answers for at in answers.at(site)} - self._meanings.keys()
        self._meanings |= await meanings_of(job, takewhile(lambda _: not job.budget.is_spent, new))
        job.budget.check()
        edges = []
        for site in sites:
            targets = await self._targets(site, answers.at(site))
            edges += [Edge(holder_of(site.role), site, callee, how) for callee, how in targets.items()]
        self._job.budget.check()
        return edges

    async def _targets(self, site: Occurrence, definitions: Sequence[Location]) -> Targets:
        """What a place may run."""
        role, files = site.role, self._job.files
        if parameter := role.declaration:
            fixtures = (each for each in await self._declared(site.name) if "injected" in each.marks)
            return {each: How.CALL for each in fixtures if self._language.visibility.injects(each, parameter)}
        meanings = [each for at in definitions if isinstance(each := self._meanings[at, site.name], Declaration)]
        paths = list(map(files.path_of, definitions))
        is_called, is_own = role.called or role.constructed, not files.are_foreign(definitions)
        if not definitions or (is_own and not meanings and paths == [site.path]):  # it stops at an import
            return await self._by_name_alone(site)
        if is_called and not is_own:
            self.into_libraries.add(site)
        targets = Targets()
        for meaning in meanings:
            runs = is_called or "getter" in meaning.marks
            if files.is_own(meaning.path):
                targets |= await self._own_targets(site, meaning, runs=runs)
            if meaning.is_member and meaning.sort is not Sort.TYPE and (runs or meaning.sort is Sort.FUNCTION):
                for each, how in (await self._overrides_of(site, meaning)).items():
                    targets.setdefault(each, how if runs or not how.is_sure else How.PASSED)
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
        return [each for each in found if self._job.files.is_own(each.path)]

    async def _overrides_of(self, site: Occurrence, member: Declaration) -> Targets:
        key = member, is_of_the_base(site), class_that_calls_itself(site)
        if key not in self._overrides:
            namesakes = [each for each in await self._declared(member.name) if each.is_member]
            kin = await overrides_run_by(site, member, namesakes, self._kinship)
            is_own = self._job.files.is_own(member.path)
            self._overrides[key] = {
                each.declaration: How.OVERRIDE if each.sure and is_own else How.CALLBACK for each in kin
            }
        return self._overrides[key]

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
        if name not in self._named:
            self._job.budget.check()
            self._named[name] = await self._kinship.classes.named(name)
        return self._named[name]


def _may_run_something(role: Role) -> bool:
    if role.called or role.constructed:
        return not role.text and not role.declaration
    is_no_value = role.reserved or role.as_type or role.keyword or role.assigned
    return not (role.text or role.declaration or role.imported or is_no_value)


def _may_take_a_fixture(role: Role) -> bool:
    return bool(role.declaration and role.declaration.sort is Sort.PARAMETER)


def _sites_in(document: Document, body: Declaration) -> list[Occurrence]:
    """One for each name and receiver, without the locals and what a function inside it holds. It blocks."""
    start = body.offset + len(body.name)
    spans = [match.span() for match in _WORD.finditer(document.text, start, body.extent[1])]
    places = dict(zip((Occurrence(document, *span) for span in spans), document.roles_at(spans), strict=True))
    local = {place.name for place, role in places.items() if role.declaration and role.declaration.sort in _DATA}
    sites: dict[object, Occurrence] = {}
    for place, role in places.items():
        is_local = place.name in local and not role.member and not role.called
        if _may_run_something(role) and not is_local and holder_of(role) == body:
            is_overloaded = role.called and document.language.names.overloads
            receiver = place.before(40).split()[-1:] if role.member else ()
            sites.setdefault(place if is_overloaded else (place.name, role.called, *receiver), place)
    return list(sites.values())
