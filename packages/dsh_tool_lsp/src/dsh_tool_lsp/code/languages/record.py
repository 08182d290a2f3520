"""What a language's folder says of it."""

import os
from collections.abc import Sequence
from functools import lru_cache

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Testing, Uncovering
from dsh_tool_lsp.code.languages.layout import Styling
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.parts import (
    BlindSpots,
    Calling,
    Inheritance,
    Intake,
    Modules,
    Names,
    Syntax,
    Visibility,
)
from dsh_tool_lsp.code.languages.runners import Runners
from dsh_tool_lsp.code.languages.signatures import Signatures
from dsh_tool_lsp.code.languages.statements import Statements
from dsh_tool_lsp.code.languages.values import HERE, Probe


class Language:
    """As it stands, this is the language of a file about which nothing is known."""

    name = ""
    family = ""
    """Languages of one family share their symbols and their rules, as two dialects do."""
    ids: Sequence[str] = ()
    """LSP's names for it."""
    extensions: Sequence[str] = ()
    programs: Sequence[str] = ()
    """The interpreters that the first line of a script may name."""
    named_in: Sequence[str] = ()
    """The extensions of other files whose code can name its symbols."""
    built_from: Sequence[str] = ()
    """Extensions of other languages whose files its build reads."""
    is_imported = True
    """Whether a checker reads such a file for the sake of the others of its family."""
    installed_by = ""
    """A pattern for the files that say which version of each package is installed beside a project."""
    intake: Intake = Intake(read_unnamed=".*")
    syntax: Syntax = Syntax()
    names: Names = Names()
    visibility: Visibility = Visibility()
    inheritance: Inheritance = Inheritance()
    calling: Calling = Calling()
    modules: Modules = Modules()
    blind_spots: BlindSpots = BlindSpots()
    new_names: NewNames = NewNames()
    exposure: Exposure = Exposure()
    uncovering: Uncovering = Uncovering()
    testing: Testing = Testing()
    runners: Runners = Runners()
    signatures: Signatures = Signatures()
    moving: Moving = Moving()
    layout: Styling = Styling()
    statements: Statements = Statements()

    def for_path(self, path: str) -> "Language":
        """The dialect for one file."""
        return self


@lru_cache(maxsize=256)
def stem_of(path: str) -> str:
    return os.path.splitext(path)[0]


def probe_beside(path: str, text: str) -> Probe:
    """In a new file of the same folder and kind."""
    return Probe(os.path.join(os.path.dirname(path), f"dsh_lsp_probe{os.path.splitext(path)[1]}"), text)


def pointed(parts: Sequence[str], sign: str = ".") -> str:
    """A qualified name, to be asked about at its last part."""
    return sign.join([*parts[:-1], HERE + parts[-1]])
