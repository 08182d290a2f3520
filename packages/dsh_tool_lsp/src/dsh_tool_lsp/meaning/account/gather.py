"""Gathering the facts about the places that the server has not linked, and having each judged."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from dsh_lsp import Location, Server
from dsh_lsp.kit.threads import are_many, each_in_thread, sized
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index, Roles
from dsh_tool_lsp.code.languages.catalogue import last_extension
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Role, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.account.judge import judge
from dsh_tool_lsp.meaning.account.known import At, Origin, PlaceFacts, Reach, Relation, Resolution, Subject, Unasked
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason, Verdict
from dsh_tool_lsp.meaning.servers import Answers, Failed, Servers

_MIN_PARSING_SECONDS = 5
_FEW_FILES = 50
_IN_STRINGS = (Reason.PATH, Reason.STRING, Reason.LOOKUP)
_NOT_FOR_A_SERVER = (*_IN_STRINGS, Reason.BUNDLE, Reason.ENCODING, Reason.UNSERVED, Reason.UNSURE)

Landings = dict[Occurrence, list[Occurrence | Relation]]
"""Where the definitions of each place lie. A relation stands for one that is not on the subject's name."""


class Relate(Protocol):
    async def __call__(
        self, others: Mapping[Occurrence, Role], stand_ins: Collection[Occurrence], budget: Budget
    ) -> Mapping[Occurrence, Relation]: ...


class Allowance(NamedTuple):
    """`seconds` is what each step may take while much is left to do. With little left, it uses the call's own time."""

    budget: Budget
    seconds: float

    def short(self) -> Budget:
        return self.budget.half(at_most=self.seconds)

    def long(self) -> Budget:
        return self.budget.half() if self.seconds else Budget(0)


