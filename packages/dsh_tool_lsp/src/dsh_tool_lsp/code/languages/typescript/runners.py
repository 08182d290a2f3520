"""TypeScript and JavaScript: the runner that a file's package uses for it, started as the package's script does."""

import json
import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    SettingsTable,
    Specimen,
    SpecimenReader,
    folder_with,
    path_argument,
    program_argument,
)
from dsh_tool_lsp.code.languages.typescript.customs import ScriptTesting
from dsh_tool_lsp.code.languages.typescript.harnesses import BUN, CYPRESS, DENO, HARNESSES, MOCHA, NODE, ScriptHarness
from dsh_tool_lsp.code.languages.typescript.plans import HarnessUse, use_for, uses_in_scripts
from dsh_tool_lsp.code.languages.typescript.tasks import ScriptStep

_RUNTIMES = ("node", "deno", "bun")
_SUFFIXES = ("", ".ts", ".js", ".mjs", "/index.ts", "/index.js")


class ScriptRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        use = _use(file.path, _named_harnesses(file, read), premises)
        return _invocation(file.path, use, premises) if use else None


def _named_harnesses(file: Specimen, read: SpecimenReader) -> list[ScriptHarness]:
    """Those that the file can be written for, if it shows that. It may have its `test` from a file of fixtures."""
    if "Deno.test" in file.text:
        return [DENO]
    if ".cy." in os.path.basename(file.path):
        return [CYPRESS]
    imports = list(file.imports)
    for each in file.imports:
        if each.module.startswith(".") and {*each.names, each.default_name, each.alias} & {"test", "it"}:
            stem = os.path.normpath(os.path.join(os.path.dirname(file.path), each.module.removesuffix(".js")))
            for path in filter(os.path.isfile, (stem + suffix for suffix in _SUFFIXES)):
                imports += read(path).imports
    modules = {each.module for each in imports}
    return [each for each in HARNESSES if not modules.isdisjoint(each.modules)]


def _use(path: str, named: Sequence[ScriptHarness], premises: Premises) -> HarnessUse | None:
    """The nearest package's script or settings decide, and else what some package depends on."""
    possible = named or [each for each in HARNESSES if each.has_globals]
    above = premises.own_folders_above(path)
    manifests = {each: SettingsTable.read(each, "package.json") for each in above}
    for folder, manifest in manifests.items():
        uses = [each for each in uses_in_scripts(folder, manifest) if _can_run(each.harness, possible)]
        if use := use_for(path, uses):
            return use
        if uses and not uses[0].harness.filters:
            return uses[0] if _suits_others(uses[0], path) else None
        for harness in possible:
            if harness.program in manifest or _finds_its_settings(harness, folder):
                return _plain(harness, folder)
    for folder, manifest in manifests.items():
        needed = {*manifest["dependencies"].entries, *manifest["devDependencies"].entries}
        found = [each for each in possible if needed.intersection(each.modules[:1]) and each.program != "ng"]
        script = manifest["scripts"].string("test")
        has_other_way = not named and script and "no test specified" not in script  # as `npm init` writes it
        if len(found) == 1 and not has_other_way:
            return _plain(found[0], folder)
    if named and named[0].program in _RUNTIMES:
        package = folder_with(["package.json", "deno.json", "deno.jsonc"], path, premises)
        return _plain(named[0], package or premises.top)
    return None


def _finds_its_settings(harness: ScriptHarness, folder: str) -> bool:
    """With no option. The `*` of their names is only an extension: Jest does not look for `jest.config.dom.js`."""
    patterns = (each for each in harness.settings if not each.startswith("vite."))
    return any(path.name.count(".") == each.count(".") for each in patterns for path in Path(folder).glob(each))


def _suits_others(use: HarnessUse, path: str) -> bool:
    """For a file that it does not name. It may run only what a build makes of such files."""
    suffix = os.path.splitext(path)[1]
    return not use.build and any(os.path.splitext(each)[1] in ("", suffix) for each in use.arguments.patterns)


def _can_run(harness: ScriptHarness, possible: Sequence[ScriptHarness]) -> bool:
    """Bun and Deno also run what is written for Node's runner."""
    return harness in possible or (harness in (BUN, DENO) and NODE in possible)


