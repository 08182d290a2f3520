"""Which files of a TypeScript workspace belong to which project and package."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from dsh_lsp.disk import Feed
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.threads import sized
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.record import FileTypes, extensions

JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
SOURCES = (".ts", ".tsx", ".mts", ".cts", *JAVASCRIPT)
DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
CONFIGS = ("jsconfig.json", "tsconfig.json")
_LISTS_FILES = re.compile(r'"(include|files)"\s*:')
PROJECT_FILES = r"[tj]sconfig.*\.json|package\.json"
TYPESCRIPT = FileTypes(
    "typescript",
    extensions(typescript=".ts .mts .cts", typescriptreact=".tsx", javascript=".js .mjs .cjs", javascriptreact=".jsx"),
)


def _nearest(by_folder: Mapping[str, str], path: str) -> str | None:
    folder = os.path.dirname(path)
    while folder not in by_folder and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return by_folder.get(folder)


def _is_second_config(path: str) -> bool:
    return bool(re.fullmatch(r"tsconfig.+\.json", os.path.basename(path)))


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def script_language(path: str) -> str:
    return ("typescript" if "ts" in path[-3:] else "javascript") + ("react" if path.endswith("x") else "")


def no_config(exchange: Exchange) -> str:
    return (
        f"no tsconfig.json or jsconfig.json covers {exchange.listed([exchange.path])}, so locations in other files "
        "may be missing; add one to the project"
    )


class Layout:
    def __init__(self, root: str, own: list[str]) -> None:
        self._root = root
        self.sources = [path for path in own if path.endswith(SOURCES)]
        self.configs = {os.path.dirname(path): path for path in own if os.path.basename(path) in CONFIGS}
        self.manifests = {os.path.dirname(path): path for path in own if path.endswith("package.json")}
        self._second_configs = [
            path for path in own if _is_second_config(path) and _LISTS_FILES.search(peek(path) or "")
        ]
        self._packages = {folder: folder for folder in self.manifests}
        self._solutions = {path for path in self.configs.values() if '"references"' in (peek(path) or "")}
        compiled = {path for path in self.sources if path.endswith(DECLARATIONS + JAVASCRIPT)}
        origins = {(self.package_of(path), _stem(path)) for path in set(self.sources) - compiled}
        self.written = set(self.sources) - {p for p in compiled if (self.package_of(p), _stem(p)) in origins}
        """The sources without those that share a name with TypeScript of their package, and so are its output."""

    @classmethod
    async def of(cls, root: Path, feed: Feed) -> "Layout":
        files = await feed.project_files(__name__, cls.needs)
        return await sized(lambda: cls(str(root), sorted(files)), large=len(files) > 50)

    @staticmethod
    def needs(path: str) -> bool:
        return path.endswith(SOURCES) or bool(re.fullmatch(PROJECT_FILES, os.path.basename(path)))

    def package_of(self, path: str) -> str | None:
        return _nearest(self._packages, path)

    def config_of(self, path: str) -> str | None:
        return _nearest(self.configs, path)

    def second_configs_of(self, path: str) -> list[str]:
        """Such as `tsconfig.spec.json`, in the folders above a file. One that lists no files is a base of others."""
        if path.endswith(JAVASCRIPT + DECLARATIONS) and path not in self.written:
            return []
        return [each for each in self._second_configs if is_inside(path, os.path.dirname(each))]

    def has_config_above(self) -> bool:
        """Whether the workspace is a part of a project that begins higher up."""
        folder = self._root
        while folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
            if any(os.path.isfile(os.path.join(folder, name)) for name in CONFIGS):
                return True
        return False

    def strays(self, unloaded: set[str], *, beside_javascript: bool) -> set[str]:
        """Of the files in no loaded project, those that may matter. Beside TypeScript, the others are its output."""
        output = DECLARATIONS if beside_javascript else DECLARATIONS + JAVASCRIPT
        return {path for path in unloaded if not path.endswith(output) and not self._is_left_out(path)}

    def _is_left_out(self, stray: str) -> bool:
        """Whether a project leaves a stray out. One that refers to others may hold it under another name."""
        config = self.config_of(stray)
        return config is not None and config not in self._solutions
