"""Edits as a patch for `git apply`. All of it blocks."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.states.delta import Piece, binary_patch

_CONTEXT_LINES = 3
_BOM = "\ufeff"
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class FileChange(NamedTuple):
    """The paths are as git names them. A rename changes no number of lines."""

    old_name: str
    new_name: str
    old: Sequence[str] = ()
    new: Sequence[str] = ()
    binary: str = ""
    """In place of the lines, for a file that must not be quoted."""


def change_of(
    document: Document, edits: Mapping[Occurrence, str], new_path: str, top: Path, *, is_quoted: bool
) -> FileChange:
    with open(document.path, "rb") as file:
        mark = _BOM if file.read(3) == _BOM.encode() else ""
    old, new, done = [mark], [mark], 0
    for place in sorted(edits, key=lambda each: each.start):
        old += [document.text[done : place.start], document.text[place.start : place.end]]
        new += [document.text[done : place.start], edits[place]]
        done = place.end
    old.append(document.text[done:])
    new.append(document.text[done:])
    names = relative(document.path, top), relative(new_path, top)
    if is_quoted:
        return FileChange(*names, _LINE.findall("".join(old)), _LINE.findall("".join(new)))
    pieces = [Piece(before.encode(), after.encode()) for before, after in zip(old, new, strict=True)]
    return FileChange(*names, binary=binary_patch(pieces))


def diff_of(changes: Sequence[FileChange], *, is_exact: bool = False) -> str:
    """git applies a hunk wherever it fits. An exact patch holds each file whole, and fits only the file as it was."""
    lines = []
    for change in sorted(changes):
        old, new = _quoted(f"a/{change.old_name}"), _quoted(f"b/{change.new_name}")
        lines.append(f"diff --git {old} {new}\n")
        if change.old_name != change.new_name:
            lines += [f"rename from {_quoted(change.old_name)}\n", f"rename to {_quoted(change.new_name)}\n"]
        lines.append(change.binary)
        changed = [number for number, line in enumerate(change.old) if line != change.new[number]]
        if changed:
            lines += [f"--- {old}\n", f"+++ {new}\n"]
            last = len(change.old) - 1
            if is_exact:  # only a hunk that ends in a change must end where the file does
                lines += _hunk(change, range(last + 1), {*changed, last})
            else:
                lines += (line for span in _spans(changed, last) for line in _hunk(change, span, set(changed)))
    return "".join(lines)


def _spans(changed: Sequence[int], last: int) -> list[range]:
    spans: list[range] = []
    for number in changed:
        start = max(number - _CONTEXT_LINES, 0)
        if spans and start <= spans[-1].stop:
            start = spans.pop().start
        spans.append(range(start, min(number + _CONTEXT_LINES, last) + 1))
    return spans


def _hunk(change: FileChange, span: range, changed: set[int]) -> Iterator[str]:
    yield f"@@ -{span.start + 1},{len(span)} +{span.start + 1},{len(span)} @@\n"
    added = []
    for number in span:
        if number in changed:
            yield _row("-", change.old[number])
            added.append(_row("+", change.new[number]))
        else:
            yield from (*added, _row(" ", change.old[number]))
            added = []
    yield from added


def _row(sign: str, line: str) -> str:
    return f"{sign}{line}" if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"


def _quoted(name: str) -> str:
    """As git does, with octal escapes."""
    if re.fullmatch(r"[\w./@+\[\]()$-]+", name, re.ASCII):
        return name
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(escaped)}"'
