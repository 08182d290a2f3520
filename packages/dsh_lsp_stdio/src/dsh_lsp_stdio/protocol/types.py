"""The type hierarchy: one message for the type at a position, and then one for each type in each direction."""

from typing import Any

from dsh_lsp.model.hierarchy import Relative, Relatives
from dsh_lsp_stdio.protocol.decode import ShapeError, decode, symbols
from dsh_lsp_stdio.protocol.exchange import Exchange

_MAX_TYPES = 2000


def none(result: Any, uri: str) -> Relatives:
    return Relatives()


async def walk_types(exchange: Exchange) -> Relatives:
    own = _items(await exchange.send(exchange.row.method, exchange.row.parameters(exchange)))
    found: dict[object, Relative] = {}
    for method, is_below in (("typeHierarchy/supertypes", False), ("typeHierarchy/subtypes", True)):
        waiting = list(own)
        while waiting and len(found) < _MAX_TYPES:
            item = waiting.pop(0)
            for other in _items(await exchange.send(method, {"item": item})):
                symbol = decode(symbols, [other], str(other.get("uri"))).symbols[0]
                if (symbol.location, is_below) not in found:
                    found[symbol.location, is_below] = Relative(symbol, str(item.get("name")), is_below)
                    waiting.append(other)
        if waiting:
            exchange.warnings.append(f"the hierarchy has more than {_MAX_TYPES} types, and the farthest are left out")
            break
    return Relatives(list(found.values()))


def _items(result: Any) -> list[dict[str, Any]]:
    if not isinstance(result or [], list) or not all(isinstance(item, dict) for item in result or []):
        raise ShapeError(f"{result!r:.200}")
    return list(result or [])
