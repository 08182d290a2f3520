"""The lines that a `cfg` attribute leaves out of a build. rust-analyzer resolves names there, and checks nothing."""

import re
from collections.abc import Collection, Iterator, Sequence

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|b?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|#!?\[\s*cfg\s*\(|\w+|\S""", re.DOTALL
)
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_ITEMS = ("fn", "impl", "struct", "enum", "trait", "type", "const", "static", "let")


def inactive_lines(text: str, builds: Sequence[Collection[str]]) -> list[range]:
    """Counted from zero. Each build is its flags, as `rustc --print cfg` writes them. It blocks."""
    tokens = [each for each in _TOKEN.finditer(text) if not each[0].startswith(("//", "/*"))]
    words, found = [each[0] for each in tokens], []
    for index, word in enumerate(words):
        if word.startswith(("#[", "#![")) and not any(
            _holds(iter(words[index + 1 : index + 200]), each) for each in builds
        ):
            last = tokens[_end_of_item(words, index + 1, is_inner=word.startswith("#!"))]
            found.append(range(text.count("\n", 0, tokens[index].start()), text.count("\n", 0, last.end()) + 1))
    return found


def _holds(words: Iterator[str], flags: Collection[str]) -> bool:
    return all(_values(words, flags))


def _values(words: Iterator[str], flags: Collection[str]) -> list[bool]:
    """Of the predicates of one list, which is read up to its closing bracket."""
    values, flag = [], ""
    for word in words:
        if word == "(":
            inner = _values(words, flags)
            values.append({"all": all(inner), "not": not all(inner)}.get(flag, any(inner)))
            flag = ""
        elif word in (",", ")"):
            values += [flag in flags or flag == "true"] if flag else []
            flag = ""
            if word == ")":
                break
        else:
            flag += word
    return values


def _end_of_item(words: Sequence[str], start: int, *, is_inner: bool) -> int:
    """`start` lies within the attribute's two brackets. An inner attribute covers all of its block."""
    depth, ends_at_comma = 2, True
    for index in range(start, len(words)):
        word = words[index]
        if word in _OPENING or word.startswith(("#[", "#![")):
            depth += 1 if word in _OPENING else 2
        elif word in _CLOSING:
            depth -= 1
        elif depth == 0 and word in _ITEMS:  # a comma may then stand among its generics
            ends_at_comma = False
        is_end = depth == 0 and (word in (";", "}") or (word == "," and ends_at_comma))
        if depth < 0 or (is_end and not is_inner):
            return index
    return len(words) - 1
