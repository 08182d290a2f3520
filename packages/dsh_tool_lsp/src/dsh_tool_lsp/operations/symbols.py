"""`documentSymbol` and `workspaceSymbol`."""

from contextlib import suppress

from dsh_lsp import LspError
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration
from dsh_tool_lsp.operations.possible import warn_of_unsearched
from dsh_tool_lsp.remarks import cause_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.source.document import Document
from dsh_tool_lsp.symbols.names import is_qualified_by, parse_name
from dsh_tool_lsp.symbols.outline import is_prominent, outline_of, places_of
from dsh_tool_lsp.symbols.search import DeclarationSearch, lacks_syntax, writes_a_piece

_MAX_OUTLINED = 10


async def outline(job: Job) -> Listing:
    declarations = await outline_of(job, job.files.read(job.arguments.file_path))
    return job.listing(await in_thread(lambda _: places_of(job, declarations)))


async def search(job: Job) -> Listing:
    files, wanted = job.files, parse_name(job.arguments.symbol or "")
    name = wanted.name.lstrip("#$") or wanted.name
    piece, searching = name.lower(), DeclarationSearch(job, job.budget.part(0.7))
    served = await files.holding([""], await files.served())
    documents = await in_thread(
        lambda _: [each for each in served if job.selection.wants(each.path) and _may_hold(each, piece)]
    )
    documents.sort(key=lambda each: name not in each.text)  # if the time runs out, the exact name has been looked for

    def matches(candidate: str) -> bool:
        return piece in candidate.lower()

    found = [each for each in await searching.holding([piece], documents) if is_prominent(each) or each.name == name]
    if not any(each.name == name for each in found):
        unsure = [each for each in documents if each.has_syntax]
    else:
        unsure = [each for each in documents if each.has_syntax and each.language.macros_declare]
    more = await searching.from_servers(name, unsure, matches, outlines=False)
    more += await searching.from_servers(name, list(filter(lacks_syntax, documents)), matches)
    found = await _as_outlined(job, list(dict.fromkeys([*found, *more])), name)
    _report(job, searching, found)

    def rank(each: Declaration) -> tuple[object, ...]:
        lowered = each.name.lower()
        return each.name != name, lowered != piece, not lowered.startswith(piece), each.path, each.offset

    def qualified(each: Declaration) -> bool:
        return is_qualified_by(each, wanted.qualifiers, files.document(each.path).package, files.workspace)

    return job.listing(await in_thread(lambda _: places_of(job, sorted(filter(qualified, found), key=rank))))


def _may_hold(document: Document, piece: str) -> bool:
    """Where the syntax is not known, a name need not be written as the server gives it."""
    return lacks_syntax(document) or writes_a_piece(document, (piece,))


async def _as_outlined(job: Job, found: list[Declaration], name: str) -> list[Declaration]:
    """A declaration of the very name reads as it does in its file's outline, which has the server's word for it."""
    paths = sorted({each.path for each in found if each.name == name})
    outlined: dict[Declaration, Declaration] = {}
    quiet = job._replace(servers=job.servers.aside(job.budget.part(0.5)))
    for path in paths if len(paths) <= _MAX_OUTLINED else ():
        if source := job.files.source(job.files.document(path)):
            with suppress(LspError):  # the syntax has given the declaration, and only its kind is less exact
                outlined |= {each: each for each in await outline_of(quiet, source)}
    return [outlined.get(each, each) for each in found]


def _report(job: Job, searching: DeclarationSearch, found: list[Declaration]) -> None:
    if searching.failures and not found:
        raise searching.failures[0]
    for failure in searching.failures:
        job.remarks.warn(f"declarations may be missing: {cause_of(failure)}")
    if not searching.complete:
        advice = f"call again to go on, give more of the name, or narrow it with {job.terms.argument('within')}"
        job.remarks.warn(f"not every file was searched in time; {advice}")
    warn_of_unsearched(job)
