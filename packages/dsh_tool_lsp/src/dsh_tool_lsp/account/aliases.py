"""The uses of the other names that a symbol is given."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from dsh_lsp import Location, Server
from dsh_lsp.kit.threads import in_thread, sized
from dsh_tool_lsp.account.facts import Relation, Subject
from dsh_tool_lsp.account.gather import Allowance, Gathering
from dsh_tool_lsp.account.verdicts import Linked, Possible, Reason, Verdict
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.languages.values import Alias, Sort
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.servers import Servers
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.declarations import ancestors
from dsh_tool_lsp.source.document import Document, Occurrence

_MAX_DEPTH = 4
_MANY_PLACES = 500
_RELATED = (
    Reason.OVERRIDE,
    Reason.TWIN,
    Reason.ALIAS,
    Reason.UNSERVED,
    Reason.INACTIVE,
    Reason.IMPORT,
    Reason.UNRESOLVED,
)


class Renaming(NamedTuple):
    """`given` is where the new name is written. It is the `same` symbol if an import renames a linked use."""

    alias: Alias
    given: Occurrence
    same: bool


async def may_rename(verdicts: Mapping[Occurrence, Verdict]) -> list[Occurrence]:
    """By the text alone, so that no file is parsed in vain."""

    def select() -> list[Occurrence]:
        listed = (each for each, verdict in verdicts.items() if _may_be_it(verdict))
        return [each for each in listed if each.document.language.may_rename(each.document.text, *each.span)]

    return await sized(select, large=len(verdicts) > _MANY_PLACES)


def _may_be_it(verdict: Verdict) -> bool:
    return isinstance(verdict, Linked) or (isinstance(verdict, Possible) and verdict.reason in _RELATED)


class Aliases:
    """`ours` are the places that are surely the subject, and `located` the server's references."""

    def __init__(
        self,
        files: Files,
        servers: Servers,
        server: Server,
        subject: Subject,
        ours: Collection[Occurrence],
        located: Sequence[Location],
        allowance: Allowance,
    ) -> None:
        self._files, self._servers, self._server, self._subject = files, servers, server, subject
        self._ours, self._located, self._allowance = ours, located, allowance

    async def uses(
        self, verdicts: Mapping[Occurrence, Verdict], wants: Callable[[str], bool]
    ) -> dict[Occurrence, Verdict]:
        """Those that are linked or possible."""
        found: dict[Occurrence, Verdict] = {}
        followed = {self._subject.name, *self._subject.language.no_names}
        for _ in range(_MAX_DEPTH):
            by_name = await self._renamings(verdicts, followed)
            followed.update(by_name)
            newest: dict[Occurrence, Verdict] = {}
            for name, renamings in by_name.items():
                newest |= await self._uses_of(name, renamings, wants)
            found |= newest
            verdicts = newest
        return found

    async def _renamings(self, verdicts: Mapping[Occurrence, Verdict], followed: set[str]) -> dict[str, list[Renaming]]:
        places = await may_rename(verdicts)
        await learn_roles(places, self._allowance.budget.part(0.3))
        # An assignment gives a name only to a function or a type; any other value is copied.
        is_code = any(
            each.sort in (Sort.FUNCTION, Sort.TYPE) and "getter" not in each.marks
            for each in self._subject.declarations
        )
        by_name: dict[str, list[Renaming]] = {}
        for place in places:
            alias = place.role.alias
            if alias is None or alias.name in followed:
                continue
            is_local = any(each.sort is Sort.FUNCTION for each in ancestors(place.role.inside))
            if alias.how == "assigned" and (is_local or not is_code):
                continue
            given = Occurrence(place.document, alias.offset, alias.offset + len(alias.name))
            same = alias.how != "assigned" and isinstance(verdicts[place], Linked)
            by_name.setdefault(alias.name, []).append(Renaming(alias, given, same))
        return by_name

    async def _uses_of(
        self, name: str, renamings: Sequence[Renaming], wants: Callable[[str], bool]
    ) -> dict[Occurrence, Verdict]:
        homes = {each.given.document for each in renamings}
        documents = sorted(homes, key=lambda each: each.path)
        if exported := [each for each in renamings if each.alias.how != "local"]:
            others = await self._files.holding([name], await self._files.of_family(self._subject.language))
            documents += await in_thread(
                lambda _: [each for each in others if each not in homes and _may_import(each, exported)]
            )
        given = {each.given: Relation.SAME if each.same else Relation.ALIAS for each in renamings}

        def unlinked(_: object) -> list[Occurrence]:
            known = {self._files.occurrence_at(each, name) for each in self._located}.union(given)
            return [
                place
                for each in documents
                if wants(each.path)
                for place in each.occurrences(name)
                if place not in known
            ]

        async def relate(
            others: Collection[Occurrence], stand_ins: Collection[Occurrence], budget: Budget
        ) -> Mapping[Occurrence, Relation]:
            return {
                each: given.get(each)
                or (Relation.DEAD_END if each.role.imported and each.document in homes else Relation.STRANGER)
                for each in others
            }

        subject = Subject(name, self._subject.language, qualifiers=frozenset())
        gathering = Gathering(self._files, self._servers, self._server, subject, self._allowance, self._is_ours)
        verdicts = await gathering.verdicts(await in_thread(unlinked), (), relate)
        return {each: verdict for each, verdict in verdicts.items() if _is_listed(each, verdict, homes)}

    def _is_ours(self, location: Location) -> bool:
        return self._files.occurrence_at(location, self._subject.name) in self._ours


def _may_import(document: Document, renamings: Sequence[Renaming]) -> bool:
    """Whether a file names the module that gives the name, or lies beside it. A member needs neither."""
    for each in renamings:
        folder, file = os.path.split(each.given.document.path)
        if each.alias.how == "assigned" or os.path.dirname(document.path) == folder:
            return True
        if file.partition(".")[0] in document.text or os.path.basename(folder) in document.text:
            return True
    return False


def _is_listed(place: Occurrence, verdict: Verdict, homes: Collection[Document]) -> bool:
    """Elsewhere than in the file that gives it, only the server can tie so unrelated a name to the subject."""
    if not isinstance(verdict, Possible):
        return isinstance(verdict, Linked)
    role = place.role
    if verdict.reason is Reason.ALIAS:
        return True
    if role.declaration or role.keyword or role.text:
        return False
    if place.document in homes:
        return not role.member
    return verdict.reason in (Reason.UNCHECKED, Reason.FAILED, Reason.UNSERVED)
