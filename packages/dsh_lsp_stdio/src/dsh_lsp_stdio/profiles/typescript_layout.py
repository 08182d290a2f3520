"""Which files of a TypeScript workspace belong to which project and package."""

import json
import os
import re
from collections.abc import Mapping
from functools import cache

from dsh_lsp import Hover, Locations
from dsh_lsp.files import peek
from dsh_lsp.workspace import is_inside
from dsh_lsp_stdio.profiles.strays import naming, unanswered
from dsh_lsp_stdio.turn import Turn, files_in

_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
SOURCES = (".ts", ".tsx", ".mts", ".cts", *_JAVASCRIPT)
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_CONFIGS = ("jsconfig.json", "tsconfig.json")
_OUTPUT = re.compile(r"[/\\](dist|build|out|coverage|\.[^/\\]+)[/\\]")


def _nearest(by_folder: Mapping[str, str], path: str) -> str | None:
    folder = os.path.dirname(path)
    while folder not in by_folder and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return by_folder.get(folder)


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


class Layout:
    def __init__(self, root: str, files: list[str]) -> None:
        self._root = root
        own = [path for path in files if not _OUTPUT.search(path, len(root))]
        self.sources = [path for path in own if path.endswith(SOURCES)]
        self.configs = {os.path.dirname(path): path for path in own if os.path.basename(path) in _CONFIGS}
        self._manifests = {os.path.dirname(path): path for path in own if path.endswith("package.json")}
        self._solutions = {path for path in self.configs.values() if '"references"' in (peek(path) or "")}
        self._declarations = [path for path in files if path.endswith(_DECLARATIONS)]
        self._importers: dict[str, list[str]] = {}
        self._built = cache(self._find_built)

    @staticmethod
    def needs(path: str) -> bool:
        return path.endswith(SOURCES) or os.path.basename(path) in (*_CONFIGS, "package.json")

    def forget_imports(self) -> None:
        self._importers.clear()

    def config_of(self, path: str) -> str | None:
        return _nearest(self.configs, path)

    def has_config_above(self) -> bool:
        """Whether the workspace is a part of a project that begins higher up."""
        folder = self._root
        while folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
            if any(os.path.isfile(os.path.join(folder, name)) for name in _CONFIGS):
                return True
        return False

    def strays(self, loaded: Mapping[str, set[str]], queried: str) -> list[str]:
        """Source files in no loaded project. Beside TypeScript, JavaScript and declarations are its output."""
        output = _DECLARATIONS if queried.endswith(_JAVASCRIPT) else _DECLARATIONS + _JAVASCRIPT
        return [
            path
            for path in self.sources
            if not path.endswith(output) and path != queried and not any(path in files for files in loaded.values())
        ]

    def is_left_out(self, stray: str) -> bool:
        """Whether a project leaves a stray out. One that refers to others may hold it under another name."""
        config = self.config_of(stray)
        return config is not None and config not in self._solutions

    async def behind_built_output(
        self, turn: Turn, answer: Locations | Hover, loaded: Mapping[str, set[str]]
    ) -> list[str]:
        """Files that show that a package is used through its output, where a symbol is not its source's."""
        if len(self.configs) < 2:
            return []
        answered = files_in(answer) | {turn.path}
        packages = {manifest for path in answered if (manifest := _nearest(self._manifests, path))}
        origins = {(self.config_of(path), _stem(path)) for path in answered}
        built = [
            path
            for path in self._built()
            if (path in answered or (self.config_of(path), _stem(path)) in origins)
            and any(path in files for config, files in loaded.items() if config != self.config_of(path))
        ]
        cut_off = await naming(turn.word, built)
        for manifest in packages:  # its output may not even be built, and then the import resolves to nothing
            folder = os.path.dirname(manifest)
            sources = {path for path in answered if is_inside(path, folder)}
            cut_off += [
                path
                for path in await unanswered(turn, answer, await self._importers_of(manifest))
                if not any(path in files and not sources.isdisjoint(files) for files in loaded.values())
            ]
        return cut_off

    def _find_built(self) -> list[str]:
        """Declarations with a source of the same name in their project."""
        written = [path for path in self.sources if not path.endswith(_DECLARATIONS + _JAVASCRIPT)]
        origins = {(self.config_of(path), _stem(path)) for path in written}
        return [path for path in self._declarations if (self.config_of(path), _stem(path)) in origins]

    async def _importers_of(self, manifest: str) -> list[str]:
        if manifest not in self._importers:
            try:
                name = json.loads(peek(manifest) or "")["name"]
            except (ValueError, LookupError, TypeError, RecursionError):
                name = ""
            others = [path for path in self.sources if not is_inside(path, os.path.dirname(manifest))]
            specifier = re.compile(f"[\"']{re.escape(str(name))}[\"'/]")
            candidates = await naming(str(name), others)
            self._importers[manifest] = [path for path in candidates if specifier.search(peek(path) or "")]
        return self._importers[manifest]
