"""`diagnostics`."""

from dsh_lsp import Problem
from dsh_lsp.model.requests import Diagnostics
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place

_ORDER = ("error", "warning", "info")
_MAX_CHARACTERS = 1000


async def diagnostics(job: Job) -> Listing:
    problems = (await job.servers.ask(Diagnostics(job.files.read(job.arguments.file_path)))).problems
    if problems is None:
        return job.listing([], empty="No answer from the server.")
    ranked = sorted({(_ORDER.index(each.severity), _place(job, each)) for each in problems})
    return job.listing([place for _, place in ranked], empty="No problems.")


def _place(job: Job, problem: Problem) -> Place:
    message = " ".join(problem.message.split())
    message = message[:_MAX_CHARACTERS] + "…" * (len(message) > _MAX_CHARACTERS)
    fields = ("severity", problem.severity), ("message", message), ("code", problem.code or "")
    return job.files.namer.place(problem.location)._replace(text=f"{problem.severity}: {message}", fields=fields)
