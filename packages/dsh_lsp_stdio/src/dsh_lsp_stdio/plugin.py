"""The plugin `lsp-stdio`, with its two hosts: `stdio` for language servers, and `checker` for commands."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dsh_lsp import Context, ErrorCode, LspError, Server, hookimpl
from dsh_lsp.disk import Disk
from dsh_lsp.kit.options import parse_options, place_of, schema_of
from dsh_lsp.model.checking import Check, Outlook
from dsh_lsp.model.requests import Diagnostics, R, Request
from dsh_lsp_stdio.entry.launch import Launch, prepare, read_options
from dsh_lsp_stdio.entry.options import CheckerOptions, Options

if TYPE_CHECKING:
    from dsh_lsp_stdio.lifecycle.pool import Pool
    from dsh_lsp_stdio.lifecycle.runs import Runs


class StdioProvider:
    """Puts off importing the protocol until the first request, which keeps the start quick."""

    def __init__(self, launch: Launch, disk: Disk) -> None:
        self.launch = launch
        self._disk = disk

    @cached_property
    def pool(self) -> "Pool":
        from dsh_lsp_stdio.lifecycle.pool import Pool

        return Pool(self.launch, self._disk)

    @property
    def requests(self) -> Collection[type[Request[Any]]]:
        from dsh_lsp_stdio.protocol.operations import ROWS

        return ROWS.keys()

    @property
    def process_ids(self) -> list[int]:
        """For `dsh-lsp daemon status`."""
        sessions = (each.session for each in self.pool.supervisors.values())
        return [session.process.pid for session in sessions if session and session.alive and session.process.pid]

    async def answer(self, request: Request[R], context: Context) -> R:
        return await self.pool.answer(request, context)

    async def aclose(self) -> None:
        if "pool" in vars(self):
            await self.pool.aclose()


class CheckerProvider:
    """For the project's own checker. A program that is missing fails each check, and leaves the servers at work."""

    requests = (Check, Outlook, Diagnostics)

    def __init__(self, server: Server, options: Options, disk: Disk) -> None:
        self._server, self._options, self._disk = server, options, disk

    @cached_property
    def runs(self) -> "Runs":
        from dsh_lsp_stdio.lifecycle.runs import Runs

        return Runs(prepare(self._server, self._options), self._disk)

    async def answer(self, request: Request[R], context: Context) -> R:
        return await self.runs.answer(request, context)

    async def aclose(self) -> None:
        if "runs" in vars(self):
            await self.runs.aclose()


def _check_profile(server: Server, profile: str | None) -> None:
    if profile is None:
        return
    from dsh_lsp_stdio.servers.catalogue import checkers, records  # slow to import, and few entries name a profile

    if profile not in (names := [each.name for each in (checkers() if server.is_checker else records())]):
        cause = f'"profile" must be one of {", ".join(names)}, not "{profile}"'
        raise LspError(ErrorCode.CONFIG_INVALID, f"{place_of(server)}: {cause}")


@hookimpl(trylast=True)
def dsh_lsp_provider(server: Server, disk: Disk) -> StdioProvider | CheckerProvider | None:
    if server.host != "stdio" and not server.is_checker:
        return None
    options = read_options(server)
    _check_profile(server, options.profile)
    if server.is_checker:
        return CheckerProvider(server, options, disk)
    try:
        return StdioProvider(prepare(server, options), disk)
    except LspError as error:
        from dsh_lsp_stdio.servers.catalogue import install_command

        install = install_command(os.path.basename(options.command))
        if not install:
            raise
        raise LspError(error.code, f"{error.message}. To install it, run `{install}`") from None


def why_not_plain(written: Server, expanded: Mapping[str, Any]) -> str | None:
    """Why an untrusted project's entry must wait, if it must. Its mistakes are reported as they are written."""
    from dsh_lsp_stdio.servers import plain

    parse_options(Options, written.options, place_of(written))
    return plain.what_needs_trust(written, parse_options(Options, expanded, place_of(written)))


def schema() -> dict[str, Any]:
    from dsh_lsp_stdio.servers.catalogue import records

    keys = schema_of(Options)
    keys["properties"]["profile"]["enum"] = [*(record.name for record in records()), None]
    return keys


def checker_schema() -> dict[str, Any]:
    from dsh_lsp_stdio.servers.catalogue import checkers

    keys = schema_of(CheckerOptions)
    keys["properties"]["profile"]["enum"] = [*(each.name for each in checkers()), None]
    return keys
