"""Asking a server about today's files and the patched ones."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_lsp import ErrorCode, Location, LspError, Server, Source
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.trying import Examined, Trial, Tried
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.proof.comparison import LATE, Comparison, Questioned, Today
from dsh_tool_lsp.meaning.proof.patched import Patched
from dsh_tool_lsp.meaning.proof.proof import Proof
from dsh_tool_lsp.meaning.servers import Answers, Failed, Servers
from dsh_tool_lsp.states.change import Change

_MAX_SHOWN = 500
"""A server holds each text that it is shown in memory."""


class Claim(NamedTuple):
    """That after a change some names mean what they do now, and some files have no more errors than now."""

    change: Change
    names: Collection[Occurrence]
    files: Sequence[Document]


class Prover:
    """For one call. It remembers what the server has said of today's files, since a change may be tried anew."""

    def __init__(self, files: Files, servers: Servers, server: Server) -> None:
        self._files, self._servers, self._server = files, servers, server
        self._today = Today(Answers(files), {})

    def definitions_of(self, place: Occurrence) -> Sequence[Location]:
        """In today's files, for a name of a claim."""
        return self._today.meanings.at(place)

    async def prove(self, claim: Claim, budget: Budget) -> Proof:
        """A server that fails leaves the proof lacking, and raises nothing."""
        changed = await in_thread(lambda _: [self._files.document(path) for path in sorted(claim.change.old_paths)])
        shown = list(filter(self._is_given, changed))
        if len(shown) > _MAX_SHOWN:
            return Proof(lacks=f"it changes more than {_MAX_SHOWN} files")
        try:
            proof = await self._prove(claim, shown, budget)
        except LspError as error:
            if error.code is ErrorCode.UNSUPPORTED_OPERATION:
                return Proof(lacks=f'server "{self._server.name}" cannot be asked about patched files')
            return Proof(lacks=LATE if error.code is ErrorCode.TIMEOUT else cause_of(error))
        if others := [each.path for each in changed if self._files.source(each) and not self._is_given(each)]:
            return proof._replace(lacks=proof.lacks or f"another server has {self._files.some_of(others)}")
        return proof

    def _is_given(self, document: Document) -> bool:
        return self._files.server_for(document.path) is self._server and self._files.source(document) is not None

    async def _prove(self, claim: Claim, shown: Sequence[Document], budget: Budget) -> Proof:
        names, meanings = [each for each in claim.names if self._is_given(each.document)], self._today.meanings
        meanings.update(
            await self._servers.definitions([each for each in names if not meanings.has(each)], budget.half())
        )
        checked = [each for each in dict.fromkeys([*shown, *claim.files]) if self._is_given(each)]
        patched = await in_thread(lambda _: Patched(self._files, claim.change))
        texts, asked = await in_thread(lambda _: (patched.texts(shown), self._questions(patched, names, checked)))
        tried = await self._try(texts, [each.file for each in asked], budget.most())
        comparison = await in_thread(lambda _: Comparison(patched, asked, tried, self._today))
        await self._learn_problems(comparison.in_doubt, budget)
        proof = await in_thread(lambda _: comparison.proof())
        return proof._replace(lacks=self._why_unasked(names) or proof.lacks)

    def _questions(
        self, patched: Patched, names: Sequence[Occurrence], checked: Sequence[Document]
    ) -> list[Questioned]:
        """An edited name that means nothing today has nothing to keep. It blocks."""
        meanings, asked = self._today.meanings, []
        answered = filter(meanings.has, names)
        wanted = by_document(each for each in answered if meanings.at(each) or not patched.is_edited(each))
        for document in dict.fromkeys([*checked, *wanted]):
            spots = [(each, at) for each in wanted.get(document, ()) for at in patched.positions_of(each)]
            if source := patched.source_of(document):
                file = Examined(source, [at for _, at in spots], is_checked=document in checked)
                asked.append(Questioned(document, file, [each for each, _ in spots]))
        return asked

    async def _try(self, texts: Sequence[Source], files: Sequence[Examined], budget: Budget) -> Tried:
        trial = Trial(self._server.name, self._files.workspace, texts, files, budget.most().seconds_left)
        return await self._servers.ask_aside(trial, budget)

    async def _learn_problems(self, documents: Collection[Document], budget: Budget) -> None:
        sources = (self._files.source(each) for each in documents if each.path not in self._today.problems)
        if files := [Examined(each, is_checked=True) for each in sources if each]:
            tried = await self._try((), files, budget)
            self._today.problems.update(
                {path: each.problems for path, each in tried.problems.items() if each.problems is not None}
            )

    def _why_unasked(self, names: Sequence[Occurrence]) -> str:
        for answer in map(self._today.meanings.get, names):
            if answer is None:
                return LATE
            if isinstance(answer, Failed):
                return answer.cause
        return ""
