"""Strict parsing of `lsp.json` objects into attrs classes, whose `snake_case` fields are its `camelCase` keys."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_origin

import attrs
import cattrs
from cattrs import ClassValidationError
from cattrs.gen import make_dict_structure_fn, override

from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.model.values import Server

T = TypeVar("T", bound=attrs.AttrsInstance)
log = logging.getLogger(__name__)

ENTRY_KEYS = ["extensionToLanguage", "filenameToLanguage", "enabled", "host", "operations"]
"""The keys of a server's entry that are the seam's, and never reach a host."""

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
_TEXT = {"type": "string"}
_SCHEMAS: dict[Any, dict[str, Any]] = {
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    str: _TEXT,
    str | None: {"type": ["string", "null"]},
    list[str]: {"type": "array", "items": _TEXT},
    dict[str, str]: {"type": "object", "additionalProperties": _TEXT},
    dict[str, Any]: {"type": "object"},
}


@attrs.frozen
class _AtLeast:
    minimum: int

    def __call__(self, _: Any, field: "attrs.Attribute[int]", value: int) -> None:
        if not self.minimum <= value <= _MAX_INTEGER:
            raise ValueError(f'"{_key(field)}" must be at least {self.minimum} and at most 2^53, not {value}')


def at_least(minimum: int) -> Callable[[Any, "attrs.Attribute[int]", int], None]:
    """An attrs validator that words its complaint for the user."""
    return _AtLeast(minimum)


def schema_of(cls: type[attrs.AttrsInstance]) -> dict[str, Any]:
    """The JSON Schema of a class's keys. It allows others, since an unknown key is only a warning."""
    properties, required = {}, []
    for field in attrs.fields(cls):
        schema = dict(_SCHEMAS[field.type])
        if field.default is attrs.NOTHING:
            required.append(_key(field))
        elif type(field.default) in (bool, int, str):
            schema["default"] = field.default
        if isinstance(field.validator, _AtLeast):
            schema |= {"minimum": field.validator.minimum, "maximum": _MAX_INTEGER}
        properties[_key(field)] = schema
    return {"type": "object", "properties": properties, "required": required}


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
    try:
        return _structure(cls)(data, cls)
    except ClassValidationError as failure:
        by_field, of_the_whole = failure.group_exceptions()
        fields = attrs.fields_dict(cls)
        faults = [_fault(fields[note.name], data) for _, note in by_field] + list(map(str, of_the_whole))
        raise LspError(ErrorCode.CONFIG_INVALID, f"{place}: {'; '.join(faults)}") from None


def _fault(field: "attrs.Attribute[Any]", data: Mapping[str, Any]) -> str:
    key, expected = _key(field), _EXPECTED[field.type]
    if key in data:
        return f'"{key}" must be {expected}, not {_describe(data[key])}'
    return f'"{key}" is missing; it takes {expected}'


def _key(field: "attrs.Attribute[Any]") -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), field.name)


def _describe(value: Any) -> str:
    """Name a value by its kind where it could be long or hold a secret."""
    if isinstance(value, dict):
        return "an object" + "".join(
            [f' whose "{key}" is not a string' for key, item in value.items() if not isinstance(item, str)][:1]
        )
    return json.dumps(value, ensure_ascii=False)[:80]


def _exactly(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def _structure(cls: type[T]) -> Callable[[Mapping[str, Any], type[T]], T]:
    """cattrs coerces by default: "false" would become true, and "--stdio" a list of letters."""
    converter = cattrs.BaseConverter(detailed_validation=True)
    for kind in (bool, int, str):
        converter.register_structure_hook(kind, _exactly)

    def strict(kind: Any) -> Callable[[Any, Any], Any]:
        convert = converter.get_structure_hook(kind)
        container = get_origin(kind)
        return (lambda value, _: convert(_exactly(value, container), kind)) if container in (list, dict) else convert

    renamed: dict[str, Any] = {
        field.name: override(rename=_key(field), struct_hook=strict(field.type)) for field in attrs.fields(cls)
    }
    return make_dict_structure_fn(cls, converter, _cattrs_use_linecache=False, **renamed)
