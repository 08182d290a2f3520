"""Which modules a Python file imports, and by which names it can be imported. A relative name becomes a path."""

import os
import re
from collections.abc import Collection

from dsh_tool_lsp.code.languages.parts import Modules
from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.python.naming import PACKAGE_FILE, is_standard
from dsh_tool_lsp.code.languages.record import pointed, probe_beside, stem_of
from dsh_tool_lsp.code.languages.values import Probe

_MAY_SET_THE_PATH = ("conftest.py", "pyproject.toml", "pytest.*", "setup.cfg", "tox.ini", "Makefile")
_SETS_THE_PATH = re.compile(r"(?i)python_?path|sys\.path|syspath_prepend")


class PythonModules(Modules):
    needs_import = True
    loading = "in place"
    package_files = ("__init__",)

    def word_of(self, path: str, premises: Premises) -> str:
        """A workspace that is itself a package is imported by its name."""
        return os.path.basename(_module_of(path)).partition(".")[0]

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        name = module.lstrip(".")
        if dots := len(module) - len(name):
            return [os.path.normpath(os.path.join(importer, *[".."] * dots, *name.split(".")))]
        return [name]

    def keys_of_taken(self, importer: str, module: str, name: str) -> Collection[str]:
        return self.keys_of_import(importer, module + name if module.endswith(".") else f"{module}.{name}")

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        folders = [premises.top, *folders_above(premises.top)]
        top = next((each for each in folders if not premises.has(each, PACKAGE_FILE)), folders[-1])
        return [_module_of(path), *premises.dotted_names(_module_of(path), top)]

    def is_likely(self, key: str, path: str, module: str, premises: Premises) -> bool:
        """`import json` means neither a `json.py` inside a package, nor one beside the standard library's."""
        is_in_a_package = premises.has(_searched_folder(key, path), PACKAGE_FILE)
        return not is_in_a_package and not is_standard(key)

    def may_come_first(self, key: str, path: str, importer: str, text: str, premises: Premises) -> bool:
        """A script's own folder comes before the libraries, and so does one that settings or code add."""
        searched, above = _searched_folder(key, path), folders_above(importer)
        if searched in (premises.top, above[0]) and not premises.has(searched, PACKAGE_FILE):
            return True
        own = premises.own_folders_above(importer)
        texts = (text, *(premises.read(folder, name) for folder in own for name in _MAY_SET_THE_PATH))
        return any(os.path.basename(searched) in each and _SETS_THE_PATH.search(each) for each in texts)

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        parts = name.split(".")
        if not all(map(str.isidentifier, parts)):
            return None
        uses = [
            f"def _{count}():\n    import {'.'.join(parts[:count])}\n    {pointed(parts)}\n"
            for count in range(len(parts), 0, -1)
        ]
        return probe_beside(path, "".join([*uses, f"{pointed(parts)}\n"]))


def _module_of(path: str) -> str:
    return stem_of(path).removesuffix(f"{os.sep}__init__")


def _searched_folder(key: str, path: str) -> str:
    """The one from which a dotted name leads to a file."""
    return _module_of(path)[: -len(key) - 1]
