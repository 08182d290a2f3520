"""What a move of declarations cannot be sure of. All of it blocks."""

from collections.abc import Collection, Iterator, Mapping

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.index.resolver import Link, Resolver
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import free_uses, is_in_a_function, names_in, top_declarations
from dsh_tool_lsp.code.source.leads import decorators_of
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import marks_of
from dsh_tool_lsp.code.source.tests import is_test
from dsh_tool_lsp.jobs.moving.declarations.cargo import Cargo
from dsh_tool_lsp.jobs.moving.declarations.needs import is_a_type
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason, Verdict


def is_patching(place: Occurrence) -> bool:
    """Whether it stands in a call that replaces a name of a module, as tests do."""
    return bool(marks_of(place.document).around("patching", place.start))


def that_name_the_module(
    files: Files, cargo: Cargo, verdicts: Mapping[Occurrence, Verdict], links: Collection[Link]
) -> dict[Occurrence, Possible]:
    """Of the possible uses, those that a move may break. A bare name follows its file's import, whatever it means."""
    word = files.module_word(cargo.home.path)
    whole = {
        each.path for each in links if each.taken is not None or not (each.written.names or each.written.takes_all)
    }

    def may_break(place: Occurrence, why: Possible) -> bool:
        role, document = place.role, place.document
        if why.reason is Reason.TWIN or not document.has_syntax:
            return why.reason is Reason.TWIN or bool(document.occurrences(word))
        if place.path == cargo.home.path:
            return why.reason is Reason.NAMED and not (role.in_exports or role.as_type or cargo.holds(place))
        if role.imported:
            return why.reason is not Reason.ALIAS and word in document.import_around(place.start)
        if role.member or role.text:
            return place.receiver == word or (place.path in whole and why.reason is not Reason.EMBEDDED)
        return False

    possible = ((place, why) for place, why in verdicts.items() if isinstance(why, Possible))
    return {place: why for place, why in possible if may_break(place, why)}


def mocks_of(files: Files, cargo: Cargo, writers: Collection[Document]) -> Iterator[Occurrence]:
    """Where a test replaces the whole old module, and writes a name that leaves it."""
    resolver = Resolver(files, [cargo.home.path])
    for document in (each for each in writers if any(map(each.occurrences, cargo.names))):
        modules = (Occurrence(document, *each) for each in marks_of(document).spans("mocked"))
        yield from (each for each in modules if resolver.may_mean(document, each.name))


def warn_of_its_place(files: Files, remarks: Remarks, cargo: Cargo, destination: str, *, is_loaded: bool) -> None:
    """Where the file that code stands in has a bearing on it. `is_loaded` if the old file will load the new one."""
    home, language = cargo.home, cargo.home.language
    names = (each for each in names_in(home, cargo.spans) if is_like(language.statements.own_place, each))
    if places := [each for name in names for each in free_uses(home, name) if cargo.holds(each)]:
        remarks.warn(f"{places[0].name} will be that of the new file, at {files.some_lines(places)}")
    if effect := _later_effect(cargo):
        cause = f"it now runs after all of its old file, which changes {effect.name} at {files.some_lines([effect])}"
        remarks.warn(f"as it is loaded, it rests on {effect.name}; {cause}")
    old, new = (relative(each, files.workspace) for each in (home.path, destination))
    for own in cargo.declarations:
        if is_test(own, home, old) and language.testing.is_test_file(old) and not language.testing.is_test_file(new):
            remarks.warn(f"a test runner will not look for {own.name} in {files.name_of(destination)}")
        takers = [each for each in decorators_of(own, home) if not language.calling.is_plain_decorator(each.name)]
        if takers and not is_loaded and not is_test(own, home, old):
            cause = f"which runs only once {files.name_of(destination)} is loaded"
            remarks.warn(f"{own.name} is taken by the decorator {takers[0].name[:100]}, {cause}")


def _later_effect(cargo: Cargo) -> Occurrence | None:
    """A statement below it that changes what it needs at load, be that through other declarations of the file."""
    home, marks = cargo.home, marks_of(cargo.home)
    effects = [each for each in marks.spans("effect") if each[0] > cargo.spans[0][0] and each not in cargo.statements]
    reached, waiting = set(cargo.names), list(cargo.spans) if effects else []
    while waiting:
        span = waiting.pop()
        for name in names_in(home, [span]) - reached:
            declared = top_declarations(home, name)
            uses = (each for each in free_uses(home, name) if lies_in(each.span, span)) if declared else ()
            if any(not (is_a_type(each) or is_in_a_function(home, each.start)) for each in uses):
                reached.add(name)
                waiting += (each.extent for each in declared)
    changed = (home.name_at(start) for start, _ in effects)
    return next((each for each in changed if each and each.name in reached.difference(cargo.names)), None)
