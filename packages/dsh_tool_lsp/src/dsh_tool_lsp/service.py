"""From a call to its answer. Every front end comes through here."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TypeVar, cast

from dsh_lsp import ErrorCode, Lsp, LspError
from dsh_lsp.disk import one_moment
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.progress import Report
from dsh_lsp.kit.threads import sized
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp.model.timing import CallTime
from dsh_tool_lsp.asking.arguments import Arguments, parse_arguments
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.call import Answer, ToolCall, failure
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.project.memory import Memory
from dsh_tool_lsp.code.project.moves import moved_files
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.kinship.classes import Pedigree
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.render.body import Body, Whole, remark_lines
from dsh_tool_lsp.render.listing import Listing

T = TypeVar("T")

_UNASKED = parse_arguments({"operation": "diagnostics"}, ["diagnostics"])
_MAX_ATTEMPTS = 3
_GRACE_SECONDS = 0.3  # a step's own timeout says more than ours, so it gets a moment to arrive first


@cache
def _function(name: str) -> Callable[[Job], Awaitable[Body]]:
    return cast(Callable[[Job], Awaitable[Body]], resolve_name(f"dsh_tool_lsp.jobs.{name}"))


class Service:
    def __init__(self, lsp: Lsp, options: Options) -> None:
        self._lsp = lsp
        self._options = options
        self._memory = Memory()

    async def answer(self, call: ToolCall, report: Report | None = None) -> Answer:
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

    async def perform(self, work: Callable[[Job], Awaitable[T]], seconds: float) -> T:
        """Work on the whole workspace that no call has asked for. It may raise `LspError`."""
        call = CallTime(time.monotonic(), max(seconds, self._options.timeout_ms / 1000))
        job = self._job(ToolCall({}), _UNASKED, Budget(seconds, call), None)
        with one_moment(), closing(job.files):
            return await work(job)

    async def _answer(self, call: ToolCall, budget: Budget, report: Report | None) -> Answer:
        """An answer describes one state of the disk, so it is made again if the files moved under it."""
        if not self._lsp.servers:
            raise self._lsp.unavailable()
        attempts, arguments = 0, parse_arguments(call.arguments, self._options.operations)
        while True:
            attempts += 1
            with one_moment(), closing((job := self._job(call, arguments, budget, report)).files):
                if answer := await self._attempt(job, is_last=attempts == _MAX_ATTEMPTS):
                    return answer

    async def _attempt(self, job: Job, *, is_last: bool) -> Answer | None:
        """None if files have moved, and there is time for another attempt."""
        budget, had = job.budget, job.budget.seconds_left
        key = job.arguments._replace(offset=0), job.files.root, job.files.base, job.terms, job.wants_data
        if job.arguments.offset and (kept := await self._memory.pages.get(key)):
            return await self._rendered(job.arguments, kept)
        body = await _function(job.arguments.operation.run)(job)
        if isinstance(body, Listing) and not job.arguments.operation.quotes_any_file:
            unasked = {each.path for each in body.files() if each.path} - job.files.asked
            body.unquoted = await job.files.ignored_among(unasked)
        for warning in job.warnings_of_gaps(found_any=bool(body.files())):
            job.remarks.warn(warning)
        whole = Whole(body, job.remarks.notes, job.remarks.warnings)
        answer = await self._rendered(job.arguments, whole)
        if moved := await moved_files(job.files, body.files()):
            if not is_last and budget.seconds_left > had - budget.seconds_left:
                return None
            job.remarks.warn(f"{some_of(moved)} changed during this call, so places may be wrong; call again")
            return await self._rendered(job.arguments, whole._replace(warnings=job.remarks.warnings))
        if job.arguments.operation.keeps_pages and job.files.feeds and answer.data.get("next_offset"):
            self._memory.pages.keep(key, whole, list(job.files.feeds.values()), whole.outside())
            job.files.feeds.clear()
        return answer

    def _job(self, call: ToolCall, arguments: Arguments, budget: Budget, report: Report | None) -> Job:
        lsp, options = self._lsp, self._options
        root = lsp.workspace if call.workspace is None else find_workspace(call.workspace, ErrorCode.INVALID_ARGUMENT)
        base = root
        if call.base and (named := Path(real_path(call.base))).is_relative_to(root):
            base = named
        selection, remarks = Selection(arguments.within, arguments.exclude, base), Remarks()
        for waiting in lsp.waiting:
            if waiting.is_server:
                remarks.warn(str(waiting))
            else:
                remarks.note(str(waiting))
        files = Files(lsp, self._memory, root, base, follows_dependencies=options.follow_dependencies)
        servers, terms = Servers(lsp, files, budget, remarks, report), Terms(call.of_command_line, call.keeps_servers)
        index = Index(files, remarks.gaps)
        return Job(
            files=files,
            index=index,
            servers=servers,
            budget=budget,
            remarks=remarks,
            selection=selection,
            options=options,
            terms=terms,
            pedigree=Pedigree(),
            arguments=arguments,
            memory=self._memory,
            wants_data=call.wants_data,
        )

    async def _rendered(self, arguments: Arguments, whole: Whole) -> Answer:
        if self._options.follow_dependencies:
            self._memory.dependencies |= whole.outside()
        is_large = whole.body.is_large(arguments.offset, self._options)
        return await sized(lambda: self._render(arguments, whole), large=is_large)

    def _render(self, arguments: Arguments, whole: Whole) -> Answer:
        """Notes and warnings are never cut. "None" is said only where there is no warning, and so no gap."""
        body, notes, warnings = whole
        room = self._options.max_result_chars - sum(len(line) + 1 for line in remark_lines(notes, warnings))
        shown = body.shown(arguments.offset, self._options, room)
        notes = [*shown.notes, *notes]
        data = {"operation": arguments.operation.name, **shown.fields, "notes": notes, "warnings": list(warnings)}
        lines = shown.lines
        if shown.silence:
            lines = [shown.silence.unproved if warnings else shown.silence.proved]
        return Answer("\n".join([*lines, *remark_lines(notes, warnings)]), data)
