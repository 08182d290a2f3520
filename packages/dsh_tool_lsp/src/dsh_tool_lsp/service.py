"""From a call to its answer. Every front end comes through here."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from dsh_lsp import ErrorCode, Lsp, LspError
from dsh_lsp.kit.progress import Report
from dsh_lsp.kit.routing import no_server
from dsh_lsp.kit.threads import sized
from dsh_lsp.kit.workspace import find_workspace
from dsh_tool_lsp.arguments import parse_arguments
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.call import Answer, Call, failure
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.pages import Pages, Whole
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.memory import Memory
from dsh_tool_lsp.project.moves import moved_files
from dsh_tool_lsp.project.servers import Servers
from dsh_tool_lsp.remarks import Remarks, some_of
from dsh_tool_lsp.render.body import Body, remark_lines
from dsh_tool_lsp.terms import Terms
from dsh_tool_lsp.within import Selection

_MAX_ATTEMPTS = 3
_GRACE_SECONDS = 0.3  # a step's own timeout says more than ours, so it gets a moment to arrive first


@cache
def _function(name: str) -> Callable[[Job], Awaitable[Body]]:
    return cast(Callable[[Job], Awaitable[Body]], resolve_name(f"dsh_tool_lsp.operations.{name}"))


class Service:
    def __init__(self, lsp: Lsp, options: Options) -> None:
        self._lsp = lsp
        self._options = options
        self._memory = Memory()
        self._pages = Pages()

    async def answer(self, call: Call, report: Report | None = None) -> Answer:
        """A failure is an answer too."""
        seconds = self._options.timeout_ms / 1000
        deadline = asyncio.timeout(seconds + _GRACE_SECONDS)
        try:
            async with deadline:
                return await self._answer(call, Budget(seconds), report)
        except LspError as error:
            return failure(error)
        except TimeoutError:
            if not deadline.expired():
                raise
            message = f"the call took more than {seconds:g} s; call again to go on, or raise timeoutMs in lsp.json"
            return failure(LspError(ErrorCode.TIMEOUT, message))

    async def _answer(self, call: Call, budget: Budget, report: Report | None) -> Answer:
        """An answer describes one state of the disk, so it is made again if the files moved under it."""
        attempts = 0
        while True:
            attempts += 1
            job, had = self._job(call, budget, report), budget.seconds_left
            key = job.arguments._replace(offset=0), job.files.root, job.files.base, job.terms, job.wants_data
            if job.arguments.offset and (kept := await self._pages.get(key)):
                return await self._rendered(job, kept)
            try:
                body = await _function(job.arguments.operation.run)(job)
                whole = Whole(body, job.remarks.notes, job.remarks.warnings)
                answer = await self._rendered(job, whole)
                if moved := await moved_files(job.files, body.files()):
                    if attempts < _MAX_ATTEMPTS and budget.seconds_left > had - budget.seconds_left:
                        continue
                    job.remarks.warn(f"{some_of(moved)} changed during this call, so places may be wrong; call again")
                    return await self._rendered(job, whole._replace(warnings=job.remarks.warnings))
                if job.files.feeds and answer.data.get("next_offset"):
                    self._pages.keep(key, whole, list(job.files.feeds.values()))
                    job.files.feeds.clear()
                return answer
            finally:
                job.files.close()

    def _job(self, call: Call, budget: Budget, report: Report | None) -> Job:
        lsp, options = self._lsp, self._options
        if not lsp.servers:
            raise LspError(ErrorCode.UNAVAILABLE, no_server(lsp.workspace))
        arguments = parse_arguments(call.arguments, options.operations)
        root = lsp.workspace if call.workspace is None else find_workspace(call.workspace, ErrorCode.INVALID_ARGUMENT)
        base = Path(os.path.realpath(call.base)) if call.base else root
        if not base.is_relative_to(root):
            base = root
        selection, remarks = Selection(arguments.within, arguments.exclude, base), Remarks()
        files = Files(lsp, self._memory, root, base, follows_dependencies=options.follow_dependencies)
        servers, terms = Servers(lsp, files, budget, remarks, report), Terms(call.of_command_line)
        return Job(arguments, options, selection, terms, budget, remarks, files, servers, self._memory, call.wants_data)

    async def _rendered(self, job: Job, whole: Whole) -> Answer:
        if self._options.follow_dependencies:
            self._memory.dependencies |= whole.outside()
        return await sized(
            lambda: self._render(job, whole), large=whole.body.is_large(job.arguments.offset, self._options)
        )

    def _render(self, job: Job, whole: Whole) -> Answer:
        """Notes and warnings are never cut."""
        body, notes, warnings = whole
        room = self._options.max_result_chars - sum(len(line) + 1 for line in remark_lines(notes, warnings))
        shown = body.shown(job.arguments.offset, self._options, room)
        notes = [*shown.notes, *notes]
        data = {"operation": job.arguments.operation.name, **shown.fields, "notes": notes, "warnings": list(warnings)}
        return Answer("\n".join([*shown.lines, *remark_lines(notes, warnings)]), data)
