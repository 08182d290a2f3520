"""A server's plan for a rename or a move. Only our three distributions share this, and nothing in it is promised."""

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from dsh_lsp.model.requests import AtPosition, InFile
from dsh_lsp.model.values import Location


@frozen
class Replacement:
    location: Location
    text: str


@frozen
class Replacements:
    replacements: Sequence[Replacement] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Rename(AtPosition[Replacements]):
    """Nothing is applied."""

    operation, result = "planRename", Replacements
    new_name: str


@frozen
class MoveFiles(InFile[Replacements]):
    """`source` is one of the files that would move. Each move is of a file or a folder, and nothing is applied."""

    operation, result = "planMove", Replacements
    moves: tuple[tuple[Path, Path], ...]
