"""The file that declarations go to, and where they come to stand in it. All of it blocks."""

import os
from collections.abc import Collection, Iterator

from dsh_lsp.internal.paths import real_path
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.lines import blank_lines_before, line_start
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.values import Sort, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.cuts import with_its_comments
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import binds, free_uses, is_in_a_function, top_declarations
from dsh_tool_lsp.code.source.spans import is_in_any
from dsh_tool_lsp.code.source.statements import listed_exports, marks_of
from dsh_tool_lsp.jobs.moving.declarations.cargo import Cargo
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.states.manuscript import Excerpt, Manuscript, Rewrite


def destination_of(files: Files, written: str, cargo: Cargo) -> str:
    home, path = cargo.home, real_path(files.base / written)
    if os.path.isdir(path) or written.endswith(("/", os.sep)):
        raise invalid(f"{written} is a folder; a declaration moves to a file, which may be new")
    if not files.is_own(path) or ".git" in files.premises.parts_of(path):
        raise invalid(f"{written} lies outside the project")
    if os.path.exists(path) and os.path.samefile(path, home.path):
        raise invalid(f"it is in {written} already")
    other = files.document(path) if os.path.lexists(path) else None
    if files.language(path).family != home.language.family or files.server_for(path) is None:
        raise invalid(f"{written} is no file of the language of {files.name_of(home.path)}")
    if other and not (can_be_patched(files, Occurrence(other, 0, 0)) and other.has_syntax and other.is_all_code):
        raise invalid(f"{written} is a bundle, a component or not UTF-8, and cannot take a declaration")
    cause = home.language.statements.why_apart(home.path, home.text, path, other.text if other else None)
    if other and other.facts.package != home.facts.package:
        cause = cause or "they are of different packages"
    if cause := cause or _why_no_new_file(files, path, cargo):
        raise invalid(f"nothing can move from {files.name_of(home.path)} to {written}: {cause}")
    return path


def _why_no_new_file(files: Files, path: str, cargo: Cargo) -> str:
    if os.path.lexists(path):
        return ""
    folder = os.path.dirname(path)
    while not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder):
        return f"{files.name_of(folder)} is no folder"
    parts = files.premises.parts_of(stem_of(path), folder)
    statements = cargo.home.language.statements
    package = os.path.join(folder, statements.package_file)
    if os.path.isfile(package) and parts[0] not in cargo.names and binds(files.document(package), parts[0]):
        return f'once it is loaded, the new module would replace the "{parts[0]}" of {files.name_of(package)}'
    return statements.why_no_module(folder, parts)


def begin_file(manuscript: Manuscript, path: str, home: Document) -> None:
    """With what holds for the whole of the file that it is split off: its licence, its package, its directives."""
    manuscript.create(path, like=home.path)
    pieces: list[str | Excerpt] = []
    for start, end in _preamble_of(home):
        is_apart = home.text[end:].lstrip(" \t\r").removeprefix("\n").lstrip(" \t\r").startswith("\n")
        pieces += [Excerpt(home.path, start, end), "\n\n" if is_apart else "\n"]
    manuscript.rewrite({path: [Rewrite(0, 0, [*pieces[:-1], "\n"])] if pieces else []})
    _begin_packages(manuscript, path, home)


def _begin_packages(manuscript: Manuscript, path: str, home: Document) -> None:
    """A new folder is a package, if the one that it is made in is."""
    name, folder, new = home.language.statements.package_file, os.path.dirname(path), []
    while not os.path.isdir(folder):
        new.append(os.path.join(folder, name))
        folder = os.path.dirname(folder)
    for each in new if name and os.path.isfile(os.path.join(folder, name)) else ():
        if each != path:
            manuscript.create(each)


def _preamble_of(home: Document) -> Iterator[Span]:
    marks, text = marks_of(home), home.text
    comments = sorted(each for each in home.roles_in((0, marks.tops[0][0] + 1)).spans("comment"))
    paragraphs: list[Span] = []
    for start, end in (each for each in comments if each[1] <= marks.tops[0][0] and not text.startswith("#!", each[0])):
        end = len(text[:end].rstrip())
        if paragraphs and text.count("\n", paragraphs[-1][1], start) == 1:
            start = paragraphs.pop()[0]
        paragraphs.append((start, end))
    yield from (each for each in paragraphs if home.language.statements.is_of_the_file(text[slice(*each)]))
    yield from marks.spans("preamble")


def arrival(document: Document, cargo: Cargo, needed: Collection[str], pieces: list[str | Excerpt]) -> Rewrite:
    """At the end, or before the first code that needs them as the file loads; but after what they need of it."""
    marks, text, gap = marks_of(document), document.text, document.language.statements.gap
    listed = {each.name_span for each in listed_exports(document)}
    uses = [each for name in cargo.names for each in free_uses(document, name) if each.span not in listed]
    ordered = [each.start for each in uses] if document.language.modules.loading else []
    early = ordered if ordered and _runs(document) else [at for at in ordered if not is_in_a_function(document, at)]
    earliest = max((each.extent[1] for name in needed for each in top_declarations(document, name)), default=0)
    before = min([*early, *(start for start, _ in marks.spans("closing"))], default=len(text))
    following = next((each for each in marks.tops if each[1] > before and each[0] >= earliest), None)
    if following:
        at = line_start(text, with_its_comments(document, _first_overload(document, following))[0])
        return Rewrite(at, at, [*pieces, f"\n{gap}"])
    end = blank_lines_before(text, len(text)) if text.endswith("\n") else len(text)
    parting = "" if not end else gap if text[end - 1] == "\n" else f"\n{gap}"
    return Rewrite(end, len(text), [parting, *pieces, "\n"])


def _first_overload(document: Document, top: Span) -> Span:
    """Nothing may stand between a function and its overloads."""
    inside = (each for each in document.facts.declarations if top[0] <= each.offset < top[1] and not each.parent)
    functions = (each for each in inside if each.name and each.sort is Sort.FUNCTION)
    first = min((one.offset for each in functions for one in top_declarations(document, each.name)), default=top[0])
    return marks_of(document).top_around(first) or top


def _runs(document: Document) -> bool:
    """Whether it calls one of its own functions as it loads."""
    names = {each.name for each in document.facts.declarations if each.name and not each.parent}
    closing = marks_of(document).spans("closing")
    uses = (each for name in names for each in free_uses(document, name))
    outer = (each for each in uses if each.role.called and not is_in_a_function(document, each.start))
    return any(not is_in_any(each.start, closing) for each in outer)
