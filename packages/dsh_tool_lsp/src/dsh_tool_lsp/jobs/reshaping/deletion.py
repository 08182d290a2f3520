"""Declarations go, with their comments, their imports and exports, and the imports that only they needed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.cuts import piece_of, with_its_comments, with_their_wrappers
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import import_statements, marks_of
from dsh_tool_lsp.jobs.reshaping.dropping import cutting, entry_around
from dsh_tool_lsp.jobs.reshaping.finish import Reshaping
from dsh_tool_lsp.jobs.reshaping.precedents import manner_of
from dsh_tool_lsp.jobs.reshaping.spared import Spared, spared_in
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite


class Deletion:
    """All but `reshaping` blocks."""

    def __init__(self, files: Files, declarations: Collection[Declaration]) -> None:
        self._files, self._declarations = files, set(declarations)
        self._pieces = defaultdict[Document, set[Span]](set)
        self._entries = defaultdict[Document, set[Span]](set)
        for each in declarations:
            home = files.document(each.path)
            self._pieces[home].add(piece_of(each, home))
        self._spans = {
            home: [with_its_comments(home, each) for each in with_their_wrappers(home, pieces)]
            for home, pieces in self._pieces.items()
        }

    def holds(self, place: Occurrence) -> bool:
        """Whether it goes with one of the declarations."""
        return any(lies_in(place.span, each) for each in self._spans.get(place.document, ()))

    def bystanders(self) -> list[Declaration]:
        """Those that are not to go, and share a statement with one that is."""
        declared = (each for home in self._pieces for each in home.facts.declarations if each.name)
        apart = (each for each in declared if self._declarations.isdisjoint(ancestors(each)))
        return [each for each in apart if self._shares_a_piece(each)]

    def _shares_a_piece(self, other: Declaration) -> bool:
        """A field that a deleted method assigns is its class's, and goes with that method."""
        home = self._files.document(other.path)
        return piece_of(other, home) in self._pieces[home]

    def take_entries(self, places: Iterable[Occurrence]) -> list[Occurrence]:
        """Drop the items of imports and of lists of exports that some places stand in. Return the other places."""
        others = []
        for place in (each for each in places if not self.holds(each)):
            if entry := entry_around(place.document, place.span):
                self._entries[place.document].add(entry)
            else:
                others.append(place)
        return others

    def take_own_exports(self, possible: Collection[Occurrence]) -> list[Occurrence]:
        """The same for possible uses, of which only an entry in a file that declares the name is no doubt."""
        own = {each for each in possible if each.role.in_exports and each.document in self._pieces}
        return [*self.take_entries(own), *(each for each in possible if each not in own and not self.holds(each))]

    async def reshaping(self, inquiry: Inquiry, what: str, users: Sequence[Document] = ()) -> Reshaping:
        """`users` are further files that must get no new error."""
        spared = [await spared_in(inquiry, each) for each in self._pieces]
        manuscript = await in_thread(lambda _: self._cut_out(spared))
        places = sum(map(len, [*self._spans.values(), *self._entries.values()]))
        return Reshaping(what, manuscript, places, also_checked=users)

    def _cut_out(self, spared: Sequence[Spared]) -> Manuscript:
        manuscript, documents = Manuscript(self._files), {*self._pieces, *self._entries}
        pieces = {each: self._pieces.get(each, set()) | self._entries.get(each, set()) for each in documents}
        manuscript.rewrite({each.path: cutting(each, some) for each, some in pieces.items()})
        for each in spared:
            each.drop_the_others(manuscript)
        self._keep_modules(manuscript)
        return manuscript

    def _keep_modules(self, manuscript: Manuscript) -> None:
        """Else its names would become global, and an import of it would fail."""
        for path in manuscript.paths:
            today, now = self._files.document(path), manuscript.document(path)
            if (word := now.language.statements.empty_module) and _is_a_module(today) and not _is_a_module(now):
                end, parting = len(now.text.rstrip()), "\n\n" if now.text.strip() else ""
                manuscript.rewrite(
                    {path: [Rewrite(end, len(now.text), [parting, word, manner_of(today).ending, "\n"])]}
                )


def _is_a_module(document: Document) -> bool:
    marks = marks_of(document)
    imports = (each for each in import_statements(document) if not each.is_by_call)
    return bool(marks.spans("module.mark") or any(imports))
