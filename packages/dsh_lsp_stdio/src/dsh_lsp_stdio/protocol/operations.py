"""One row for each class of request that this host takes."""

from functools import partial
from typing import Any

from dsh_lsp import Problems, Result
from dsh_lsp.model import requests
from dsh_lsp.model.checking import Check
from dsh_lsp.model.hierarchy import TypeHierarchy
from dsh_lsp.model.renaming import MoveFiles, Rename
from dsh_lsp.model.trying import Trial
from dsh_lsp_stdio.protocol import decode
from dsh_lsp_stdio.protocol.batch import resolve_all
from dsh_lsp_stdio.protocol.calls import walk
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, Row, position_params
from dsh_lsp_stdio.protocol.types import none, walk_types


def _in_file(exchange: Exchange) -> dict[str, Any]:
    return {"textDocument": identifier(exchange.path)}


def _at_position(exchange: Exchange) -> dict[str, Any]:
    request = exchange.request
    return position_params(exchange.path, exchange.columns.to_server(request.source.text)(request.position))


def _with_declaration(exchange: Exchange) -> dict[str, Any]:
    return _at_position(exchange) | {"context": {"includeDeclaration": True}}


def _with_new_name(exchange: Exchange) -> dict[str, Any]:
    return _at_position(exchange) | {"newName": exchange.request.new_name}


def _moves(exchange: Exchange) -> dict[str, Any]:
    return {"files": [{"oldUri": old.as_uri(), "newUri": new.as_uri()} for old, new in exchange.request.moves]}


def _by_name(exchange: Exchange) -> dict[str, Any]:
    return {"query": exchange.word}


async def _check(exchange: Exchange) -> Result:
    items = await exchange.habits.diagnostics(exchange)
    return Problems(None) if items is None else await exchange.decoded(items)


_DEFINITION = Row("textDocument/definition", "definitionProvider", _at_position, decode.locations, names=True)
_CALLS = Row("textDocument/prepareCallHierarchy", "callHierarchyProvider", _at_position, decode.calls)
_DIAGNOSTICS = Row("textDocument/diagnostic", None, _in_file, decode.problems, alone=True, perform=_check)

ROWS: dict[type[requests.Request[Any]], Row] = {
    requests.Definition: _DEFINITION,
    requests.References: Row(
        "textDocument/references", "referencesProvider", _with_declaration, decode.locations, searches=True, names=True
    ),
    requests.Implementation: Row(
        "textDocument/implementation", "implementationProvider", _at_position, decode.locations, searches=True
    ),
    requests.Describe: Row("textDocument/hover", "hoverProvider", _at_position, decode.hover),
    requests.DocumentSymbols: Row("textDocument/documentSymbol", "documentSymbolProvider", _in_file, decode.symbols),
    requests.WorkspaceSymbols: Row(
        "workspace/symbol", "workspaceSymbolProvider", _by_name, decode.symbols, searches=True
    ),
    requests.TypeDefinition: Row(
        "textDocument/typeDefinition", "typeDefinitionProvider", _at_position, decode.locations
    ),
    requests.IncomingCalls: _CALLS._replace(searches=True, perform=partial(walk, "callHierarchy/incomingCalls")),
    requests.OutgoingCalls: _CALLS._replace(perform=partial(walk, "callHierarchy/outgoingCalls")),
    requests.Diagnostics: _DIAGNOSTICS,
    Rename: Row("textDocument/rename", "renameProvider", _with_new_name, decode.replacements, searches=True),
    MoveFiles: Row(
        "workspace/willRenameFiles", "workspace.fileOperations.willRename", _moves, decode.replacements, searches=True
    ),
    TypeHierarchy: Row(
        "textDocument/prepareTypeHierarchy",
        "typeHierarchyProvider",
        _at_position,
        none,
        searches=True,
        perform=walk_types,
    ),
    Check: _DIAGNOSTICS,
    requests.Definitions: _DEFINITION._replace(perform=resolve_all),
    Trial: _DEFINITION,
}
