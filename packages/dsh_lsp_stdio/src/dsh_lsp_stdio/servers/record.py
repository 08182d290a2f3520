"""One kind of server. `init`, `doctor`, the profile names and the manual's entries come from it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dsh_lsp_stdio.protocol.columns import STANDARD, Dialect
from dsh_lsp_stdio.servers.generic import Profile


class Language(NamedTuple):
    """`name` is that of the entry that `init` writes."""

    name: str
    extensions: Mapping[str, str]


def extensions(**by_language: str) -> dict[str, str]:
    return {extension: language for language, listed in by_language.items() for extension in listed.split()}


class Record(NamedTuple):
    name: str
    """What `"profile"` calls it."""
    rank: int = 1000
    """`init` tries the lower first, and the manual lists them so."""
    language: Language | None = None
    commands: Mapping[str, str] = {}
    """The command lines that `init` tries, the best first, each with the command that installs it."""
    aliases: tuple[str, ...] = ()
    """More names of its program."""
    options: Mapping[str, Any] = {}
    """What `init` adds to its entry."""
    introduction: str | None = None
    """A pattern for the words in which it names itself, by which `doctor` knows it behind a wrapper."""
    cures: Mapping[str, str] = {}
    """For a pattern in the words of a failed start, what mends it."""
    runs_on_node: bool = False
    """`doctor` then suspects the version of Node.js, and asks the program for its own."""
    under_generic: bool = False
    """Its program's name selects it even with `"profile": "generic"`, which stored files rely on."""

    arguments: tuple[str, ...] = ()
    environment: Mapping[str, str] = {}
    pulls_settings: bool = False
    """It asks for its settings, and would only load again if it were told of them."""
    pushes: bool = False
    """It publishes diagnostics for every document that is opened, so it is not offered to have them pulled."""
    pushes_in_order: bool = False
    """Its pushes name no version, but the first after an opening is for that text."""
    unchecked: str | None = None
    """What its diagnostics leave out."""
    keep_open: int = 0
    """For an entry that has no `keepOpen`."""
    dialect: Dialect = STANDARD
    sources: tuple[str, ...] = ()
    """Extensions that it reads, whether or not `lsp.json` routes them to it."""
    project_files: str | None = None
    """A pattern for the names of files whose change alters the project so deeply that the process is replaced."""
    package_folders: tuple[str, ...] = ()
    """Folders in which an install does the same."""
    profile: type[Profile] = Profile
    """Its behaviour, where the specification is not enough."""

    @property
    def programs(self) -> list[str]:
        return [*(command.split()[0] for command in self.commands), *self.aliases]

    def entry(self, command: str) -> dict[str, Any]:
        assert self.language
        program, *words = command.split()
        arguments = {"args": words} if words else {}
        return {"command": program, **arguments, "extensionToLanguage": dict(self.language.extensions), **self.options}
