"""The paths to what moves that stand in strings, in settings and in manuals."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.index.index import EVERYTHING, Index
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName, dotted_names_in
from dsh_tool_lsp.code.languages.relocating.surroundings import Certainty, WrittenPath
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.sheet import DocumentSheet
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.states.manuscript import Rewrite


class Followers:
    """The places that follow a move, and those that are left. All offsets are of today's texts. It blocks."""

    def __init__(self, files: Files, *, takes_possible: bool) -> None:
        self._files, self._takes_possible = files, takes_possible
        self._settled: defaultdict[str, list[Occurrence]] = defaultdict(list)
        self.rewrites: dict[str, list[Rewrite]] = {}
        self.possible: dict[Occurrence, Possible] = {}
        self.mentions: list[Occurrence] = []
        self.taken = 0
        """How many possible places were rewritten on request."""

    @property
    def places(self) -> int:
        return sum(map(len, self.rewrites.values()))

    def has_settled(self, path: str) -> bool:
        return bool(self._settled[path])

    def is_settled(self, place: Occurrence) -> bool:
        """Whether something is known of it, or of a part of it."""
        return any(place.start < each.end and each.start < place.end for each in self._settled[place.path])

    def rewrite(self, place: Occurrence, text: str) -> None:
        """A text that is the same only settles the place."""
        self._settled[place.path].append(place)
        if text == place.name:
            return
        if can_be_patched(self._files, place):
            self.rewrites.setdefault(place.path, []).append(Rewrite(place.start, place.end, [text] if text else []))
        else:
            self.possible[place] = Possible(Reason.UNPATCHED)

    def leave(self, place: Occurrence, reason: Reason) -> None:
        self._settled[place.path].append(place)
        self.possible[place] = Possible(reason)

    def take(self, document: Document, paths: Iterable[WrittenPath]) -> None:
        """Those whose places are not settled yet, the surest first."""
        for snippet, new, certainty in sorted(paths, key=lambda each: each.certainty.value):
            place = Occurrence(document, snippet.start, snippet.end)
            if self.is_settled(place):
                continue
            if certainty is Certainty.MENTION:
                self._settled[place.path].append(place)
                self.mentions.append(place)
            elif certainty is Certainty.SURE or self._takes_possible:
                self.taken += certainty is Certainty.POSSIBLE
                self.rewrite(place, new)
            else:
                self.leave(place, Reason.PATH)

    def note_mentions(self, remarks: Remarks) -> None:
        if self.mentions:
            times, lines = counted(len(self.mentions), "time"), self._files.some_lines(self.mentions)
            remarks.note(f"the old name is left {times} in comments or documents: {lines}")


def dotted_paths_in(files: Files, document: Document, names: Collection[DottedName]) -> list[WrittenPath]:
    """It blocks."""
    sheet, file_name = DocumentSheet(document), relative(document.path, files.workspace)
    return [each for name in names for each in dotted_names_in(sheet, file_name, name)]


async def follow_dotted_paths(files: Files, index: Index, old: str, new: str, *, takes_possible: bool) -> Followers:
    """For a declaration, by its full names, as `shop.cart.total` and `shop.text.total`. Code is passed over."""
    documents = (await index.writing(words_in(old)[-1:], EVERYTHING, text_matters=True)).items

    def follow(check: Checkpoint) -> Followers:
        followers = Followers(files, takes_possible=takes_possible)
        for document in documents:
            check()
            followers.take(document, dotted_paths_in(files, document, [DottedName(old, new)]))
        return followers

    return await in_thread(follow)
