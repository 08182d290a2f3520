"""What one server or checker has found, and asking it."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dsh_lsp import LspError, Problem, Server
from dsh_lsp.model.checking import Check, Checked
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.source.document import FileLine, Occurrence
from dsh_tool_lsp.meaning.servers import Servers


class Aged(NamedTuple):
    """`doubt` says why it may be older all the same."""

    path: str
    problem: Problem
    doubt: str = ""

    @property
    def line(self) -> FileLine:
        return self.path, self.problem.location.range.start.line


class Outcome(NamedTuple):
    """Of one check."""

    server: Server
    request: Check
    checked: Checked = Checked()
    failure: LspError | None = None
    listed: Sequence[Aged] = ()
    older: Sequence[Aged] = ()
    counted: Sequence[Aged] = ()
    """They may be older, and nothing ties them to the change."""
    failure_of_the_past: LspError | None = None
    """Why the age of some problems is not known."""

    @property
    def stops_at_older_errors(self) -> bool:
        return self.checked.stops_at_errors and any(each.problem.severity == "error" for each in self.older)


class Seen:
    """By the servers and checkers that know the language, as against its linters."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        checks = [each.checked for each in outcomes if not each.server.is_linter]
        self.reported = lines_with_problems(each for one in outcomes for each in one.listed)
        self.asked = {path for each in checks for path in each.files}
        self.answered = {path for each in checks for path, result in each.files.items() if result.problems is not None}
        self.by_compilers = {path for each in checks if each.stops_at_errors for path in each.files}
        self.inactive = {path: lines for each in checks for path, lines in each.inactive.items()}

    def is_inactive(self, place: Occurrence) -> bool:
        """Whether a compiler has left its line out."""
        return any(place.position.line in lines for lines in self.inactive.get(place.path, ()))


def lines_with_problems(found: Iterable[Aged]) -> Collection[FileLine]:
    return {each.line for each in found}


def left_out_by_checkers(outcomes: Iterable[Outcome]) -> set[str]:
    """The files that only a server has looked at, and only for what breaks at run time."""
    return {path for each in outcomes if each.request.is_second_look for path in each.request.pointed}


def problems_of(checked: Checked) -> list[Aged]:
    return [Aged(path, each) for path, result in checked.files.items() for each in result.problems or ()]


async def outcome_of(servers: Servers, server: Server, request: Check, budget: Budget) -> Outcome:
    """All the problems of some files, of any age."""
    if not request.paths:
        return Outcome(server, request)
    try:
        checked = await servers.ask(request, budget)
    except LspError as error:
        return Outcome(server, request, failure=error)
    return Outcome(server, request, checked, listed=problems_of(checked))
