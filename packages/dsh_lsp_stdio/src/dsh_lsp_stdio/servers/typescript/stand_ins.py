"""Projects that refer to each other, built with nothing written among the user's files. All of it blocks.

tsc knows a referenced project by its output. So each has a stand-in in our cache, which extends it and writes its
declarations there. An import that would lead to the project's own output is turned to the source.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.servers.typescript.configs import Settings, read_json, strings_in

_DECLARATION = re.compile(r"\.d\.([cm]?)ts$")
_KEPT_IN_PLACE = ("rootDir", "baseUrl", "typeRoots", "rootDirs")

Aliases = dict[str, list[str]]
"""As under `paths`."""


def stand_in_for(project: Settings, aliases: Aliases, record: Path, *, is_referred_to: bool) -> dict[str, Any]:
    """Without its references. `record` is tsc's file of what it has built, and the output goes beside that."""
    folder = os.path.dirname(project.path)
    options = {"rootDir": Path(folder).anchor} | {
        key: project.options[key] for key in _KEPT_IN_PLACE if key in project.options
    }
    if "types" in project.options:
        names = strings_in(project.options["types"])
        options["types"] = [os.path.join(folder, each) if each.startswith(".") else each for each in names]
    options |= {"paths": aliases, "incremental": True, "tsBuildInfoFile": str(record)}
    if "outFile" in project.options:
        options["outFile"] = str(record.with_name("bundle.js"))
    if is_referred_to or project.options.get("composite"):
        options |= {"composite": True, "declaration": True, "emitDeclarationOnly": True, "declarationMap": False}
        options |= {"noEmit": False, "noEmitOnError": False}
        options["outDir"] = options["declarationDir"] = str(record.with_name("out"))
    else:
        options |= {"noEmit": True, "emitDeclarationOnly": False}
    everything = {} if "files" in project.sources else {"include": [os.path.join(folder, "**", "*")]}
    sources = {"exclude": _outputs_of(project)} | everything | project.sources
    return {"extends": project.path, "compilerOptions": options, **sources}


def aliases_of(project: Settings, reached: Sequence[Settings]) -> Aliases:
    """Its own `paths`, and the packages of all the projects that it leads to, each with its source first."""
    by_output = {output: each for each in (project, *reached) for output in _outputs_of(each)}

    def sources_of(target: str) -> list[str]:
        """For a file or a pattern among some project's output. tsc itself finds `a.ts` for `a.js`."""
        output = next((str(each) for each in Path(target).parents if str(each) in by_output), None)
        if output is None:
            return []
        top = by_output[output].options.get("rootDir", os.path.dirname(by_output[output].path))
        return [_DECLARATION.sub(r".\1js", top + target[len(output) :])]

    aliases, own = Aliases(), _manifest_of(project.path)
    for manifest in dict.fromkeys(filter(None, (_manifest_of(each.path) for each in (project, *reached)))):
        for specifier, target in _entrances(manifest, list(by_output), is_own=manifest == own):
            aliases.setdefault(specifier, []).extend(sources_of(target))
    for specifier, targets in project.options["paths"].items():
        aliases[specifier] = [each for target in targets for each in (*sources_of(target), target)]
    return {specifier: list(dict.fromkeys(targets)) for specifier, targets in aliases.items() if targets}


def _outputs_of(project: Settings) -> list[str]:
    return [project.options[key] for key in ("declarationDir", "outDir") if key in project.options]


def _manifest_of(config: str) -> str | None:
    return next(filter(os.path.isfile, (str(folder / "package.json") for folder in Path(config).parents)), None)


def _entrances(manifest: str, outputs: Sequence[str], *, is_own: bool) -> Iterator[tuple[str, str]]:
    """Each specifier by which a package is imported, with a file or a pattern that it leads to under some condition."""
    content, folder = read_json(manifest), os.path.dirname(manifest)
    name, exports = content.get("name"), content.get("exports")
    if exports is None:
        exports = {".": [content.get(key) for key in ("types", "typings", "main")]}
        built = (relative(each, folder) for each in outputs if is_inside(each, folder))
        exports |= {f"./{each}/*": f"{each}/*" for each in built}
    elif not (isinstance(exports, dict) and all(key.startswith(".") for key in exports)):
        exports = {".": exports}
    entrances = {f"{name}{key[1:]}": value for key, value in exports.items()} if name else {}
    if is_own and isinstance(content.get("imports"), dict):
        entrances |= content["imports"]
    for specifier, value in entrances.items():
        yield from ((specifier, os.path.normpath(os.path.join(folder, each))) for each in strings_in(value))
