"""Names that code pastes together, and so never writes."""

from collections.abc import Iterable

from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.languages.strings import first_pieces_in, last_pieces_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.unwritten.needs import Ground


class Pieces:
    """The beginnings and ends from which some files paste names together, each with a file that has it."""

    def __init__(self, documents: Iterable[Document], check: Checkpoint) -> None:
        self._first: dict[str, str] = {}
        self._last: dict[str, str] = {}
        for document in documents:
            check()
            self._first |= dict.fromkeys(first_pieces_in(document.text), document.path)
            self._last |= dict.fromkeys(last_pieces_in(document.text), document.path)

    def that_may_make(self, files: Files, name: str) -> Ground | None:
        """It blocks."""
        joints = (at for at in range(1, len(name)) if "_" in name[at - 1 : at + 1] or name[at].isupper())
        for at in (each for each in joints if name[:each].strip("_")):
            for piece, paths in ((name[:at], self._first), (name[at:], self._last)):
                if piece in paths:
                    document = files.document(paths[piece])
                    place = document.written(piece, max(document.text.find(piece), 0))
                    whole = next(iter(document.occurrences(piece)), place)
                    return Ground("may be pasted together by code", whole)
        return None
