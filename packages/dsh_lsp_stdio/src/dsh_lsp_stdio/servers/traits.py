"""What running a kind of server takes, as far as plain values can say it."""

from collections.abc import Mapping

from attrs import frozen

from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.protocol.columns import STANDARD, Dialect


@frozen(kw_only=True, eq=False)
class Traits:
    arguments: tuple[str, ...] = ()
    environment: Mapping[str, str] = {}
    pulls_settings: bool = False
    """It asks for its settings, and would only load again if it were told of them."""
    pushes: bool = False
    """It publishes diagnostics for every document that is opened, so it is not offered to have them pulled."""
    pushes_in_order: bool = False
    """Its pushes name no version, but the first after an opening is for that text."""
    may_push_later: bool = False
    """LSP lets a server replace a push, and push beside what is pulled. It marks no push as the last."""
    checks_on_demand: bool = False
    """Its profile can have an open file checked at any time, though it offers no diagnostics to be pulled."""
    adopts_unsaved_files: bool = False
    """It checks an open file that is not on disk as a part of the project around it, under that one's settings."""
    unchecked: str | None = None
    """What its diagnostics leave out."""
    planted_error: str = ")]} = = ("
    """A line that it finds fault with in any file that it checks. Empty if it says so itself when it checks none."""
    vital_rules: tuple[Rule, ...] = ()
    """Those of which `with_an_error` breaks each, and that a project may have turned off."""
    rules_of_breaks: tuple[Rule, ...] = ()
    """Those whose errors are breaks at run time, and no matter of taste. With none, every error is one."""
    harmless: str = "(?!)"
    """A pattern for the messages of those rules that tell of no break."""
    why_unchecked: str = "Its settings may leave the file out"
    looks_across_files: bool = True
    checks_at_once: int = 1
    """How many files to have open and checked together."""
    keep_open: int = 0
    """For an entry that has no `keepOpen`."""
    dialect: Dialect = STANDARD
    sources: tuple[str, ...] = ()
    """Extensions that it reads, whether or not `lsp.json` routes them to it."""
    project_files: str | None = None
    """A pattern for the names of files whose change alters the project so deeply that the process is replaced."""
    package_folders: tuple[str, ...] = ()
    """Folders in which an install does the same."""
