"""The dotted name of a module, and the module of a dotted name. A module is its file's path, less the extension."""

import keyword
import os
import re
import sys
from collections.abc import Iterator

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import Premises, folders_above, is_at_or_in

PACKAGE_FILE = "__init__.py"
MODULE_EXTENSIONS = (".py", ".pyi", ".pyw", ".pyx", ".pxd")
MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
_RELATIVE = re.compile(r"(?m)^\s*from\s+\.")


def module_at(path: str) -> str:
    stem, extension = os.path.splitext(path)
    return stem.removesuffix(f"{os.sep}__init__") if extension in MODULE_EXTENSIONS else path


def is_package(folder: str, premises: Premises) -> bool:
    return premises.has(folder, PACKAGE_FILE) or premises.has(folder, f"{PACKAGE_FILE}i")


def is_module(module: str, premises: Premises) -> bool:
    """A folder is one too."""
    folder, name = os.path.split(module)
    return any(premises.has(folder, name + each) for each in ("", *MODULE_EXTENSIONS))


def is_settled_root(folder: str, premises: Premises) -> bool:
    """Whether a project's layout puts a folder on the search path, and not only a script that is run from there."""
    if is_package(folder, premises):
        return False
    if os.path.basename(folder) == "src" and is_inside(folder, premises.top):
        return not is_package(os.path.dirname(folder), premises)
    return not is_inside(folder, premises.top) or any(premises.has(folder, each) for each in MANIFESTS)


def search_root(path: str, premises: Premises) -> str:
    """The folder from which a file's full name begins."""
    root = ""
    for folder in folders_above(path):
        if is_settled_root(folder, premises):
            return root or folder
        if is_package(folder, premises):
            root = os.path.dirname(folder)
    return root


def roots_for(name: str, path: str, premises: Premises) -> Iterator[str]:
    """The folders above a file from which a dotted name may begin, the nearest first."""
    for folder in folders_above(path):
        if not is_package(folder, premises):
            if is_module(os.path.join(folder, name.partition(".")[0]), premises):
                yield folder
            if not is_inside(folder, premises.top):
                return


def is_module_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


def is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


def absolute_name(module: str, root: str) -> str:
    return relative(module, root).replace("/", ".")


def relative_name(module: str, importer: str, premises: Premises) -> str | None:
    """None if no package holds both."""
    shared = os.path.commonpath([os.path.dirname(importer), module])
    if not is_inside(shared, search_root(importer, premises)):
        return None
    dots = "." * importer[len(shared) :].count(os.sep)
    return dots if module == shared else dots + absolute_name(module, shared)


def import_name(importer: str, target: str, like: str, premises: Premises) -> str:
    """See `Moving.module_of`."""
    module, root, folder = module_at(target), search_root(target, premises), os.path.dirname(importer)
    is_relative = like.startswith(".") if like else _prefers_relative(folder, premises)
    if is_relative and (name := relative_name(module, importer, premises)):
        return name
    if like and not like.startswith("."):
        root = next(roots_for(like, target, premises), root)
    elif not is_package(folder, premises) and is_at_or_in(os.path.dirname(target), folder):
        root = max(root, folder, key=len)  # a script finds what lies beside it
    return absolute_name(module, root)


def _prefers_relative(folder: str, premises: Premises) -> bool:
    """By the nearest folder of the package that imports from it in either way."""
    root = search_root(os.path.join(folder, PACKAGE_FILE), premises)
    top = re.escape(absolute_name(folder, root).partition(".")[0])
    for each in (each for each in (folder, *folders_above(folder)) if is_inside(each, root)):
        text = premises.read(each, "*.py")
        counts = len(_RELATIVE.findall(text)), len(re.findall(rf"(?m)^\s*(?:from|import)\s+{top}\b", text))
        if any(counts):
            return counts[0] >= counts[1]
    return False
