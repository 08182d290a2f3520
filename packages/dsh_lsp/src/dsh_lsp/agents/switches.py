"""The settings by which a program is told not to use the tool or the hooks, though both are there."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.agents.parts import JSON, Notation, member
from dsh_lsp.agents.steps import read
from dsh_lsp.kit.errors import LspError

TOOL, HOOKS = "the tool is off", "the hooks are off"


class Switch(NamedTuple):
    effect: str
    files: Sequence[Path]
    """The first of them that has the setting decides."""
    keys: Sequence[str]
    is_off: Callable[[Any], bool]
    notation: Notation = JSON

    def complaint(self) -> str:
        """Empty unless it is off."""
        for path in self.files:
            with suppress(LspError):
                value = read(path, lambda text: member(self.notation.parse(text), *self.keys))
                if value is not None:
                    return f"{self.effect}, by {'.'.join(self.keys)} in {path}" if self.is_off(value) else ""
        return ""


def is_true(value: Any) -> bool:
    return value is True


def is_false(value: Any) -> bool:
    return value is False


def listing(name: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and name in value


def lacking(name: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and name not in value
