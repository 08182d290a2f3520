"""From a call to its answer. Every front end comes through here."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from dsh_lsp import ErrorCode, Lsp, LspError
from dsh_lsp.kit.routing import NO_SERVER
from dsh_lsp.kit.workspace import find_workspace
from dsh_tool_lsp.arguments import parse_arguments
from dsh_tool_lsp.call import Answer, Call, failure
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.body import Body, remarks


class Service:
    def __init__(self, lsp: Lsp, options: Options) -> None:
        self._lsp = lsp
        self._options = options

    async def answer(self, call: Call, report: Callable[[str], None] | None = None) -> Answer:
        """A failure is an answer too."""
        try:
            job = self._job(call, report)
            body = await resolve_name(f"dsh_tool_lsp.operations.{job.arguments.operation.run}")(job)
            return self._rendered(job, body)
        except LspError as error:
            return failure(error)

    def _job(self, call: Call, report: Callable[[str], None] | None) -> Job:
        if not self._lsp.servers:
            raise LspError(ErrorCode.UNAVAILABLE, NO_SERVER)
        arguments = parse_arguments(call.arguments)
        named = call.workspace
        root = self._lsp.workspace if named is None else find_workspace(named, ErrorCode.INVALID_ARGUMENT)
        base = Path(call.base) if call.base and Path(call.base).is_relative_to(root) else root
        return Job(self._lsp, self._options, arguments, root, base, report)

    def _rendered(self, job: Job, body: Body) -> Answer:
        """Notes and warnings are never cut."""
        notes, warnings = list(dict.fromkeys(job.notes)), list(dict.fromkeys(job.warnings))
        room = self._options.max_result_chars - sum(len(line) + 1 for line in remarks(notes, warnings))
        shown = body.shown(job.arguments.offset, self._options, room)
        notes = [*shown.notes, *notes]
        data = {"operation": job.arguments.operation.name, **shown.fields, "notes": notes, "warnings": warnings}
        return Answer("\n".join([*shown.lines, *remarks(notes, warnings)]), data)
