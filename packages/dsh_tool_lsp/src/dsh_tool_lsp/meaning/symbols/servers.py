"""The declarations that only a server knows: those of a macro, and those in a file whose syntax is not read."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Sequence

from dsh_lsp import ErrorCode, LspError, Symbol
from dsh_lsp.kit.threads import joined_in_thread
from dsh_lsp.model.requests import WorkspaceSymbols
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.asking.remarks import Remarks, cause_of
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.symbols.outline import from_server, outline_of

_OUTLINE_SECONDS = 10


def lacks_syntax(document: Document) -> bool:
    return not document.has_syntax and not document.is_bundle


async def known_to_servers(
    files: Files,
    servers: Servers,
    remarks: Remarks,
    name: str,
    is_wanted: Callable[[Declaration], object],
    documents: Collection[Document],
    outlined: Collection[Document],
    budget: Budget,
) -> list[Declaration]:
    """What the servers list under a name in some documents, and what the outlines of the `outlined` ones have."""
    by_server: dict[str, list[Document]] = {}
    for document in dict.fromkeys([*documents, *outlined]):
        if server := files.server_for(document.path):
            by_server.setdefault(server.name, []).append(document)
    asking = (
        _from_server(files, servers, remarks, key, name, some, set(outlined), budget) for key, some in by_server.items()
    )
    found = await asyncio.gather(*asking)
    return list(dict.fromkeys(each for some in found for each in some if is_wanted(each)))


async def _from_server(
    files: Files,
    servers: Servers,
    remarks: Remarks,
    server: str,
    name: str,
    documents: Sequence[Document],
    outlined: Collection[Document],
    budget: Budget,
) -> Iterable[Declaration]:
    found: dict[Declaration, Declaration] = {}
    try:
        found |= {
            each: each for each in await _placed(files, await _listed(files, servers, server, name, budget), documents)
        }
        outlining = budget.most(at_most=_OUTLINE_SECONDS)
        for document in (each for each in documents if each in outlined):
            if outlining.is_spent:
                remarks.gaps.add(Gap(Cause.NO_TIME))
                break
            if source := files.source(document):
                found |= {each: each for each in await outline_of(files, servers, source)}
    except LspError as error:
        if error.code is not ErrorCode.UNSUPPORTED_OPERATION or any(map(lacks_syntax, documents)):
            remarks.gaps.add(Gap(Cause.FAILED, detail=cause_of(error)))
    return found.values()


async def _listed(files: Files, servers: Servers, server: str, name: str, budget: Budget) -> Sequence[Symbol]:
    """A server that has no such list may still have outlines."""
    try:
        return (await servers.ask(WorkspaceSymbols(server, files.workspace, name), budget)).symbols
    except LspError as error:
        if error.code is ErrorCode.UNSUPPORTED_OPERATION:
            return ()
        raise


async def _placed(files: Files, symbols: Iterable[Symbol], documents: Iterable[Document]) -> list[Declaration]:
    by_path: dict[str | None, list[Symbol]] = {}
    for symbol in symbols:
        by_path.setdefault(files.path_of(symbol.location), []).append(symbol)
    return await joined_in_thread(lambda each: from_server(each, by_path.get(each.path, ())), documents)
