"""`hover`."""

from dsh_lsp.model.requests import Describe
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.render.markdown import Markdown, markdown_of
from dsh_tool_lsp.targets.target import explain_miss, locate


async def hover(job: Job) -> Markdown:
    target = await locate(job)
    text = markdown_of((await job.servers.ask(Describe(target.source, target.position))).parts)
    if not text and not target.word:
        job.remarks.note(explain_miss(target))
    return Markdown(text)
