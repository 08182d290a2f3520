"""Adding to and removing from JSON that may have comments and trailing commas, with every other byte left as it is.

Removing undoes adding exactly. An object or a list that was made for a member goes with it, and one that was there and
empty stays. The two differ in their layout: in the second, the member stands directly after the bracket.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from dsh_lsp.agents.lines import is_blank, line_break_of

Keys = Sequence[str | int]

_BLANK = re.compile(r"(?:[\s\ufeff]+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_CLOSING = {"{": "}", "[": "]"}


class _Node(NamedTuple):
    value: Any
    start: int
    """That of its key, if it has one."""
    opening: int
    """Where its value begins."""
    end: int
    children: dict[str | int, "_Node"]


def loads(text: str) -> Any:
    """It raises `ValueError`, with the place. A blank text is an empty object."""
    return {} if is_blank(text) else _parse(text).value


def added(text: str, keys: Keys, value: Any) -> str:
    """With a new last member under the keys. A number as the last key stands for the end of a list."""
    newline = line_break_of(text)
    if is_blank(text):
        return text + _written(_below(keys, value), text, 0) + newline
    node, depth = _parse(text), 0
    while depth < len(keys) - 1 and keys[depth] in node.children:
        node, depth = node.children[keys[depth]], depth + 1
    if not isinstance(node.value, list if isinstance(keys[depth], int) else dict):
        raise ValueError(f"{'.'.join(map(str, keys[:depth])) or 'the whole file'} is of an unexpected type")
    name = "" if isinstance(keys[depth], int) else f"{json.dumps(keys[depth])}: "
    value = _below(keys[depth + 1 :], value)
    if not node.children:
        return text[: node.opening + 1] + name + _written(value, text, depth) + text[node.opening + 1 :]
    at = len(text[: node.end - 1].rstrip())
    if "\n" in text[at : node.end]:
        member = newline + _step_of(text) * (depth + 1) + name + _written(value, text, depth + 1)
    else:
        member = f" {name}{_written(value, text, depth)}"
    last = max(each.end for each in node.children.values())
    if text[_skip(text, last)] == ",":
        return f"{text[:at]}{member},{text[at:]}"
    return f"{text[:last]},{text[last:at]}{member}{text[at:]}"


def replaced(text: str, keys: Keys, value: Any) -> str:
    node = _way_to(text, keys)[-1]
    return text[: node.opening] + _written(value, text, len(keys)) + text[node.end :]


def removed(text: str, keys: Keys) -> str:
    """Without that member, and without what was made for it. That may be the whole document."""
    nodes = _way_to(text, keys)
    while len(nodes) > 1 and _was_made_for_its_member(text, nodes[-2]):
        nodes.pop()
    if len(nodes) == 1:
        before, after = text[: nodes[0].start], text[nodes[0].end :]
        return before if is_blank(before + after) else f"{before}{{}}{after}"
    parent, node = nodes[-2:]
    start, following = len(text[: node.start].rstrip()), _skip(text, node.end)
    ends_its_line = "\n" in text[node.end : _skip(text, following + (text[following] == ","))]
    if "\n" in text[start : node.start] and not ends_its_line:
        start = node.start  # the line break before it may end a comment
    if text[following] == ",":
        return text[:start] + text[node.end : following] + text[following + 1 :]
    earlier = [each.end for each in parent.children.values() if each.end < node.start]
    if not earlier:
        return text[:start] + text[node.end :]
    comma = _skip(text, max(earlier))
    return text[:comma] + text[comma + 1 : start] + text[node.end :]


def _below(keys: Keys, value: Any) -> Any:
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    return value


def _step_of(text: str) -> str:
    indented = re.search(r'\n([ \t]+)"', text)
    return indented[1] if indented else "  "


def _written(value: Any, text: str, depth: int) -> str:
    """In the manner of a text."""
    step = _step_of(text)
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", line_break_of(text) + step * depth)


def _way_to(text: str, keys: Keys) -> list[_Node]:
    nodes = [_parse(text)]
    for key in keys:
        nodes.append(nodes[-1].children[key])
    return nodes


def _was_made_for_its_member(text: str, holder: _Node) -> bool:
    if len(holder.children) != 1:
        return False
    [only] = holder.children.values()
    around = text[holder.start : only.start] + text[only.end : holder.end]
    return only.start > holder.opening + 1 and "//" not in around and "/*" not in around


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
        return _Node(value, start, start, end, {})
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
    return _Node(values if closing == "}" else list(values.values()), start, start, at + 1, children)
