"""The problems of many files at once. Only our three distributions share this, and nothing in it is promised."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from attrs import Factory, frozen

from dsh_lsp.model.requests import InWorkspace
from dsh_lsp.model.results import Problems


class Rule(NamedTuple):
    """One of a checker's rules, and the kind of use whose break it reports."""

    name: str
    sees: Literal["calls", "members", "imports"]
    former_name: str = ""


@frozen
class Checked:
    """A path of the request that is in none of the first three fields was not reached."""

    files: Mapping[str, Problems] = Factory(dict)
    outside_build: Collection[str] = ()
    """The project's own checker leaves them out, and they were not `pointed` at or cannot be checked alone."""
    unaffected: Collection[str] = ()
    """Nothing that has `changed` can reach them."""
    linted: Collection[str] = ()
    """The files that were given more checks than the others."""
    rules_off: Mapping[str, Sequence[Rule]] = Factory(dict)
    """For the files that were `pointed` at."""
    inactive: Mapping[str, Sequence[range]] = Factory(dict)
    """The lines of those files that the build leaves out, where a name that resolves there would not show it."""
    stops_at_errors: bool = False
    """Whether an error keeps the checker from finding others."""
    outside: Mapping[str, int] = Factory(dict)
    """What the server reads beyond the workspace, with the time of its last change in nanoseconds."""
    is_cut_short: bool = False
    """Whether the server was still loading, or its check of the whole project was still running."""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Check(InWorkspace[Checked]):
    """The files are checked as they are on disk, in the order given. After `seconds`, no more are begun."""

    operation, result = "diagnostics", Checked
    paths: Sequence[str]
    seconds: float
    pointed: Collection[str] = ()
    """Those that are checked even if they lie outside the build."""
    changed: Collection[str] | None = None
    """All files, of any kind, that differ from a commit. None if the call is not about a change."""
    proves: bool = True
    """Whether it takes proof that a file which is pointed at has no problem."""
