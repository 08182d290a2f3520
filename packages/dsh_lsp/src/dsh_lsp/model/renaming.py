"""A server's own plan for a rename. Only our three distributions share this, and nothing in it is promised."""

from collections.abc import Sequence

from attrs import frozen

from dsh_lsp.model.requests import AtPosition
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
