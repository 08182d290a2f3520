"""Lua: its names, its entry points and its tests."""

import re
from collections.abc import Collection, Iterable

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile, values_set


class LuaNewNames(NewNames):
    pattern = r"[A-Za-z_][A-Za-z_0-9]*"
    reserved = (
        "and break do else elseif end false for function goto if in local nil not or repeat return then true until "
        "while "
    )
    special_members = r"__\w+"


class LuaExposure(Exposure):
    protocols = "setup|init|load|update|draw|new"
    plain_takers = r"print|type|tostring|assert|error|[gs]etmetatable|raw\w+|insert|remove"
    dispatch_in_file = r"\b(_G|_ENV|self|M)\[\s*+(?![\"']\w|\d)"

    def is_entry_point(self, sight: Sight) -> bool:
        """The program that embeds Lua calls globals, and the fields of its own tables."""
        table = (*sight.declaration.containers, sight.declaration.name)[0]
        return not re.search(rf"\blocal\s+(function\s+|[\w\s,]*,\s*)?{re.escape(table)}\b", sight.text)

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        return sight.declaration.is_member


class LuaTesting(Testing):
    files = r"(_spec|_test|(^|/)test[-_][^/]*)\.lua$"
    calls = r"(?m)^[ \t]*(it)\s*\("
    settings = (SuiteFile(r"\.busted"),)

    def loaded_by(self, path: str, text: str) -> Iterable[str]:
        return values_set("helper", text) if path.endswith(".busted") else ()
