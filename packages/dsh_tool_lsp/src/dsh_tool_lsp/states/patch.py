"""A change of the working tree as a patch for `git apply`. All of it blocks."""

import codecs
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, takewhile
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.states.change import Change, Stretch
from dsh_tool_lsp.states.delta import Piece, binary_deletion, binary_patch

_CONTEXT_LINES = 3
_BOM = "\ufeff"
_PLAIN_MODE, _EXECUTABLE_MODE, _LINK_MODE = "100644", "100755", "120000"


class DiffLine(NamedTuple):
    sign: str
    """A space for one that stays."""
    text: str


class FilePatch(NamedTuple):
    """The paths are as git names them. A file that is created or deleted has the same for both."""

    old_name: str
    new_name: str
    lines: Sequence[DiffLine] = ()
    """All those of the file, if any changes."""
    binary: str = ""
    """In place of the lines, for a file that must not be quoted."""
    is_created: bool = False
    deleted_mode: str = ""


def patches_of(files: Files, change: Change, top: Path, unquoted: Collection[str]) -> list[FilePatch]:
    """`top` is the folder in which it is to be applied. It may raise `OSError`."""
    patches = [_deletion(path, relative(path, top), is_quoted=path not in unquoted) for path in change.deleted]
    for path, text in change.created.items():
        name = relative(path, top)
        patches.append(FilePatch(name, name, [DiffLine("+", each) for each in _lines_of(text)], is_created=True))
    for path in {*change.edited, *change.moved}:
        patch = FilePatch(relative(path, top), relative(change.moved.get(path, path), top))
        stretches = list(change.stretches(path, files.document(path).text)) if path in change.edited else []
        if "".join(each.old for each in stretches) != "".join(each.new for each in stretches):
            patches.append(_with_edits(patch, [_mark_of(path), *stretches], is_quoted=path not in unquoted))
        elif path in change.moved:
            patches.append(patch)
    return sorted(patches, key=lambda each: each.old_name)


def _mark_of(path: str) -> Stretch:
    """A document's text lacks it."""
    with open(path, "rb") as file:
        mark = _BOM if file.read(3) == codecs.BOM_UTF8 else ""
    return Stretch(mark, mark)


def _with_edits(patch: FilePatch, stretches: Sequence[Stretch], *, is_quoted: bool) -> FilePatch:
    if is_quoted:
        return patch._replace(lines=list(_diff_lines(stretches)))
    return patch._replace(binary=binary_patch([Piece(old.encode(), new.encode()) for old, new in stretches]))


def _deletion(path: str, name: str, *, is_quoted: bool) -> FilePatch:
    if os.path.islink(path):
        content, mode = os.fsencode(os.readlink(path)), _LINK_MODE
    else:
        is_executable = os.name != "nt" and os.stat(path).st_mode & stat.S_IXUSR
        content, mode = Path(path).read_bytes(), _EXECUTABLE_MODE if is_executable else _PLAIN_MODE
    text = content.decode(errors="replace")
    if not content or (is_quoted and text.encode() == content and "\0" not in text):
        return FilePatch(name, name, [DiffLine("-", each) for each in _lines_of(text)], deleted_mode=mode)
    return FilePatch(name, name, binary=binary_deletion(content), deleted_mode=mode)


def _lines_of(text: str) -> list[str]:
    """With their ends. To git, only a line feed is one."""
    *ended, last = text.split("\n")
    return [f"{each}\n" for each in ended] + ([last] if last else [])


def _diff_lines(stretches: Iterable[Stretch]) -> Iterator[DiffLine]:
    """An edit takes in the whole lines that it touches. The time is linear, however alike the lines are."""
    old, new = list[str](), list[str]()
    for stretch in stretches:
        if stretch.old == stretch.new and "\n" in stretch.old:
            first, *others = _lines_of(stretch.old)
            yield from _replaced("".join([*old, first]), "".join([*new, first]))
            unended = [others.pop()] if others and not others[-1].endswith("\n") else []
            yield from (DiffLine(" ", each) for each in others)
            old, new = unended, list(unended)
        else:
            old.append(stretch.old)
            new.append(stretch.new)
    yield from _replaced("".join(old), "".join(new))


