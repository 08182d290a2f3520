"""The modules that a Go workspace requires and that are not downloaded. gopls is kept from fetching them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from dsh_lsp_stdio.wire.toolchain import output_of

MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_REQUIRED = re.compile(r'^\s*(?:require\s+)?"?([^\s"]+\.[^\s"]+)"?\s+(v[^\s/]+)\s*(?://.*)?$', re.MULTILINE)
_REPLACED = re.compile(r'([^\s"]+)"?(?:\s+v\S+)?\s*=>')


async def not_downloaded(manifests: Mapping[str, str], root: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """Each such module by the folder that it will have. `manifests` are the texts of go.mod, by folder."""
    local = {name for text in manifests.values() for pattern in (MODULE, _REPLACED) for name in pattern.findall(text)}
    required = {
        (name, version)
        for folder, text in manifests.items()
        if not os.path.isdir(os.path.join(folder, "vendor"))
        for name, version in _REQUIRED.findall(text)
        if name not in local
    }
    cache = required and await output_of(["go", "env", "GOMODCACHE"], root, environment)
    if not cache:
        return {}
    folders = {os.path.join(cache, _escaped(f"{name}@{version}")): name for name, version in required}
    return {folder: name for folder, name in folders.items() if not os.path.isdir(folder)}


def _escaped(name: str) -> str:
    """The module cache writes an upper-case letter as `!` and its lower case."""
    return re.sub("[A-Z]", lambda match: f"!{match[0].lower()}", name)
