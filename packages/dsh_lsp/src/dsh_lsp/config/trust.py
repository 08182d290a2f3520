"""Which parts of a project's `lsp.json` count at once, and which wait for `dsh-lsp trust`."""

import os
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.config.expand import expand, has_variable
from dsh_lsp.config.file import read_config_file
from dsh_lsp.kit.errors import LspError
from dsh_lsp.model.values import Server

CURE = "the user can run `dsh-lsp trust`, which shows and accepts it, and then restart any `dsh-lsp mcp`"
_COMMAND_LINE = ("command", "args")


class Waiting(NamedTuple):
    """A part that was skipped. Nothing here holds the value of a variable."""

    part: str
    why: str
    is_server: bool = False
    is_checker: bool = False

    def __str__(self) -> str:
        return f"{self.part} of the project's .dsh/lsp.json was skipped, as {self.why}; {CURE}"


def requires_trust(*own_files: Path) -> bool:
    """The last of the user's files that says so decides. One that cannot be read turns nothing off."""
    required = True
    for path in own_files:
        try:
            required = (read_config_file(path) or {}).get("requireTrust", required) is not False
        except LspError:
            required = True
    return required


def why_tool_key_waits(key: str, value: object) -> str | None:
    if key == "followDependencies" and value is not False:
        return "it shows files outside the project"
    return "it names a variable" if has_variable(value) else None


def why_entry_waits(entry: Mapping[str, Any], written: Server) -> str | None:
    """`written` is the entry with no variable expanded, so that an error about it prints no value.

    Only its host knows which command lines are harmless, and says so through the entry points `dsh_lsp_plain`.
    """
    if written.is_checker:
        return "it may run the project's code"
    for key, value in entry.items():
        if key not in _COMMAND_LINE and has_variable(value):
            return f'its "{key}" names a variable'
    for point in entry_points(group="dsh_lsp_plain", name=written.host):
        cause: str | None = point.load()(written, expand(dict(written.options), os.environ))
        return cause
    return f'it is for the host "{written.host}"'