def _plain(harness: ScriptHarness, folder: str) -> HarnessUse:
    """With no script. Deno's tasks are scripts too, and give the permissions that its tests need."""
    tasks = SettingsTable({"scripts": SettingsTable.read(folder, "deno.json")["tasks"].entries})
    by_task = (each for each in uses_in_scripts(folder, tasks) if each.harness is harness)
    return next(by_task, HarnessUse(harness, ScriptStep("", folder), (harness.program,)))


def _invocation(path: str, use: HarnessUse, premises: Premises) -> RunnerCall:
    harness, folder, options = use.harness, use.step.folder, list(use.arguments.options)
    name, batch = path_argument(path, folder), ""
    words = [*_program(use.start[0], folder, premises), *use.start[1:]]
    if use.loader:
        words = [*_program(use.loader[0], folder, premises), *use.loader[1:], *words]
    settings = _settings(use, premises)
    options += [option for word, option in harness.overrides.items() if word in settings]
    if harness.filters and settings:
        batch = _batch(name, settings)
    if harness is CYPRESS:
        batch = name
    preludes = _preludes(use) if harness is MOCHA else []
    if harness is MOCHA and re.search(r"""\bspec["']?\s*:""", settings):
        # Mocha adds the files that its settings name to those that it is given.
        kept = [re.sub(r"[^\w.-]", "?", os.path.basename(each)) for each in (*preludes, name)]
        options += ["--ignore", f"!**/@({'|'.join(kept)})"]
    if harness is NODE and re.search(r"[][*?{}()]", name):
        # Since version 21 Node reads these names as patterns. A file that it runs as a program runs its tests too.
        words, options, batch = [*words, *options], [], name
    elif harness.program in _RUNTIMES:  # what follows a file is that file's own
        words, options = [*words, *harness.words, *options], []
    else:
        words += [*harness.words, *preludes]
    caveat = f'the script "{use.build}" builds before it tests, and this command does not' if use.build else ""
    if "node_modules" in words[0] and not premises.has(folder, words[0]):
        caveat = f"{use.start[0]} is not installed; install the project's packages first"
    return RunnerCall(
        folder, tuple(words), (harness.pick(name),), tuple(options), use.step.variables, batch, caveat=caveat
    )


def _batch(name: str, settings: str) -> str:
    """Alike for the files that the settings cannot tell apart. One that they leave out is run alone, and so fails."""
    *folders, file = name.split("/")
    words = set(re.findall(r"[\w-]+", settings))
    stem, _, kind = file.partition(".")
    named = [each for each in (*folders[1:], stem) if each in words]
    return " ".join([*folders[:1], *named, kind.removesuffix("x")])


def _preludes(use: HarnessUse) -> list[str]:
    """The files without tests that a script names, which set the others up."""
    texts = {each: peek(os.path.join(use.step.folder, each)) for each in use.arguments.patterns}
    return [each for each, text in texts.items() if text and not ScriptTesting().beginnings(text)]


def _settings(use: HarnessUse, premises: Premises) -> str:
    """Their text. Most are programs, so it can only be searched for a word."""
    folder, options = use.step.folder, [part for each in use.arguments.options for part in each.split("=", 1)]
    given = [value for option, value in pairwise(options) if option in ("-c", "--config")]
    texts = [peek(os.path.join(folder, each)) or "" for each in given]
    texts = texts or [premises.read(folder, each) for each in use.harness.settings]
    in_manifest = SettingsTable.read(folder, "package.json")[use.harness.program].entries
    return "".join(texts) + (json.dumps(in_manifest) if in_manifest else "")


def _program(name: str, folder: str, premises: Premises) -> tuple[str, ...]:
    """By its path. A manager may fetch what is missing, and `npx` lets a shell expand the brackets in a file's name."""
    if name in _RUNTIMES:
        return (name,)
    above = [folder, *folders_above(folder)]
    home = next((each for each in above if premises.has(each, f"node_modules/.bin/{name}")), None)
    if home is None and any(premises.has(each, ".pnp.cjs") for each in above):  # only Yarn knows where it is
        manifest = SettingsTable.read(folder, "package.json")
        is_own = any(name in each for each in (*manifest["dependencies"].entries, *manifest["devDependencies"].entries))
        return ("yarn", "run", "--binaries-only", *([] if is_own else ["--top-level"]), name)
    home = home or folder_with(["package-lock.json", "yarn.lock"], os.path.join(folder, "_"), premises) or folder
    return (program_argument(os.path.join(home, "node_modules", ".bin", name), folder),)
