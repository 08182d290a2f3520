"""Adding to and removing from JSON that may have comments and trailing commas, with every other byte left as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Keys = Sequence[str | int]

_BLANK = re.compile(r"(?:[\s\ufeff]+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_CLOSING = {"{": "}", "[": "]"}


class _Node(NamedTuple):
    value: Any
    start: int
    """That of its key, if it has one."""
    end: int
    children: dict[str | int, "_Node"]


def loads(text: str) -> Any:
    """It raises `ValueError`, with the place."""
    return _parse(text).value


def added(text: str, keys: Keys, value: Any) -> str:
    """With a new last member under the keys. A number as the last key stands for the end of a list."""
    node, depth = _parse(text), 0
    while depth < len(keys) - 1 and keys[depth] in node.children:
        node, depth = node.children[keys[depth]], depth + 1
    if not isinstance(node.value, list if isinstance(keys[depth], int) else dict):
        raise ValueError(f"{'.'.join(map(str, keys[:depth])) or 'the whole file'} is of an unexpected type")
    for key in reversed(keys[depth + 1 :]):
        value = [value] if isinstance(key, int) else {key: value}
    newline, step = "\r\n" if "\r\n" in text else "\n", next(iter(re.findall(r'\n([ \t]+)"', text)), "  ")
    name = "" if isinstance(keys[depth], int) else f"{json.dumps(keys[depth])}: "
    member = f"\n{name}{json.dumps(value, indent=step, ensure_ascii=False)}".replace("\n", newline + step * (depth + 1))
    closing = node.end - 1
    at = len(text[:closing].rstrip())
    after = text[at:] if "\n" in text[at:closing] else newline + step * depth + text[closing:]
    if not node.children:
        return text[:at] + member + after
    last = max(each.end for each in node.children.values())
    if text[_skip(text, last)] == ",":
        return f"{text[:at]}{member},{after}"
    return f"{text[:last]},{text[last:at]}{member}{after}"


def removed(text: str, keys: Keys) -> str:
    """Without that member, and without the objects and lists that held nothing else."""
    nodes = [_parse(text)]
    for key in keys:
        nodes.append(nodes[-1].children[key])
    while len(nodes) > 2 and len(nodes[-2].children) == 1 and not _has_comments(text, nodes[-2]):
        nodes.pop()
    parent, node = nodes[-2:]
    start, following = len(text[: node.start].rstrip()), _skip(text, node.end)
    if "\n" not in text[node.end : _skip(text, following + (text[following] == ","))]:
        start = node.start  # the line break before it may end a comment
    if text[following] == ",":
        return text[:start] + text[node.end : following] + text[following + 1 :]
    earlier = [each.end for each in parent.children.values() if each.end < node.start]
    if not earlier:
        return text[:start] + text[node.end :]
    comma = _skip(text, max(earlier))
    return text[:comma] + text[comma + 1 : start] + text[node.end :]


def _has_comments(text: str, holder: _Node) -> bool:
    [only] = holder.children.values()
    around = text[holder.start : only.start] + text[only.end : holder.end]
    return "//" in around or "/*" in around


def _skip(text: str, at: int) -> int:
    blank = _BLANK.match(text, at)
    return blank.end() if blank else at


def _parse(text: str) -> _Node:
    try:
        node = _value(text, _skip(text, 0))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if _skip(text, node.end) < len(text):
        raise json.JSONDecodeError("Extra data", text, _skip(text, node.end))
    return node


def _value(text: str, start: int) -> _Node:
    closing = _CLOSING.get(text[start : start + 1])
    if closing is None:
        value, end = json.JSONDecoder().raw_decode(text, start)
        return _Node(value, start, end, {})
    children: dict[str | int, _Node] = {}
    at = _skip(text, start + 1)
    while not text.startswith(closing, at):
        child, key = _value(text, at), len(children)
        if closing == "}":
            key, colon = child.value, _skip(text, child.end)
            if not isinstance(key, str) or key in children or not text.startswith(":", colon):
                raise json.JSONDecodeError("Expecting a new key and ':'", text, at)
            child = _value(text, _skip(text, colon + 1))._replace(start=at)
        children[key], at = child, _skip(text, child.end)
        if text.startswith(",", at):
            at = _skip(text, at + 1)
        elif not text.startswith(closing, at):
            raise json.JSONDecodeError(f"Expecting ',' or '{closing}'", text, at)
    values = {key: each.value for key, each in children.items()}
    return _Node(values if closing == "}" else list(values.values()), start, at + 1, children)
