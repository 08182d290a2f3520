"""What a move does to Go's packages. A folder is one."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from dsh_tool_lsp.code.languages.go.customs import GoNewNames
from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.languages.relocating.sheets import Sheet

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_VERSION = re.compile(r"v\d+")


class Departure(NamedTuple):
    """Some files leave a package, or all. The paths are those of imports."""

    folder: str
    new_folder: str
    path: str
    new_path: str
    name: str
    new_name: str
    leaving: list[str]
    staying: list[str]


def import_path(path: str, premises: Premises) -> str:
    """Of a file's package. Empty if it lies in no module."""
    for folder in folders_above(path):
        if premises.has(folder, "go.mod") and (module := _MODULE.search(premises.read(folder, "go.mod"))):
            return "/".join([module[1], *premises.parts_of(path, folder)[:-1]])
    return ""


def is_standard_package(path: str) -> bool:
    """No path of the standard library begins with a host's name."""
    return "." not in path.partition("/")[0]


def departures(move: Relocation) -> list[Departure]:
    by_folder: dict[str, list[str]] = {}
    for old, new in move.files.items():
        if old.endswith(".go") and os.path.dirname(old) != os.path.dirname(new):
            by_folder.setdefault(os.path.dirname(old), []).append(old)
    return [_departure(folder, leaving, move) for folder, leaving in by_folder.items()]


def _departure(folder: str, leaving: list[str], move: Relocation) -> Departure:
    first, staying = leaving[0], [each for each in move.files_in(folder, ".go") if each not in leaving]
    new_folder, name = os.path.dirname(move.files[first]), package_name(map(move.read, leaving))
    new_name, word = package_name(map(move.read, move.files_in(new_folder, ".go"))), os.path.basename(new_folder)
    if not new_name:
        is_a_name = word.isidentifier() and word not in GoNewNames.reserved.split() and not _VERSION.fullmatch(word)
        follows_its_folder = name == os.path.basename(folder) or (staying and name != "main")
        new_name = word if is_a_name and follows_its_folder and new_folder != move.premises.top else name
    paths = import_path(first, move.premises), import_path(move.files[first], move.afterwards)
    return Departure(folder, new_folder, *paths, name, new_name, leaving, staying)


def package_name(sheets: Iterable[Sheet]) -> str:
    """A folder may also hold its package's tests, and a program that is no part of it."""
    names = [each.text.removesuffix("_test") for sheet in sheets for each in sheet.captured("package")]
    return min(names, key=lambda each: each == "main", default="")


def top_names(sheets: Iterable[Sheet]) -> set[str]:
    declarations = (each for sheet in sheets for each in sheet.declarations)
    return {each.name for each in declarations if not (each.containers or each.is_member or each.scope)} - {"", "_"}