def _replaced(old_text: str, new_text: str) -> Iterator[DiffLine]:
    """The lines that both begin or end with stay."""
    old, new = _lines_of(old_text), _lines_of(new_text)
    first = _count_alike(old, new)
    last = _count_alike(reversed(old[first:]), reversed(new[first:]))
    yield from (DiffLine(" ", each) for each in old[:first])
    yield from (DiffLine("-", each) for each in old[first : len(old) - last])
    yield from (DiffLine("+", each) for each in new[first : len(new) - last])
    yield from (DiffLine(" ", each) for each in old[len(old) - last :])


def _count_alike(old: Iterable[str], new: Iterable[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, old, new))))


def diff_of(patches: Sequence[FilePatch], *, is_exact: bool = False) -> str:
    """git applies a hunk wherever it fits. An exact patch holds each file whole, and fits only the file as it was."""
    return "".join(line for each in patches for line in _printed(each, is_exact=is_exact))


def _printed(patch: FilePatch, *, is_exact: bool) -> Iterator[str]:
    old, new = _quoted(f"a/{patch.old_name}"), _quoted(f"b/{patch.new_name}")
    yield f"diff --git {old} {new}\n"
    if patch.is_created:
        yield f"new file mode {_PLAIN_MODE}\n"
    if patch.deleted_mode:
        yield f"deleted file mode {patch.deleted_mode}\n"
    if patch.old_name != patch.new_name:
        yield f"rename from {_quoted(patch.old_name)}\nrename to {_quoted(patch.new_name)}\n"
    yield patch.binary
    if patch.lines:
        yield f"--- {'/dev/null' if patch.is_created else old}\n+++ {'/dev/null' if patch.deleted_mode else new}\n"
        yield from _hunk(_ending_in_a_change(patch.lines), 0, 0) if is_exact else _hunks(patch.lines)


def _ending_in_a_change(lines: Sequence[DiffLine]) -> Sequence[DiffLine]:
    """Only such a hunk must end where the file does."""
    sign, text = lines[-1]
    return [*lines[:-1], DiffLine("-", text), DiffLine("+", text)] if sign == " " else lines


def _hunks(lines: Sequence[DiffLine]) -> Iterator[str]:
    spans: list[range] = []
    for number in (number for number, line in enumerate(lines) if line.sign != " "):
        start = max(number - _CONTEXT_LINES, 0)
        if spans and start <= spans[-1].stop:
            start = spans.pop().start
        spans.append(range(start, min(number + _CONTEXT_LINES + 1, len(lines))))
    old_before = list(accumulate((line.sign != "+" for line in lines), initial=0))
    new_before = list(accumulate((line.sign != "-" for line in lines), initial=0))
    for span in spans:
        yield from _hunk(lines[span.start : span.stop], old_before[span.start], new_before[span.start])


def _hunk(lines: Sequence[DiffLine], old_before: int, new_before: int) -> Iterator[str]:
    """Of changed lines that follow each other, all the old ones come first."""
    old, new = sum(each.sign != "+" for each in lines), sum(each.sign != "-" for each in lines)
    yield f"@@ -{old_before + bool(old)},{old} +{new_before + bool(new)},{new} @@\n"
    for _, run in groupby(lines, lambda each: each.sign == " "):
        for sign, text in sorted(run, key=lambda each: each.sign == "+"):
            yield f"{sign}{text}" if text.endswith("\n") else f"{sign}{text}\n\\ No newline at end of file\n"


def _quoted(name: str) -> str:
    """As git does, with octal escapes."""
    if re.fullmatch(r"[\w./@+\[\]()$-]+", name, re.ASCII):
        return name
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(escaped)}"'
