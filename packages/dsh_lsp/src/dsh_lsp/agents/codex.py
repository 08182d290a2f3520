"""The server's entry in Codex's `config.toml`."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dsh_lsp.agents.lines import is_blank, with_lines, without_lines
from dsh_lsp.agents.parts import NAME, Notation

# Codex begins a turn without a server that is not required, and gives a server only a few variables.
KEYS: dict[str, Any] = {
    "required": True,
    "startup_timeout_sec": 30,
    "env_vars": ["DSH_HOME", "OMDSH_HOME", "DSH_LSP_CACHE_DIR", "XDG_RUNTIME_DIR", "VIRTUAL_ENV", "CONDA_PREFIX"],
}


class Toml(Notation):
    """The entry is a table of its own at the end. Where the user's way of writing forbids that, tomlkit places it."""

    def parse(self, text: str) -> Any:
        return tomllib.loads(text.removeprefix("\ufeff"))

    def added(self, text: str, table: str, entry: Mapping[str, Any]) -> str:
        import tomlkit  # only a change pays for it

        appended = with_lines(text, ("" if is_blank(text) else "\n") + tomlkit.dumps({table: {NAME: entry}}))
        with suppress(ValueError):
            self.parse(appended)
            return appended
        document: Any = tomlkit.parse(text)
        document[table][NAME] = tomlkit.inline_table()
        document[table][NAME].update(entry)
        return tomlkit.dumps(document)

    def updated(self, text: str, table: str, keys: Mapping[str, Any]) -> str:
        import tomlkit

        document: Any = tomlkit.parse(text)
        document[table][NAME].update(keys)
        return tomlkit.dumps(document)

    def removed(self, text: str, table: str) -> str:
        """tomlkit would take the comments that follow a table with it."""
        wanted, shorter = self.parse(text), text
        del wanted[table][NAME]
        # Each table of the entry, from the blank line above it to its last line that is no comment.
        own = re.compile(
            rf"^(?:\r?\n)?\[{table}\.{NAME}[].].*\n?"
            r"(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#[].*\n?)*",
            re.MULTILINE,
        )
        while found := own.search(shorter):
            start = found.end() - len(found[0].lstrip()) if is_blank(shorter[: found.start()]) else found.start()
            shorter = without_lines(shorter, start, found.end())
        with suppress(ValueError):
            if {table: {}} | self.parse(shorter) == wanted:
                return shorter
        import tomlkit

        document: Any = tomlkit.parse(text)
        del document[table][NAME]
        return tomlkit.dumps(document)
