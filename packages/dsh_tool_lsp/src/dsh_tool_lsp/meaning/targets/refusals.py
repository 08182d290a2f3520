"""The errors for a name that means several symbols, or none."""

import difflib
from collections.abc import Sequence

from dsh_lsp import ErrorCode, LspError, Source
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.catalogue import all_languages
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.project.outskirts import outskirts_of
from dsh_tool_lsp.code.source.declarations import is_prominent
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.symbols.names import Wanted
from dsh_tool_lsp.meaning.symbols.outline import declaration_places

_MAX_LISTED, _MAX_NEAREST = 20, 8
_SUGGESTING_SECONDS = 2


def ambiguous(files: Files, terms: Terms, symbol: str, choices: Sequence[Declaration]) -> LspError:
    choices = sorted(choices, key=lambda each: (len(outskirts_of(files, each.path)), each))
    advice = f"qualify it, or give the {terms.position} of one"
    return invalid(f'"{symbol}" names {len(choices)} symbols; {advice}:{listed(files, choices)}')


async def writers_of(files: Files, index: Index, name: str, source: Source | None) -> Sequence[Document]:
    """The file that is asked about, else all that are served and may write a name in any language's spelling."""
    if source:
        return [files.of_source(source)]
    words = {each.names.bare(name) for each in all_languages()}
    return (await index.writing(words, index.served)).items


async def not_declared(inquiry: Inquiry, source: Source | None, symbol: str, wanted: Wanted) -> LspError:
    """With a gap in the search, it is only "not found"."""
    doubts = [*inquiry.warnings_of_gaps(found_any=False), *inquiry.remarks.warnings]
    budget = inquiry.budget.half(at_most=_SUGGESTING_SECONDS)
    nearest = await _spelt_alike(inquiry.files, inquiry.index.aside(), budget, source, wanted)
    where = inquiry.files.name_of(str(source.path)) if source else "the workspace"
    message = f'no "{symbol[:200]}" is declared in {where}'
    if doubts:
        message = f'"{symbol[:200]}" was not found in what could be seen of {where} ({"; ".join(doubts)})'
    if any(gap.cause is Cause.FAILED for gap in inquiry.remarks.gaps):
        return LspError(ErrorCode.SERVER_FAILED, message)
    if nearest:
        return invalid(f"{message}. The nearest names are:{listed(inquiry.files, nearest[:_MAX_NEAREST])}")
    return invalid(f"{message}; give the {inquiry.terms.position} of a use")


async def _spelt_alike(
    files: Files, index: Index, budget: Budget, source: Source | None, wanted: Wanted
) -> list[Declaration]:
    """Among the members of its qualifier, else in the file, else anywhere."""
    name = wanted.name
    if wanted.qualifiers:
        qualifier = wanted.qualifiers[-1]
        holders = await index.declared_in(await writers_of(files, index, qualifier, source), qualifier, budget)
        homes = [files.document(path) for path in sorted({each.path for each in holders.items})[:5]]
        everything = await index.declared_like([""], homes, budget)
        if close := _closest(name, [each for each in everything.items if each.containers[-1:] == (qualifier,)]):
            return close
    size = max(len(name) // 3, 2)  # a slip of the hand leaves a third of the name as it was
    pieces = [name[:size], name[(len(name) - size) // 2 :][:size], name[-size:]]
    near = (await index.declared_in(await writers_of(files, index, name, source), name, budget)).items
    near = near or (await index.declared_like(pieces, await writers_of(files, index, "", source), budget)).items
    return await in_thread(lambda _: _closest(name, list(filter(is_prominent, near))))


def _closest(name: str, declarations: Sequence[Declaration]) -> list[Declaration]:
    names = difflib.get_close_matches(name.lower(), {each.name.lower() for each in declarations}, n=5, cutoff=0.6)
    return [each for close in names for each in declarations if each.name.lower() == close]


def listed(files: Files, declarations: Sequence[Declaration]) -> str:
    places = declaration_places(files, declarations[:_MAX_LISTED])
    lines = [printable(f"{place}: {place.text}") for place in places]
    if len(declarations) > _MAX_LISTED:
        lines.append(f"and {len(declarations) - _MAX_LISTED} more")
    return "".join(f"\n{line}" for line in lines)
