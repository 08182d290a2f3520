"""`documentSymbol` and `workspaceSymbol`."""

import os
from contextlib import suppress
from functools import partial

from dsh_lsp import LspError
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.declarations import is_prominent
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.reading.overview import of_folder, of_library
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.symbols.names import is_qualified_by, parse_name
from dsh_tool_lsp.meaning.symbols.outline import declaration_places, outline_of
from dsh_tool_lsp.meaning.symbols.servers import known_to_servers, lacks_syntax
from dsh_tool_lsp.render.listing import Listing

_MAX_OUTLINED = 10


async def outline(job: Job) -> Listing:
    name = job.arguments.file_path
    path = job.files.base / name
    if os.path.isdir(path):
        return await of_folder(job, name)
    if not os.path.lexists(path) and not job.files.language(name).name and (listing := await of_library(job, name)):
        return listing
    declarations = await outline_of(job.files, job.servers, job.files.read(name))
    return job.listing(await in_thread(lambda _: declaration_places(job.files, declarations)))


async def search(job: Job) -> Listing:
    files, wanted = job.files, parse_name(job.arguments.symbol or "")
    name = wanted.name.lstrip("#$") or wanted.name
    piece, budget = name.lower(), job.budget.most()
    served = (await job.index.writing([""], job.index.served)).items
    holding = (each for each in served if job.selection.wants(each.path) and _may_hold(each, piece))
    # If the time runs out, the exact name has been looked for.
    documents = await in_thread(lambda _: sorted(holding, key=lambda each: name not in each.text))
    unparsed = list(filter(lacks_syntax, documents))
    alike = await job.index.declared_like([piece], [each for each in documents if not lacks_syntax(each)], budget)
    found = [each for each in alike.items if is_prominent(each) or each.name == name]
    is_found = any(each.name == name for each in found)
    parsed = (each for each in documents if each.has_syntax)
    unsure = [each for each in parsed if each.language.blind_spots.macros_declare or not is_found]
    more = await known_to_servers(
        job.files, job.servers, job.remarks, name, lambda each: piece in each.name.lower(), unsure, unparsed, budget
    )
    found = await _as_outlined(job, list(dict.fromkeys([*found, *more])), name)

    def rank(each: Declaration) -> tuple[object, ...]:
        lowered = each.name.lower()
        return each.name != name, lowered != piece, not lowered.startswith(piece), each.path, each.offset

    meant = filter(partial(is_qualified_by, files, wanted.qualifiers), found)
    return job.listing(await in_thread(lambda _: declaration_places(job.files, sorted(meant, key=rank))))


def _may_hold(document: Document, piece: str) -> bool:
    """Where the syntax is not known, a name need not be written as the server gives it."""
    return lacks_syntax(document) or piece in document.text.lower()


async def _as_outlined(inquiry: Inquiry, found: list[Declaration], name: str) -> list[Declaration]:
    """A declaration of the very name reads as it does in its file's outline, which has the server's word for it."""
    paths = sorted({each.path for each in found if each.name == name})
    outlined: dict[Declaration, Declaration] = {}
    quiet = inquiry.aside(inquiry.budget.half())
    for path in paths if len(paths) <= _MAX_OUTLINED else ():
        if source := inquiry.files.source(inquiry.files.document(path)):
            with suppress(LspError):  # the syntax has given the declaration, and only its kind is less exact
                outlined |= {each: each for each in await outline_of(quiet.files, quiet.servers, source)}
    return [outlined.get(each, each) for each in found]
