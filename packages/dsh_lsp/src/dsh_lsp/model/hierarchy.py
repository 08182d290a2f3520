"""A server's own type hierarchy. Only our three distributions share this, and nothing in it is promised."""

from collections.abc import Sequence

from attrs import frozen

from dsh_lsp.model.requests import AtPosition
from dsh_lsp.model.values import Symbol


@frozen
class Relative:
    """`through` names its neighbour on the way to the type that was asked about."""

    symbol: Symbol
    through: str
    is_below: bool


@frozen
class Relatives:
    """At any remove, the nearest first."""

    relatives: Sequence[Relative] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class TypeHierarchy(AtPosition[Relatives]):
    operation, result = "typeHierarchy", Relatives
