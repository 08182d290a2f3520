"""Which problems of a patched file are new. It asks nothing, and blocks."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve
from tree_sitter import Node

from dsh_lsp import Location, Problem, Range
from dsh_tool_lsp.code.languages.values import Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.proof.patched import Patched
from dsh_tool_lsp.meaning.proof.proof import Complaint


def new_complaints(
    patched: Patched, path: str, problems: Sequence[Problem], known: Mapping[str, Sequence[Problem]]
) -> Iterator[Complaint]:
    """`known` has today's problems of each file that this one has text of. Each excuses one in this file.

    That is one on its line, though the words differ, as they hold names. Or else it is one in the same words, since an
    import may be written anew, and a call laid out otherwise.
    """
    old = [(source, each) for source in patched.tracing.sources_of(path) for each in known[source]]
    by_line = Counter(_kind_of(source, each.location.range.start.line, each) for source, each in old)
    by_words = Counter(_wording_of(each) for _, each in old)
    unexcused = []
    for problem in problems:
        piece = patched.piece(path, problem.location.range)
        place = patched.today(path, piece)
        kind = _kind_of(place.path, place.position.line, problem)
        by_line[kind] -= 1
        if by_line[kind] < 0:
            unexcused.append((piece, Complaint(place, problem, path)))
        else:
            by_words[_wording_of(problem)] -= 1
    for piece, complaint in unexcused:
        by_words[_wording_of(complaint.problem)] -= 1
        if patched.is_a_rename:
            yield complaint
        elif by_words[_wording_of(complaint.problem)] < 0:
            yield from _unless_only_unused(piece, complaint)


def _kind_of(path: str, line: int, problem: Problem) -> Hashable:
    return path, line, problem.severity, problem.code


def _wording_of(problem: Problem) -> Hashable:
    return problem.severity, problem.code, problem.message


def _unless_only_unused(piece: Occurrence, complaint: Complaint) -> Iterator[Complaint]:
    """A new parameter has no use until its author gives it one. Where settings make that an error, it is a warning."""
    name, problem = piece.document.name_at(piece.start), complaint.problem
    is_about_it = name is not None and not {name.name, "unused"}.isdisjoint(words_in(problem.message))
    declared = name.role.declaration if name and is_about_it else None
    if declared is None:
        yield complaint
        return
    start, end = declared.scope or (0, len(piece.document.text))
    others = (each for each in piece.document.occurrences(declared.name) if each.start != declared.offset)
    if any(start <= each.start < end and not each.role.text for each in others):
        yield complaint
    elif problem.severity == "error":
        is_a_parameter = declared.sort is Sort.PARAMETER
        yield complaint._replace(problem=evolve(problem, severity="warning")) if is_a_parameter else complaint


def syntax_errors(files: Files, patched: Patched) -> Iterator[Complaint]:
    """One for each file that would not parse, though all that it has text of does today."""
    for path in (*patched.change.edited, *patched.change.created):
        document = patched.document(path)
        node = _first_error(document)
        if node and not any(_first_error(files.document(each)) for each in patched.tracing.sources_of(path)):
            piece = Occurrence(document, node.start_byte, node.end_byte)
            line = document.text.split("\n")[document.text.count("\n", 0, piece.start)]
            at = Location(Path(document.path).as_uri(), Range(piece.position, piece.position))
            problem = Problem(at, "error", f"the file would no longer parse, at `{line.strip()[:120]}`")
            yield Complaint(patched.today(path, piece), problem, path)


def _first_error(document: Document) -> Node | None:
    if not (document.has_syntax and document.tree().root.has_error):
        return None
    node = document.tree().root
    while not node.is_error and (inner := next((each for each in node.children if each.has_error), None)):
        node = inner
    return node
