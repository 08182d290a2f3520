"""Seeded edits that are likely to break other files."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

# For each extension: a pattern, and what takes the place of one of its matches.
_REWRITES = {
    ".py": [
        (r"(?m)^( *def \w+\((?:self, )?)(?=(?!self|cls)[a-z])", r"\1added: bytes, "),
        (r"(?m)^(class|def) ([A-Za-z]\w+)", r"\1 \2_renamed"),
        (r"(?m)^(def \w+\(.*\)) -> (?:str|int|bool):$", r"\1 -> bytes:"),
        (r"(?m)^from \S+ import [\w, ]+\n", ""),
        (r"(?m)^ +@property\n", ""),
    ],
    ".ts": [
        (r"(?m)^(export function \w+(?:<[^(]*>)?\()(?=\w.*\{$)", r"\1added: symbol, "),
        (r"(?m)^export (?=function|class|const|interface)", ""),
        (r"(?m)^(export interface \w+.*\{)$", r"\1 added(): void;"),
        (r"(?m)^(export (?:class|type) \w+)", r"\1Renamed"),
    ],
    ".go": [
        (r"(?m)^(func (?:\([^)]*\) )?\w+\()(?=\w)", r"\1added string, "),
        (r"(?m)^(type \w+)(?= struct)", r"\1Renamed"),
        (r"(?m)^(func .*\)) (\*?\w+) \{$", r"\1 map[int]\2 {"),
    ],
    ".rs": [
        (r"(?m)^( *pub fn \w+\((?:&self, )?)(?=\w+:)", r"\1added: char, "),
        (r"(?m)^( *)pub (?=fn|struct)", r"\1"),
    ],
    ".java": [
        (r"(?m)^( +public [\w<>]+ \w+\()(?=\w)", r"\1char added, "),
        (r"(?m)^( +)public (?=[\w<>]+ \w+\()", r"\1private "),
    ],
    ".h": [
        (r"(?m)^( *(?!return)[\w:]+[*&]? \w+\()(?=\w[^=;]*\)(?: const)?;)", r"\1char** added, "),
        (r'(?m)^#include ".*\n', ""),
    ],
}
EXTENSIONS = tuple(_REWRITES)


def edit(files: Sequence[Path], number: int, chance: random.Random) -> None:
    """The kinds of edit come in turn: each rewrite, a deletion, and a move."""
    rewrites, path = _REWRITES[files[0].suffix], chance.choice(files)
    kind = number % (len(rewrites) + 2)
    if kind == len(rewrites):
        path.unlink()
    elif kind > len(rewrites):
        (path.parent / "moved").mkdir()
        path.rename(path.parent / "moved" / path.name)
    else:
        pattern, replacement = rewrites[kind]
        path, match = chance.choice([(each, at) for each in files for at in re.finditer(pattern, each.read_text())])
        path.write_text(match.string[: match.start()] + match.expand(replacement) + match.string[match.end() :])
