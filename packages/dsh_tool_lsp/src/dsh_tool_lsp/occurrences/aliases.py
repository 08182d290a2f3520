"""The other names that a symbol is given."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.threads import Check
from dsh_tool_lsp.occurrences.scan import Occurrence, Scan

_RENAMED = re.compile(r"\s+as\s+([^\W\d][\w$]*)")
_ASSIGNED = re.compile(
    r"\s*(?:(?:export|pub|const|let|var|type|using)\s+)*([^\W\d][\w$]*)\s*=\s*(?:[\w$]+(?:\.|::))*"
    r"|\s*#\s*define\s+(\w+)\s+"
)
_ENDED = re.compile(r"[ \t]*;?[ \t]*(\r|\n|$|#|//|/\*)")
_LONGEST_LINE = 200


class Alias(NamedTuple):
    """`given` is the occurrence that it stands beside, and `offset` its own place in that file."""

    name: str
    given: Occurrence
    offset: int
    imported: bool


def seeming_aliases(occurrences: Iterable[Occurrence]) -> list[Alias]:
    """By the text alone, so that no file is parsed in vain. `is_alias` has the last word."""
    found = []
    for occurrence in occurrences:
        text, start, word = occurrence.file.text, occurrence.offset, occurrence.file.word
        if match := _RENAMED.match(text, start + len(word)):
            found.append(Alias(match[1], occurrence, match.start(1), True))
        elif _ENDED.match(text, start + len(word)):
            earliest = max(start - _LONGEST_LINE, 0)
            match = _ASSIGNED.fullmatch(text, text.rfind("\n", earliest, start) + 1 or earliest, start)
            if match and match.lastindex:
                found.append(Alias(match[match.lastindex], occurrence, match.start(match.lastindex), False))
    return [alias for alias in found if alias.name != alias.given.file.word and alias.name != "default"]


def is_alias(alias: Alias, anchors: Iterable[Occurrence]) -> bool:
    """An assignment gives a name only to a function or a type; any other value is copied."""
    role = alias.given.role
    if alias.imported:
        return role.imported or alias.given.file.grammar is None
    return not role.scope and any(anchor.role.declares in ("function", "type") for anchor in anchors)


def alias_uses(scan: Scan, given: Collection[Alias], linked: Iterable[Location], check: Check) -> list[Occurrence]:
    """The occurrences of an alias's name that may be it, and that the server has not linked. It blocks."""
    homes, known = {alias.given.file.path for alias in given}, set(map(scan.at, linked))
    everywhere = not all(alias.imported for alias in given)
    uses: list[Occurrence] = []
    for file in sorted(scan.files, key=lambda file: file.path not in homes):
        check()
        if not scan.job.wants(file.path):
            continue
        file.parse(range(len(file.offsets)))
        # In a file that gives this name to something else, it is not ours.
        if file.path not in homes and any(_is_renamed_to(each) for each in file):
            continue
        in_reach = everywhere or file.path in homes or any(each.role.imported for each in file)
        code = (each for each in file if each not in known and not each.role.text and not each.role.declares)
        uses += (each for each in code if in_reach or each.role.accessed)
    return uses


def _is_renamed_to(occurrence: Occurrence) -> bool:
    return occurrence.file.text.endswith(" as ", 0, occurrence.offset) and occurrence.role.imported
