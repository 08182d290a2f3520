"""What the `Cargo.toml` files of a workspace say: which are projects of their own, and which run code in a build."""

import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from typing import Any

from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.servers.rust.inputs import script_of

_NOT_A_PROJECT = re.compile(r"[/\\](tests?|test_?data|fixtures?|vendor|target|\.[^/\\]*)[/\\]")


def holds(manifest: str, path: str) -> bool:
    return is_inside(path, os.path.dirname(manifest))


def is_nested(manifest: str, projects: Iterable[str]) -> bool:
    """A project that lies within another, as fuzz/ does, is no part of that one's check."""
    return any(other != manifest and holds(other, manifest) for other in projects)


def is_manifest(path: str) -> bool:
    return os.path.basename(path) == "Cargo.toml"


def read_manifest(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(peek(path) or "")
    except (ValueError, RecursionError):
        return {}


def run_code(manifests: Sequence[str]) -> bool:
    """Whether a check of these packages runs code of theirs."""
    scripts = (script_of(path, read_manifest(path)) for path in manifests)
    return bool(macro_crates_among(manifests)) or any(map(os.path.isfile, filter(None, scripts)))


def macro_crates_among(manifests: Sequence[str]) -> list[str]:
    """The folders of those that are procedural macros."""
    return [os.path.dirname(path) for path in manifests if _is_macro_crate(path)]


def _is_macro_crate(path: str) -> bool:
    return bool(re.search(r"^\s*proc[-_]macro\s*=\s*true", peek(path) or "", re.MULTILINE))


def projects_among(root: str, manifests: list[str]) -> list[str]:
    """The manifests that no other's workspace takes in. rust-analyzer itself looks only one level down."""
    projects: dict[str, Any] = {}
    for path in sorted(manifests, key=len):
        above = [other for other in projects if holds(other, path)]
        if above and _NOT_A_PROJECT.search(path, len(root)):
            continue
        workspace = read_manifest(path).get("workspace")
        if workspace is not None or not any(_takes_in(other, projects[other], path) for other in above):
            projects[path] = workspace
    return list(projects)


def _takes_in(manifest: str, workspace: Any, path: str) -> bool:
    if not isinstance(workspace, dict):
        return False
    excluded = workspace.get("exclude") if isinstance(workspace.get("exclude"), list) else ()
    folder = os.path.dirname(manifest)
    return not any(is_inside(path, os.path.normpath(os.path.join(folder, str(name)))) for name in excluded or ())
