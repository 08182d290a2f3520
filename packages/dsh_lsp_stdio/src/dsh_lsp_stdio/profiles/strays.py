"""Source files that a server's project leaves out, and that may still hold the name asked about."""

import asyncio
from collections.abc import Collection

from dsh_lsp import Hover, Locations
from dsh_lsp.files import peek
from dsh_lsp.text import find_word
from dsh_lsp_stdio.turn import Turn, files_in


async def naming(word: str, paths: Collection[str]) -> list[str]:
    """Those files in which `word` stands whole."""
    if not word or not paths:
        return []
    candidates = sorted(paths)

    def search() -> list[str]:
        return [path for path in candidates if next(find_word(peek(path) or "", word), None) is not None]

    return await asyncio.to_thread(search) if len(candidates) > 8 else search()


async def unanswered(turn: Turn, answer: Locations | Hover, paths: Collection[str]) -> list[str]:
    """Those files that hold the name, and no location of the answer."""
    if not turn.searches or not paths:
        return []
    return await naming(turn.word, set(paths) - files_in(answer) - {turn.path})


async def note_left_out(turn: Turn, answer: Locations | Hover, paths: Collection[str], by: str) -> None:
    """A project may leave files out on purpose, so this is a note and no warning."""
    if found := await unanswered(turn, answer, paths):
        turn.notes.append(f"{turn.word} is also written in {turn.listed(found)}, which {by}; mentions lists those")
