"""Every result shape that LSP 3.17 allows for the four operations, as the seam's values."""

from typing import Any

from dsh_lsp import Hover, HoverPart, Location, Locations, Operation, Position, Range
from dsh_lsp.bulk import without_collection


class ShapeError(Exception):
    """A result that LSP does not allow."""


@without_collection()
def decode(operation: Operation, result: Any) -> Locations | Hover:
    try:
        if operation is Operation.HOVER:
            return Hover([_part(item) for item in _each(None if result is None else result["contents"])])
        return Locations([_location(item) for item in _each(result)])
    except (TypeError, LookupError, AttributeError):
        raise ShapeError(f"{result!r:.200}") from None


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _location(item: Any) -> Location:
    if "targetUri" in item:  # a LocationLink: its selection range is the name
        uri, span = item["targetUri"], item.get("targetSelectionRange") or item["targetRange"]
    else:
        uri, span = item["uri"], item["range"]
    return Location(_text(uri), Range(_position(span["start"]), _position(span["end"])))


def _position(item: Any) -> Position:
    line, character = item["line"], item["character"]
    if type(line) is not int or type(character) is not int or line < 0 or character < 0:
        raise TypeError
    return Position(line, character)


def _part(item: Any) -> HoverPart:
    if isinstance(item, str):
        return HoverPart(item)
    text = _text(item["value"])
    if "kind" in item:
        return HoverPart(text, None if item["kind"] == "markdown" else "text")
    return HoverPart(text, _text(item["language"]))
