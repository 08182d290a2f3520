"""The targets of a Cargo package: those that its manifest names, and those that Cargo finds by their places."""

import os
from pathlib import Path
from typing import NamedTuple

from dsh_tool_lsp.code.languages.runners import SettingsTable

_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}
_DISCOVERY = {"bin": "autobins", "test": "autotests", "example": "autoexamples", "bench": "autobenches"}


class CargoTarget(NamedTuple):
    option: str
    """By which Cargo is told to take it."""
    root: str
    features: tuple[str, ...] = ()
    has_harness: bool = True


def cargo_targets(folder: str, manifest: SettingsTable) -> list[CargoTarget]:
    library = _target("--lib", folder, manifest["lib"], "src/lib.rs")
    targets = [library] if "lib" in manifest or not manifest["package"].is_off("autolib") else []
    for kind in _FOLDERS:
        found = _found(kind, folder, manifest["package"].string("name"))
        named = {each.string("name"): each for each in manifest.tables(kind)}
        own = [_target(f"--{kind}={name}", folder, each, found.get(name, "")) for name, each in named.items()]
        is_old = manifest["package"].entries.get("edition", "2015") == "2015"
        if manifest["package"].entries.get(_DISCOVERY[kind], not (is_old and named)):
            taken = {each.root for each in own}
            free = {name: root for name, root in found.items() if name not in named and root not in taken}
            own += [CargoTarget(f"--{kind}={name}", root) for name, root in free.items()]
        targets += own
    return [each for each in targets if os.path.isfile(each.root)]


def _target(option: str, folder: str, table: SettingsTable, usual_path: str) -> CargoTarget:
    root = os.path.normpath(os.path.join(folder, table.string("path") or usual_path))
    return CargoTarget(option, root, tuple(table.strings("required-features")), not table.is_off("harness"))


def _found(kind: str, folder: str, package: str) -> dict[str, str]:
    place = Path(folder, _FOLDERS[kind])
    roots = {package: Path(folder, "src/main.rs")} if kind == "bin" else {}
    roots |= {each.stem: each for each in sorted(place.glob("*.rs"))}
    roots |= {each.parent.name: each for each in sorted(place.glob("*/main.rs"))}
    return {name: str(root) for name, root in roots.items()}


def features_with(chosen: set[str], manifest: SettingsTable) -> set[str]:
    """Those, and all that they switch on."""
    enabled, waiting = set[str](), list(chosen)
    while waiting:
        if (feature := waiting.pop()) not in enabled:
            enabled.add(feature)
            waiting += [each.partition("/")[0] for each in manifest["features"].strings(feature)]
    return enabled


def offered_features(manifest: SettingsTable) -> set[str]:
    """An optional dependency is one too."""
    needs = manifest["dependencies"]
    return {*manifest["features"].entries, *(name for name in needs.entries if needs[name].entries.get("optional"))}
