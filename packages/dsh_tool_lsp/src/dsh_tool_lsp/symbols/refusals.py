"""The errors for a name that means several symbols, or none."""

import difflib
from collections.abc import Sequence
from contextlib import suppress

from dsh_lsp import ErrorCode, LspError, Source
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.arguments import invalid
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration
from dsh_tool_lsp.remarks import cause_of, some_of
from dsh_tool_lsp.symbols.names import Wanted
from dsh_tool_lsp.symbols.outline import is_prominent, places_of
from dsh_tool_lsp.symbols.search import DeclarationSearch

_MAX_LISTED, _MAX_NEAREST = 20, 8
_SUGGESTING_SECONDS = 2


def ambiguous(job: Job, symbol: str, choices: Sequence[Declaration]) -> LspError:
    choices = sorted(choices, key=lambda each: (each.path, each.offset))
    advice = f"qualify it, or give the {job.terms.position} of one"
    return invalid(f'"{symbol}" names {len(choices)} symbols; {advice}:{listed(job, choices)}')


async def not_declared(
    job: Job, search: DeclarationSearch, source: Source | None, symbol: str, wanted: Wanted
) -> LspError:
    """A search that a server's failure cut short proves nothing, so that failure is the error."""
    for failure in search.failures:
        if failure.code is not ErrorCode.UNSUPPORTED_OPERATION:
            return failure
    nearest: Sequence[Declaration] = ()
    with suppress(LspError):
        nearest = await _spelt_alike(job, source, wanted)
    where = job.files.namer.of_path(str(source.path)).name if source else "the workspace"
    message = f'no "{symbol[:200]}" is declared in {where}'
    if unread := [job.files.namer.of_path(path).name for path in job.files.unsearched]:
        message += f", unless in {some_of(unread)}, which could not be read"
    message += "".join(f". Note that {text}" for text in [*map(cause_of, search.failures[:1]), *job.remarks.warnings])
    if nearest:
        return invalid(f"{message}. The nearest names are:{listed(job, nearest[:_MAX_NEAREST])}")
    return invalid(f"{message}; give the {job.terms.position} of a use")


async def _spelt_alike(job: Job, source: Source | None, wanted: Wanted) -> list[Declaration]:
    """Among the members of its qualifier, else in the file, else anywhere."""
    files, name = job.files, wanted.name
    search = DeclarationSearch(job, job.budget.part(0.5, at_most=_SUGGESTING_SECONDS))
    own = [files.of_source(source)] if source else None
    if wanted.qualifiers:
        holders = await search.named(wanted.qualifiers[-1], own or await search.documents_with(wanted.qualifiers[-1]))
        homes = [files.document(path) for path in sorted({each.path for each in holders})[:5]]
        members = [each for each in await search.holding([""], homes) if each.containers[-1:] == wanted.qualifiers[-1:]]
        if close := _closest(name, members):
            return close
    size = max(len(name) // 3, 2)  # a slip of the hand leaves a third of the name as it was
    pieces = [name[:size], name[(len(name) - size) // 2 :][:size], name[-size:]]
    near = await search.named(name, own or await search.documents_with(name))
    near = near or await search.holding(pieces, own or await files.holding([""], await files.served()))
    return await in_thread(lambda _: _closest(name, list(filter(is_prominent, near))))


def _closest(name: str, declarations: Sequence[Declaration]) -> list[Declaration]:
    names = difflib.get_close_matches(name.lower(), {each.name.lower() for each in declarations}, n=5, cutoff=0.6)
    return [each for close in names for each in declarations if each.name.lower() == close]


def listed(job: Job, declarations: Sequence[Declaration]) -> str:
    places = places_of(job, declarations[:_MAX_LISTED])
    lines = [printable(f"{place.file.name}:{place.line}:{place.character}: {place.text}") for place in places]
    if len(declarations) > _MAX_LISTED:
        lines.append(f"and {len(declarations) - _MAX_LISTED} more")
    return "".join(f"\n{line}" for line in lines)
