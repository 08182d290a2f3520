"""What a remark calls an argument or an operation. A model writes `within`, and a shell `--within`."""

from typing import NamedTuple

from dsh_tool_lsp.table import OPERATIONS


class Terms(NamedTuple):
    of_command_line: bool = False

    def argument(self, name: str) -> str:
        return f"--{name}" if self.of_command_line else name

    def operation(self, name: str) -> str:
        return f"`dsh-lsp {OPERATIONS[name].command}`" if self.of_command_line else name

    @property
    def position(self) -> str:
        return "FILE:LINE:SYMBOL" if self.of_command_line else "file_path and line"
