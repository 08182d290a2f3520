"""What Codex needs of its server's entry beyond what `codex mcp add` can say."""

import json
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from dsh_lsp.agents.parts import NAME, Part, member
from dsh_lsp.agents.steps import FileEdit, Step, read

# Codex begins a turn without a server that is not required, and gives a server only a few variables.
_KEYS: dict[str, Any] = {
    "required": True,
    "startup_timeout_sec": 30,
    "env_vars": ["DSH_HOME", "OMDSH_HOME", "DSH_LSP_CACHE_DIR", "XDG_RUNTIME_DIR", "VIRTUAL_ENV", "CONDA_PREFIX"],
}


@frozen
class ServerKeys(Part):
    """A key that the user has set stays. All go with the entry."""

    path: Path

    def adding(self) -> Sequence[Step]:
        entry = read(self.path, lambda text: member(tomllib.loads(text), "mcp_servers", NAME)) or {}
        lacking = [f"{key} = {json.dumps(value)}" for key, value in _KEYS.items() if key not in entry]
        return [FileEdit(self.path, f"set {', '.join(lacking)} for the server", _with_keys)] if lacking else []

    def removing(self) -> Sequence[Step]:
        return []


def _with_keys(text: str) -> str:
    import tomlkit  # only a change pays for it

    document = tomlkit.parse(text)
    entry = member(document, "mcp_servers", NAME)
    if entry is None:
        raise ValueError("`codex mcp add` has not written the server here")
    entry.update({key: value for key, value in _KEYS.items() if key not in entry})
    return tomlkit.dumps(document)
