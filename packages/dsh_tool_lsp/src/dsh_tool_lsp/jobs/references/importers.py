"""`findReferences` of a whole file: its imports."""

from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.references.imports import imports_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import in_order


async def importers(job: Job) -> Listing:
    document = job.files.of_source(job.files.read(job.arguments.file_path))
    await job.files.feed()
    found = await imports_of(job, document)
    places = in_order(map(job.files.place, found.direct), job.files.is_ignored)
    label, fields = "(through a re-export)", (("re_export", True),)
    places += in_order(job.files.place(each)._replace(label=label, fields=fields) for each in found.passed_on)
    if not document.has_syntax:
        job.remarks.warn("the syntax of this file is not known, so only lines that look like imports were considered")
    elif unseen := document.language.modules.used_without_import:
        job.remarks.note(f"{unseen} need no import; ask for the references of a declaration to see those")
    elif not places:
        job.remarks.note("a program may still run it, or load it by a name that it computes")
    return job.listing(places, await possible_places(job, found.possible, advice="before you move or delete it"))
