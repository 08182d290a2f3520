"""Whole-word text matches in any file: the uses in strings, comments and configuration that no server links."""

from collections.abc import Sequence

from dsh_lsp.disk import Feed, Found
from dsh_lsp.kit.grid import positions_of
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.scan import warn_of_misses
from dsh_tool_lsp.render.places import Place, in_order


async def find_mentions(job: Job, feed: Feed, word: str, linked: Sequence[Place]) -> list[Place]:
    def unlinked(found: Found) -> list[Place]:
        warn_of_misses(job, (miss for miss in found.misses if not miss.binary))
        # A server's location may begin at the name's sigil, as in `#total` and `'a`.
        known = {(place.file, place.line, place.character + shift) for place in linked for shift in (0, 1)}
        matches = (
            Place(file, at.line + 1, at.character + 1, text_match=True)
            for hit in found.hits
            for file in [job.namer.of_path(hit.path)]
            for at in positions_of(hit.text, hit.offsets)
        )
        return in_order(match for match in matches if match[:3] not in known)

    return await feed.search(word, await feed.project_files(), unlinked)
