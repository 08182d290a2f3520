"""The file that a specifier means, and the specifier for a file."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.relocating.relocation import dotted_path_to, path_from
from dsh_tool_lsp.code.languages.typescript.aliases import PathAlias, aliases_for

SCRIPT_EXTENSIONS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".d.mts", ".mjs", ".cts", ".d.cts", ".cjs")
_IMPLIED = (*SCRIPT_EXTENSIONS, ".json", ".vue", ".svelte")
_SCRIPT = re.compile(r"(?:\.d(?=\.[cm]?ts$))?\.([cm]?)([jt])s(x?)$")
_SPECIFIER = re.compile(r"""(?:from|require\(|import)\s*["']([^"'\n]+)["']""")
_NEEDS_ENDINGS = re.compile(r'(?i)"module(Resolution)?"\s*:\s*"node(next|1\d|2\d)"')


class MeantFile(NamedTuple):
    file: str
    written: str
    """The path that the specifier spells, with the ending that it has there or none."""
    alias: PathAlias | None = None


def script_stem(path: str) -> str:
    return _SCRIPT.sub("", path)


def is_relative_module(module: str) -> bool:
    return module.partition("/")[0] in (".", "..")


def file_meant(written: str, premises: Premises) -> str | None:
    """`a.js` may mean `a.ts`. A folder with a manifest stands for itself."""
    stem = script_stem(written)
    paths = [written, *(written + each for each in _IMPLIED)]
    paths += (
        stem + each for each in SCRIPT_EXTENSIONS if stem != written and _emitted(stem + each) == _emitted(written)
    )
    paths += (os.path.join(written, f"index{each}") for each in _IMPLIED)
    found = (each for each in paths if premises.has(*os.path.split(each)) and not os.path.isdir(each))
    return next(found, written if premises.has(written, "package.json") else None)


def resolved(importer: str, module: str, aliases: Iterable[PathAlias], premises: Premises) -> MeantFile | None:
    if is_relative_module(module):
        written = path_from(os.path.dirname(importer), module)
        is_folder = module.endswith("/") or os.path.basename(module) in (".", "..")
        file = file_meant(os.path.join(written, "index") if is_folder else written, premises)
        return MeantFile(file, written) if file else None
    for alias in aliases:
        if (path := alias.path_for(module)) and (file := file_meant(path, premises)):
            return MeantFile(file, path, alias)
    return None


def _emitted(path: str) -> str:
    """What a compiler makes of a script."""
    return _SCRIPT.sub(lambda match: f".{match[1]}js", path)


def _bare(path: str) -> str:
    """With nothing that a resolver adds by itself. Only a plain script's extension is implied."""
    ending = _SCRIPT.search(path)
    if not ending or ending[1]:
        return _emitted(path)
    stem = script_stem(path)
    return os.path.dirname(stem) if os.path.basename(stem) == "index" else stem


def written_like(model: MeantFile, new: str) -> str:
    """The path to spell for a file, once it has moved."""
    file, written, _ = model
    if written == file:
        return new
    if written.endswith(".jsx") and new.endswith((".tsx", ".jsx")):
        return f"{script_stem(new)}.jsx"
    if os.path.dirname(file) != written and script_stem(written) == script_stem(file) != written:
        return _emitted(new)
    stem = script_stem(new) if _SCRIPT.search(new) else os.path.splitext(new)[0]
    is_index_written = os.path.basename(written) == "index"
    return os.path.dirname(stem) if os.path.basename(stem) == "index" and not is_index_written else stem


def specifier_of(importer: str, written: str, aliases: Iterable[PathAlias], premises: Premises) -> str:
    """By the first of some aliases that leads there, and else by a relative path."""
    for alias in aliases:
        if module := alias.module_for(written):
            return module
    module = dotted_path_to(written, os.path.dirname(importer))
    is_hidden = os.path.isdir(written) and any(premises.has(*os.path.split(written + each)) for each in _IMPLIED)
    return f"{module}/index" if is_hidden and is_inside(importer, written) else module


def by_nearness(aliases: Iterable[PathAlias]) -> list[PathAlias]:
    """Those that name a deeper folder first. An alias of one file is left out."""
    return sorted((each for each in aliases if "*" in each.pattern), key=lambda each: -len(each.target))


def import_specifier(importer: str, target: str, like: str, premises: Premises) -> str:
    """See `Moving.module_of`."""
    aliases = aliases_for(importer, premises)
    usual = _usual_module(importer, aliases, premises)
    is_own = like and (is_relative_module(like) or resolved(importer, like, aliases, premises))
    like = like if is_own else usual
    model = like if _SCRIPT.search(like) or "." not in os.path.basename(like).strip(".") else usual
    written = _bare(target)
    if ending := _SCRIPT.search(model):
        written = target if ending[2] == "t" else _emitted(target)
    own = [each for each in aliases if each.path_for(like)]
    usable = [] if is_relative_module(like) else [*by_nearness(own), *by_nearness(aliases)]
    return specifier_of(importer, written, usable, premises)


def _usual_module(importer: str, aliases: list[PathAlias], premises: Premises) -> str:
    """One of the commonest kind, in the nearest folder whose scripts import any of the project's."""

    def kind_of(module: str) -> tuple[bool, bool]:
        return is_relative_module(module), bool(_SCRIPT.search(module))

    folders = premises.own_folders_above(importer)
    for folder in folders:
        beside = os.path.join(folder, "index")
        modules: list[str] = _SPECIFIER.findall(
            "".join(premises.read(folder, each) for each in ("*.*[jt]s", "*.[jt]sx"))
        )
        found = ((each, resolved(beside, each, aliases, premises)) for each in modules)
        if own := [module for module, meant in found if meant and _SCRIPT.search(meant.file)]:
            commonest = Counter(map(kind_of, own)).most_common(1)[0][0]
            return next(each for each in own if kind_of(each) == commonest)
    is_strict = any(_NEEDS_ENDINGS.search(premises.read(each, "tsconfig*.json")) for each in folders)
    return "./a.js" if is_strict or importer.endswith((".mjs", ".js")) else "./a"
