"""`affectedTests`: the test files to run first, for a symbol, a file or the working tree's changes."""

import math
import os
from collections.abc import Collection, Mapping, Sequence

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.code.languages.suites import Suite
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.tests.command import note_commands
from dsh_tool_lsp.jobs.tests.finder import TestFinder
from dsh_tool_lsp.jobs.tests.harness import Harness
from dsh_tool_lsp.jobs.tests.hits import Naming, TestHit, Way
from dsh_tool_lsp.jobs.tests.inputs import Inputs, inputs_among, readers_at
from dsh_tool_lsp.jobs.tests.ranking import in_turns, ranked
from dsh_tool_lsp.jobs.tests.routes import ImportWalk
from dsh_tool_lsp.jobs.tests.starts import Start, starts_of
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.render.body import Silence
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place

_NONE = Silence("No test was found that reaches it.", "No test that reaches it was found in what could be seen.")
_NO_CHANGES = Silence("No source file has changed.", "No changed source file was found in what could be seen.")
_SHARE_OF_A_PAGE, _SHOWN_OF_A_SUITE = 0.2, 3


async def affected_tests(job: Job) -> Listing:
    files, starts = job.files, await starts_of(job)
    inputs = await inputs_among(job, starts)
    orders, loaded = list[list[TestHit]](), dict[str, set[Suite]]()
    for harness in inputs.harnesses:
        found, more = await _hits(job, harness, starts, inputs)
        orders, loaded = [*orders, found], loaded | more
    hits = [each for each in in_turns(orders) if not job.selection.excludes(each.test.path)]
    wanted = [each for each in hits if job.selection.wants(each.test.path)]
    if unknown := (inputs.unknown if hits else inputs.guessed) - loaded.keys():
        job.remarks.warn(f"it is not known which tests depend on {files.some_of(unknown)}")
    page = wanted[: math.ceil(job.options.max_locations * _SHARE_OF_A_PAGE)]
    _note_suites(files, job.remarks, _worth_telling(files, loaded, starts, page))
    await in_thread(lambda _: note_commands(files, job.remarks, [each.test.path for each in wanted]))
    matters = bool(hits) or any(not each.is_changed or each.path not in inputs.idle for each in starts)
    if matters:
        job.remarks.note("other tests may reach it too, as through a computed name, a library or a process")
    listing = job.listing([_place(files, each) for each in hits], silence=_NONE if matters else _NO_CHANGES)
    listing.share_of_a_page = _SHARE_OF_A_PAGE
    if not job.arguments.offset:
        listing.share_of_a_page = _share_of_the_first_page(wanted, job.options.max_locations)
    return listing


def _share_of_the_first_page(hits: Sequence[TestHit], max_locations: int) -> float:
    """A note speaks for the rest of a suite, so the first page ends after a few of its files."""
    of_suites = [index for index, each in enumerate(hits) if each.way is Way.LOADED]
    if len(of_suites) <= _SHOWN_OF_A_SUITE:
        return _SHARE_OF_A_PAGE
    length = of_suites[_SHOWN_OF_A_SUITE] - 0.5  # the listing rounds up
    return min(_SHARE_OF_A_PAGE, length / max_locations)


def _worth_telling(
    files: Files, loaded: Mapping[str, set[Suite]], starts: Sequence[Start], page: Sequence[TestHit]
) -> dict[str, set[Suite]]:
    """Of the files that a runner reads: those that were asked about, and those that the first page names."""
    on_the_page = {each.through[0] for each in page if each.way is Way.LOADED}
    asked = {each.path for each in starts if each.is_whole}
    return {path: suites for path, suites in loaded.items() if path in asked or files.name_of(path) in on_the_page}


async def _hits(
    inquiry: Inquiry, harness: Harness, starts: Sequence[Start], inputs: Inputs
) -> tuple[list[TestHit], dict[str, set[Suite]]]:
    """The best one of each file of a family, the likeliest first; and what its runners read on the way."""
    files, family, finder = inquiry.files, harness.language.family, TestFinder(inquiry, harness.language)
    walk = ImportWalk(inquiry, finder, harness, {each.path for each in starts if each.is_changed})
    own = [each for each in starts if files.language(each.path).family == family]
    declarations = [each for start in own for each in start.declarations]
    namings = {each: paths for each, paths in inputs.namings.items() if each.place.document.language.family == family}
    paths: dict[str, Naming | None] = dict.fromkeys(
        [*(each.path for each in own), *(each.path for each in starts if each.path in harness.suites)]
    )
    readers: dict[Declaration, Naming] = {}

    def begin(check: Checkpoint) -> None:
        for start in (each for each in own if each.is_changed and os.path.isfile(each.path)):
            changed = (finder.test_at(files.occurrence_of(each)) for each in start.declarations)
            for test in [*filter(None, changed), *finder.tests_in(files.document(start.path))][:1]:
                finder.add(TestHit(test.place, Way.CHANGED, 0))
        for naming in sorted(namings, key=lambda each: not each.is_sure):
            check()
            if not finder.add_own(naming):
                for reader in readers_at(naming):
                    readers.setdefault(reader, naming)
                if naming.place.document not in finder.hits:
                    paths.setdefault(naming.place.path, naming)

    await in_thread(begin)
    if readers or own:
        await finder.follow_calls(declarations, readers, {name for each in own for name in each.gone})
    if paths:
        await walk.follow(paths)
    if finder.followed_to is not None:
        steps = counted(int(finder.followed_to), "step")
        inquiry.remarks.warn(f"calls were followed for only {steps}, and imports beyond; {inquiry.terms.again}")
    named = sorted({*paths, *(path for some in namings.values() for path in some)})
    return await in_thread(lambda _: ranked(files, finder.hits, [*declarations, *readers], named)), walk.loaded


def _note_suites(files: Files, remarks: Remarks, loaded: Mapping[str, Collection[Suite]]) -> None:
    by_folder: dict[str, list[str]] = {}
    for path in loaded:
        by_folder.setdefault(min((each.folder for each in loaded[path]), key=len), []).append(path)
    sentences = []
    for folder, paths in sorted(by_folder.items()):
        if not any(is_inside(folder, other) for other in by_folder):
            where = "" if folder == str(files.workspace) else f" in {files.name_of(folder)}/"
            sentences.append(f"every test{where} runs with {files.some_of(paths)}")
    if sentences:
        remarks.note(some_of(sentences))


def _place(files: Files, hit: TestHit) -> Place:
    fields = ("way", hit.way.name.lower()), ("through", " > ".join(hit.steps))
    return files.place(hit.test)._replace(label=hit.label, fields=fields)
