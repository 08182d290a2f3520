"""Holding a provider's answer to the contract, so that no tool has to."""

from collections.abc import Callable

from dsh_lsp.model.errors import ErrorCode, LspError
from dsh_lsp.model.values import Hover, HoverPart, Location, Locations, Operation, Position, Range, Server


def check_result(result: object, operation: Operation, server: Server) -> Locations | Hover:
    if (
        isinstance(result, Locations | Hover)
        and isinstance(result, Hover) == (operation is Operation.HOVER)
        and (_each(result.parts, _is_part) if isinstance(result, Hover) else _each(result.locations, _is_location))
        and _each(result.warnings, _is_text)
        and _each(result.notes, _is_text)
    ):
        return result
    expected = "Hover" if operation is Operation.HOVER else "Locations"
    message = f'the host "{server.host}" of server "{server.name}" gave no well-formed {expected}'
    raise LspError(ErrorCode.MALFORMED_RESPONSE, f"{message}: {result!r:.200}")


def _each(values: object, check: Callable[[object], bool]) -> bool:
    return isinstance(values, list | tuple) and all(map(check, values))


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_part(part: object) -> bool:
    return isinstance(part, HoverPart) and isinstance(part.text, str) and isinstance(part.language, str | None)


def _is_location(location: object) -> bool:
    return (
        isinstance(location, Location)
        and isinstance(location.uri, str)
        and isinstance(location.range, Range)
        and isinstance(start := location.range.start, Position)
        and type(start.line) is type(start.character) is int
        and min(start.line, start.character) >= 0
    )
