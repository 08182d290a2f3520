"""What some files are to the tests, apart from calls and imports: a runner's, a test's data, or nothing known."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.code.languages.spelled_paths import are_of_tests, is_a_snapshot, is_for_people
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.tests.harness import Harness, is_program, is_test_code, suite_files, tested_languages
from dsh_tool_lsp.jobs.tests.hits import Bearing, Naming
from dsh_tool_lsp.jobs.tests.namings import Namings, import_at
from dsh_tool_lsp.jobs.tests.owners import Owners
from dsh_tool_lsp.jobs.tests.shelf import FileShelf
from dsh_tool_lsp.jobs.tests.starts import Start
from dsh_tool_lsp.meaning.calls.sites import holder_of
from dsh_tool_lsp.meaning.inquiry import Inquiry


class Inputs(NamedTuple):
    harnesses: Sequence[Harness]
    """Of the families in which the search goes on."""
    namings: Mapping[Naming, Collection[str]]
    """Each with the files that it leads to."""
    unknown: set[str]
    """The data that nothing was seen to lead to, though a test may read it."""
    guessed: set[str]
    """The data to which only a folder, a pattern or a common name leads."""
    idle: set[str]
    """Documents and the like that nothing names, and that no test is expected to read."""


async def inputs_among(inquiry: Inquiry, starts: Sequence[Start]) -> Inputs:
    if not starts:
        return Inputs([], {}, set(), set(), set())
    files, paths = inquiry.files, {each.path for each in starts}
    shelf = FileShelf(paths | await files.all(), files.premises)
    candidates = paths.union((await inquiry.index.paths(suite_files())).items)
    harnesses = await in_thread(
        lambda check: [Harness(files, each, candidates, shelf, check) for each in tested_languages()]
    )
    settings = {path for each in harnesses for path in each.settings}
    whole = {each.path for each in starts if each.is_whole}
    data = {each for each in whole if not is_program(files, each)}
    owners = Owners(files, shelf)
    namings = await in_thread(partial(owners.of, data))
    owned = {path for each, some in namings.items() if each.is_sure for path in some}
    if whole:
        namings |= await Namings(inquiry, shelf, settings).of(whole, owned)

    def conclude(_: Checkpoint) -> Inputs:
        # A script that names the folder of a test's data does not lead to that test.
        leading = (some for each, some in namings.items() if each.is_sure or is_test_code(files, each.place.path))
        found = namings | owners.beside_their_folder(data.difference(*leading))
        unnamed = data.difference(*found.values())
        guessed = data.difference(*(some for each, some in found.items() if each.is_sure))
        apart = {each for each in guessed if not _is_among_tests(files, each)}
        for_people = {each for each in apart - settings if is_for_people(files.premises.parts_of(each))}
        guessed -= for_people | (apart & settings)
        families = {files.language(each).family for each in (*paths, *(naming.place.path for naming in found))}
        going_on = [each for each in harnesses if each.language.family in families or not paths.isdisjoint(each.suites)]
        going_on.sort(key=lambda each: each.language.family)
        return Inputs(going_on, found, guessed & unnamed, guessed, for_people & unnamed)

    return await in_thread(conclude)


def _is_among_tests(files: Files, path: str) -> bool:
    parts = files.premises.parts_of(path)
    return not parts[-1].lower().startswith("readme") and (are_of_tests(parts[:-1]) or is_a_snapshot(parts))


def readers_at(naming: Naming) -> Iterator[Declaration]:
    """The declarations that get the file, or its path. It blocks."""
    document, places = naming.place.document, [naming.place]
    if naming.bearing is Bearing.EMBEDS:
        below = (each for each in document.facts.declarations if each.offset > naming.place.start)
        yield from sorted(below)[:1]
        return
    if written := import_at(naming.place):
        names = {written.default_name, written.alias, *written.names} - {""}
        places += (place for name in sorted(names) for place in document.occurrences(name))
    yield from filter(None, map(holder_of, document.roles_at([each.span for each in places])))
