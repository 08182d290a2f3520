"""What a session has been told, and the words for what it has not."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from dsh_lsp.kit.files import replace_text
from dsh_lsp.kit.text import counted, printable
from dsh_tool_lsp.jobs.checking.findings import Findings
from dsh_tool_lsp.render.listing import Row
from dsh_tool_lsp.render.places import Place

MAX_BYTES = 2000
"""Of a message, as JSON writes it."""
_ENVELOPE_BYTES, _FAILURE_BYTES, _LINE_BYTES = 300, 450, 320


class Telling:
    """It is saved, so that a new daemon repeats nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._said: dict[str, set[str]] = {"errors": set(), "reminders": set(), "failures": set()}
        with suppress(OSError, ValueError, TypeError, LookupError):
            saved = json.loads(path.read_bytes())
            self._said = {kind: set(saved[kind]) for kind in self._said}

    def after_edit(self, findings: Findings) -> str:
        self._forget_mended(findings)
        new = {key: place for key, place in findings.errors.items() if key not in self._said["errors"]}
        lines = [self._failure(findings.failures)]
        if new:
            lines.append(f"dsh-lsp: your edits have brought {counted(len(new), 'new error')}:")
            lines += self._rows(new, lines)
        self._save()
        return "\n".join(filter(None, lines))

    def untold(self, findings: Findings) -> dict[str, Place]:
        """Not even in the count of a reminder."""
        said = self._said["errors"] | self._said["reminders"]
        return {key: place for key, place in findings.errors.items() if key not in said}

    def at_end_of_turn(self, findings: Findings) -> str:
        self._forget_mended(findings)
        if findings.errors.keys() <= self._said["reminders"]:
            return ""
        self._said["reminders"] |= findings.errors.keys()
        count = counted(len(findings.errors), "error")
        lines = [f"dsh-lsp: since this session began, {count} came and stayed. Mend that, or tell the user why not:"]
        lines += self._rows(findings.errors, lines)
        self._save()
        return "\n".join(lines)

    def _forget_mended(self, findings: Findings) -> None:
        """An error that comes back is new again."""
        if findings.is_finished and not findings.failures:
            self._said["errors"] &= findings.errors.keys()
            self._said["reminders"] &= findings.errors.keys()

    def _failure(self, failures: Sequence[str]) -> str:
        cause = next((each for each in failures if each not in self._said["failures"]), None)
        if cause is None:
            return ""
        self._said["failures"].add(cause)
        return _cut(printable(f"dsh-lsp: warning: your edits are not fully checked: {cause}"), _FAILURE_BYTES)

    def _rows(self, errors: Mapping[str, Place], before: Sequence[str]) -> list[str]:
        """Each file's first error has a right to room before any file's second."""
        room, seen = MAX_BYTES - _ENVELOPE_BYTES - sum(map(_size, before)), dict[str, int]()
        ranks = {}
        for key, place in errors.items():
            ranks[key] = seen[place.file.name] = seen.get(place.file.name, 0) + 1
        shown = {}
        for key in sorted(errors, key=ranks.__getitem__):
            row = _cut(str(Row(errors[key], None)), _LINE_BYTES)
            if (room := room - _size(row)) < 0:
                break
            shown[key] = row
        self._said["errors"] |= shown.keys()
        rows = [shown[key] for key in errors if key in shown]
        if rest := [place for key, place in errors.items() if key not in shown]:
            files = counted(len({place.file for place in rest}), "file")
            rows.append(f"and {len(rest)} more in {files}; the lsp tool's diagnostics lists them")
        return rows

    def _save(self) -> None:
        text = json.dumps({kind: sorted(keys) for kind, keys in self._said.items()})
        with suppress(OSError):
            if not self._path.exists() or self._path.read_text() != text:
                replace_text(self._path, text)


def _size(line: str) -> int:
    return len(json.dumps(line))


def _cut(line: str, limit: int) -> str:
    line = line[: 2 * limit]
    while _size(line) > limit:
        line = f"{line[: len(line) * 9 // 10 - 1]}…"
    return line
