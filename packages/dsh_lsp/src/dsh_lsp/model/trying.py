"""Questions about texts that no file has. Only our three distributions share this, and nothing in it is promised."""

from collections.abc import Mapping, Sequence

from attrs import Factory, frozen

from dsh_lsp.model.requests import InWorkspace
from dsh_lsp.model.results import Problems, Resolutions
from dsh_lsp.model.values import Position, Source


@frozen
class Examined:
    """A file as a trial has it: the positions whose definitions are wanted, and whether its problems are."""

    source: Source
    positions: Sequence[Position] = ()
    is_checked: bool = False


@frozen
class Tried:
    """By path. A file that was not reached is left out. Positions are those of the trial's texts."""

    definitions: Mapping[str, Resolutions] = Factory(dict)
    problems: Mapping[str, Problems] = Factory(dict)
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Trial(InWorkspace[Tried]):
    """The server is shown `texts` in place of their files, and keeps nothing of them.

    A text may be that of a file which does not exist. After `seconds`, no more files are begun.
    """

    operation, result = "goToDefinition", Tried
    texts: Sequence[Source]
    files: Sequence[Examined]
    seconds: float
