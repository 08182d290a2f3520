"""The test files that reach some code by calls or by possible calls, and those that name a file themselves."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import partial
from itertools import islice

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.tests import Test, tests_in
from dsh_tool_lsp.jobs.tests.harness import is_a_test_file
from dsh_tool_lsp.jobs.tests.hits import Naming, TestHit, Way
from dsh_tool_lsp.meaning.calls.chains import Frontier, Reached
from dsh_tool_lsp.meaning.calls.graph import Edge, Graph, How
from dsh_tool_lsp.meaning.inquiry import Inquiry

_MAX_COST, _CHAINS_TRIED = 12, 20
# Each call may lie on a branch that the test does not take. In traced runs, a longer chain was a poor guide.
_LONGEST_SURE_CHAIN = 4
# Once so many files are near, a longer chain changes nothing about what to run first.
_ENOUGH_FILES, _COST_ONCE_ENOUGH = 20, 5
_COST_OF_A_GUESS = 2
_SECONDS_FOR_FAR_ONES = 15


class TestFinder:
    """Of the code of one language."""

    def __init__(self, inquiry: Inquiry, language: Language) -> None:
        self._inquiry, self._language = inquiry, language
        self._namings: dict[Hashable, Naming] = {}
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
        """It blocks."""
        self.hits.setdefault(hit.test.document, []).append(hit._replace(test=self._shown_for(hit.test)))

    def _shown_for(self, place: Occurrence) -> Occurrence:
        """A function that prepares tests gives way to the first of its class, or else of its file."""
        document, preparing = place.document, place.document.language.testing.preparing
        if not is_like(preparing, place.name):
            return place
        tests = [each.place for each in self.tests_in(document) if not is_like(preparing, each.place.name)]
        classes = (each for each in document.facts.declarations if each.sort is Sort.TYPE)
        around = [each for each in classes if each.holds(place.path, place.start)]
        own = [test for test in tests if all(each.holds(test.path, test.start) for each in around)]
        return (own or tests or [place])[0]

    def drop_namesakes(self, importers: Collection[str]) -> None:
        """Once the imports are followed. If they lead to no test they may not resolve, and a name is the only guide."""
        loading = {test for test, hits in self.hits.items() if any(each.way >= Way.IMPORTS for each in hits)}
        if not self._language.modules.needs_import or not any(each.path in importers for each in loading):
            return
        for test in [each for each in self.hits if each not in loading and each.path not in importers]:
            self.hits[test] = [each for each in self.hits[test] if not each.needs_an_import]
            if not self.hits[test]:
                del self.hits[test]

    def add_own(self, naming: Naming) -> bool:
        """If it stands in a file of tests. True if no other test can go through it. It blocks."""
        document, test = naming.place.document, self.test_at(naming.place)
        if test or (self.tests_in(document) and is_a_test_file(self._inquiry.files, document.path)):
            way = Way.NAMES if naming.is_sure else Way.POSSIBLE_NAMES
            self.add(TestHit((test or self._test_after(naming.place)).place, way, naming.doubt, (), naming))
        return test is not None

    def _test_after(self, place: Occurrence) -> Test:
        tests = self.tests_in(place.document)
        return next((each for each in tests if each.end > place.start), tests[-1])

    async def follow_calls(
        self, starts: Sequence[Declaration], readers: Mapping[Declaration, Naming], gone: Collection[str]
    ) -> None:
        """`gone` are names that are no longer declared. Whatever still writes one may have called it.

        `readers` name a file. They are followed unless enough tests do that themselves.
        """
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
            self.add(TestHit(test.place, Way.POSSIBLE_CALLS, 1, [place.name], needs_an_import=True))

    def _take_in(self, graph: Graph, search: Frontier, edges: Sequence[Edge], _: object) -> None:
        for edge in edges:
            test, tests = self.test_at(edge.site), self.tests_in(edge.site.document)
            is_around_tests = bool(tests) and (edge.caller is None or edge.caller.sort is not Sort.FUNCTION)
            if test or (is_around_tests and is_a_test_file(self._inquiry.files, edge.site.path)):
                key: Hashable = graph.key(edge.callee)
                chains = islice(search.chains_of(key), _CHAINS_TRIED)
                chain = edge, *min(chains, key=lambda chain: not all(each.how.is_sure for each in chain))
                is_sure = len(chain) <= _LONGEST_SURE_CHAIN and all(each.how.is_sure for each in chain)
                naming = self._namings.get(graph.key(chain[-1].callee))
                way = Way.CALLS if is_sure and (naming is None or naming.is_sure) else Way.POSSIBLE_CALLS
                cost, through = search.reached[key].cost + edge.cost, [each.callee.qualified for each in chain]
                hit = TestHit((test or self._test_after(edge.site)).place, way, cost, through, naming)
                self.add(hit._replace(needs_an_import=any(map(_takes_a_receiver_for_a_module, chain))))

    def _go_on_from_its_class(self, search: Frontier, reached: Reached) -> None:
        """A method that no code surely calls may be called by a library, or by a computed name."""
        member = reached.declaration
        if member.owner and member.owner.name:
            edge = Edge(member.owner, self._inquiry.files.occurrence_of(member), member, How.CALLBACK)
            search.offer(Reached(member.owner, reached.cost + edge.cost, reached.calls + 1, [edge]))


def _takes_a_receiver_for_a_module(edge: Edge) -> bool:
    return edge.how in (How.UNTYPED, How.COMMON) and edge.site.role.member and not edge.callee.is_member
