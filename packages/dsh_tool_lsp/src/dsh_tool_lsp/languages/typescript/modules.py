"""Which modules a script imports, and by which names it can be imported.

A relative name becomes a path. Of any other, only the last part is known to be the file's, since an alias may begin it.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from dsh_lsp.kit.files import peek

_SPECIFIER = re.compile(r"""(?:\b(?:from|import|require|module)\s*\(?|\b(?:path|types|src)=)\s*["'`]([^"'`\n]+)["'`]""")
_EXTENSION = re.compile(r"(\.d)?\.([cm]?[jt]sx?|vue|svelte|astro|mdx)$")
_LIST = re.compile(r'"([^"]+)"\s*:\s*\[([^][]*)\]')
_TOP_FILES = ("package.json", "tsconfig.json", "jsconfig.json")
_ANY_ENTRY = "*"
"""A package of the workspace, or an alias, may lead to an index or to any file that a manifest names."""


def specifiers(text: str) -> list[str]:
    return [each.partition("?")[0] for each in _SPECIFIER.findall(text)]


def imported_modules(path: str, text: str) -> Iterator[str]:
    for specifier in specifiers(text):
        yield module_key(path, specifier)
        if not specifier.startswith((".", "@/", "~/", "node:")) and not _is_installed(specifier, path):
            yield _ANY_ENTRY


def module_key(importer: str, specifier: str) -> str:
    name = _EXTENSION.sub("", specifier.partition("?")[0]).rstrip("/")
    if name.startswith("."):
        return os.path.normpath(os.path.join(os.path.dirname(importer), name))
    return name.rpartition("/")[2]


def module_names(path: str) -> list[str]:
    module = _EXTENSION.sub("", path)
    folder, stem = os.path.split(module)
    tops = (each for each in Path(path).parents if any(os.path.exists(each / name) for name in _TOP_FILES))
    manifests = " ".join(peek(each) or "" for top in tops for each in top.glob("*.json") if _is_manifest(each.name))
    if stem == "index":
        name = os.path.basename(folder)
        return [module, stem, folder, name, _ANY_ENTRY, *_aliases(name, manifests)]
    return [module, stem, _ANY_ENTRY, *_aliases(stem, manifests)] if _names(manifests, stem) else [module, stem]


def _names(text: str, stem: str) -> bool:
    return bool(re.search(rf'[/"]{re.escape(stem)}(/index)?[."]', text))


def _aliases(stem: str, manifests: str) -> list[str]:
    """The last parts of the keys of `paths` that lead to it, as `db` of `"@/db": ["lib/storage.ts"]`."""
    return [key.rpartition("/")[2] for key, targets in _LIST.findall(manifests) if _names(targets, stem)]


def _is_manifest(name: str) -> bool:
    return name == "package.json" or name.startswith(("tsconfig", "jsconfig"))


def _is_installed(name: str, importer: str) -> bool:
    package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
    for parent in Path(importer).parents:
        for folder in (parent / "node_modules" / package, parent / "node_modules/@types/node" / f"{package}.d.ts"):
            if os.path.exists(folder):
                return "node_modules" in os.path.realpath(folder)  # else it is a link into the workspace
    return False
