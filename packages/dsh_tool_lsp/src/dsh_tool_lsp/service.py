"""One call: arguments go down to the seam, and the answer comes back up once."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from dsh_lsp import ErrorCode, Hover, Lsp, Source
from dsh_lsp.kit.workspace import find_workspace
from dsh_tool_lsp.arguments import parse_request
from dsh_tool_lsp.operations.target import explain_miss, locate
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.answer import Answer, remarks
from dsh_tool_lsp.render.paging import fit_markdown, paginate, paging_notes
from dsh_tool_lsp.render.places import Namer, Place, in_order, markdown_of, places_of

_ESCAPE = re.compile(r"\\(?:[nr]|x[0-9a-f]{2}|u[0-9a-f]{4})")


class Pipeline:
    def __init__(self, lsp: Lsp, options: Options) -> None:
        self._lsp = lsp
        self._options = options

    async def answer(
        self,
        arguments: Mapping[str, Any],
        *,
        workspace: str | PathLike[str] | None = None,
        base: Path | None = None,
        report: Callable[[str], None] | None = None,
    ) -> Answer:
        """Answer or raise `LspError`. Paths are taken and shown relative to `base`, by default the workspace."""
        timeout = self._options.timeout_ms / 1000
        deadline = time.monotonic() + timeout
        request = parse_request(arguments)
        root = self._lsp.workspace if workspace is None else find_workspace(workspace, ErrorCode.INVALID_ARGUMENT)
        source = self._read(request.file_path, root, base or root)
        target = locate(request, source.text)
        result = await self._lsp.query(request.operation, source, target.position, timeout=timeout, report=report)
        notes, warnings = [*target.notes, *result.notes], list(result.warnings)

        if isinstance(result, Hover):
            markdown = markdown_of(result.parts)
            if not markdown and not target.word:
                notes.append(explain_miss(target))
            return Answer(request.operation, fit_markdown(markdown, self._room(notes, warnings)), notes, warnings)

        namer = Namer(root, base or root)
        places = places_of(result.locations, namer)
        if not target.word and (not places or request.mentions):
            notes.append(explain_miss(target))
        elif request.mentions:
            from dsh_tool_lsp.occurrences.mentions import find_mentions  # only this needs the walker

            found, whole = await asyncio.to_thread(find_mentions, source.workspace, target.word, namer, deadline)
            places += _unlinked(found, places)
            if not whole:
                warnings.append("the search for text matches ran out of time, so some may be missing")
        page = paginate(places, request.offset, source, self._options, self._room(notes, warnings))
        return Answer(request.operation, page, [*paging_notes(page), *notes], warnings)

    def _read(self, name: str, root: Path, base: Path) -> Source:
        if _ESCAPE.search(name) and not os.path.lexists(base / name):  # as it was printed, passed back
            name = _ESCAPE.sub(lambda match: match[0].encode().decode("unicode_escape"), name)
        path = name if base == root else os.path.join(os.path.relpath(base, root), name)
        return self._lsp.read(path, workspace=None if root == self._lsp.workspace else root)

    def _room(self, notes: list[str], warnings: list[str]) -> int:
        return self._options.max_result_chars - sum(len(line) + 1 for line in remarks(notes, warnings))


def _unlinked(matches: list[Place], linked: list[Place]) -> list[Place]:
    """A server's location may begin at the name's sigil, as in `#total` and `'a`."""
    known = {(file, line, character + shift) for file, line, character, _ in linked for shift in (0, 1)}
    return in_order(match for match in matches if match[:3] not in known)
