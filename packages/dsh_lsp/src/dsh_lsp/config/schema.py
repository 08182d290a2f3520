"""The JSON Schema of `lsp.json`, from the classes that parse it."""

from importlib.metadata import entry_points
from typing import Any

from dsh_lsp.config.merge import EntryKeys, FileKeys
from dsh_lsp.kit.options import schema_of


def whole_schema() -> dict[str, Any]:
    """An entry point of `dsh_lsp_schemas` gives the schema of `tool`, or of the host that it is named for."""
    parts = {point.name: point.load()() for point in entry_points(group="dsh_lsp_schemas")}
    whole, entry, tool = schema_of(FileKeys), schema_of(EntryKeys), parts.pop("tool", {"type": "object"})
    entry |= {"required": [], "anyOf": [{"required": [key]} for key in ("extensionToLanguage", "filenameToLanguage")]}
    entry["properties"]["operations"] = {"const": ["diagnostics"]}
    for host, keys in parts.items():
        default = entry["properties"]["host"]["default"] == host
        chosen = {"properties": {"host": {"const": host}}, "required": [] if default else ["host"]}
        entry.setdefault("allOf", []).append({"if": chosen, "then": keys})
    switched_off = {"type": "object", "properties": {"enabled": {"const": False}}, "required": ["enabled"]}
    servers = {"type": "object", "additionalProperties": {"if": switched_off, "else": entry}}
    whole["properties"] |= {"$schema": {"type": "string"}, "servers": servers, "tool": tool}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "lsp.json", **whole}
