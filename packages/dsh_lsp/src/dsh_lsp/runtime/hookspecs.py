"""The two hooks. This module is also the plugin `lsp`.

A plugin is a module, an object or a class, named in the entry-point group `dsh_lsp` or passed to
`mount(plugins=...)`. A class is instantiated once for each mount, which gives it a place for state.
Hooks are plain functions marked with `dsh_lsp.hookimpl`. They run at the start and should start nothing
themselves: the objects that they return do the work, in async methods.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pluggy

from dsh_lsp.model.ports import Provider, Tool
from dsh_lsp.model.values import Server

if TYPE_CHECKING:
    from dsh_lsp.disk import Disk
    from dsh_lsp.runtime.lsp import Lsp

PROJECT = "dsh_lsp"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec(firstresult=True)
def dsh_lsp_provider(server: Server, disk: "Disk") -> Provider | None:
    """Return the provider for an enabled server, or None to pass. The first provider wins.

    Take the servers whose `host` names you. Check `server.options` now, and raise `LspError` to fail the
    start. The mount calls the provider's `aclose` when it ends. `disk` tells of changes to files; like any
    argument of a hook, it may be left out.
    """


@hookspec
def dsh_lsp_tools(lsp: "Lsp", options: Mapping[str, Any]) -> Iterable[Tool] | None:
    """Return the tools that you offer. `options` is the `"tool"` object of `lsp.json`."""
