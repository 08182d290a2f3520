"""Projects that refer to each other, built with nothing written among the user's files. All of it blocks.

tsc knows a referenced project by its output. So each has a stand-in in our cache, which extends it and writes its
declarations there. An import that would lead to the project's own output is turned to the source.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.servers.chains import extended
from dsh_lsp_stdio.servers.typescript.configs import read_json

_DECLARATION = re.compile(r"\.d\.([cm]?)ts$")
_LISTS_OF_FOLDERS = ("typeRoots", "rootDirs")


class Shown(NamedTuple):
    """A configuration, as `tsc --showConfig` gives it."""

    path: str
    options: Mapping[str, Any]
    files: Sequence[str]

    @classmethod
    def parse(cls, path: str, output: str) -> "Shown":
        """It may raise `ValueError`."""
        content = json.loads(output)
        files = [os.path.normpath(os.path.join(path, "..", name)) for name in content.get("files", ())]
        return cls(path, content.get("compilerOptions", {}), files)

    def absolute(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.path, "..", name))

    @property
    def outputs(self) -> list[str]:
        return [self.absolute(self.options[key]) for key in ("declarationDir", "outDir") if key in self.options]

    def source_of(self, output: str) -> str | None:
        """For a file or a pattern among its output. tsc itself finds `a.ts` for `a.js`."""
        for folder in self.outputs:
            if is_inside(output, folder):
                return _DECLARATION.sub(
                    r".\1js", self.absolute(self.options.get("rootDir", ".")) + output[len(folder) :]
                )
        return None


def stand_in_for(project: Shown, references: Sequence[str], reached: Sequence[Shown], output: Path | None) -> str:
    """Its text. `references` are other stand-ins, and `reached` all the projects that it leads to.

    `output` is the folder for its declarations, if another project needs them.
    """
    options: dict[str, Any] = (
        {"rootDir": project.absolute(project.options["rootDir"])} if "rootDir" in project.options else {}
    )
    options.setdefault("rootDir", Path(project.path).anchor)
    options |= {
        key: list(map(project.absolute, project.options[key])) for key in _LISTS_OF_FOLDERS if key in project.options
    }
    if "types" in project.options:
        options["types"] = [
            project.absolute(each) if each.startswith(".") else each for each in project.options["types"]
        ]
    options["paths"] = _paths(project, [project, *reached])
    if output:
        options |= {"composite": True, "declaration": True, "emitDeclarationOnly": True, "declarationMap": False}
        options |= {"noEmit": False, "noEmitOnError": False, "outFile": None}
        options["outDir"] = options["declarationDir"] = str(output)
    content = {
        "extends": project.path,
        "compilerOptions": options,
        "files": project.files,
        "include": [],
        "references": [{"path": each} for each in references],
    }
    return json.dumps(content)


def _paths(project: Shown, projects: Sequence[Shown]) -> dict[str, list[str]]:
    def sources_of(target: str) -> list[str]:
        return [source for each in projects if (source := each.source_of(target))]

    paths: dict[str, list[str]] = {}
    outputs = [folder for each in projects for folder in each.outputs]
    for manifest in dict.fromkeys(filter(None, (_manifest_of(each.path) for each in projects))):
        for specifier, target in _entrances(manifest, outputs, is_own=manifest == _manifest_of(project.path)):
            paths.setdefault(specifier, []).extend(sources_of(target))
    base = _base_of_paths(project)
    for specifier, names in project.options.get("paths", {}).items():
        targets = [os.path.normpath(os.path.join(base, name)) for name in names]
        paths[specifier] = [each for target in targets for each in (*sources_of(target), target)]
    return {specifier: list(dict.fromkeys(targets)) for specifier, targets in paths.items() if targets}


def _base_of_paths(project: Shown) -> str:
    """With no `baseUrl`, they start at the file that writes them."""
    if "baseUrl" in project.options:
        return project.absolute(project.options["baseUrl"])
    written = project.options.get("paths", {}).keys()
    for path in (project.path, *sorted(extended([project.path]))):
        if (read_json(path).get("compilerOptions") or {}).get("paths", {}).keys() == written:
            return os.path.dirname(path)
    return os.path.dirname(project.path)


def _manifest_of(config: str) -> str | None:
    return next(filter(os.path.isfile, (str(folder / "package.json") for folder in Path(config).parents)), None)


def _entrances(manifest: str, outputs: Sequence[str], *, is_own: bool) -> Iterator[tuple[str, str]]:
    """Each specifier by which a package is imported, with a file or a pattern that it leads to."""
    content, folder = read_json(manifest), os.path.dirname(manifest)
    name, exports = content.get("name"), content.get("exports")
    if exports is None:
        exports = {".": [content.get(key) for key in ("types", "typings", "main")]}
        built = (relative(each, Path(folder)) for each in outputs if is_inside(each, folder))
        exports |= {f"./{each}/*": f"{each}/*" for each in built}
    elif not (isinstance(exports, dict) and all(key.startswith(".") for key in exports)):
        exports = {".": exports}
    entrances = {f"{name}{key[1:]}": value for key, value in exports.items()} if name else {}
    if is_own and isinstance(content.get("imports"), dict):
        entrances |= content["imports"]
    for specifier, value in entrances.items():
        yield from ((specifier, os.path.normpath(os.path.join(folder, each))) for each in _strings(value))


def _strings(value: object) -> Iterator[str]:
    """The targets under all conditions."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
