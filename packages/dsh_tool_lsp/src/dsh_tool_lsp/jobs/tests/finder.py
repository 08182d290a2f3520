"""The test files that reach some code: by calls, by possible calls, and by imports."""

from collections.abc import Collection, Hashable, Sequence
from enum import IntEnum
from functools import partial
from itertools import islice
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.tests import Test, tests_in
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
_SECONDS_FOR_FAR_ONES, _ASKING_SECONDS = 15, 5


class Way(IntEnum):
    """The surest first."""

    CHANGED = 0
    CALLS = 1
    POSSIBLE_CALLS = 2
    IMPORTS = 3


class TestHit(NamedTuple):
    test: Occurrence
    way: Way
    cost: int
    through: Sequence[str] = ()
    """The functions or the modules on the way, from the test's end."""


class TestFinder:
    """Of the code of one language."""

    def __init__(self, inquiry: Inquiry, language: Language) -> None:
        self._inquiry, self._language = inquiry, language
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

    async def follow_calls(self, starts: Sequence[Declaration], gone: Collection[str]) -> None:
        """`gone` are names that are no longer declared. Whatever still writes one may have called it."""
        inquiry = self._inquiry.aside(self._inquiry.budget.half(at_most=_SECONDS_FOR_FAR_ONES))
        graph = Graph(inquiry, self._language)
        search = Frontier(graph, starts, is_forward=False)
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
                way = Way.CALLS if is_sure else Way.POSSIBLE_CALLS
                following = test or next((each for each in tests if each.end > edge.site.start), tests[-1])
                cost = search.reached[key].cost + edge.cost
                self.add(TestHit(following.place, way, cost, [each.callee.qualified for each in chain]))

    def _is_product_code(self, document: Document) -> bool:
        """Some languages keep tests in the file of what they test."""
        return not document.language.testing.is_test_file(relative(document.path, self._inquiry.files.workspace))

    def _go_on_from_its_class(self, search: Frontier, reached: Reached) -> None:
        """A method that no code surely calls may be called by a library, or by a computed name."""
        member = reached.declaration
        if member.owner and member.owner.name:
            edge = Edge(member.owner, self._inquiry.files.occurrence_of(member), member, How.CALLBACK)
            search.offer(Reached(member.owner, reached.cost + edge.cost, reached.calls + 1, [edge]))

    async def follow_imports(self, paths: Collection[str]) -> None:
        """At any remove. Where a language needs no imports, a file that writes another's name counts."""
        inquiry, files = self._inquiry, self._inquiry.files
        everything = (await inquiry.index.writers([""], self._language)).items
        documents = (await inquiry.index.parsed(everything, inquiry.budget.most())).items
        links = await inquiry.index.links(
            documents, {*paths, *(each.path for each in documents)}, inquiry.budget.most()
        )
        users = await in_thread(lambda check: Users(files, documents, links.items, check))
        through, newest = {path: [files.name_of(path)] for path in paths}, sorted(paths)
        while newest:
            found = {user: path for user, path in (await self._users_of(users, newest)).items() if user not in through}
            through |= {user: [files.name_of(user), *through[path]] for user, path in found.items()}
            newest = sorted(found)

        def take_in(document: Document) -> None:
            way, test = through[document.path], self._first_test(document, users)
            if test and document.path not in paths:
                self.add(TestHit(test, Way.IMPORTS, len(way) - 1, way[1:]))
            elif test and document not in self.hits:
                self.add(TestHit(test, Way.IMPORTS, 0, way))

        await each_in_thread(take_in, [each for each in documents if each.path in through])

    async def _users_of(self, users: Users, paths: Sequence[str]) -> dict[str, str]:
        """For each, one of the paths that it uses."""
        inquiry, importing = self._inquiry, await each_in_thread(users.importing, paths)
        used = {link: path for path, links in importing.items() for link in links}
        kept = await without_libraries(
            inquiry.files, inquiry.servers, list(used), inquiry.budget.little(at_most=_ASKING_SECONDS)
        )
        others = await in_thread(
            lambda _: {user.path: path for path in paths for user in users.without_an_import(path)}
        )
        return others | {link.path: used[link] for link in kept}

    def _first_test(self, document: Document, users: Users) -> Occurrence | None:
        """A test file that shows no test makes them as it runs, unless it is a helper, which other files use."""
        if tests := self.tests_in(document):
            return tests[0].place
        if self._is_product_code(document):
            return None
        return None if users.has_any(document.path) else Occurrence(document, 0, 0)
