"""What one server finds wrong now, and did not before the change."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dsh_lsp import LspError, Problem, Server
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_lsp.model.checking import Check, Checked
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Scope
from dsh_tool_lsp.code.languages.catalogue import last_extension
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, FileLine, Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.ages import FileState, older_ones
from dsh_tool_lsp.meaning.problems.history import History, Past
from dsh_tool_lsp.meaning.problems.records import Finding
from dsh_tool_lsp.meaning.problems.touched import Touched, touched_by
from dsh_tool_lsp.states.checked_files import languages_of
from dsh_tool_lsp.states.compare import Difference


class Aged(NamedTuple):
    """`doubt` says why it may be older all the same."""

    path: str
    problem: Problem
    doubt: str = ""


class Outcome(NamedTuple):
    """Of one server's check."""

    server: Server
    paths: Sequence[str] = ()
    pointed: Collection[str] = ()
    checked: Checked = Checked()
    failure: LspError | None = None
    listed: Sequence[Aged] = ()
    older: Sequence[Aged] = ()
    failure_of_the_past: LspError | None = None
    """Why the age of some problems is not known."""

    @property
    def unreached(self) -> list[str]:
        checked = self.checked
        done = (checked.files, checked.unaffected, checked.outside_build)
        return [path for path in self.paths if not any(path in each for each in done)]


class Seen:
    """By the servers that know the language, as against its linters."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        checks = [each.checked for each in outcomes if not each.server.only_diagnostics]
        self.reported = lines_with_problems(each for one in outcomes for each in one.listed)
        self.asked = {path for each in checks for path in each.files}
        self.answered = {path for each in checks for path, result in each.files.items() if result.problems is not None}
        self.by_compilers = {path for each in checks if each.stops_at_errors for path in each.files}
        self.inactive = {path: lines for each in checks for path, lines in each.inactive.items()}

    def is_inactive(self, place: Occurrence) -> bool:
        """Whether a compiler has left its line out."""
        return any(place.position.line in lines for lines in self.inactive.get(place.path, ()))


def lines_with_problems(found: Iterable[Aged]) -> set[FileLine]:
    return {(each.path, each.problem.location.range.start.line) for each in found}


async def check(
    inquiry: Inquiry,
    server: Server,
    paths: Sequence[str],
    pointed: Collection[str],
    budget: Budget,
    changed: Collection[str] | None = None,
) -> Outcome:
    """All the problems of some files, of any age."""
    if not paths:
        return Outcome(server)
    request = Check(server.name, inquiry.files.workspace, paths, budget.seconds_left, pointed, changed)
    try:
        checked = await inquiry.servers.ask(request, inquiry.budget.most())
    except LspError as error:
        return Outcome(server, paths, pointed, failure=error)
    listed = [Aged(path, each) for path, result in checked.files.items() for each in result.problems or ()]
    return Outcome(server, paths, pointed, checked, listed=listed)


async def news(inquiry: Inquiry, history: History) -> tuple[Touched, Sequence[Outcome]]:
    """What the changes have touched, and what each server finds."""
    touched = await touched_by(inquiry.files, inquiry.index, inquiry.budget, history.changes)
    return touched, await asyncio.gather(
        *(_news_of(inquiry, each, touched, history) for each in inquiry.files.all_servers)
    )


async def _news_of(inquiry: Inquiry, server: Server, touched: Touched, history: History) -> Outcome:
    changes, generated = history.changes, history.generated_for(server)
    if not generated and _is_out_of_reach(inquiry.files, server, changes):
        return Outcome(server)
    scope = Scope(("checked by", server.name), lambda path: server in inquiry.files.checkers_of(path))
    served = dict.fromkeys(filter(inquiry.selection.wants, (await inquiry.index.paths(scope)).items))
    pointed = [path for path in (*changes.edits, *(() if server.only_diagnostics else touched.users)) if path in served]
    likely = (each.path for each in touched.importers if each.path in served)
    paths = list(dict.fromkeys([*pointed, *likely, *served]))
    outcome = await check(
        inquiry, server, paths, frozenset(pointed), inquiry.budget.half(), {*changes.paths, *generated}
    )
    if outcome.failure or not paths:
        return outcome
    old = await in_thread(
        lambda _: {each.path: _old_document(inquiry.files, changes, each.path) for each in outcome.listed}
    )
    past = await history.past(server, outcome.checked, {each.path: path for path, each in old.items() if each})

    def age(check: Checkpoint) -> Outcome:
        listed, older = list[Aged](), list[Aged]()
        for path, document in old.items():
            check()
            problems = outcome.checked.files[path].problems or ()
            its_new, its_older = _by_age(inquiry.files.document(path), problems, document, past, touched)
            listed += its_new
            older += its_older
        return outcome._replace(listed=listed, older=older, failure_of_the_past=past.failure)

    return await in_thread(age)


def _is_out_of_reach(files: Files, server: Server, changes: Difference) -> bool:
    """Whether all that has changed is code of other languages, which its own cannot name or build."""
    languages = languages_of(files, server)
    families = {each.family for each in languages}
    kin = {extension for each in languages for extension in (*each.named_in, *each.built_from)}

    def is_foreign(document: Document | None) -> bool:
        if document is None or not document.language.syntax.grammar or server in files.checkers_of(document.path):
            return False
        return document.language.family not in families and last_extension(document.path) not in kin

    return bool(changes.edits) and not changes.others and all(is_foreign(each.new) for each in changes.edits.values())


def _old_document(files: Files, changes: Difference, path: str) -> Document | None:
    if path in changes.edits:
        return changes.edits[path].old or changes.moved_from.get(path)
    return files.document(path)


def _by_age(
    document: Document, problems: Sequence[Problem], old: Document | None, past: Past, touched: Touched
) -> tuple[list[Aged], list[Aged]]:
    """Those to list, which are new or may be older; and those that are surely older."""
    earlier, doubt = (past.files.get(old.path), past.doubts.get(old.path, "")) if old else (None, "")
    had: Collection[int] = range(len(problems)) if doubt else ()
    if old and earlier:
        now = FileState(document.text, list(map(Finding.of, problems)), touched.added)
        before = FileState(old.text, earlier.findings, touched.removed)
        had = range(len(problems)) if now[:2] == before[:2] else older_ones(now, before)
    listed, older = list[Aged](), list[Aged]()
    for index, problem in enumerate(problems):
        if index not in had:
            listed.append(Aged(document.path, problem))
        elif doubt:
            listed.append(Aged(document.path, problem, doubt))
        else:
            older.append(Aged(document.path, problem))
    return listed, older
