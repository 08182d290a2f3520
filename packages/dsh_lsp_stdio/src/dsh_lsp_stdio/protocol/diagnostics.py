"""The diagnostics of the text that was just opened: pulled where the server offers that, else its push."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.decode import ShapeError
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange

PULL = "textDocument/diagnostic"
_SILENCE_SECONDS, _BARRIER_SECONDS = 20, 2


async def flush_pushes(client: Client) -> None:
    """Have earlier pushes arrive, such as the empty one for a closed file, if they could pass for the next text's."""
    if not client.published.names_versions and not client.supports("diagnosticProvider", PULL):
        with suppress(TimeoutError):  # LSP has a server refuse an unknown request of this form, and some ignore it
            await asyncio.wait_for(client.barrier("$/barrier", {}), _BARRIER_SECONDS)


async def pulled(exchange: Exchange) -> list[Any]:
    report = await exchange.send(PULL, {"textDocument": identifier(exchange.path)})
    if not isinstance(report, dict) or not isinstance(report.get("items"), list):
        raise ShapeError(f"{report!r:.200}")
    return list(report["items"])


async def diagnostics_of(exchange: Exchange, *, sure_to_push: bool, unversioned: bool) -> list[Any] | None:
    """None if the server has said nothing.

    `sure_to_push` says that it publishes for every document that is opened, and `unversioned` that its first push
    after an opening is known to be for that text, though it names no version.
    """
    client, label = exchange.client, exchange.client.launch.label
    params = {"textDocument": identifier(exchange.path)}
    if client.supports("diagnosticProvider", PULL):
        return await pulled(exchange)

    def current() -> list[list[Any]]:
        return [push.items for push in exchange.pushes if push.version in (None, exchange.version)]

    def versioned() -> list[list[Any]]:
        return [push.items for push in exchange.pushes if push.version == exchange.version]

    left = exchange.patience - time.monotonic()
    with suppress(TimeoutError):
        async with asyncio.timeout(left if sure_to_push else min(left, _SILENCE_SECONDS)):
            await client.connection.until(versioned if client.published.names_versions else current)
            if not versioned():  # a server may first clear the old ones; by its next answer it has read the text
                await client.barrier("textDocument/documentSymbol", params)
    if not current() or (client.published.names_versions and not versioned()):
        exchange.warnings.append(f"{label} has not said what it finds in this text; call again, or run the compiler")
        return None
    if not versioned() and not unversioned:
        exchange.warnings.append(
            f"{label} does not say which text its diagnostics are for, so they may be early or old"
        )
    return (versioned() or current())[-1]
