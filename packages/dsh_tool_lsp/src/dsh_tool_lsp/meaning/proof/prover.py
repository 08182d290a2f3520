"""Proving a claim with each server that has some of its files."""

import os
from collections.abc import Sequence

from dsh_lsp import ErrorCode, Location, LspError, Position, Server
from dsh_lsp.kit.tasks import together
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.trying import Examined
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.proof.comparison import LATE, Questioned, Today
from dsh_tool_lsp.meaning.proof.complaints import syntax_errors
from dsh_tool_lsp.meaning.proof.hearing import Hearing
from dsh_tool_lsp.meaning.proof.patched import Patched
from dsh_tool_lsp.meaning.proof.proof import Claim, Proof
from dsh_tool_lsp.meaning.servers import Answers, Failed

_MAX_SHOWN = 500
"""A server holds each text that it is shown in memory."""


class Prover:
    """For one call. It remembers what the servers have said of today's files, since a change may be tried anew."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._files = inquiry, inquiry.files
        self._today = Today(Answers(inquiry.files), {})

    def definitions_of(self, place: Occurrence) -> Sequence[Location]:
        """In today's files, for a name of a claim."""
        return self._today.meanings.at(place)

    async def prove(self, claim: Claim, budget: Budget) -> Proof:
        """A server that fails leaves the proof lacking, and raises nothing."""
        patched = await in_thread(lambda _: Patched(self._files, claim.change, is_a_rename=claim.is_a_rename))
        # A grammar may take a new name for a keyword, though the language does not.
        if not claim.is_a_rename and (errors := await in_thread(lambda _: list(syntax_errors(self._files, patched)))):
            return Proof(errors=errors)
        changed = await in_thread(lambda _: self._by_server(patched, patched.paths))
        others = await in_thread(lambda _: self._by_server(patched, [each.path for each in claim.files]))
        if not changed and not others:
            return Proof(lacks="no server is given the files that it changes")
        proofs = [
            self._by(server, claim, patched, changed, budget) for server in self._servers_of({**changed, **others})
        ]
        return _joined(await together(proofs))

    def _by_server(self, patched: Patched, paths: Sequence[str]) -> dict[str, list[str]]:
        """By the server's name. It blocks."""
        grouped: dict[str, list[str]] = {}
        for path in paths:
            if (source := patched.source_of(path)) and (server := self._files.server_for(str(source.path))):
                grouped.setdefault(server.name, []).append(path)
        return grouped

    def _servers_of(self, names: dict[str, list[str]]) -> list[Server]:
        return [each for each in self._files.all_servers if each.name in names]

    async def _by(
        self, server: Server, claim: Claim, patched: Patched, changed: dict[str, list[str]], budget: Budget
    ) -> Proof:
        names, meanings = [each for each in claim.names if self._is_given(each, server)], self._today.meanings
        shown = changed.get(server.name, [])
        if claim.is_a_rename and len(shown) > _MAX_SHOWN:
            return Proof(lacks=f"it changes more than {_MAX_SHOWN} files")
        if not claim.is_a_rename:
            names = await in_thread(lambda _: [each for each in names if not patched.is_edited(each)])
        try:
            unknown = [each for each in names if not meanings.has(each)]
            meanings.update(await self._inquiry.servers.definitions(unknown, budget.half()))
            asked = await in_thread(lambda _: self._questions(server, patched, names, claim))
            hearing = Hearing(self._inquiry, server, patched, asked, self._today)
            if _needs_an_export(claim, shown):
                proof = await hearing.in_an_export(budget)
            else:
                proof = await hearing.with_texts_shown(shown, budget)
                may_be_blind = bool(claim.change.created) or changed.keys() != {server.name}
                if may_be_blind and (proof.faults or proof.warnings or proof.lacks):
                    proof = await _second_opinion(hearing, proof, budget)
        except LspError as error:
            if error.code is ErrorCode.UNSUPPORTED_OPERATION:
                return Proof(lacks=f'server "{server.name}" cannot be asked about patched files')
            return Proof(lacks=LATE if error.code is ErrorCode.TIMEOUT else cause_of(error))
        return proof._replace(lacks=self._why_unasked(names) or proof.lacks)

    def _is_given(self, name: Occurrence, server: Server) -> bool:
        return self._files.server_for(name.path) is server and self._files.source(name.document) is not None

    def _questions(
        self, server: Server, patched: Patched, names: Sequence[Occurrence], claim: Claim
    ) -> list[Questioned]:
        """A name that means nothing today has nothing to keep, but a rename may catch it. It blocks."""
        meanings = self._today.meanings
        checked = dict.fromkeys([*patched.paths, *(each.path for each in claim.files)])
        spots: dict[str, list[tuple[Occurrence, Position]]] = {path: [] for path in checked}
        for name in filter(meanings.has, names):
            if meanings.at(name) or (claim.is_a_rename and not patched.is_edited(name)):
                for path, position in patched.positions_of(name):
                    spots.setdefault(path, []).append((name, position))
        asked = []
        for path in self._by_server(patched, list(spots)).get(server.name, ()):
            if source := patched.source_of(path):
                file = Examined(source, [at for _, at in spots[path]], is_checked=path in checked)
                asked.append(Questioned(path, file, [each for each, _ in spots[path]]))
        return asked

    def _why_unasked(self, names: Sequence[Occurrence]) -> str:
        for answer in map(self._today.meanings.get, names):
            if answer is None:
                return LATE
            if isinstance(answer, Failed):
                return answer.cause
        return ""


def _needs_an_export(claim: Claim, shown: Sequence[str]) -> bool:
    """No text that a server is shown takes a file away from it, or gives it a folder."""
    change = claim.change
    has_a_new_folder = not all(os.path.isdir(os.path.dirname(path)) for path in change.created)
    is_beyond_texts = bool(change.moved or change.deleted) or has_a_new_folder or len(shown) > _MAX_SHOWN
    return is_beyond_texts and not claim.is_a_rename


async def _second_opinion(hearing: Hearing, first: Proof, budget: Budget) -> Proof:
    """A server may be blind to a file that is not on disk, and is not shown the files of another.

    It then misses what those declare. Its faults stand, unless a whole proof in an export has none.
    """
    try:
        second = await hearing.in_an_export(budget)
    except LspError as error:
        if first.faults and error.code is not ErrorCode.DISPOSED:
            return first
        raise
    return first if first.faults and second.lacks and not second.faults else second


def _joined(proofs: Sequence[Proof]) -> Proof:
    return Proof(
        [shift for each in proofs for shift in each.shifts],
        [error for each in proofs for error in each.errors],
        [warning for each in proofs for warning in each.warnings],
        sum(each.kept for each in proofs),
        sum(each.checked for each in proofs),
        next((each.lacks for each in proofs if each.lacks), ""),
    )
