"""What requests and results are made of."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import Factory, frozen

CHECKER_HOST = "checker"


@frozen
class Position:
    r"""Counted from zero, in UTF-16 units. Lines end at `\r\n`, `\r` or `\n`. A byte order mark is no column."""

    line: int
    character: int


@frozen
class Range:
    start: Position
    end: Position


@frozen
class Location:
    uri: str
    range: Range


@frozen
class HoverPart:
    """Markdown; or, with a `language`, text to show as it stands."""

    text: str
    language: str | None = None


@frozen
class Symbol:
    """A declaration. `location` is its name and `extent` all of it.

    `kind` is one of LSP's symbol kinds in lower case, and `containers` name what it lies in, the outermost first.
    """

    name: str
    kind: str
    location: Location
    extent: Range
    containers: Sequence[str] = ()


@frozen
class Server:
    """An enabled entry of `lsp.json`, with its variables expanded.

    Extensions are in lower case, with their dot. `options` holds the keys that the seam does not know,
    `origin` is the file that holds the entry, and `workspace` is the one that was mounted.
    """

    name: str
    host: str
    extension_to_language: Mapping[str, str]
    options: Mapping[str, Any]
    origin: Path
    workspace: Path
    filename_to_language: Mapping[str, str] = Factory(dict)
    only_diagnostics: bool = False
    """Such a server, as a linter is, shares its files with another."""
    trusted: bool = True
    """False until the user has trusted the mounted workspace. The project's own code is then not to be run."""
    requires_trust: bool = False
    """Whether any other workspace needs trust too."""

    @property
    def is_checker(self) -> bool:
        """Whether it is the project's own checker: a command whose word on its files is the verdict."""
        return self.host == CHECKER_HOST

    @property
    def is_linter(self) -> bool:
        return self.only_diagnostics and not self.is_checker


@frozen
class Source:
    """A file as it was read, without a byte order mark. Both paths are absolute and free of symlinks."""

    workspace: Path
    path: Path
    text: str
    language_id: str
    on_disk: bool = True
    """False for a text that was made up for one request, of which a server must keep nothing."""


@frozen
class Call:
    """The function at the other end of some calls. `sites` lie in the caller."""

    symbol: Symbol
    sites: Sequence[Location] = ()


@frozen
class Problem:
    """`severity` is `error`, `warning` or `info`."""

    location: Location
    severity: str
    message: str
    code: str | None = None
