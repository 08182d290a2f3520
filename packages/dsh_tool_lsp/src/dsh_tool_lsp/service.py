"""From a call to its answer. Every front end comes through here."""

import os
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from dsh_lsp import ErrorCode, Lsp, LspError
from dsh_lsp.kit.routing import no_server
from dsh_lsp.kit.threads import sized
from dsh_lsp.kit.workspace import find_workspace
from dsh_tool_lsp.arguments import parse_arguments
from dsh_tool_lsp.call import Answer, Call, failure
from dsh_tool_lsp.job import Job, Memory
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.pages import Pages, Whole
from dsh_tool_lsp.render.body import Body, remarks


@cache
def _function(name: str) -> Callable[[Job], Awaitable[Body]]:
    return cast(Callable[[Job], Awaitable[Body]], resolve_name(f"dsh_tool_lsp.operations.{name}"))


class Service:
    def __init__(self, lsp: Lsp, options: Options) -> None:
        self._lsp = lsp
        self._options = options
        self._memory = Memory()
        self._pages = Pages()

    async def answer(self, call: Call, report: Callable[[str], None] | None = None) -> Answer:
        """A failure is an answer too."""
        try:
            job = self._job(call, report)
            try:
                return await self._answer(job)
            finally:
                for feed in job.feeds.values():
                    feed.close()
        except LspError as error:
            return failure(error)

    async def _answer(self, job: Job) -> Answer:
        arguments, key = job.arguments, (job.arguments._replace(offset=0), job.root, job.base)
        kept = await self._pages.get(key) if arguments.offset else None
        whole = kept or await self._run(job)
        if self._options.follow_dependencies:
            self._memory.dependencies |= whole.body.outside()
        answer = await sized(
            lambda: self._rendered(job, whole), large=whole.body.is_large(arguments.offset, self._options)
        )
        # An answer that asks to be called again would be a better one next time.
        if job.feeds and answer.data.get("next_offset") and not any("call again" in text for text in whole.warnings):
            self._pages.keep(key, whole, list(job.feeds.values()))
            job.feeds.clear()
        return answer

    async def _run(self, job: Job) -> Whole:
        body = await _function(job.arguments.operation.run)(job)
        return Whole(body, list(dict.fromkeys(job.notes)), list(dict.fromkeys(job.warnings)))

    def _job(self, call: Call, report: Callable[[str], None] | None) -> Job:
        if not self._lsp.servers:
            raise LspError(ErrorCode.UNAVAILABLE, no_server(self._lsp.workspace))
        arguments = parse_arguments(call.arguments, self._options.operations)
        named = call.workspace
        root = self._lsp.workspace if named is None else find_workspace(named, ErrorCode.INVALID_ARGUMENT)
        base = Path(os.path.realpath(call.base)) if call.base else root
        if not base.is_relative_to(root):
            base = root
        return Job(self._lsp, self._options, self._memory, arguments, root, base, report)

    def _rendered(self, job: Job, whole: Whole) -> Answer:
        """Notes and warnings are never cut."""
        body, notes, warnings = whole
        room = self._options.max_result_chars - sum(len(line) + 1 for line in remarks(notes, warnings))
        shown = body.shown(job.arguments.offset, self._options, room)
        notes = [*shown.notes, *notes]
        data = {"operation": job.arguments.operation.name, **shown.fields, "notes": notes, "warnings": list(warnings)}
        return Answer("\n".join([*shown.lines, *remarks(notes, warnings)]), data)
