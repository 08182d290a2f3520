"""Holding a provider's answer to the contract, so that no tool has to."""

from collections.abc import Callable
from typing import Any, cast

from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.model.checking import Checked
from dsh_lsp.model.hierarchy import Relative, Relatives
from dsh_lsp.model.renaming import Replacement, Replacements
from dsh_lsp.model.requests import R, Request
from dsh_lsp.model.results import Calls, Hover, Locations, Problems, Resolutions, Symbols
from dsh_lsp.model.trying import Tried
from dsh_lsp.model.values import Call, HoverPart, Location, Position, Problem, Range, Server, Symbol


def check_result(result: object, request: Request[R], server: Server) -> R:
    if (
        isinstance(result, request.result)
        and _CONTENTS[request.result](result, request)
        and _each(result.warnings, _is_text)
        and _each(result.notes, _is_text)
    ):
        return cast(R, result)
    message = f'the host "{server.host}" of server "{server.name}" gave no well-formed {request.result.__name__}'
    raise LspError(ErrorCode.MALFORMED_RESPONSE, f"{message}: {result!r:.200}")


def _each(values: object, check: Callable[[object], bool]) -> bool:
    return isinstance(values, list | tuple) and all(map(check, values))


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_part(part: object) -> bool:
    return isinstance(part, HoverPart) and isinstance(part.text, str) and isinstance(part.language, str | None)


def _is_position(at: object) -> bool:
    return isinstance(at, Position) and type(at.line) is type(at.character) is int and at.line >= 0 <= at.character


def _is_location(location: object) -> bool:
    return (
        isinstance(location, Location)
        and isinstance(location.uri, str)
        and isinstance(location.range, Range)
        and _is_position(location.range.start)
    )


def _is_symbol(symbol: object) -> bool:
    return (
        isinstance(symbol, Symbol)
        and _each([symbol.name, symbol.kind], _is_text)
        and _each(symbol.containers, _is_text)
        and _is_location(symbol.location)
        and isinstance(symbol.extent, Range)
        and _each([symbol.extent.start, symbol.extent.end], _is_position)
    )


def _is_call(call: object) -> bool:
    return isinstance(call, Call) and _is_symbol(call.symbol) and _each(call.sites, _is_location)


def _is_problem(problem: object) -> bool:
    return (
        isinstance(problem, Problem)
        and _is_location(problem.location)
        and problem.severity in ("error", "warning", "info")
        and _each([problem.message, problem.code or ""], _is_text)
    )


def _are_problems(result: object) -> bool:
    return isinstance(result, Problems) and (result.problems is None or _each(result.problems, _is_problem))


def _are_resolutions(result: object, count: int) -> bool:
    return (
        isinstance(result, Resolutions)
        and _each(result.definitions, lambda found: found is None or _each(found, _is_location))
        and isinstance(result.failures, dict)
        and _each(list(result.failures.values()), _is_text)
        and len(result.definitions) == count
    )


def _is_tried(result: Tried, request: Any) -> bool:
    counts = {str(each.source.path): len(each.positions) for each in request.files}
    has_definitions = all(_are_resolutions(each, counts.get(path, -1)) for path, each in result.definitions.items())
    return has_definitions and all(map(_are_problems, result.problems.values()))


_CONTENTS: dict[type, Callable[[Any, Any], bool]] = {
    Locations: lambda result, _: _each(result.locations, _is_location),
    Hover: lambda result, _: _each(result.parts, _is_part),
    Calls: lambda result, _: _each(result.calls, _is_call),
    Problems: lambda result, _: _are_problems(result),
    Checked: lambda result, _: isinstance(result.files, dict) and all(map(_are_problems, result.files.values())),
    Replacements: lambda result, _: _each(result.replacements, lambda each: isinstance(each, Replacement)),
    Relatives: lambda result, _: _each(
        result.relatives, lambda each: isinstance(each, Relative) and _is_symbol(each.symbol)
    ),
    Symbols: lambda result, _: _each(result.symbols, _is_symbol),
    Resolutions: lambda result, request: _are_resolutions(result, sum(len(each) for _, each in request.files)),
    Tried: _is_tried,
}
