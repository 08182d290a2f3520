"""Gathering the facts about the places that the server has not linked. All the I/O of an account is here."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from dsh_lsp import Location, Server
from dsh_lsp.kit.threads import Check, in_thread, sized
from dsh_tool_lsp.account.facts import At, Facts, Reach, Relation, Resolution, Subject, Unasked
from dsh_tool_lsp.account.judge import judge
from dsh_tool_lsp.account.search import reach_of
from dsh_tool_lsp.account.verdicts import Possible, Reason, Verdict
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.languages.values import Sort
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.servers import Answers, Failed, Servers
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Document, Occurrence, by_document

_PARSING_SHARE, _ASKING_SHARE, _FAMILY_SHARE = 0.25, 0.6, 0.7
_MIN_PARSING_SECONDS = 5
_FEW_FILES = 50
_MANY_PLACES = 200
_NOT_FOR_A_SERVER = (Reason.PATH, Reason.BUNDLE, Reason.ENCODING, Reason.UNSERVED, Reason.UNSURE)

Landings = dict[Occurrence, list[Occurrence | Relation]]
"""Where the definitions of each place lie. A relation stands for one that is not on the subject's name."""


class Relate(Protocol):
    async def __call__(
        self, others: Collection[Occurrence], stand_ins: Collection[Occurrence], budget: Budget
    ) -> Mapping[Occurrence, Relation]: ...


class Allowance(NamedTuple):
    """`seconds` is what each step may take while much is left to do. With little left, it uses the call's own time."""

    budget: Budget
    seconds: float

    def part(self, share: float) -> Budget:
        return self.budget.part(share, at_most=self.seconds)

    def long_part(self, share: float) -> Budget:
        return self.budget.part(share if self.seconds else 0)


