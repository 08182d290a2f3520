"""The other names by which a symbol is used: its aliases, the imports of a default export, and generated accessors.

Each is found here, and its places then go to the same judge as those of the symbol's own name.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from dsh_lsp import Location, Server
from dsh_lsp.kit.threads import are_many, in_thread, sized
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.code.index.resolver import Link
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import FileLine, Occurrence
from dsh_tool_lsp.meaning.account.gather import Allowance, Gathering
from dsh_tool_lsp.meaning.account.judge import judge
from dsh_tool_lsp.meaning.account.known import At, Origin, PlaceFacts, Relation, Subject
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, Verdict
from dsh_tool_lsp.meaning.inquiry import Inquiry

Verdicts = dict[Occurrence, Verdict]
_MAX_DEPTH = 4
_NOT_SEEN = (Reason.UNSERVED, Reason.INACTIVE, Reason.IMPORT, Reason.UNRESOLVED)
_NOT_ANSWERED = (Reason.UNSURE, Reason.FAILED, Reason.UNCHECKED)
_RELATED = (Reason.OVERRIDE, Reason.TWIN, Reason.BUILT, Reason.ALIAS, *_NOT_SEEN, *_NOT_ANSWERED)


class OtherName(NamedTuple):
    """`given` has the places that give the name, each with what it is to the symbol."""

    name: str
    origin: Origin
    given: Mapping[Occurrence, Relation]
    is_ours: Callable[[Location], bool]


class OtherNames:
    """`ours` are the places that are surely the subject, and `located` the server's references."""

    def __init__(
        self,
        inquiry: Inquiry,
        server: Server,
        subject: Subject,
        ours: Collection[Occurrence],
        located: Sequence[Location],
        allowance: Allowance,
    ) -> None:
        self._inquiry, self._files, self._server, self._subject = inquiry, inquiry.files, server, subject
        self._ours, self._located, self._allowance = ours, located, allowance

    async def of_aliases(self, verdicts: Verdicts) -> Verdicts:
        """From the verdicts on the subject's own name. An alias may be given a further one."""
        found: Verdicts = {}
        followed = {self._subject.name, *self._subject.language.names.no_names}
        for _ in range(_MAX_DEPTH):
            aliases = [each for each in await self._aliases(verdicts) if each.name not in followed]
            followed.update(each.name for each in aliases)
            verdicts = {}
            for alias in aliases:
                verdicts |= await self._uses_of(alias)
            found |= verdicts
        return found

    async def of_accessors(self) -> Verdicts:
        found: Verdicts = {}
        for field in self._subject.declarations:
            for name in generated_names(self._inquiry.files, field):
                found |= await self._uses_of(OtherName(name, Origin.GENERATED, {}, self._on_class_of(field, name)))
        return found

    async def of_default_export(self, module: str) -> Verdicts:
        """The imports that the server has not linked, and the uses of the names that they give."""
        inquiry, budget = self._inquiry, self._allowance.long()
        seen = {self._files.line_of(each) for each in self._located}
        importers = (await inquiry.index.importers([module], self._allowance.budget.half())).items
        takers = (each for each in importers if each.written.takes_default and inquiry.selection.wants(each.path))
        renaming = (each for each in takers if each.written.default_name != self._subject.name)
        unseen = {each.place: each for each in renaming if not _is_among(each, seen)}
        answers = await inquiry.servers.definitions(list(unseen), budget)
        subject = Subject("", self._subject.language, origin=Origin.DEFAULT)
        found: Verdicts = {}
        for place, importer in unseen.items():
            elsewhere = self._leads_elsewhere(answers.paths(place), module)
            resolution = At((Relation.STRANGER,) if elsewhere else ())
            verdict = judge(subject, PlaceFacts(place, role=Role(sound=True, imported=True), resolution=resolution))
            if isinstance(verdict, Possible) and importer.written.default_name:
                given = {importer.given: Relation.DEAD_END}
                found |= await self._uses_of(OtherName(importer.given.name, Origin.DEFAULT, given, lambda _: False))
            elif isinstance(verdict, Possible):
                found[place] = verdict
        return found

    async def _aliases(self, verdicts: Verdicts) -> list[OtherName]:
        listed = (each for each, verdict in verdicts.items() if _may_be_it(verdict))
        likely = (each for each in listed if each.document.language.syntax.may_rename(each.document.text, *each.span))
        places = await sized(lambda: list(likely), large=are_many(verdicts))
        roles = await self._inquiry.index.roles(places, self._allowance.budget.little())
        if len(roles) < len(places):
            self._inquiry.remarks.gaps.add(Gap(Cause.NO_TIME))
        # An assignment gives a name only to a function or a type; any other value is copied.
        sorts = {each.sort for each in self._subject.declarations if "getter" not in each.marks}
        is_code = not sorts.isdisjoint((Sort.FUNCTION, Sort.TYPE))
        given: dict[tuple[str, Origin], dict[Occurrence, Relation]] = {}
        for place, role in roles.items():
            if (alias := role.alias) is None:
                continue
            is_local = any(each.sort is Sort.FUNCTION for each in ancestors(role.inside))
            if alias.how == "assigned" and (is_local or not is_code):
                continue
            is_same = alias.how != "assigned" and verdicts[place] == Linked()
            at = place.document.written(alias.name, alias.offset)
            origin = Origin.LOCAL_ALIAS if alias.how == "local" else Origin.ALIAS
            given.setdefault((alias.name, origin), {})[at] = Relation.SAME if is_same else Relation.ALIAS
        return [OtherName(name, origin, some, self._is_the_subject) for (name, origin), some in given.items()]

    async def _uses_of(self, other: OtherName) -> Verdicts:
        """Those that are linked or possible."""
        inquiry, language, homes = self._inquiry, self._subject.language, {each.document for each in other.given}
        documents = sorted(homes, key=lambda each: each.path)
        if other.origin in (Origin.ALIAS, Origin.GENERATED):
            writing = await inquiry.index.writers([other.name], language)
            documents += (each for each in writing.items if each not in homes and not each.is_bundle)

        def unlinked(_: object) -> list[Occurrence]:
            known = {self._files.occurrence_at(each, other.name) for each in self._located}
            if other.origin is not Origin.DEFAULT:  # the line of an alias is listed under the subject's own name
                known.update(other.given)
            wanted = (each for each in documents if inquiry.selection.wants(each.path))
            return [place for each in wanted for place in each.occurrences(other.name) if place not in known]

        async def relate(
            others: Mapping[Occurrence, Role], stand_ins: Collection[Occurrence], budget: Budget
        ) -> Mapping[Occurrence, Relation]:
            unfollowed = {place for place, role in others.items() if role.imported and place.document in homes}
            relations = {each: Relation.DEAD_END if each in unfollowed else Relation.STRANGER for each in others}
            return {**relations, **other.given}

        # The server has not linked an import of a default export, so what it says of that name proves nothing.
        resolves = other.origin is not Origin.DEFAULT
        subject = Subject(other.name, language, (), resolves, frozenset(), origin=other.origin, given=other.given)
        gathering = Gathering(
            inquiry.files, inquiry.index, inquiry.servers, self._server, subject, self._allowance, other.is_ours
        )
        verdicts = await gathering.verdicts(await in_thread(unlinked), (), relate)
        return {place: verdict for place, verdict in verdicts.items() if isinstance(verdict, Linked | Possible)}

    def _is_the_subject(self, location: Location) -> bool:
        return self._files.occurrence_at(location, self._subject.name) in self._ours

    def _on_class_of(self, field: Declaration, name: str) -> Callable[[Location], bool]:
        """A server puts a generated method on the field, or on an annotation of its class."""

        def is_generated(location: Location) -> bool:
            if self._files.path_of(location) != field.path or not field.owner:
                return False
            written = self._files.occurrence_at(location, name)
            if written and written.role.declaration not in (None, field):
                return False
            return field.owner.holds(field.path, self._files.document(field.path).grid.offset(location.range.start))

        return is_generated

    def _leads_elsewhere(self, definitions: Sequence[str | None], module: str) -> bool:
        paths = [each or module for each in definitions]
        stems = {self._files.language(path).names.stub_of(path) or stem_of(path) for path in paths}
        return bool(stems) and stem_of(module) not in stems


def generated_names(files: Files, field: Declaration) -> Sequence[str]:
    home = files.document(field.path)
    return home.language.calling.generated_names(field, home.text)


def _may_be_it(verdict: Verdict) -> bool:
    return isinstance(verdict, Linked) or (isinstance(verdict, Possible) and verdict.reason in _RELATED)


def _is_among(importer: Link, lines: Collection[FileLine]) -> bool:
    return importer.place.line in lines or (bool(importer.written.default_name) and importer.given.line in lines)
