"""The problems in what a command prints, in the two forms that compilers use."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import Location, Position, Problem, Range
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import split_lines, utf16_length

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SEVERITY = r"(?:fatal )?(?P<severity>error|warning|note|info(?:rmation)?|hint|help|message)"
_PROBLEM = re.compile(
    r"\s*(?:vet: )?(?P<file>(?:[A-Za-z]:)?[^:]+?)"
    r"(?::(?P<line>\d+)(?::(?P<column>\d+))?(?::\d+:\d+)?|\((?P<row>\d+),(?P<place>\d+)\))(?::| -) +"
    rf"(?:{_SEVERITY}(?:\[(?P<tag>[^]\s]+)\]:?| (?P<number>[A-Z]+\d+):|:) +)?"
    r"(?P<message>.*?)(?:  \[(?P<rule>[\w-]+)\])?"
)
_SHOWN_SEVERITIES = ("error", "warning")

Faults = dict[str, list[Problem]]
"""By the real path of the file."""


class _Printed(NamedTuple):
    path: str
    line: int
    column: int
    severity: str
    message: str
    code: str | None


def problems_in(output: str, folder: Path, *, usual_severity: str = "error", counts_bytes: bool = False) -> Faults:
    """`FILE:LINE:COLUMN: error: MESSAGE` or `FILE(LINE,COLUMN): error CODE: MESSAGE`, of a file that exists. It blocks.

    The column and the severity may be missing. Indented lines go on with the message before them.
    """
    lines_of = cache(lambda path: split_lines(peek(path) or ""))
    found: Faults = {}
    for path, line, column, severity, message, code in dict.fromkeys(_printed(output, folder, usual_severity)):
        if severity in _SHOWN_SEVERITIES:
            if counts_bytes and line < len(lines_of(path)):
                column = utf16_length(lines_of(path)[line].encode()[:column].decode(errors="ignore"))
            at = Position(line, column)
            found.setdefault(path, []).append(
                Problem(Location(Path(path).as_uri(), Range(at, at)), severity, message, code)
            )
    return found


def _printed(output: str, folder: Path, usual_severity: str) -> Iterator[_Printed]:
    last: _Printed | None = None
    for text in [*split_lines(_COLOUR.sub("", output)), ""]:
        match = _PROBLEM.fullmatch(text)
        path = os.path.join(folder, match["file"]) if match else ""
        is_new = os.path.isfile(path)
        if last and not is_new and text[:1].isspace():
            last = last._replace(message=f"{last.message}\n{text}")
            continue
        if last:
            yield last
        last = None
        if match and is_new:
            line, column = int(match["line"] or match["row"]), int(match["column"] or match["place"] or 1)
            severity, code = match["severity"] or usual_severity, match["tag"] or match["number"] or match["rule"]
            last = _Printed(real_path(path), max(line - 1, 0), max(column - 1, 0), severity, match["message"], code)


def has_errors(faults: Faults) -> bool:
    return any(each.severity == "error" for some in faults.values() for each in some)
