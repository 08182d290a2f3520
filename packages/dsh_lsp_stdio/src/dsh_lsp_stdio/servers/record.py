"""One kind of server. `init`, `doctor`, the profile names and the manual's entries come from it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import frozen

from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.traits import Traits

ONLY_DIAGNOSTICS = {"operations": ["diagnostics"]}
"""The options of a linter's entry."""


class FileTypes(NamedTuple):
    """`name` is that of the entry that `init` writes."""

    name: str
    extensions: Mapping[str, str]


def extensions(**by_language: str) -> dict[str, str]:
    return {extension: language for language, listed in by_language.items() for extension in listed.split()}


@frozen(eq=False)
class Record(Traits):
    name: str
    """What `"profile"` calls it."""
    rank: int = 1000
    """`init` tries the lower first, and the manual lists them so."""
    language: FileTypes | None = None
    commands: Mapping[str, str] = {}
    """The command lines that `init` tries, the best first, each with the command that installs it."""
    aliases: tuple[str, ...] = ()
    """More names of its program."""
    other_commands: tuple[str, ...] = ()
    """More command lines that start it, which `init` does not try."""
    options: Mapping[str, Any] = {}
    """What `init` adds to its entry."""
    offered_for: str = ""
    """An extension. `init` offers it, before the others, only to a project that has such a file."""
    configured_by: Mapping[str, str] = {}
    """Patterns for the name and the text of a file that configures it. `init` prefers it then; a linter needs one."""
    needs_configuring: bool = False
    """Its kind of file is common elsewhere, so `init` offers it only to a project that configures it."""
    is_quick: bool = False
    """Of several that a project configures, `init` takes this one."""
    introduction: str | None = None
    """A pattern for the words in which it names itself, by which `doctor` knows it behind a wrapper."""
    version_within: str | None = None
    """A pattern whose group is its version, within what it gives as one or, if it gives none, its first log lines."""
    cures: Mapping[str, str] = {}
    """For a pattern in the words of a failed start, what mends it."""
    runs_on_node: bool = False
    """`doctor` then suspects the version of Node.js, and asks the program for its own."""
    profile: type[Profile] = Profile
    """Its behaviour, where the specification is not enough."""

    @property
    def is_linter(self) -> bool:
        return self.options.get("operations") == ["diagnostics"]

    @property
    def programs(self) -> list[str]:
        return [*(command.split()[0] for command in (*self.commands, *self.other_commands)), *self.aliases]

    def entry(self, command: str) -> dict[str, Any]:
        assert self.language
        program, *words = command.split()
        arguments = {"args": words} if words else {}
        return {"command": program, **arguments, "extensionToLanguage": dict(self.language.extensions), **self.options}
