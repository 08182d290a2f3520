"""The locations inside a result of any type, so that no other module has a branch for each."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from dsh_lsp import Location, Result, Symbol
from dsh_lsp.kit.uris import path_of

T = TypeVar("T", bound=Result)
Move = Callable[[Location], Location | None]

_DROPPED = object()


def locations_in(value: Any) -> Iterator[Location]:
    for item in value if isinstance(value, list | tuple) else _fields(value).values():
        if type(item) is Location:
            yield item
        elif item and type(item) not in (str, dict):
            yield from locations_in(item)


def files_in(result: Result) -> set[str]:
    return {path for uri in {location.uri for location in locations_in(result)} if (path := path_of(uri))}


def is_empty(result: Result) -> bool:
    return not any(value for name, value in _fields(result).items() if name not in ("warnings", "notes"))


def relocated(result: T, move: Move) -> T:
    """The result with each location moved. Where `move` gives None, the item that holds the location is left out."""
    return cast(T, _moved(result, move))


def without_files(result: T, unwanted: Callable[[str], object]) -> T:
    dropped = set(filter(unwanted, files_in(result)))
    return relocated(result, lambda item: None if path_of(item.uri) in dropped else item) if dropped else result


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in getattr(value, "__attrs_attrs__", ())}


def _moved(value: Any, move: Move) -> Any:
    if isinstance(value, Location):
        return move(value) or _DROPPED
    if isinstance(value, list | tuple):
        return [moved for item in value if (moved := _moved(item, move)) is not _DROPPED]
    fields = {name: _moved(item, move) for name, item in _fields(value).items()}
    if isinstance(value, Symbol) and (whole := move(Location(value.location.uri, value.extent))):
        fields["extent"] = whole.range
    if any(item is _DROPPED for item in fields.values()):
        return _DROPPED
    return type(value)(**fields) if fields else value
