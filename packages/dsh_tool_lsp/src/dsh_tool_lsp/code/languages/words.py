"""The words of a text, in any language. This serves where nothing is parsed, and finds no construct's end."""

import re
from collections.abc import Iterable, Iterator

from dsh_tool_lsp.code.languages.values import Span

_WORD = re.compile(r"\w+")
_NAME = re.compile(r"(?<![\w$])(?:[^\W\d]|\$)[\w$]*")
_PART_OF_A_NAME = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_RECEIVER = re.compile(r"([\w$]+(?:\(\))?)\s*[?!]?(?:\.|->|::?)\Z")
_FIRST_RECEIVER = re.compile(r"([^\W\d][\w$]*)(?:(?:\.|::)[\w$]+|\(\))*(?:\.|::)\Z")
_SIGN = re.compile(r"(?<!\.)(\.|->)\s*\Z")
_NOT_PLAIN = re.compile(r"[^\x00-\x7f]|\r(?!\n)")
_NEAR, _FAR = 60, 200
_STAND_IN = "DshLsp"


def stand_in(name: str, number: int) -> str:
    """One of several names that a probe needs where the user would write the same one."""
    return f"{name}{_STAND_IN}{number}"


def without_stand_ins(text: str) -> str:
    """What a server says of a probe, in the names that the user would write."""
    return re.sub(rf"{_STAND_IN}\d+", "", text)


def words_in(text: str) -> list[str]:
    """In their order, numbers too."""
    return _WORD.findall(text)


def longest_word(text: str) -> str:
    """The one by which to search for the whole."""
    return max(words_in(text), key=len, default="")


def name_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Of all that may be a name between two offsets."""
    return (match.span() for match in _NAME.finditer(text, start, len(text) if end is None else end))


def words_holding(pieces: Iterable[str], text: str) -> Iterator[Span]:
    """Those that hold one of the pieces, in any case."""
    holding = re.compile(rf"(?<!\w)(?=\w*?(?:{'|'.join(map(re.escape, pieces))}))\w+", re.IGNORECASE)
    return (match.span() for match in holding.finditer(text))


def parts_of_names(text: str) -> list[str]:
    """`parseHTTPDate` has three, and so has `parse_http_date`."""
    return _PART_OF_A_NAME.findall(text)


def receiver_before(text: str, start: int) -> str:
    """`states` before the `get` of `hass.states.get`."""
    if not text.endswith((".", ">", ":"), 0, start):
        return ""
    match = _RECEIVER.search(text, max(start - _NEAR, 0), start)
    return match[1] if match else ""


def first_receiver_before(text: str, start: int) -> str:
    """`hass` in the same example."""
    match = _FIRST_RECEIVER.search(text, max(start - _FAR, 0), start)
    return match[1] if match else ""


def sign_before(text: str, start: int) -> Span | None:
    """The `.` or `->` from which only white space parts a name."""
    match = _SIGN.search(text, max(start - _FAR, 0), start)
    return match.span(1) if match else None


def spaced(text: str) -> str:
    """With one space between any two words or signs."""
    return " ".join(re.findall(r"\w+|\S", text))


def tightened(text: str) -> str:
    """Without the space around each sign, but after a comma."""
    return re.sub(r" ?([^\w ]) ?", r"\1", text).replace(",", ", ")


def blanked(text: str) -> str:
    """Spaces in its place, on the same lines."""
    return re.sub(r"[^\r\n]", " ", text)


def as_ascii(text: str) -> str:
    """With a letter or a space for each other character, so that an offset in bytes is one in the text."""
    return text if text.isascii() and "\r" not in text else _NOT_PLAIN.sub(_stand_in, text)


def _stand_in(match: re.Match[str]) -> str:
    if match[0] == "\r":
        return "\n"
    return " " if match[0].isspace() else "x"
