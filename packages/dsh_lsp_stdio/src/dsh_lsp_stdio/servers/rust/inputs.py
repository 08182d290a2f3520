"""What a Rust project's build scripts read, as Cargo recorded it. Their output is made once, when the project loads."""

import glob
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside

_RERUN = re.compile(r"^cargo::?rerun-if-changed=(.+?)\r?$", re.MULTILINE)
_STRING = re.compile(r'"([^"\n\\]{1,200})"')


class BuildInputs(NamedTuple):
    """`named` are files and folders. `packages` have a script that names none, so Cargo runs it after any change."""

    named: frozenset[str] = frozenset()
    packages: frozenset[str] = frozenset()

    def hold(self, path: str) -> bool:
        if path in self.named or any(is_inside(path, folder) for folder in self.named):
            return True
        prose = path.endswith((".rs", ".md", ".lock", ".log", ".swp", "~")) or f"{os.sep}." in path[-40:]
        return not prose and any(is_inside(path, folder) for folder in self.packages)


def script_of(path: str, manifest: dict[str, Any]) -> str | None:
    """Where the build script of a package is, if it has one."""
    package = manifest.get("package")
    script = package.get("build", "build.rs") if isinstance(package, dict) else None
    return os.path.join(os.path.dirname(path), script) if isinstance(script, str) else None


def build_inputs(manifests: Mapping[str, dict[str, Any]], targets: Iterable[str], roots: Iterable[str]) -> BuildInputs:
    """`manifests` are parsed, by path. `targets` are Cargo's output folders, and `roots` its workspaces. It blocks."""
    named, packages, targets = set[str](), set[str](), list(targets)
    for path, manifest in manifests.items():
        folder, package = os.path.dirname(path), manifest.get("package")
        script = script_of(path, manifest)
        text = peek(script) if script else None
        if text is None or not isinstance(package, dict):
            continue
        pattern = os.path.join("**", "build", f"{glob.escape(str(package.get('name')))}-{'[0-9a-f]' * 16}")
        runs = [
            run
            for target in targets
            for depth in ("*", f"*{os.sep}*")
            for run in glob.glob(os.path.join(glob.escape(target), pattern.replace("**", depth)))
        ]
        declared = [name for run in runs for name in _RERUN.findall(peek(os.path.join(run, "output")) or "")]
        written = [name for name in _STRING.findall(text) if os.path.isfile(os.path.join(folder, name))]
        needed = manifest.get("build-dependencies")
        helpers = (
            [each["path"] for each in needed.values() if isinstance(each, dict) and "path" in each]
            if isinstance(needed, dict)
            else []
        )
        named.update(
            os.path.normpath(os.path.join(folder, str(name))) for name in (script, *declared, *written, *helpers)
        )
        modules = (
            name
            for run in runs
            for file in glob.glob(os.path.join(glob.escape(run), "*.d"))
            for name in re.findall(r"^(\S.*\.rs):$", peek(file) or "", re.MULTILINE)
        )
        named.update(
            filter(os.path.isfile, (os.path.normpath(os.path.join(root, name)) for name in modules for root in roots))
        )
        if not declared and any(glob.glob(os.path.join(glob.escape(run), "out", "*")) for run in runs):
            packages.add(folder)
    return BuildInputs(frozenset(named), frozenset(packages))
