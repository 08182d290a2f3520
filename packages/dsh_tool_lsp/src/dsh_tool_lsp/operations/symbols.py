"""`documentSymbol` and `workspaceSymbol`."""

from dsh_tool_lsp.job import Job
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.symbols.byname import is_qualified_by, parts_of
from dsh_tool_lsp.symbols.declared import Declared
from dsh_tool_lsp.symbols.search import Search, outline_of


async def outline(job: Job) -> Listing:
    return job.listing([each.place(job) for each in await outline_of(job, job.read(job.arguments.file_path))])


async def search(job: Job) -> Listing:
    *qualifiers, name = parts_of(job.arguments.symbol or "")

    def rank(declared: Declared) -> tuple[object, ...]:
        lowered = declared.name.lower()
        return declared.name != name, lowered != name.lower(), not lowered.startswith(name.lower()), declared.key

    found = await Search(job, name, [name]).everywhere(outlined=True)
    if all(each.name != name for each in found):
        found += await Search(job, name).in_outlines()
    matches = [each for each in found if not qualifiers or is_qualified_by(each, qualifiers, job.root)]
    return job.listing([each.place(job) for each in sorted(matches, key=rank)])
