"""Which module an import means, and by which names a script can be imported.

A relative name becomes a path. Of any other, only the last part is known to be the file's, since an alias may begin it.
"""

import os
import re
from functools import lru_cache

from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.record import pointed
from dsh_tool_lsp.code.languages.values import HERE
from dsh_tool_lsp.code.languages.words import stand_in

_EXTENSION = re.compile(r"(\.d)?\.([cm]?[jt]sx?|vue|svelte|astro|mdx)$")
_LIST = re.compile(r'"([^"]+)"\s*:\s*\[([^][]*)\]')
_TOP_FILES = ("package.json", "tsconfig.json", "jsconfig.json")


def module_key(importer: str, specifier: str) -> str:
    name = _EXTENSION.sub("", specifier.partition("?")[0]).rstrip("/")
    if name.startswith("."):
        return os.path.normpath(os.path.join(os.path.dirname(importer), name))
    return name.rpartition("/")[2]


def script_names(path: str, premises: Premises) -> list[str]:
    module = _EXTENSION.sub("", path)
    folder, stem = os.path.split(module)
    settings = _settings_of(path, premises)
    if stem != "index":
        return [module, stem, *_aliases(stem, settings)]
    name = _package_name(premises) if folder == premises.top else os.path.basename(folder)
    return [module, stem, folder, *([name, *_aliases(name, settings)] if name else ())]


def is_likely_script(path: str, module: str, premises: Premises) -> bool:
    """What follows an alias lies in the file's path. A plain word that no folder or setting bears is a package's."""
    first, *parts = module.split("/")
    *folders, _ = premises.parts_of(path)
    is_plain = bool(re.fullmatch(r"[\w:.-]+", first))
    is_set = any(name.partition("/")[0] == first for name, _ in _lists_in(_settings_of(path, premises)))
    may_lead_here = not is_plain or is_set or (bool(parts) and first in folders)
    return may_lead_here and all(each in folders for each in parts[:-1])


def _settings_of(path: str, premises: Premises) -> str:
    tops = (each for each in folders_above(path) if any(premises.has(each, name) for name in _TOP_FILES))
    return " ".join(premises.read(each, "[tj]sconfig*.json") for each in tops)


def _package_name(premises: Premises) -> str:
    """The last part of it."""
    name = re.search(r'"name"\s*:\s*"(?:@[\w.-]+/)?([\w.-]+)', premises.read(premises.top, "package.json"))
    return name[1] if name else ""


@lru_cache(maxsize=64)
def _lists_in(settings: str) -> list[tuple[str, str]]:
    return _LIST.findall(settings)


def _aliases(stem: str, settings: str) -> list[str]:
    """The last parts of the keys of `paths` that lead to it, as `db` of `"@/db": ["lib/storage.ts"]`."""
    lists = ((key, targets) for key, targets in _lists_in(settings) if stem in targets)
    leads_to_it = rf'[/"]{re.escape(stem)}(/index)?[."]'
    return [key.rpartition("/")[2] for key, targets in lists if re.search(leads_to_it, targets)]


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
            word = re.sub(r"^\d|[^\w$]", "_", re.split("[/:]", module)[-1])
            default, whole = stand_in(word, 2 * count), stand_in(word, 2 * count + 1)
            lines.append(f'import {default}, * as {whole} from "{module}";')
            lines += (use for alias in (whole, default) for use in _uses_of([alias, *members], alias))
    return "".join(f"{line}\n" for line in lines)


def _uses_of(parts: list[str], label: str) -> list[str]:
    uses = [f"{pointed(parts)};", f"let type_{label}: {pointed(parts)};"]
    if len(parts) > 1:
        uses.append(f"declare const of_{label}: {'.'.join(parts[:-1])}; of_{label}.{HERE}{parts[-1]};")
        uses.append(f"{pointed([*parts[:-1], 'prototype', parts[-1]])};")
    return uses
