"""What a provider answers. `warnings` are the reasons why it may be incomplete; `notes` help with the next request."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from attrs import Factory, frozen

from dsh_lsp.model.values import Call, HoverPart, Location, Problem, Symbol


class Result(Protocol):
    @property
    def warnings(self) -> Sequence[str]: ...

    @property
    def notes(self) -> Sequence[str]: ...


@frozen
class Locations:
    """In the server's order, duplicates included."""

    locations: Sequence[Location] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Hover:
    parts: Sequence[HoverPart] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Symbols:
    symbols: Sequence[Symbol] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Resolutions:
    """The definitions of each position that was asked about, in order; None for one that was not reached.

    Where a server only guesses, or knows only some of the types that a receiver may have, a host gives none.
    `failures` has, by index, the server's error for each position at which it gave one.
    """

    definitions: Sequence[Sequence[Location] | None] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    failures: Mapping[int, str] = Factory(dict)


@frozen
class Calls:
    calls: Sequence[Call] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Problems:
    """For the text now on disk; None if the server has said nothing of that text."""

    problems: Sequence[Problem] | None = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
