"""Which module an import means, and by which names a script can be imported.

A relative name becomes a path. Of any other, only the last part is known to be the file's, since an alias may begin it.
"""

import os
import re
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.record import pointed
from dsh_tool_lsp.code.languages.values import HERE

_EXTENSION = re.compile(r"(\.d)?\.([cm]?[jt]sx?|vue|svelte|astro|mdx)$")
_LIST = re.compile(r'"([^"]+)"\s*:\s*\[([^][]*)\]')
_TOP_FILES = ("package.json", "tsconfig.json", "jsconfig.json")


def module_key(importer: str, specifier: str) -> str:
    name = _EXTENSION.sub("", specifier.partition("?")[0]).rstrip("/")
    if name.startswith("."):
        return os.path.normpath(os.path.join(os.path.dirname(importer), name))
    return name.rpartition("/")[2]


def script_names(path: str) -> list[str]:
    module = _EXTENSION.sub("", path)
    folder, stem = os.path.split(module)
    tops = (each for each in Path(path).parents if any(os.path.exists(each / name) for name in _TOP_FILES))
    configs = " ".join(peek(each) or "" for top in tops for each in top.glob("[tj]sconfig*.json"))
    if stem == "index":
        name = os.path.basename(folder)
        return [module, stem, folder, name, *_aliases(name, configs)]
    return [module, stem, *_aliases(stem, configs)]


def _aliases(stem: str, configs: str) -> list[str]:
    """The last parts of the keys of `paths` that lead to it, as `db` of `"@/db": ["lib/storage.ts"]`."""
    leads_to_it = re.compile(rf'[/"]{re.escape(stem)}(/index)?[."]')
    return [key.rpartition("/")[2] for key, targets in _LIST.findall(configs) if leads_to_it.search(targets)]


def uses_of_library(name: str) -> str:
    """As a global, as a module, and as a value, a type or a method in one. A module's own name may hold dots."""
    parts, lines = name.split("."), ["export {};"]
    if re.fullmatch(r"[\w$.]+", name):
        lines += _uses_of(parts, "global")
    for count in range(1, len(parts) + 1):
        module, members = ".".join(parts[:count]), parts[count:]
        if not members:
            lines.append(f'import * as whole from "{HERE}{module}";')
        elif all(re.fullmatch(r"[\w$]+", each) for each in members):
            lines.append(f'import default{count}, * as all{count} from "{module}";')
            lines += (
                use for way in ("all", "default") for use in _uses_of([f"{way}{count}", *members], f"{way}{count}")
            )
    return "".join(f"{line}\n" for line in lines)


def _uses_of(parts: list[str], label: str) -> list[str]:
    uses = [f"{pointed(parts)};", f"let type_{label}: {pointed(parts)};"]
    if len(parts) > 1:
        uses.append(f"declare const of_{label}: {'.'.join(parts[:-1])}; of_{label}.{HERE}{parts[-1]};")
        uses.append(f"{pointed([*parts[:-1], 'prototype', parts[-1]])};")
    return uses
