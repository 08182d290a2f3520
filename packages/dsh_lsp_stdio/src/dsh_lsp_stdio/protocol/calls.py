"""The call hierarchy, which takes two messages: one for the function at a position, and one for its calls."""

from dsh_lsp import Call, Calls
from dsh_lsp_stdio.protocol.decode import ShapeError, calls, decode
from dsh_lsp_stdio.protocol.exchange import Exchange


async def walk(method: str, exchange: Exchange) -> Calls:
    items = await exchange.send(exchange.row.method, exchange.row.parameters(exchange)) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ShapeError(f"{items!r:.200}")
    found: list[Call] = []
    for item in items:
        found += decode(calls, await exchange.send(method, {"item": item}), str(item.get("uri"))).calls
    return Calls(found)
