"""The call hierarchy, which takes two messages: one for the function at a position, and one for its calls."""

from functools import partial

from dsh_lsp import Call, Calls
from dsh_lsp.kit.threads import sized
from dsh_lsp_stdio.protocol.decode import ShapeError, calls, decode
from dsh_lsp_stdio.protocol.exchange import Exchange, is_large


async def walk(method: str, exchange: Exchange) -> Calls:
    items = await exchange.send(exchange.row.method, exchange.row.parameters(exchange)) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ShapeError(f"{items!r:.200}")
    found: list[Call] = []
    for item in items:
        result = await exchange.send(method, {"item": item})
        found += (await sized(partial(decode, calls, result, str(item.get("uri"))), large=is_large(result))).calls
    return Calls(found)
