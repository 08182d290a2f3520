"""The one comparison of two states: the files that differ, and what that does to their declarations."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.states.declarations import Redeclared, around_new_lines, redeclared
from dsh_tool_lsp.states.state import State, Unkept, document_in, is_source

_MAX_COMPARED = 200


class Edit(NamedTuple):
    """A new file has no `old`, and a deleted one no `new`."""

    path: str
    old: Document | None
    new: Document | None

    def rewritten(self) -> list[Declaration]:
        """The innermost declaration around each line that is new, or from which a line has gone. It blocks."""
        return around_new_lines(self.old, self.new) if self.new else []


class Difference(NamedTuple):
    """In the whole repository, though the workspace be only a part of it."""

    edits: dict[str, Edit]
    """Of source files."""
    others: list[str]
    """Any other file that a checker may read, and a source whose text is not at hand."""
    moved_from: dict[str, Document]
    """For a new file that was moved, or is much like a deleted one: that one."""

    @property
    def paths(self) -> list[str]:
        return [*self.edits, *self.others]

    def former(self, path: str) -> Document | None:
        """What an edited file was, under its own name or the one that it was moved from."""
        return self.edits[path].old or self.moved_from.get(path)

    def declarations(self, check: Checkpoint) -> Redeclared:
        """It parses the edited files."""
        edits = self.edits.values()
        return redeclared([each.old for each in edits if each.old], [each.new for each in edits if each.new], check)


def compare(files: Files, before: State, after: State, check: Checkpoint) -> Difference:
    """It blocks."""
    edits, others = dict[str, Edit](), list[str]()
    for path in {**before.versions, **after.versions}:
        check()
        old, new = before.version_of(path), after.version_of(path)
        is_known = Unkept.OTHERWISE not in (old, new)
        if is_known and old == new:
            continue
        if is_known and is_source(files, path):
            edits[path] = Edit(path, document_in(files, before, path), document_in(files, after, path))
        else:
            others.append(path)
    known = {new: old for new, old in after.moved.items() if new in edits and old in edits}
    return Difference(edits, sorted(others), _moves(list(edits.values()), known))


def _moves(edits: Sequence[Edit], known: Mapping[str, str]) -> dict[str, Document]:
    """As git does, it takes half of the lines in common for a move. Among many, only files of one name are compared."""
    gone = {each.old: set(split_lines(each.old.text)) for each in edits if each.old and not each.new}
    by_name: dict[str, list[Document]] = {}
    for document in gone:
        by_name.setdefault(os.path.basename(document.path), []).append(document)
    by_path = {each.path: each for each in gone}
    moves = {new: by_path[old] for new, old in known.items() if old in by_path}
    for document in moves.values():
        del gone[document]
    for new in (each.new for each in edits if each.new and not each.old and each.path not in moves):
        lines, named = set(split_lines(new.text)), by_name.get(os.path.basename(new.path), [])
        candidates = [each for each in (gone if len(gone) <= _MAX_COMPARED else named) if each in gone]
        likeness = {each: len(lines & gone[each]) / max(len(lines), len(gone[each])) for each in candidates}
        best = max(candidates, key=lambda each: (likeness[each], each in named), default=None)
        if best and likeness[best] >= 0.5:
            moves[new.path] = best
            del gone[best]
    return moves
