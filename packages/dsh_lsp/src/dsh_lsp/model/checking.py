"""The problems of many files at once. Only our three distributions share this, and nothing in it is promised."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from attrs import Factory, frozen

from dsh_lsp.model.requests import InWorkspace
from dsh_lsp.model.results import Problems
from dsh_lsp.model.values import Problem

Sees = Literal["calls", "members", "imports", "names", "untyped functions"]


class Rule(NamedTuple):
    """One of a checker's rules, and the kind of code whose break it reports."""

    name: str
    sees: Sees
    former_name: str = ""

    @property
    def label(self) -> str:
        """A project's settings may write either name."""
        return f"{self.name} ({self.former_name})" if self.former_name else self.name


@frozen
class Checked:
    """A path of the request that is in none of the first three fields was not reached.

    For a change, the project's checker adds to `files` any other in which it has found fault.
    """

    files: Mapping[str, Problems] = Factory(dict)
    outside_build: Collection[str] = ()
    """The project's own checker leaves them out, and they were not `pointed` at or cannot be checked alone."""
    unaffected: Collection[str] = ()
    """Nothing that has `changed` can reach them."""
    linted: Collection[str] = ()
    """The files that were given more checks than the others."""
    rules_off: Mapping[str, Sequence[Rule]] = Factory(dict)
    """For the files that were `pointed` at."""
    rules_of_breaks: Sequence[Rule] = ()
    """Of a second look: those by which its problems were chosen. A syntax error needs none."""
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

    @property
    def has_stopped(self) -> bool:
        """At an error, and so may not have come to others."""
        problems = (each for result in self.files.values() for each in result.problems or ())
        return self.stops_at_errors and any(each.severity == "error" for each in problems)

    def kind_of(self, problem: Problem) -> Sees:
        """For one of a second look."""
        kinds = {name: each.sees for each in self.rules_of_breaks for name in (each.name, each.former_name) if name}
        return kinds.get(problem.code or "", "names")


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
    is_second_look: bool = False
    """The project's checker has given the verdict. Only these files are wanted, and only what breaks at run time."""

    def unreached(self, checked: Checked) -> list[str]:
        done = (checked.files, checked.unaffected, checked.outside_build)
        return [path for path in self.paths if not any(path in each for each in done)]


@frozen
class Outlook(InWorkspace[Checked]):
    """For the project's checker, before a `Check`: which files its last run took in, and which it left out.

    The result has no problems. It has no files either if no run has ended yet.
    """

    operation, result = "diagnostics", Checked
    pointed: Collection[str] = ()
    launches: bool = False
    """Whether it is to begin the run that the `Check` will wait for."""
