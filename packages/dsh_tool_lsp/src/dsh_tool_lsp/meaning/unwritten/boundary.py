"""What `lsp.json` says of the project's edge: what is used from outside, and where nothing is."""

from pathlib import Path

from dsh_lsp import ErrorCode, LspError
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.selection import Matcher, matcher
from dsh_tool_lsp.code.languages.values import Declaration


class Boundary:
    def __init__(self, options: Options, workspace: Path) -> None:
        parts = (each.partition(":") for each in options.entry_points)
        self._entries = [(_files(path, workspace, "entryPoints"), name) for path, _, name in parts]
        self._closed = [_files(each, workspace, "closedFolders") for each in options.closed_folders]

    def is_entry_point(self, declaration: Declaration) -> bool:
        """A name stands also for the members of its class, and a file for all that it declares."""
        qualified = f"{declaration.qualified}."
        names = (name for holds, name in self._entries if holds(declaration.path))
        return not declaration.scope and any(not name or qualified.startswith(f"{name}.") for name in names)

    def is_closed(self, path: str) -> bool:
        return any(holds(path) for holds in self._closed)


def _files(written: str, workspace: Path, key: str) -> Matcher:
    try:
        return matcher(written, workspace, f'"{key}"')
    except LspError as error:
        raise LspError(ErrorCode.CONFIG_INVALID, f'lsp.json: "tool": {error.message}') from None
