"""Rust: `cargo test`, for the target that holds the file and with the features that take its tests in."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from dsh_tool_lsp.code.languages.conditions import PROCESSOR, SYSTEM, BuildCondition, choices_among
from dsh_tool_lsp.code.languages.premises import Premises, is_at_or_in
from dsh_tool_lsp.code.languages.runners import RunnerCall, Runners, SettingsTable, Specimen, SpecimenReader
from dsh_tool_lsp.code.languages.rust.outlines import CrateOutline, ModuleFile
from dsh_tool_lsp.code.languages.rust.targets import CargoTarget, cargo_targets, features_with, offered_features

_FAMILY = "windows" if SYSTEM == "windows" else "unix"
_OF_THIS_MACHINE = {
    *("true", "test", "debug_assertions", "panic=unwind", "target_pointer_width=64", "target_endian=little"),
    *(f"target_has_atomic={each}" for each in ("8", "16", "32", "64", "ptr")),
    *(_FAMILY, f"target_family={_FAMILY}", f"target_arch={PROCESSOR}"),
    f"target_os={'macos' if SYSTEM == 'darwin' else SYSTEM}",
}
_MOST_FILES = 400


class RustRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        for folder in premises.own_folders_above(file.path):
            manifest = SettingsTable.read(folder, "Cargo.toml")
            targets = cargo_targets(folder, manifest) if "package" in manifest else []
            for target, module in _holders(file.path, targets, read):
                features = _feature_options(file, target, module, manifest)
                if features is None:
                    continue
                # At the top of a workspace, Cargo would take its default members in place of this package.
                has_defaults = "default-members" in manifest["workspace"]
                package = [f"--package={manifest['package'].string('name')}"] if has_defaults else []
                words = ("cargo", "test", *package, *features)
                whole = RunnerCall(folder, words, (target.option,))
                if module.names and target.has_harness:
                    prefix = "::".join([*module.names, ""])
                    return RunnerCall(folder, (*words, target.option, "--"), (prefix,), part_of=whole)
                return whole
        return None


def _holders(
    path: str, targets: Sequence[CargoTarget], read: SpecimenReader
) -> Iterator[tuple[CargoTarget, ModuleFile]]:
    """Each way in which a target reaches a file. The modules that lie nearest to it are read first."""

    def nearness(module: ModuleFile) -> tuple[bool, int]:
        return module.path == path, len(module.children) if is_at_or_in(path, module.children) else 0

    waiting = [(each, ModuleFile(each.root, os.path.dirname(each.root))) for each in targets]
    for _ in range(_MOST_FILES):
        if not waiting:
            return
        target, module = nearest = max(waiting, key=lambda each: nearness(each[1]))
        waiting.remove(nearest)
        if module.path == path:
            yield nearest
        elif os.path.isfile(module.path):
            waiting += [(target, each) for each in CrateOutline(read(module.path)).modules(module)]


def _feature_options(
    file: Specimen, target: CargoTarget, module: ModuleFile, manifest: SettingsTable
) -> list[str] | None:
    """The fewest under which most of the file's tests run. None if none would."""
    outline = CrateOutline(file)
    if tests := outline.tests():
        own = [outline.conditions(each) for each in tests if not outline.is_ignored(each)]
    else:  # a macro makes them, or the target has a runner of its own
        own = [outline.conditions()] if "#[test]" in file.text or target.option.startswith("--test") else []
    conditions = {BuildCondition("all", (*module.conditions, *each)) for each in own}
    named = {name for each in conditions for name in each.names()}
    free = [each for each in offered_features(manifest) if f"feature={each}" in named]
    best, most = None, 0
    for defaults in ({"default"}, set()):
        for chosen in choices_among(free):
            enabled = features_with({*defaults, *chosen, *target.features}, manifest)
            count = sum(each.holds(partial(_is_set, enabled)) for each in conditions)
            if count > most:
                features = sorted({*chosen, *target.features} - features_with(defaults, manifest))
                best, most = [] if defaults else ["--no-default-features"], count
                best += [f"--features={','.join(features)}"] if features else []
        if best is not None:
            break
    return best


def _is_set(features: set[str], name: str) -> bool:
    return name.removeprefix("feature=") in features if name.startswith("feature=") else name in _OF_THIS_MACHINE
