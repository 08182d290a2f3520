"""Names that code pastes together, and so never writes."""

from collections.abc import Iterable

from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.languages.strings import first_pieces_in, last_pieces_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.unwritten.needs import Ground


class Pieces:
    """The beginnings and ends from which some files paste names together, each with a file and an offset."""

    def __init__(self, documents: Iterable[Document], check: Checkpoint) -> None:
        self._first: dict[str, tuple[str, int]] = {}
        self._last: dict[str, tuple[str, int]] = {}
        for document in documents:
            check()
            self._first |= {piece: (document.path, at) for piece, at in first_pieces_in(document.text).items()}
            self._last |= {piece: (document.path, at) for piece, at in last_pieces_in(document.text).items()}

    def that_may_make(self, files: Files, name: str) -> Ground | None:
        """A piece takes in the `_` beside it. Without that, it is mostly a word of a message or a path. It blocks."""
        for at in (each for each in range(1, len(name)) if name[:each].strip("_")):
            is_a_hump = name[at].isupper() and name[at - 1] != "_"
            first = [(name[:at], self._first)] if is_a_hump or name[at - 1] == "_" else []
            last = [(name[at:], self._last)] if is_a_hump or name[at] == "_" else []
            for piece, places in (*first, *last):
                if piece in places:
                    path, offset = places[piece]
                    return Ground("may be pasted together by code", files.document(path).written(piece, offset))
        return None
