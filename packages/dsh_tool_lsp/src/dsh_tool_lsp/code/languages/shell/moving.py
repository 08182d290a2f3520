"""A script names a file by its path, wherever it does."""

from dsh_tool_lsp.code.languages.moving import Moving


class ShellMoving(Moving):
    is_known = True
    imports_are_paths = True
