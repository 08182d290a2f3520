"""Every result shape that LSP 3.17 allows, as the seam's values. `uri` is that of the document that was asked about."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from dsh_lsp import (
    Call,
    Calls,
    Hover,
    HoverPart,
    Location,
    Locations,
    Position,
    Problem,
    Problems,
    Range,
    Symbol,
    Symbols,
)
from dsh_lsp.model.renaming import Replacement, Replacements

T = TypeVar("T")
Decoder = Callable[[Any, str], T]

_KIND_NAMES = (
    "file,module,namespace,package,class,method,property,field,constructor,enum,interface,function,variable,constant,"
    "string,number,boolean,array,object,key,null,enum member,struct,event,operator,type parameter"
)
SYMBOL_KINDS = dict(enumerate(_KIND_NAMES.split(","), 1))
_SEVERITIES = {1: "error", 2: "warning", 3: "info"}


class ShapeError(Exception):
    """A result that LSP does not allow."""


def decode(decoder: Decoder[T], result: Any, uri: str = "") -> T:
    try:
        return decoder(result, uri)
    except (TypeError, LookupError, AttributeError, RecursionError):
        raise ShapeError(f"{result!r:.200}") from None


def locations(result: Any, uri: str) -> Locations:
    return Locations([_location(item) for item in _each(result)])


def hover(result: Any, uri: str) -> Hover:
    return Hover([_part(item) for item in _each(None if result is None else result["contents"])])


def symbols(result: Any, uri: str) -> Symbols:
    return Symbols([symbol for item in _each(result) for symbol in _symbols(item, uri, ())])


def calls(result: Any, uri: str) -> Calls:
    """Of either direction. The sites of an outgoing call lie in `uri`."""
    found = []
    for item in _each(result):
        other = item.get("from") or item["to"]
        home = _text(other["uri"]) if "from" in item else uri
        sites = [Location(home, _range(span)) for span in _each(item["fromRanges"])]
        found.append(Call(next(_symbols(other, uri, ())), sites))
    return Calls(found)


def problems(result: Any, uri: str) -> Problems:
    """Hints are left out: they fade code in an editor, and are no problem."""
    return Problems(
        [
            Problem(Location(uri, _range(item["range"])), severity, _message(item["message"]), _code(item.get("code")))
            for item in _each(result)
            if (severity := _SEVERITIES.get(item.get("severity") or 1))
        ]
    )


def replacements(result: Any, uri: str) -> Replacements:
    """The edits of texts in a `WorkspaceEdit`, without what it does to files."""
    documents = [each for each in _each((result or {}).get("documentChanges")) if "edits" in each]
    by_file = [(each["textDocument"]["uri"], each["edits"]) for each in documents]
    return Replacements(
        [
            Replacement(Location(_text(file), _range(edit["range"])), _text(edit["newText"]))
            for file, edits in by_file or ((result or {}).get("changes") or {}).items()
            for edit in edits
        ]
    )


def _message(value: Any) -> str:
    return _text(value["value"] if isinstance(value, dict) else value)


def _code(value: Any) -> str | None:
    return None if value is None else str(value)


def _symbols(item: Any, uri: str, containers: tuple[str, ...]) -> Iterator[Symbol]:
    name, kind = _text(item["name"]), SYMBOL_KINDS.get(item["kind"], "symbol")
    if "location" in item:  # SymbolInformation, whose one range may be the name or the whole
        location, container = _location(item["location"]), _text(item.get("containerName") or "")
        yield Symbol(name, kind, location, location.range, (container,) if container else ())
        return
    location = Location(_text(item.get("uri", uri)), _range(item["selectionRange"]))
    yield Symbol(name, kind, location, _range(item["range"]), containers)
    for child in _each(item.get("children")):
        yield from _symbols(child, uri, (*containers, name))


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
    return Location(_text(uri), _range(span))


def _range(span: Any) -> Range:
    return Range(_position(span["start"]), _position(span["end"]))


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
