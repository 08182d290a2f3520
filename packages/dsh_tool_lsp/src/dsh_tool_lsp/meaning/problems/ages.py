"""Which of a file's problems it had before."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from dsh_lsp.kit.text import split_lines
from dsh_tool_lsp.code.languages.values import Import
from dsh_tool_lsp.meaning.problems.records import Finding

_PLACE_IN_A_MESSAGE = re.compile(r"(?:(?<=\w:)|(?<=\bline )|(?<=\bLine ))\d+")
_FOLDER_IN_A_MESSAGE = re.compile(r"""(?<![\w./\\])(?:[A-Za-z]:)?[/\\][^\s"'`()]+[/\\]""")
_WORD = re.compile(r"\w+")


class FileState(NamedTuple):
    """A file before the change or after it. `own_names` are declared in this state alone."""

    text: str
    findings: Sequence[Finding]
    own_names: Collection[str] = ()
    imports: Mapping[int, Import] = {}
    """By line."""


def older_ones(now: FileState, before: FileState) -> set[int]:
    """Their indexes in `now`. Each problem of `before` excuses one at most. Its time is linear in the texts.

    The two must say the same, and be on a line that stayed, on one that moved, or in one piece that was rewritten.
    Or they must be one fault of one import, whose path alone has changed.
    """
    lines, old_lines = stripped_lines(now.text), stripped_lines(before.text)
    counts, old_counts = Counter(lines), Counter(old_lines)
    landmarks = {line for line, count in counts.items() if count == old_counts[line] == 1}
    keys = _keys(now, lines, landmarks, old_counts)
    old_keys = _keys(before, old_lines, landmarks, counts)
    older, used = set[int](), set[int]()
    for closeness in range(len(keys[0]) if keys else 0):
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for index, key in enumerate(old_keys):
            if index not in used and key[closeness]:
                waiting[key[closeness]].append(index)
        for index, key in enumerate(keys):
            if index not in older and (alike := waiting.get(key[closeness])):
                used.add(alike.pop())
                older.add(index)
    return older


def stripped_lines(text: str) -> tuple[str, ...]:
    """A line is the same line at any indentation."""
    return tuple(line.strip() for line in split_lines(text))


def _keys(
    state: FileState, lines: Sequence[str], landmarks: set[str], others: Collection[str]
) -> list[Sequence[Hashable]]:
    """For each problem, what it may share with one of the other state, the closest likeness first.

    A landmark is a line that each text has once, and a piece runs from one to the next.
    """
    pieces, piece = [], ""
    for line in (*lines, ""):
        pieces.append(piece)
        piece = line if line in landmarks else piece
    keys: list[Sequence[Hashable]] = []
    for finding in state.findings:
        at = min(finding.line, len(lines))
        line, own = "".join(lines[at : at + 1]), list[Hashable]()
        for said in (says(finding, ()), says(finding, state.own_names)):  # such a name may be a library's too
            own += [(said, line, pieces[at]), (said, line), (said, pieces[at]) if line not in others else None]
        keys.append([*own, fault_of_import(finding, state.imports) if line not in others else None])
    return keys


def fault_of_import(finding: Finding, imports: Mapping[int, Import]) -> Hashable:
    """What is wrong with the import on a problem's line, and what that takes, whatever its path."""
    written = imports.get(finding.line)
    if written is None:
        return None
    path = _WORD.findall(written.module)
    taken = frozenset(filter(None, [*written.names, written.alias, written.default_name]))
    return says(finding, path), taken or tuple(path[-1:])


def says(finding: Finding, changed_words: Collection[str]) -> Hashable:
    """A type may have been renamed, a project may lie elsewhere, and a checker lists members in no fixed order."""
    message = _PLACE_IN_A_MESSAGE.sub("", _FOLDER_IN_A_MESSAGE.sub("", gist_of(finding.message)))
    return (
        finding.severity,
        finding.code,
        tuple(sorted(word for word in _WORD.findall(message) if word not in changed_words)),
    )


def gist_of(message: str) -> str:
    """Its first paragraph. The others give advice, or say where the checker has looked."""
    return message.strip().partition("\n\n")[0]
