"""Strict parsing of `lsp.json` objects into attrs classes, whose `snake_case` fields are its `camelCase` keys."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import attrs
import cattrs

from dsh_lsp.model.errors import ErrorCode, LspError
from dsh_lsp.model.values import Server

T = TypeVar("T", bound=attrs.AttrsInstance)
log = logging.getLogger(__name__)

_MAX_INTEGER = 2**53
_EXPECTED: dict[Any, str] = {
    bool: "true or false",
    int: "a whole number",
    str: "a string",
    str | None: "a string",
    list[str]: "a list of strings",
    dict[str, str]: "an object of strings",
    dict[str, Any]: "an object",
}


def at_least(minimum: int) -> Callable[[Any, "attrs.Attribute[int]", int], None]:
    """An attrs validator that words its complaint for the user."""

    def check(_: Any, field: "attrs.Attribute[int]", value: int) -> None:
        if not minimum <= value <= _MAX_INTEGER:
            raise ValueError(f'"{_key(field)}" must be at least {minimum} and at most 2^53, not {value}')

    return check


def place_of(server: Server) -> str:
    """How a message names a server's entry."""
    return f'{server.origin}: server "{server.name}"'


def keys_of(cls: type[attrs.AttrsInstance]) -> list[str]:
    return [_key(field) for field in attrs.fields(cls)]


def warn_of_unknown_keys(keys: Iterable[str], known: list[str], place: str) -> None:
    for key in keys:
        if key not in known:
            import difflib  # only a faulty file pays for it

            nearest = difflib.get_close_matches(key, known, n=1, cutoff=0.5)
            advice = f'did you mean "{nearest[0]}"?' if nearest else f"the keys are {', '.join(known)}"
            log.warning('%s: unknown key "%s" is ignored; %s', place, key, advice)


def parse_options(cls: type[T], data: Mapping[str, Any], place: str) -> T:
    """Build `cls` from the keys that it knows, or raise `LSP_CONFIG_INVALID` naming every faulty one."""
    converter = _strict_converter()
    values, faults = {}, []
    for field in attrs.fields(cls):
        key = _key(field)
        if key in data:
            try:
                values[field.name] = converter.structure(data[key], field.type)
            except TypeError:
                faults.append(f'"{key}" must be {_EXPECTED[field.type]}, not {_describe(data[key])}')
        elif field.default is attrs.NOTHING:
            faults.append(f'"{key}" is missing; it takes {_EXPECTED[field.type]}')
    if not faults:
        try:
            return cls(**values)
        except ValueError as error:
            faults.append(str(error))
    raise LspError(ErrorCode.CONFIG_INVALID, f"{place}: {'; '.join(faults)}")


def _key(field: "attrs.Attribute[Any]") -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), field.name)


def _describe(value: Any) -> str:
    """Name a value by its kind where it could be long or hold a secret."""
    if isinstance(value, dict):
        return "an object" + "".join(
            [f' whose "{key}" is not a string' for key, item in value.items() if not isinstance(item, str)][:1]
        )
    return json.dumps(value, ensure_ascii=False)[:80]


def _strict_converter() -> cattrs.BaseConverter:
    """cattrs coerces by default: "false" would become true, and "--stdio" a list of letters."""
    converter = cattrs.BaseConverter()

    def exactly(value: Any, kind: type) -> Any:
        if type(value) is not kind:
            raise TypeError
        return value

    for kind in (bool, int, str):
        converter.register_structure_hook(kind, exactly)
    converter.register_structure_hook_func(
        lambda kind: kind == list[str],
        lambda value, _: [exactly(item, str) for item in exactly(value, list)],
    )
    converter.register_structure_hook_func(
        lambda kind: kind in (dict[str, str], dict[str, Any]),
        lambda value, kind: {
            key: converter.structure(item, kind.__args__[1]) for key, item in exactly(value, dict).items()
        },
    )
    return converter
