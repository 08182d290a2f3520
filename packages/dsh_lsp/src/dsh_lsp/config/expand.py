"""`${NAME}` and `${NAME:-fallback}` in the string values of `lsp.json`."""

import re
from collections.abc import Mapping
from typing import Any

_VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?\}")


def expand(value: Any, environment: Mapping[str, str]) -> Any:
    """Expand once. An unset name with no fallback stays as written, so that the resulting error shows it."""

    def substitute(match: re.Match[str]) -> str:
        name, fallback = match.groups()
        return environment.get(name, match[0]) if fallback is None else environment.get(name) or fallback

    if isinstance(value, str):
        return _VARIABLE.sub(substitute, value)
    if isinstance(value, list):
        return [expand(item, environment) for item in value]
    if isinstance(value, dict):
        return {key: expand(item, environment) for key, item in value.items()}
    return value


def has_variable(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(has_variable, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(_VARIABLE.search(value))
