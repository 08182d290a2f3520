"""The test files that reach some code: by calls, by possible calls, by imports, and by what a runner loads."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.code.languages.suites import Suite
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.tests import Test, tests_in
from dsh_tool_lsp.jobs.tests.harness import Harness
from dsh_tool_lsp.jobs.tests.hits import Naming, TestHit, Tie, Way
from dsh_tool_lsp.jobs.tests.sought import is_test_code
from dsh_tool_lsp.jobs.tests.unimported import tests_that_may_load
from dsh_tool_lsp.jobs.tests.users import Users
from dsh_tool_lsp.meaning.calls.chains import Frontier, Reached
from dsh_tool_lsp.meaning.calls.graph import Edge, Graph, How
from dsh_tool_lsp.meaning.imports import without_libraries
from dsh_tool_lsp.meaning.inquiry import Inquiry

_MAX_COST, _CHAINS_TRIED = 12, 20
# Each call may lie on a branch that the test does not take. In traced runs, a longer chain was a poor guide.
_LONGEST_SURE_CHAIN = 4
# Once so many files are near, a longer chain changes nothing about what to run first.
_ENOUGH_FILES, _COST_ONCE_ENOUGH = 20, 5
_COST_OF_A_GUESS = 2
_SECONDS_FOR_FAR_ONES, _ASKING_SECONDS = 15, 5


class _Route(NamedTuple):
    """From a file along its imports."""

    files: Sequence[str]
    naming: Naming | None

    def from_file(self, name: str) -> "_Route":
        return _Route([name, *self.files], self.naming)


class TestFinder:
    """Of the code of one language."""

    def __init__(self, inquiry: Inquiry, harness: Harness) -> None:
        self._inquiry, self._language, self._harness = inquiry, harness.language, harness
        self._namings: dict[Hashable, Naming] = {}
        self.loaded: dict[str, set[Suite]] = {}
        """The files on the way that a runner reads, each with those of its suites that have a test."""
        self._tests: dict[Document, list[Test]] = {}
        self.hits: dict[Document, list[TestHit]] = {}
        self.followed_to: float | None = None
        """If the time ran out, the length up to which all chains were followed."""

    def tests_in(self, document: Document) -> list[Test]:
        """It blocks."""
        if document not in self._tests:
            self._tests[document] = tests_in(document, relative(document.path, self._inquiry.files.workspace))
        return self._tests[document]

    def test_at(self, place: Occurrence) -> Test | None:
        """It blocks."""
        tests = self.tests_in(place.document)
        return next((each for each in tests if each.place.start <= place.start < each.end), None)

    def add(self, hit: TestHit) -> None:
        self.hits.setdefault(hit.test.document, []).append(hit)

    def add_own(self, naming: Naming) -> bool:
        """If it stands in a file of tests. True if no other test can go through it. It blocks."""
        document, test = naming.place.document, self.test_at(naming.place)
        if test or (self.tests_in(document) and not self._is_product_code(document)):
            way = Way.NAMES if naming.is_sure else Way.POSSIBLE_NAMES
            self.add(TestHit((test or self._test_after(naming.place)).place, way, naming.doubt, (), naming))
        return test is not None

    def _test_after(self, place: Occurrence) -> Test:
        tests = self.tests_in(place.document)
        return next((each for each in tests if each.end > place.start), tests[-1])

    async def follow_calls(
        self, starts: Sequence[Declaration], readers: Mapping[Declaration, Naming], gone: Collection[str]
    ) -> None:
        """`gone` are names that are no longer declared. Whatever still writes one may have called it."""
        inquiry = self._inquiry.aside(self._inquiry.budget.half(at_most=_SECONDS_FOR_FAR_ONES))
        graph = Graph(inquiry, self._language)
        search = Frontier(graph, starts, is_forward=False)
        for reader, naming in readers.items() if len(self.hits) < _ENOUGH_FILES else ():
            if graph.key(reader) not in search.reached:
                self._namings[graph.key(reader)] = naming
                search.offer(Reached(reader, 0 if naming.is_sure else _COST_OF_A_GUESS, 0, []))
        try:
            for place in await graph.places_of(gone):
                if not place.role.text:
                    await in_thread(partial(self._add_writer, place))
            while search.radius < (_MAX_COST if len(self.hits) < _ENOUGH_FILES else _COST_ONCE_ENOUGH):
                known = len(search.dead_ends)
                edges = await search.step()
                await in_thread(partial(self._take_in, graph, search, edges))
                for each in search.dead_ends[known:]:
                    self._go_on_from_its_class(search, search.reached[graph.key(each)])
        except OutOfTime:
            self.followed_to = search.radius
        inquiry.remarks.gaps.discard(Gap(Cause.NO_TIME))
        self._inquiry.remarks.take_over(inquiry.remarks)

    def _add_writer(self, place: Occurrence, _: object) -> None:
        if test := self.test_at(place) or next(iter(self.tests_in(place.document)), None):
            self.add(TestHit(test.place, Way.POSSIBLE_CALLS, 1, [place.name]))

    def _take_in(self, graph: Graph, search: Frontier, edges: Sequence[Edge], _: object) -> None:
        for edge in edges:
            test, tests = self.test_at(edge.site), self.tests_in(edge.site.document)
            is_around_tests = bool(tests) and (edge.caller is None or edge.caller.sort is not Sort.FUNCTION)
            if test or (is_around_tests and not self._is_product_code(edge.site.document)):
                key: Hashable = graph.key(edge.callee)
                chains = islice(search.chains_of(key), _CHAINS_TRIED)
                chain = edge, *min(chains, key=lambda chain: not all(each.how.is_sure for each in chain))
                is_sure = len(chain) <= _LONGEST_SURE_CHAIN and all(each.how.is_sure for each in chain)
                naming = self._namings.get(graph.key(chain[-1].callee))
                way = Way.CALLS if is_sure and (naming is None or naming.is_sure) else Way.POSSIBLE_CALLS
                cost, through = search.reached[key].cost + edge.cost, [each.callee.qualified for each in chain]
                self.add(TestHit((test or self._test_after(edge.site)).place, way, cost, through, naming))

    def _is_product_code(self, document: Document) -> bool:
        """Some languages keep tests in the file of what they test."""
        return not document.language.testing.is_test_file(relative(document.path, self._inquiry.files.workspace))

    def _go_on_from_its_class(self, search: Frontier, reached: Reached) -> None:
        """A method that no code surely calls may be called by a library, or by a computed name."""
        member = reached.declaration
        if member.owner and member.owner.name:
            edge = Edge(member.owner, self._inquiry.files.occurrence_of(member), member, How.CALLBACK)
            search.offer(Reached(member.owner, reached.cost + edge.cost, reached.calls + 1, [edge]))

    async def follow_imports(self, starts: Mapping[str, Naming | None]) -> None:
        """At any remove. Where a language needs no imports, a file that writes another's name counts."""
        inquiry, files = self._inquiry, self._inquiry.files
        everything = (await inquiry.index.writers([""], self._language)).items
        documents = (await inquiry.index.parsed(everything, inquiry.budget.most())).items
        links = await inquiry.index.links(
            documents, {*filter(self._is_code, starts), *(each.path for each in documents)}, inquiry.budget.most()
        )
        users = await in_thread(lambda check: Users(files, documents, links.items, check))
        routes = {path: _Route([files.name_of(path)], naming) for path, naming in starts.items()}
        newest = sorted(filter(self._is_code, starts))
        while newest:
            found = {user: path for user, path in (await self._users_of(users, newest)).items() if user not in routes}
            routes |= {user: routes[path].from_file(files.name_of(user)) for user, path in found.items()}
            newest = sorted(found)
        await self._add_loaders(documents, routes, users)
        loaded: dict[str, list[tuple[str, Suite]]] = {}
        for path in routes:
            for suite in self._harness.suites.get(path, ()):
                loaded.setdefault(suite.folder, []).append((path, suite))

        def take_in(document: Document) -> None:
            around = (
                each for folder in files.premises.own_folders_above(document.path) for each in loaded.get(folder, ())
            )
            run_with = [(path, suite) for path, suite in around if suite.holds(document.path, files.premises)]
            route = routes.get(document.path)
            test = self._first_test(document, users) if route or run_with else None
            if test and route and document.path not in starts:
                self.add(TestHit(test, Way.IMPORTS, len(route.files) - 1, route.files[1:], route.naming))
            elif test and route and document not in self.hits:
                self.add(TestHit(test, Way.IMPORTS, 0, route.files, route.naming))
            if test and run_with:
                path, suite = min(run_with, key=lambda each: len(routes[each[0]].files))
                self.add(TestHit(test, Way.LOADED, len(routes[path].files), *routes[path]))
                for path, suite in run_with:
                    self.loaded.setdefault(path, set()).add(suite)

        await each_in_thread(take_in, documents)

    async def _add_loaders(self, documents: Sequence[Document], routes: Mapping[str, _Route], users: Users) -> None:
        files = self._inquiry.files

        def sort_out(_: object) -> tuple[list[str], list[Document]]:
            own = (each for each in routes if self._is_code(each) and each not in self._harness.suites)
            modules = (each for each in own if not is_test_code(files, each))
            unimported = [
                each for each in modules if all(is_test_code(files, user.path) for user in users.all_of(each))
            ]
            unreached = (each for each in documents if unimported and each.path not in routes)
            return unimported, [each for each in unreached if not self._is_product_code(each)]

        def take_in(document: Document) -> None:
            if test := self._first_test(document, users):
                route = routes[loaders[document]]
                shown = (*route.files, *(route.naming.shown if route.naming else ()))
                self.add(TestHit(test, Way.IMPORTS, len(route.files), (), Naming(test, Tie.MAY_LOAD, shown, False)))

        loaders = await tests_that_may_load(self._inquiry, *await in_thread(sort_out))
        await each_in_thread(take_in, loaders)

    def _is_code(self, path: str) -> bool:
        return self._inquiry.files.language(path).family == self._language.family

    async def _users_of(self, users: Users, paths: Sequence[str]) -> dict[str, str]:
        """For each, one of the paths that it uses."""
        inquiry, importing = self._inquiry, await each_in_thread(users.importing, paths)
        used = {link: path for path, links in importing.items() for link in links}
        kept = await without_libraries(
            inquiry.files, inquiry.servers, list(used), inquiry.budget.little(at_most=_ASKING_SECONDS)
        )
        unloaded = [each for each in paths if each not in self._harness.suites]
        others = await in_thread(
            lambda _: {user.path: path for path in unloaded for user in users.without_an_import(path)}
        )
        return others | {link.path: used[link] for link in kept}

    def _first_test(self, document: Document, users: Users) -> Occurrence | None:
        """A test file that shows no test makes them as it runs, unless it is a helper, which other files use."""
        if tests := self.tests_in(document):
            return tests[0].place
        if self._is_product_code(document) or document.path in self._harness.suites:
            return None
        return None if any(users.all_of(document.path)) else Occurrence(document, 0, 0)
