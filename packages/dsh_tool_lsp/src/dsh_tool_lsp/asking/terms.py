"""What a remark calls an argument or an operation. A model writes `within`, and a shell `--within`."""

from typing import NamedTuple

from dsh_tool_lsp.asking.table import OPERATIONS


class Terms(NamedTuple):
    of_command_line: bool = False
    keeps_servers: bool = True

    def argument(self, name: str) -> str:
        if not self.of_command_line:
            return name
        return "--value" if name == "values" else f"--{name}"

    def operation(self, name: str) -> str:
        return f"`dsh-lsp {OPERATIONS[name].command}`" if self.of_command_line else name

    @property
    def again(self) -> str:
        """How to go on with what a server has begun. Facts about files are kept either way."""
        return "call again to go on" if self.keeps_servers else "with --daemon, calling again goes on"

    @property
    def position(self) -> str:
        return "FILE:LINE:SYMBOL" if self.of_command_line else "file_path and line"
