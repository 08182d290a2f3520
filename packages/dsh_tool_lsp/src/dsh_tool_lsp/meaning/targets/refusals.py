"""The errors for a name that means several symbols, or none."""

import difflib
from collections.abc import Sequence

from dsh_lsp import ErrorCode, LspError, Source
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.gaps import Cause
from dsh_tool_lsp.code.languages.catalogue import all_languages
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.symbols.names import Wanted
from dsh_tool_lsp.meaning.symbols.outline import declaration_places, is_prominent

_MAX_LISTED, _MAX_NEAREST = 20, 8
_SUGGESTING_SECONDS = 2


def ambiguous(job: Job, symbol: str, choices: Sequence[Declaration]) -> LspError:
    choices = sorted(choices)
    advice = f"qualify it, or give the {job.terms.position} of one"
    return invalid(f'"{symbol}" names {len(choices)} symbols; {advice}:{listed(job, choices)}')


async def writers_of(job: Job, name: str, source: Source | None) -> Sequence[Document]:
    """The file that is asked about, else all that are served and may write a name in any language's spelling."""
    if source:
        return [job.files.of_source(source)]
    words = {each.names.bare(name) for each in all_languages()}
    return (await job.index.writing(words, job.index.served)).items


async def not_declared(job: Job, source: Source | None, symbol: str, wanted: Wanted) -> LspError:
    """With a gap in the search, it is only "not found"."""
    doubts = [*job.warnings_of_gaps(found_any=False), *job.remarks.warnings]
    nearest = await _spelt_alike(job.aside(job.budget.half(at_most=_SUGGESTING_SECONDS)), source, wanted)
    where = job.files.name_of(str(source.path)) if source else "the workspace"
    message = f'no "{symbol[:200]}" is declared in {where}'
    if doubts:
        message = f'"{symbol[:200]}" was not found in what could be seen of {where} ({"; ".join(doubts)})'
    if any(gap.cause is Cause.FAILED for gap in job.remarks.gaps):
        return LspError(ErrorCode.SERVER_FAILED, message)
    if nearest:
        return invalid(f"{message}. The nearest names are:{listed(job, nearest[:_MAX_NEAREST])}")
    return invalid(f"{message}; give the {job.terms.position} of a use")


async def _spelt_alike(job: Job, source: Source | None, wanted: Wanted) -> list[Declaration]:
    """Among the members of its qualifier, else in the file, else anywhere."""
    index, name, budget = job.index, wanted.name, job.budget
    if wanted.qualifiers:
        qualifier = wanted.qualifiers[-1]
        holders = await index.declared_in(await writers_of(job, qualifier, source), qualifier, budget)
        homes = [job.files.document(path) for path in sorted({each.path for each in holders.items})[:5]]
        everything = await index.declared_like([""], homes, budget)
        if close := _closest(name, [each for each in everything.items if each.containers[-1:] == (qualifier,)]):
            return close
    size = max(len(name) // 3, 2)  # a slip of the hand leaves a third of the name as it was
    pieces = [name[:size], name[(len(name) - size) // 2 :][:size], name[-size:]]
    near = (await index.declared_in(await writers_of(job, name, source), name, budget)).items
    near = near or (await index.declared_like(pieces, await writers_of(job, "", source), budget)).items
    return await in_thread(lambda _: _closest(name, list(filter(is_prominent, near))))


def _closest(name: str, declarations: Sequence[Declaration]) -> list[Declaration]:
    names = difflib.get_close_matches(name.lower(), {each.name.lower() for each in declarations}, n=5, cutoff=0.6)
    return [each for close in names for each in declarations if each.name.lower() == close]


def listed(job: Job, declarations: Sequence[Declaration]) -> str:
    places = declaration_places(job, declarations[:_MAX_LISTED])
    lines = [printable(f"{place}: {place.text}") for place in places]
    if len(declarations) > _MAX_LISTED:
        lines.append(f"and {len(declarations) - _MAX_LISTED} more")
    return "".join(f"\n{line}" for line in lines)
