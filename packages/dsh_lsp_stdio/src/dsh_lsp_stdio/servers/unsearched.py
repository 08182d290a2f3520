"""Source files that a server's project leaves out, and that may still hold the name asked about."""

import asyncio
from collections.abc import Collection

from dsh_lsp import Result
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import find_word
from dsh_lsp_stdio.protocol.contents import files_in
from dsh_lsp_stdio.protocol.exchange import Exchange


async def naming(word: str, paths: Collection[str]) -> list[str]:
    """Those files in which `word` stands whole."""
    if not word or not paths:
        return []
    candidates = sorted(paths)

    def search() -> list[str]:
        return [path for path in candidates if next(find_word(peek(path) or "", word), None) is not None]

    return await asyncio.to_thread(search) if len(candidates) > 8 else search()


async def unanswered(exchange: Exchange, answer: Result, paths: Collection[str]) -> list[str]:
    """Those files that hold the name, and no location of the answer."""
    if not exchange.searches or not paths:
        return []
    return await naming(exchange.word, set(paths) - files_in(answer) - {exchange.path})


async def note_left_out(exchange: Exchange, answer: Result, paths: Collection[str], by: str) -> None:
    """A project may leave files out on purpose, so this is a note and no warning."""
    if found := await unanswered(exchange, answer, paths):
        exchange.notes.append(
            f"{exchange.word} is also written in {exchange.listed(found)}, which {by}; mentions lists those"
        )
