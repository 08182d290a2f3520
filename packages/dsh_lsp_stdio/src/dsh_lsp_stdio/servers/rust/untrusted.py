"""A project that is not trusted, described to rust-analyzer so that it never runs Cargo there.

`.cargo/config.toml` and `rust-toolchain.toml` can name programs in many ways. Cargo and rustup look for both from the
folder that they run in, so Cargo is asked from another one, and its answer becomes a `rust-project.json`.
"""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp_stdio.servers.rust.cargo import Cargo

_SECONDS = 120
_LIBRARIES = {"lib", "rlib", "dylib", "cdylib", "staticlib", "proc-macro"}


class Described(NamedTuple):
    projects: list[dict[str, Any]]
    failure: str | None
    generates_code: bool
    """Whether one of its own crates has a build script, or may use a procedural macro."""


def neutral_folder(root: Path) -> Path:
    """No project's settings lie at or above it."""
    return Path(root.anchor)


async def describe(manifests: Sequence[str], cargo: Cargo, root: Path) -> Described:
    projects, failure, generates_code = [], None, False
    for manifest in manifests:
        words = ["metadata", "--format-version=1", *cargo.host_filter]
        ran = await cargo.run(words, manifest, neutral_folder(root), _SECONDS)
        if ran.status != 0:
            failure = failure or "".join(ran.err.partition("error: ")[1:]) or ran.err
            ran = await cargo.run([*words, "--no-deps"], manifest, neutral_folder(root), _SECONDS)
        if ran.status == 0:
            graph = _Graph(json.loads(ran.out))
            projects.append({"crates": list(graph.crates())})
            generates_code |= graph.generates_code()
    return Described(projects, failure, generates_code)


class _Graph:
    """The output of `cargo metadata`. With `--no-deps` it resolves nothing, and only the members know each other."""

    def __init__(self, metadata: dict[str, Any]) -> None:
        self._packages = {each["id"]: each for each in metadata["packages"]}
        self._members = set(metadata["workspace_members"])
        resolved = (metadata.get("resolve") or {}).get("nodes") or map(self._unresolved, metadata["packages"])
        self._nodes = {each["id"]: each for each in resolved}
        self._targets = [
            (key, target)
            for key in self._nodes
            for target in self._packages[key]["targets"]
            if key in self._members or _is_library(target)
        ]
        self._libraries = {key: index for index, (key, target) in enumerate(self._targets) if _is_library(target)}

    def crates(self) -> Iterator[dict[str, Any]]:
        for key, target in self._targets:
            package, is_member = self._packages[key], key in self._members
            features = [f'feature="{name}"' for name in self._nodes[key]["features"]]
            folder = os.path.dirname(package["manifest_path"])
            yield {
                "display_name": target["name"],
                "root_module": target["src_path"],
                "edition": target["edition"],
                "deps": list(self._dependencies(key, target)),
                "cfg": [*features, *(["test"] if is_member else [])],
                "env": {
                    "CARGO_MANIFEST_DIR": folder,
                    "CARGO_PKG_NAME": package["name"],
                    "CARGO_PKG_VERSION": package["version"],
                },
                "is_workspace_member": package["source"] is None,
                "is_proc_macro": "proc-macro" in target["kind"],
                "source": {"include_dirs": [folder], "exclude_dirs": [os.path.join(folder, "target")]},
            }

    def generates_code(self) -> bool:
        kinds = ((key, kind) for key in self._nodes for each in self._packages[key]["targets"] for kind in each["kind"])
        return any(kind == "proc-macro" or (kind == "custom-build" and key in self._members) for key, kind in kinds)

    def _dependencies(self, key: str, target: dict[str, Any]) -> Iterator[dict[str, Any]]:
        is_script = "custom-build" in target["kind"]
        for each in self._nodes[key]["deps"]:
            kinds = {kind["kind"] for kind in each["dep_kinds"]}
            is_used = "build" in kinds if is_script else bool(kinds - {"build"})
            if is_used and each["pkg"] in self._libraries and each["pkg"] != key:
                yield {"crate": self._libraries[each["pkg"]], "name": each["name"]}
        if key in self._libraries and not is_script and not _is_library(target):
            own = self._libraries[key]
            yield {"crate": own, "name": self._targets[own][1]["name"].replace("-", "_")}

    def _unresolved(self, package: dict[str, Any]) -> dict[str, Any]:
        by_folder = {os.path.dirname(each["manifest_path"]): key for key, each in self._packages.items()}
        dependencies = [
            {"pkg": key, "name": (each["rename"] or each["name"]).replace("-", "_"), "dep_kinds": [each]}
            for each in package["dependencies"]
            if (key := by_folder.get(each.get("path")))
        ]
        features = ["default"] if "default" in package["features"] else []
        for feature in features:
            features += [name for name in package["features"].get(feature, ()) if name not in features]
        return {"id": package["id"], "deps": dependencies, "features": features}


def _is_library(target: dict[str, Any]) -> bool:
    return not _LIBRARIES.isdisjoint(target["kind"])