class Gathering:
    """`is_ours` says of a definition under another name that it is the subject all the same."""

    def __init__(
        self,
        files: Files,
        servers: Servers,
        server: Server,
        subject: Subject,
        allowance: Allowance,
        is_ours: Callable[[Location], bool] | None = None,
    ) -> None:
        self._files, self._servers, self._server = files, servers, server
        self._subject, self._allowance, self._is_ours = subject, allowance, is_ours
        self._about: dict[Document, tuple[Reach, Unasked]] = {}

    async def verdicts(
        self, places: Sequence[Occurrence], linked: Collection[Occurrence], relate: Relate
    ) -> dict[Occurrence, Verdict]:
        """`places` come likeliest first."""
        large = len(places) > _MANY_PLACES
        code = await sized(lambda: self._to_parse(places), large=large)
        parsing = max(self._allowance.seconds, _MIN_PARSING_SECONDS)
        await learn_roles(code, self._allowance.budget.part(_PARSING_SHARE, at_most=parsing))
        verdicts = await sized(lambda: self._judge(places, self._facts), large=large)
        unsettled = [each for each, verdict in verdicts.items() if _needs_a_server(verdict)]
        if not unsettled or not self._subject.resolves:
            return verdicts
        answers = await self._ask([each for each in unsettled if not self._is_plainly_another_member(each)])
        landings = await in_thread(lambda check: self._land(answers, check))
        others = {at for some in landings.values() for at in some if isinstance(at, Occurrence)}
        await learn_roles([*answers, *others], self._allowance.budget.part(0.5))
        others.update(each for each in unsettled if each.role.declaration)
        stand_ins = await self._stand_ins(landings, linked)
        relations = await relate(others, stand_ins, self._allowance.long_part(_FAMILY_SHARE))

        def facts(place: Occurrence) -> Facts:
            known = self._facts(place)._replace(relation=relations.get(place, Relation.UNKNOWN))
            if place in answers:
                return known._replace(resolution=_resolution(place, answers, landings, relations))
            if self._is_plainly_another_member(place):
                return known._replace(resolution=At((known.relation,)))
            return known

        return verdicts | await sized(lambda: self._judge(unsettled, facts), large=large)

    def _judge(self, places: Sequence[Occurrence], facts: Callable[[Occurrence], Facts]) -> dict[Occurrence, Verdict]:
        return {each: judge(self._subject, facts(each)) for each in places}

    def _facts(self, place: Occurrence) -> Facts:
        document = place.document
        if document not in self._about:
            unasked = Unasked.NOT_YET if self._files.server_for(document.path) else Unasked.NO_SERVER
            self._about[document] = reach_of(document, self._subject.language, self._server, self._files), unasked
        reach, unasked = self._about[document]
        return Facts(place, reach, role=place.role, resolution=unasked)

    def _to_parse(self, places: Sequence[Occurrence]) -> list[Occurrence]:
        """Another language's files come last, since nothing in them is listed."""
        reaches = [(self._facts(each).reach, each) for each in places]
        own = [each for reach, each in reaches if reach in (Reach.OWN, Reach.SIBLING)]
        return own + [each for reach, each in reaches if reach is Reach.FOREIGN]

    def _is_plainly_another_member(self, place: Occurrence) -> bool:
        """The declaration of a member is judged by its class, and the server has nothing to add."""
        here, document, own = place.role.declaration, place.document, self._subject.declarations
        if not (here and here.is_member and here.sound and own) or place.role.shorthand:
            return False
        if document.language.implicit_interfaces and document.language.may_be_left_out(document.path, document.text):
            return False
        return all(here.containers[-1:] != each.containers[-1:] for each in own)

    async def _ask(self, places: Sequence[Occurrence]) -> Answers:
        """If the rest can be done in the call's own time, at the pace so far, it is."""
        allowance, began = self._allowance, time.monotonic()
        is_little = len(by_document(places)) <= _FEW_FILES
        first = allowance.long_part(_ASKING_SHARE) if is_little else allowance.part(_ASKING_SHARE)
        answers = await self._servers.definitions(places, first)
        rest, more = [each for each in places if each not in answers], allowance.long_part(_ASKING_SHARE)
        needed = (time.monotonic() - began) * len(rest) / max(len(answers), 1)
        if rest and not is_little and needed < more.seconds_left / 2:
            answers |= await self._servers.definitions(rest, more)
        return answers

    def _land(self, answers: Answers, check: Check) -> Landings:
        landings: Landings = {}
        for place, locations in answers.items():
            check()
            if not isinstance(locations, Failed):
                landings[place] = list(map(self._landing, locations))
        for place, landed in landings.items():  # a server may stop at an import, of which it can say more when asked
            if any(isinstance(at, Occurrence) and Relation.SAME in landings.get(at, ()) for at in landed):
                landings[place] = [Relation.SAME]
        return landings

    def _landing(self, location: Location) -> Occurrence | Relation:
        if found := self._files.occurrence_at(location, self._subject.name):
            return found
        if self._is_ours and self._is_ours(location):
            return Relation.SAME
        path = self._files.namer.path_of(location.uri)
        for own in self._subject.declarations:  # a call of a class may resolve to its constructor
            if own.sort is Sort.TYPE and own.path == path and own.lines[0] <= location.range.start.line <= own.lines[1]:
                return Relation.DEAD_END
        return Relation.OTHER_NAME

    async def _stand_ins(self, landings: Landings, linked: Collection[Occurrence]) -> set[Occurrence]:
        """Beside an import of the subject under a condition, another import of the name takes its place."""
        switched = [each for each in landings if each.role.imported and each.role.conditional]
        documents = {each.document for each in switched}
        ours = [each for each in linked if each.document in documents]
        await learn_roles(ours, self._allowance.budget)
        homes = {each.document for each in ours if each.role.imported and each.role.conditional}
        homes |= {each.document for each in switched if not landings[each]}
        landed = (at for each in switched if each.document in homes for at in landings[each])
        return {at for at in landed if isinstance(at, Occurrence) and at not in linked}


def _needs_a_server(verdict: Verdict) -> bool:
    return isinstance(verdict, Possible) and verdict.reason not in _NOT_FOR_A_SERVER


def _resolution(
    place: Occurrence, answers: Answers, landings: Landings, relations: Mapping[Occurrence, Relation]
) -> Resolution:
    answer = answers[place]
    if isinstance(answer, Failed):
        return answer
    if place.role.shorthand and landings[place] == [place]:  # a server that cannot follow one gives it back
        return At(())
    return At(tuple(at if isinstance(at, Relation) else relations[at] for at in landings[place]))
