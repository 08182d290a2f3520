"""The `"tool"` object of `lsp.json`."""

from collections.abc import Mapping
from typing import Any

from attrs import Factory, field, frozen

from dsh_lsp.kit.options import at_least, keys_of, parse_options, schema_of, warn_of_unknown_keys
from dsh_tool_lsp.asking.table import OPERATIONS


@frozen
class Options:
    max_locations: int = field(default=100, validator=at_least(1))
    max_result_chars: int = field(default=16_000, validator=at_least(1))
    timeout_ms: int = field(default=55_000, validator=at_least(1))
    source_lines: bool = True
    operations: list[str] = Factory(lambda: list(OPERATIONS))
    follow_dependencies: bool = False
    possible_uses: bool = True
    possible_uses_ms: int = field(default=5000, validator=at_least(0))
    entry_points: list[str] = Factory(list)
    closed_folders: list[str] = Factory(list)

    def __attrs_post_init__(self) -> None:
        if not self.operations or not set(self.operations) <= OPERATIONS.keys():
            raise ValueError(f'"operations" must list some of {", ".join(OPERATIONS)}')
        if not all(
            each.partition(":")[0].strip() and "\0" not in each for each in (*self.entry_points, *self.closed_folders)
        ):
            raise ValueError('each of "entryPoints" and "closedFolders" must begin with a file, a folder or a glob')


def read_options(data: Mapping[str, Any]) -> Options:
    place = 'lsp.json: "tool"'
    warn_of_unknown_keys(data, keys_of(Options), place)
    return parse_options(Options, data, place)


def schema() -> dict[str, Any]:
    keys = schema_of(Options)
    keys["properties"]["operations"] |= {"items": {"enum": list(OPERATIONS)}, "minItems": 1}
    return keys
