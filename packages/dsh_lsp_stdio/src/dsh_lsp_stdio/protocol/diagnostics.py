"""The diagnostics of the text that was just opened: pulled where the server offers that, else its push."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import Any

from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.decode import ShapeError
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.published import Push

PULL = "textDocument/diagnostic"
_SILENCE_SECONDS, _BARRIER_SECONDS = 20, 2


async def flush_pushes(client: Client) -> None:
    """Have earlier pushes arrive, such as the empty one for a closed file, if they could pass for the next text's."""
    if not client.published.names_versions and not client.supports("diagnosticProvider", PULL):
        with suppress(TimeoutError):  # LSP has a server refuse an unknown request of this form, and some ignore it
            await asyncio.wait_for(client.barrier("$/barrier", {}), _BARRIER_SECONDS)


async def pulled(exchange: Exchange, path: str = "") -> list[Any]:
    """Of the queried file, unless another is named."""
    report = await exchange.send(PULL, {"textDocument": identifier(path or exchange.path)})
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


async def with_later_pushes(exchange: Exchange, found: list[Any]) -> list[Any]:
    """Listen until the server is idle, and has pushed nothing for a while. A push replaces a push, and joins a pull."""
    client, pushes = exchange.client, exchange.pushes

    async def until_quiet() -> None:
        heard = -1
        while heard != len(pushes) or client.progress:
            await client.until_idle()
            heard = len(pushes)
            with suppress(TimeoutError):
                async with asyncio.timeout(client.launch.options.push_quiet_ms / 1000):
                    await client.connection.until(partial(_has_news, client, pushes, heard))

    await exchange.wait(until_quiet(), "checking")
    versioned = [push.items for push in pushes if push.version == exchange.version]
    last = (versioned or [push.items for push in pushes if push.version is None] or [[]])[-1]
    if not client.supports("diagnosticProvider", PULL):
        return last
    return found + [each for each in last if _gist(each) not in map(_gist, found)]


def _has_news(client: Client, pushes: list[Push], heard: int) -> bool:
    return len(pushes) > heard or bool(client.progress)


def _gist(item: Any) -> object:
    return (item.get("range"), item.get("message")) if isinstance(item, dict) else item
