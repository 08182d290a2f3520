"""`affectedTests`: the test files to run first, for a symbol, a file or the working tree's changes."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.tests.command import note_commands
from dsh_tool_lsp.jobs.tests.finder import TestFinder, TestHit, Way
from dsh_tool_lsp.jobs.tests.ranking import ranked
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.targets.declared import own_declarations
from dsh_tool_lsp.render.body import Silence
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.states.compare import Difference, compare
from dsh_tool_lsp.states.declarations import is_a_unit, units_of
from dsh_tool_lsp.states.earlier import earlier_state
from dsh_tool_lsp.states.state import WORKING_TREE

_NONE = Silence("No test was found that reaches it.", "No test that reaches it was found in what could be seen.")
_NO_CHANGES = Silence("No source file has changed.", "No changed source file was found in what could be seen.")
_NAMED_STEPS = 3
_VERBS = {Way.CALLS: "calls", Way.POSSIBLE_CALLS: "may call", Way.IMPORTS: "imports"}


class _Start(NamedTuple):
    """What the tests are sought for, in one file."""

    path: str
    declarations: Sequence[Declaration]
    gone: frozenset[str] = frozenset()
    is_changed: bool = False


async def affected_tests(job: Job) -> Listing:
    starts, hits = await _starts(job), list[TestHit]()
    for family in sorted({job.files.language(each.path).family for each in starts}):
        own = [each for each in starts if job.files.language(each.path).family == family]
        if family:
            hits += await _hits(job, own)
        else:
            _warn_of_unfollowed(job.files, job.remarks, [each.path for each in own])
    hits.sort(key=lambda each: min(each.way, Way.POSSIBLE_CALLS))
    hits = [each for each in hits if not job.selection.excludes(each.test.path)]
    wanted = [each.test.path for each in hits if job.selection.wants(each.test.path)]
    await in_thread(lambda _: note_commands(job.files, job.remarks, wanted))
    if starts:
        job.remarks.note("other tests may reach it too, as through a computed name, a library or a process")
    listing = job.listing([_place(job.files, each) for each in hits], silence=_NONE if starts else _NO_CHANGES)
    listing.share_of_a_page = 0.2
    return listing


async def _starts(job: Job) -> list[_Start]:
    arguments = job.arguments
    if arguments.is_about_a_file:
        document = job.files.of_source(job.files.read(arguments.file_path))
        return [_Start(document.path, await in_thread(lambda _: list(units_of(document))))]
    await job.files.feed()
    if arguments.symbol or arguments.line:
        own = await own_declarations(job, job.arguments)
        return [_Start(own[0].path, own)]
    earlier = await earlier_state(job.files, arguments.since or "HEAD", job.terms)
    changes = await in_thread(partial(compare, job.files, earlier.state, WORKING_TREE))
    _warn_of_unfollowed(job.files, job.remarks, changes.others)
    return await in_thread(partial(_starts_in, changes))


def _starts_in(changes: Difference, check: Checkpoint) -> list[_Start]:
    gone: dict[str, set[str]] = {}
    for each in filter(is_a_unit, changes.declarations(check).displaced):
        gone.setdefault(each.path, set()).add(each.name)
    return [_Start(path, each.rewritten(), frozenset(gone.get(path, ())), True) for path, each in changes.edits.items()]


def _warn_of_unfollowed(files: Files, remarks: Remarks, paths: Sequence[str]) -> None:
    if paths:
        remarks.warn(f"it is not known which tests depend on {files.some_of(paths)}")


async def _hits(inquiry: Inquiry, starts: Sequence[_Start]) -> list[TestHit]:
    """The best one of each file, the likeliest first."""
    reach = TestFinder(inquiry, inquiry.files.language(starts[0].path))
    declarations = [each for start in starts for each in start.declarations]

    def add_changed_tests(_: object) -> None:
        for start in (each for each in starts if each.is_changed and os.path.isfile(each.path)):
            own = (reach.test_at(inquiry.files.occurrence_of(each)) for each in start.declarations)
            for test in [*filter(None, own), *reach.tests_in(inquiry.files.document(start.path))][:1]:
                reach.add(TestHit(test.place, Way.CHANGED, 0))

    await in_thread(add_changed_tests)
    await reach.follow_calls(declarations, {name for each in starts for name in each.gone})
    await reach.follow_imports({each.path for each in starts})
    if reach.followed_to is not None:
        steps = counted(int(reach.followed_to), "step")
        inquiry.remarks.warn(f"calls were followed for only {steps}, and imports beyond; {inquiry.terms.again}")
    return await in_thread(lambda _: ranked(inquiry.files, reach.hits, declarations, [each.path for each in starts]))


def _place(files: Files, hit: TestHit) -> Place:
    through = list(hit.through)
    if len(through) > _NAMED_STEPS:
        through[1:-1] = [f"{len(through) - 2} more"]
    label = "(changed)" if hit.way is Way.CHANGED else f"({_VERBS[hit.way]} {' > '.join(through)[:300]})"
    fields = ("way", hit.way.name.lower()), ("through", " > ".join(hit.through))
    return files.place(hit.test)._replace(label=label, fields=fields)
