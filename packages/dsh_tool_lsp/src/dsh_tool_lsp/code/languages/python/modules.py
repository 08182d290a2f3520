"""Which modules a Python file imports, and by which names it can be imported. A relative name becomes a path."""

import os
from collections.abc import Iterator
from pathlib import PurePath

from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.values import Import


def imported_modules(importer: str, written: Import) -> Iterator[str]:
    module = written.module.lstrip(".")
    if dots := len(written.module) - len(module):
        package = os.path.normpath(os.path.join(importer, *[".."] * dots, *module.split(".")))
        yield from (package, *(os.path.join(package, name) for name in written.names))
    else:
        yield from (module, *(f"{module}.{name}" for name in written.names))


def module_names(path: str) -> list[str]:
    """Any folder above it may be on the search path."""
    module = stem_of(path).removesuffix(f"{os.sep}__init__")
    parts = PurePath(module).parts
    return [module, *(".".join(parts[first:]) for first in range(1, len(parts)))]
