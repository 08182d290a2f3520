"""Source files that a server has not searched, and that hold the name asked about."""

from collections.abc import Collection

from dsh_lsp import Result
from dsh_lsp.disk import Feed
from dsh_lsp_stdio.protocol.contents import files_in
from dsh_lsp_stdio.protocol.exchange import Exchange


async def naming(feed: Feed, word: str, paths: Collection[str]) -> list[str]:
    """Those files in which `word` stands whole."""
    if not word or not paths:
        return []
    return await feed.search(word, frozenset(paths), lambda found: [hit.path for hit in found.hits])


async def unanswered(feed: Feed, exchange: Exchange, answer: Result, paths: Collection[str]) -> list[str]:
    """Those files that hold the name, and no location of the answer."""
    if not exchange.searches or not paths:
        return []
    return await naming(feed, exchange.word, set(paths) - files_in(answer) - {exchange.path})
