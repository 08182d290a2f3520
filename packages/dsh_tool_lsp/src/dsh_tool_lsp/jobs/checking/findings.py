"""The errors that have come since a session began, as far as one round of checking gets."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError, Server
from dsh_lsp.kit.text import line_of
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.checking.loads import load_failures
from dsh_tool_lsp.jobs.checking.report import problem_places, unlisted_errors
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.history import History
from dsh_tool_lsp.meaning.problems.news import launch_checkers, news
from dsh_tool_lsp.meaning.problems.outcomes import Aged, Outcome
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.states.snapshot import Snapshot


class Findings(NamedTuple):
    errors: dict[str, Place]
    """By a digest of what an error keeps while lines shift around it. The keys are saved, and quote nothing."""
    failures: Sequence[str] = ()
    """Why errors may be missing, though the check be finished."""
    is_finished: bool = True
    checked: int = 0


async def findings_since(snapshot: Snapshot, inquiry: Inquiry) -> Findings:
    waiting = inquiry.remarks.warnings  # so far, those of the servers that wait for trust
    with ExitStack() as held:
        history = await History.begin(inquiry, snapshot, held)
        await launch_checkers(inquiry, history.changes)
        (_, outcomes), at_load = await asyncio.gather(news(inquiry, history), load_failures(inquiry, history.changes))
    finished = [each for each in outcomes if _is_finished(each)]
    failures = waiting
    for outcome in finished:
        failures += outcome.checked.warnings
        failures += (cause_of(each) for each in (outcome.failure, outcome.failure_of_the_past) if each)
    failures += unlisted_errors(inquiry.files, [each for each in finished if not each.failure_of_the_past])
    places = [*at_load.errors, *await problem_places(inquiry.files, inquiry.index, _sure_errors(outcomes))]
    errors = await in_thread(lambda _: _by_key(inquiry.files, places))
    checked = sum(len(each.checked.files) + len(each.older) for each in outcomes)
    return Findings(errors, failures, len(finished) == len(outcomes) and at_load.is_finished, checked)


def is_timeout(error: LspError | None) -> bool:
    return error is not None and error.code is ErrorCode.TIMEOUT


def _is_finished(outcome: Outcome) -> bool:
    if outcome.failure:
        return not is_timeout(outcome.failure)
    return not (
        outcome.request.unreached(outcome.checked)
        or outcome.checked.is_cut_short
        or is_timeout(outcome.failure_of_the_past)
    )


def _sure_errors(outcomes: Sequence[Outcome]) -> list[tuple[Server, Aged]]:
    """What a server says while it loads may be wrong. An error of unknown age may be the user's own."""
    return [
        (outcome.server, each)
        for outcome in outcomes
        if not (outcome.checked.is_cut_short and outcome.checked.warnings)
        for each in outcome.listed
        if each.problem.severity == "error" and not (each.doubt and outcome.failure_of_the_past)
    ]


def _by_key(files: Files, places: Sequence[Place]) -> dict[str, Place]:
    errors, counts = {}, Counter[str]()
    for place in places:
        line = line_of(files.document(place.file.path or "").text, place.line - 1)
        key = "\n".join([place.file.name, str(dict(place.fields)["message"]), line.strip()[:200]])
        counts[key] += 1
        errors[hashlib.sha256(f"{key}\n{counts[key]}".encode(errors="replace")).hexdigest()] = place
    return errors
