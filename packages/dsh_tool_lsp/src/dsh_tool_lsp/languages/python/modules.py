"""Which modules a Python file imports, and by which names it can be imported. A relative name becomes a path."""

import os
import re
from collections.abc import Iterator
from pathlib import PurePath

from dsh_tool_lsp.languages.record import stem_of

_IMPORT = re.compile(r"(?:\bfrom[ \t]+(\.*)([\w.]*)[ \t]*)?\bimport[ \t]*(\([^)]*\)|(?:\\\r?\n|[^\n;#])*)")


def imported_modules(path: str, text: str) -> Iterator[str]:
    for match in _IMPORT.finditer(text):
        dots, module, names = match[1], match[2], re.findall(r"[\w.]+", match[3])
        if dots:
            package = os.path.normpath(os.path.join(path, *[".."] * len(dots), *module.split(".")))
            yield from (package, *(os.path.join(package, name) for name in names))
        elif module:
            yield from (module, *(f"{module}.{name}" for name in names))
        else:  # `import a.b` also gives `a`
            yield from (name.rsplit(".", cut)[0] for name in names for cut in range(name.count(".") + 1))


def module_names(path: str) -> list[str]:
    """Any folder above it may be on the search path."""
    module = stem_of(path).removesuffix(f"{os.sep}__init__")
    parts = PurePath(module).parts
    return [module, *(".".join(parts[first:]) for first in range(1, len(parts)))]
