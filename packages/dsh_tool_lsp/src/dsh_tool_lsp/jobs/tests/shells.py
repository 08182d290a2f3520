"""A command as one line for the user's shell, in which every word stays text."""

import os
import shlex
from collections.abc import Mapping, Sequence


class PosixShell:
    unquotable = ""

    def line(self, folder: str, variables: Mapping[str, str], words: Sequence[str]) -> str:
        """It leaves the user where they stood. Empty if some word cannot be written on one line."""
        text = "".join([folder, *variables.values(), *words])
        are_names = all(each.isascii() and each.isidentifier() for each in variables)
        if not are_names or not text.isprintable() or any(each in text for each in self.unquotable):
            return ""
        command = self._command(variables, words)
        if folder == ".":
            return command
        return self._in_folder(f"./{folder}" if folder.startswith(("-", "+")) else folder, command)

    def _command(self, variables: Mapping[str, str], words: Sequence[str]) -> str:
        program, *arguments = map(shlex.quote, words)
        if "=" in program and not program.startswith("'"):  # it would set a variable
            program = f"'{program}'"
        return " ".join([*(f"{name}={shlex.quote(value)}" for name, value in variables.items()), program, *arguments])

    def _in_folder(self, folder: str, command: str) -> str:
        return f"(cd {shlex.quote(folder)} && {command})"


class WindowsShell(PosixShell):
    """cmd.exe. What PowerShell or Git's bash would expand between quotes is refused too, as it may be pasted there."""

    unquotable = '"%$`\u201c\u201d\u201e'

    def _command(self, variables: Mapping[str, str], words: Sequence[str]) -> str:
        settings = [f'set "{name}={value}"' for name, value in variables.items()]
        return " && ".join([*settings, " ".join(map(self._quoted, words))])

    def _in_folder(self, folder: str, command: str) -> str:
        name = self._quoted(folder.replace("/", "\\"))
        return f"pushd {name} && {command} && popd"

    def _quoted(self, word: str) -> str:
        if word and all(each.isalnum() or each in "_-./\\:=" for each in word):
            return word
        last_backslashes = word[len(word.rstrip("\\")) :]  # undoubled, they would escape the quote
        return f'"{word}{last_backslashes}"'


LOCAL_SHELL = WindowsShell() if os.name == "nt" else PosixShell()