class Gathering:
    """`server` is the subject's. `is_ours` says of a definition elsewhere that it is the subject all the same."""

    def __init__(
        self,
        files: Files,
        index: Index,
        servers: Servers,
        server: Server | None,
        subject: Subject,
        allowance: Allowance,
        is_ours: Callable[[Location], bool] = lambda _: False,
    ) -> None:
        self._files, self._index, self._servers, self._server = files, index, servers, server
        self._subject, self._allowance, self._is_ours = subject, allowance, is_ours
        self._about: dict[Document, tuple[Reach, Unasked]] = {}

    async def verdicts(
        self, places: Sequence[Occurrence], linked: Collection[Occurrence], relate: Relate
    ) -> dict[Occurrence, Verdict]:
        """`places` come likeliest first."""
        index, allowance, large = self._index, self._allowance, are_many(places)
        code = await sized(lambda: self._to_parse(places), large=large)
        roles = await index.roles(code, allowance.budget.little(at_most=max(allowance.seconds, _MIN_PARSING_SECONDS)))
        by_syntax = ((each, judge(self._subject, self._facts(each, roles))) for each in places)
        verdicts = await sized(lambda: dict(by_syntax), large=large)
        unsettled = [each for each, verdict in verdicts.items() if self._needs_a_server(each, verdict)]
        if not unsettled or not self._subject.resolves:
            return verdicts
        asked = [each for each in unsettled if not self._is_plainly_another_member(each, roles[each])]
        answers = await self._ask(asked)
        landings = await self._land(answers)
        others = {at for some in landings.values() for at in some if isinstance(at, Occurrence)}
        roles.update(await index.roles([*answers, *others], allowance.budget.half()))
        others.update(each for each in unsettled if roles[each].declaration)
        stand_ins = await self._stand_ins(landings, linked, roles)
        relations = await relate({each: roles[each] for each in others}, stand_ins, allowance.long())

        def verdict_on(place: Occurrence) -> Verdict:
            facts = self._facts(place, roles)._replace(relation=relations.get(place, Relation.UNKNOWN))
            if place in answers:
                facts = facts._replace(resolution=_resolution(place, facts.role, answers, landings, relations))
            elif self._is_plainly_another_member(place, facts.role):
                facts = facts._replace(resolution=At((Relation.ITSELF,)))
            return judge(self._subject, facts)

        return verdicts | await sized(lambda: {each: verdict_on(each) for each in unsettled}, large=large)

    def _facts(self, place: Occurrence, roles: Roles) -> PlaceFacts:
        reach, unasked = self._of_document(place.document)
        return PlaceFacts(place, reach, role=roles[place], resolution=unasked)

    def _of_document(self, document: Document) -> tuple[Reach, Unasked]:
        if document not in self._about:
            its_server = self._files.server_for(document.path)
            unasked = Unasked.NOT_YET if its_server else Unasked.NO_SERVER
            self._about[document] = reach_of(self._files, document, self._subject.language, self._server), unasked
        return self._about[document]

    def _to_parse(self, places: Sequence[Occurrence]) -> list[Occurrence]:
        """Another language's files come last, since nothing in them is listed."""
        reaches = [(self._of_document(each.document)[0], each) for each in places]
        own = [each for reach, each in reaches if reach in (Reach.OWN, Reach.SIBLING)]
        return own + [each for reach, each in reaches if reach is Reach.FOREIGN]

    def _needs_a_server(self, place: Occurrence, verdict: Verdict) -> bool:
        is_served = self._of_document(place.document)[1] is Unasked.NOT_YET
        return is_served and isinstance(verdict, Possible) and verdict.reason not in _NOT_FOR_A_SERVER

    def _is_plainly_another_member(self, place: Occurrence, role: Role) -> bool:
        """The declaration of a member is judged by its class, and the server has nothing to add."""
        here, document, own = role.declaration, place.document, self._subject.declarations
        if not (here and here.is_member and here.sound and own) or role.shorthand or role.in_typed_literal:
            return False
        inheritance = document.language.inheritance
        if inheritance.implicit_interfaces and inheritance.may_be_left_out(document.path, document.text):
            return False
        return all(here.containers[-1:] != each.containers[-1:] for each in own)

    async def _ask(self, places: Sequence[Occurrence]) -> Answers:
        """If the rest can be done in the call's own time, at the pace so far, it is."""
        allowance, servers, began = self._allowance, self._servers, time.monotonic()
        is_little = len(by_document(places)) <= _FEW_FILES
        answers = await servers.definitions(places, allowance.long() if is_little else allowance.short())
        rest, more = [each for each in places if each not in answers], allowance.long()
        needed = (time.monotonic() - began) * len(rest) / max(len(answers), 1)
        if rest and not is_little and needed < more.seconds_left * 0.6:
            answers |= await servers.definitions(rest, more)
        return answers

    async def _land(self, answers: Answers) -> Landings:
        answered = [each for each in answers if answers.has(each)]
        landings = await each_in_thread(lambda place: list(map(self._landing, answers.at(place))), answered)
        for place, landed in landings.items():  # a server may stop at an import, of which it can say more when asked
            if any(isinstance(at, Occurrence) and Relation.SAME in landings.get(at, ()) for at in landed):
                landings[place] = [Relation.SAME]
        return landings

    def _landing(self, location: Location) -> Occurrence | Relation:
        if self._subject.origin is not Origin.OWN and self._is_ours(location):
            return Relation.SAME
        if found := self._files.occurrence_at(location, self._subject.name):
            return found
        if self._is_ours(location):
            return Relation.SAME
        path = self._files.path_of(location)
        for own in self._subject.declarations:  # a call of a class may resolve to its constructor
            if own.sort is Sort.TYPE and own.path == path and own.lines[0] <= location.range.start.line <= own.lines[1]:
                return Relation.DEAD_END
        return Relation.OTHER_NAME

    async def _stand_ins(self, landings: Landings, linked: Collection[Occurrence], roles: Roles) -> set[Occurrence]:
        """Beside an import of the subject under a condition, another import of the name takes its place."""
        switched = [each for each in landings if roles[each].imported and roles[each].conditional]
        documents = {each.document for each in switched}
        beside = [each for each in linked if each.document in documents]
        ours = await self._index.roles(beside, self._allowance.budget)
        homes = {place.document for place, role in ours.items() if role.imported and role.conditional}
        homes |= {each.document for each in switched if not landings[each]}
        landed = (at for each in switched if each.document in homes for at in landings[each])
        return {at for at in landed if isinstance(at, Occurrence) and at not in linked}


def reach_of(files: Files, document: Document, language: Language, server: Server | None) -> Reach:
    """What a file is to a symbol of a language, which a server answers for."""
    is_of_its_family = language.family and document.language.family == language.family
    if is_of_its_family or (server and files.server_for(document.path) is server):
        return Reach.OWN
    if last_extension(document.path) in language.named_in:
        return Reach.SIBLING
    return Reach.FOREIGN if document.language.syntax.grammar else Reach.DOCUMENT


def _resolution(
    place: Occurrence, role: Role, answers: Answers, landings: Landings, relations: Mapping[Occurrence, Relation]
) -> Resolution:
    answer = answers[place]
    if isinstance(answer, Failed):
        return answer
    if landings[place] == [place]:  # a server that cannot follow a shorthand gives it back
        return At(()) if role.shorthand else At((Relation.ITSELF,))
    return At(tuple(at if isinstance(at, Relation) else relations[at] for at in landings[place]))
