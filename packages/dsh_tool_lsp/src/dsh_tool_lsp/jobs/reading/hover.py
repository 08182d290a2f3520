"""`hover`."""

from dsh_lsp.model.requests import Describe
from dsh_tool_lsp.code.languages.words import without_stand_ins
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.target import explain_miss
from dsh_tool_lsp.render.markdown import Markdown, markdown_of


async def hover(job: Job) -> Markdown:
    target = await locate(job, job.arguments)
    text = markdown_of((await job.servers.ask(Describe(target.source, target.position))).parts)
    if not target.source.on_disk:
        text = without_stand_ins(text)
    if not text and not target.word:
        job.remarks.note(explain_miss(target))
    return Markdown(text)
