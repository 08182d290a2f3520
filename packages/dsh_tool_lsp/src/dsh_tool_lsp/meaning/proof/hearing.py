"""Asking one server about the patched files, and about today's as far as its answers call for that."""

from collections.abc import Collection, Sequence

from dsh_lsp import ErrorCode, LspError, Problem, Server
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.trying import Examined, Tried
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.source.document import Occurrence, by_document
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.proof.comparison import Comparison, Questioned, Today
from dsh_tool_lsp.meaning.proof.patched import Patched
from dsh_tool_lsp.meaning.proof.proof import Proof
from dsh_tool_lsp.meaning.proof.stages import Stages
from dsh_tool_lsp.meaning.servers import Answers
from dsh_tool_lsp.states.state import OnDisk, State


class Hearing:
    def __init__(
        self, inquiry: Inquiry, server: Server, patched: Patched, asked: Sequence[Questioned], today: Today
    ) -> None:
        """`today` has the meaning of each name that is asked about."""
        self._files, self._patched, self._asked, self._today = inquiry.files, patched, asked, today
        self._stages = Stages(inquiry, server)

    async def with_texts_shown(self, paths: Collection[str], budget: Budget) -> Proof:
        texts = await in_thread(lambda _: self._patched.texts(paths))
        tried = await self._stages.shown(texts, [each.file for each in self._asked], budget.most())
        comparison = await self._compared(tried, self._today)
        unknown = await self._to_check(comparison.in_doubt - self._today.problems.keys())
        self._today.problems.update(_problems_in(await self._stages.shown((), unknown, budget)))
        return await in_thread(lambda _: comparison.proof())

    async def in_an_export(self, budget: Budget) -> Proof:
        """A check on disk may find more than one of shown texts, so today's problems are found anew."""
        state, today = self._patched.state, Today(self._today.meanings, {})
        tried = await self._stages.exported(state, [each.file for each in self._asked], budget.most())
        comparison = await self._compared(tried, today)
        in_doubt = await self._to_check(comparison.in_doubt)
        today.problems.update(_problems_in(await self._stages.checked(in_doubt, budget.most())))
        proof = await in_thread(lambda _: comparison.proof())
        if not (proof.faults or proof.warnings):
            return proof
        try:
            return await self._like_with_like(proof, tried, today, budget)
        except LspError as error:
            if error.code is ErrorCode.DISPOSED:
                raise
            return proof

    async def _like_with_like(self, first: Proof, tried: Tried, today: Today, budget: Budget) -> Proof:
        """In an export a server may lack an index or what a build makes. So it is asked of one with no change, too."""
        sources_of, shifted = self._patched.tracing.sources_of, [each.place for each in first.shifts]
        faulty = {path for each in (*first.errors, *first.warnings) for path in sources_of(each.path)}
        places = {document.path: some for document, some in by_document(dict.fromkeys(shifted)).items()}
        files = await in_thread(lambda _: self._examined(faulty, places))
        unchanged = State({path: OnDisk(path) for path in self._patched.state.versions}, {})
        control = await self._stages.exported(unchanged, files, budget)
        meanings = Answers(self._files)
        meanings.update(today.meanings)
        for path, found in control.definitions.items():
            answers = enumerate(zip(places[path], found.definitions, strict=True))
            meanings.update({place: it for at, (place, it) in answers if it is not None and at not in found.failures})
        comparison = await self._compared(tried, Today(meanings, today.problems | _problems_in(control)))
        proof = await in_thread(lambda _: comparison.proof())
        unresolved = [each for each in shifted if not meanings.at(each)]
        excused = [each.place for each in first.errors if each not in proof.errors]
        if blind := unresolved + excused:
            cause = f"the server cannot follow {self._files.some_lines(blind)} in a copy of the project"
            return proof._replace(lacks=proof.lacks or cause)
        return proof

    async def _compared(self, tried: Tried, today: Today) -> Comparison:
        return await in_thread(lambda _: Comparison(self._files, self._patched, self._asked, tried, today))

    async def _to_check(self, paths: Collection[str]) -> list[Examined]:
        return await in_thread(lambda _: self._examined(paths, {}))

    def _examined(self, checked: Collection[str], places: dict[str, list[Occurrence]]) -> list[Examined]:
        """Of today's files. It blocks."""
        sources = {path: self._files.source(self._files.document(path)) for path in sorted({*checked, *places})}
        return [
            Examined(source, [each.asked_at for each in places.get(path, ())], is_checked=path in checked)
            for path, source in sources.items()
            if source
        ]


def _problems_in(tried: Tried) -> dict[str, Sequence[Problem]]:
    return {path: each.problems for path, each in tried.problems.items() if each.problems is not None}
