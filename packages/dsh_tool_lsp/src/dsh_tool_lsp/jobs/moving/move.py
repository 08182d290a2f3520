"""`planMove`: a proved patch that moves a file, a folder or declarations. Nothing is applied."""

from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.moving.declarations.move import move_declarations
from dsh_tool_lsp.jobs.moving.files.move import move_files
from dsh_tool_lsp.render.listing import Listing


async def plan_move(job: Job) -> Listing:
    if not job.arguments.is_about_a_file:
        return await move_declarations(job)
    return await move_files(job)
