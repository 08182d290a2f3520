"""One verdict for each place where a name is written."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dsh_lsp import ErrorCode, Location, LspError, Position, Source
from dsh_lsp.kit.threads import sized
from dsh_lsp.model.requests import References
from dsh_tool_lsp.account.aliases import Aliases, may_rename
from dsh_tool_lsp.account.defaults import imports_of
from dsh_tool_lsp.account.evidence import Evidence
from dsh_tool_lsp.account.facts import Subject
from dsh_tool_lsp.account.gather import Allowance, Gathering
from dsh_tool_lsp.account.generated import accessor_calls
from dsh_tool_lsp.account.relations import Relations
from dsh_tool_lsp.account.search import find_everywhere
from dsh_tool_lsp.account.subject import Anchors, describe, find_anchors, meaning_of
from dsh_tool_lsp.account.verdicts import Linked, RuledOut, Verdict
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.remarks import cause_of
from dsh_tool_lsp.source.document import Occurrence, by_document

log = logging.getLogger(__name__)

_REFERENCES_SHARE = 0.85
_MANY_PLACES = 200


class Question(NamedTuple):
    source: Source
    position: Position


class Account:
    """The server's references at one or more declarations of a name, and a verdict on every match of that name."""

    def __init__(self, job: Job, questions: Sequence[Question], name: str) -> None:
        self._job, self._questions = job, questions
        self.language = job.files.of_source(questions[0].source).language
        self.name = self.language.bare(name)
        self.located: list[Location] = []
        """The server's own answer."""
        self.timed_out: LspError | None = None
        """Set if the server gave no references in time."""
        self.verdicts: dict[Occurrence, Verdict] = {}
        """For each match in the files that the call asks for."""
        self.by_other_names: dict[Occurrence, Verdict] = {}
        """The uses of the names that it is given, as far as they are linked or possible."""
        self.left_out = 0
        """The unlinked matches in other files."""
        self.linked: set[Occurrence] = set()
        """The matches that the server's references are on."""
        self.unnamed: list[Location] = []
        """The references that are on no match: an alias, or a call that is not written."""
        self.asked: list[Occurrence] = []
        self._anchors = Anchors()
        self._subject: Subject | None = None

    async def settle(self, *, is_beside: bool = False, searches: bool = True) -> "Account":
        """A position beside the name counts as the name only if the server took it so."""
        job = self._job
        if not (self.name and searches):
            await self._ask_for_references(may_time_out=False)
            await self._link()
            return self
        searching = asyncio.create_task(find_everywhere(job.files, self.name, self.language))
        try:
            await self._ask_for_references(may_time_out=not is_beside)
            await asyncio.wait([searching], timeout=job.budget.seconds_left * 0.7)
            if self.timed_out and not (searching.done() and searching.result()):
                raise self.timed_out  # with nothing to show, an answer would read as "none"
            if not searching.done():
                job.remarks.warn(f'there was no time to look where else "{self.name}" is written; call again')
            matches = searching.result() if searching.done() else []
        finally:
            searching.cancel()
        await self._link()
        if not (is_beside and not self.linked) and not await self._is_about_no_code():
            await self._judge(matches)
            await self._add_generated()
            await self._add_default_imports()
        return self

    async def subject(self) -> Subject:
        """It is only looked for when it is needed."""
        job = self._job
        if not self.asked:
            return Subject(self.name, self.language)
        if self._subject is None:
            budget = job.budget.part(0.5)
            await learn_roles((each for each in self.linked if each.document is self.asked[0].document), budget)
            self._anchors = await find_anchors(job.files, job.servers, self.asked, self.linked, budget)
            self._subject = await describe(
                job.files, self.asked[0], self._anchors.places, self.linked, resolves=bool(self.located)
            )
            self._subject = self._subject._replace(name=self.name)
        return self._subject

    async def evidence(self) -> Evidence:
        return Evidence(await self.subject(), self.linked, str(self._questions[0].source.path))

    async def _ask_for_references(self, *, may_time_out: bool) -> None:
        """A server that is too slow costs certainty, and not the answer."""
        job = self._job
        budget = job.budget.part(_REFERENCES_SHARE if may_time_out else 1)
        for source, position in self._questions:
            spot = str(source.path), position
            if any((job.files.namer.path_of(each.uri), each.range.start) == spot for each in self.located):
                continue
            try:
                self.located += (await job.servers.ask(References(source, position), budget)).locations
            except LspError as error:
                if error.code is not ErrorCode.TIMEOUT or not may_time_out:
                    raise
                job.remarks.warn(
                    f"the references are not the server's, only the matches in the text: {cause_of(error)}"
                )
                self.timed_out = error
                return

    async def _link(self) -> None:
        files = self._job.files

        def link() -> None:
            for source, position in self._questions:
                document = files.of_source(source)
                before = Position(position.line, max(position.character - 1, 0))  # it may be just past the name
                found = document.occurrence_in(position, position, self.name)
                if found := found or document.occurrence_in(before, position, self.name):
                    self.asked.append(found)
            for location in self.located:
                if found := files.occurrence_at(location, self.name):
                    self.linked.add(found)
                else:
                    self.unnamed.append(location)

        if self.name:
            is_read = all(files.namer.path_of(each.uri) in files.documents for each in self.located[:_MANY_PLACES])
            await sized(link, large=len(self.located) > _MANY_PLACES or not is_read)

    async def _is_about_no_code(self) -> bool:
        if self.located or self.timed_out:
            return False
        await learn_roles(self.asked, self._job.budget)
        return any(each.role.reserved or (each.role.text and not each.role.embedded) for each in self.asked)

    async def _judge(self, matches: Sequence[Occurrence]) -> None:
        job, large = self._job, len(matches) > _MANY_PLACES
        rest = await sized(lambda: self._set_aside_linked(matches), large=large)
        if not rest and not await may_rename(self.verdicts):
            return
        server, subject = job.servers.of(self._questions[0].source), await self.subject()
        if self.timed_out:
            subject = subject._replace(resolves=False, qualifiers=None)
        allowance = Allowance(job.budget.part(0.9), job.options.possible_uses_ms / 1000)
        evidence = await self.evidence()
        rest = await sized(lambda: evidence.likeliest_first(self._without_constructions(rest, subject)), large=large)
        relations = Relations(job.files, job.servers, subject, self._anchors.places, self.linked)
        gathering = Gathering(job.files, job.servers, server, subject, allowance, self._is_own_definition)
        self.verdicts |= await gathering.verdicts(rest, self.linked, relations.of)
        if subject.resolves:
            ours = self.linked.union(self._anchors.places)
            aliases = Aliases(job.files, job.servers, server, subject, ours, self.located, allowance)
            self.by_other_names = await aliases.uses(
                dict.fromkeys(self.linked, Linked()) | self.verdicts, job.selection.wants
            )
        if log.isEnabledFor(logging.DEBUG):
            self._log_rules()

    async def _add_generated(self) -> None:
        if not any(each.language.may_generate(each.text) for each in {place.document for place in self.linked}):
            return
        for declaration in (await self.subject()).declarations:
            self._add_unlinked(await accessor_calls(self._job, declaration))

    async def _add_default_imports(self) -> None:
        for module in sorted(await self.modules()):
            self._add_unlinked(await imports_of(self._job, module, self.name, self.located))

    def _add_unlinked(self, found: Mapping[Occurrence, Verdict]) -> None:
        for place, verdict in found.items():
            if place not in self.linked:
                (self.verdicts if place in self.verdicts else self.by_other_names)[place] = verdict

    async def modules(self) -> set[str]:
        """The files whose default export it is. A component is its own."""

        def exporting() -> set[str]:
            exports = self.language.exports_as_default
            return {each.document.path for each in self.linked if exports(each.document.text, *each.span)}

        found = await sized(exporting, large=len(self.linked) > _MANY_PLACES)
        return found | {each for each in self._anchors.unnamed if isinstance(each, str)}

    def _is_own_definition(self, location: Location) -> bool:
        return bool(self._anchors.unnamed) and meaning_of(self._job.files, location) in self._anchors.unnamed

    def _set_aside_linked(self, matches: Sequence[Occurrence]) -> list[Occurrence]:
        """Return the rest. In a file that is not UTF-8 the server's columns cannot be matched, so its lines are."""
        path_of, rest = self._job.files.namer.path_of, []
        lines = {(path_of(each.uri), each.range.start.line) for each in self.located}
        for document, some in by_document(matches).items():
            is_wanted = self._job.selection.wants(document.path)
            for each in some:
                is_linked = each in self.linked or (not document.utf8 and (document.path, each.position.line) in lines)
                if is_linked:
                    self.linked.add(each)
                if not is_wanted:
                    self.left_out += not is_linked
                elif is_linked:
                    self.verdicts[each] = Linked()
                else:
                    rest.append(each)
        return rest

    def _without_constructions(self, places: Sequence[Occurrence], subject: Subject) -> Sequence[Occurrence]:
        """In `Bell a(1)` a server puts the constructor's reference on `a`, and that stands for the name before it."""
        if not self.unnamed or not any("constructor" in each.marks for each in subject.declarations):
            return places
        lines = {(self._job.files.namer.path_of(each.uri), each.range.start.line) for each in self.unnamed}
        for each in places:
            if (each.document.path, each.position.line) in lines:
                self.verdicts[each] = Linked()
                self.linked.add(each)
        return [each for each in places if each not in self.linked]

    def _log_rules(self) -> None:
        for occurrence, verdict in self.verdicts.items():
            if isinstance(verdict, RuledOut):
                place = self._job.place(occurrence)
                log.debug("ruled out %s:%d:%d: %s", place.file.name, place.line, place.character, verdict.rule)
