"""What `go list` knows and gopls does not tell: the files of this build, and all sides of an import cycle.

gopls cuts a cycle at one import, and then finds nothing wrong with the others.
"""

import itertools
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp_stdio.wire.toolchain import output_of

_MESSAGE = "import cycle not allowed"
_FILES = ("GoFiles", "CgoFiles", "TestGoFiles", "XTestGoFiles", "InvalidGoFiles")

Cycle = Sequence[str]
"""Import paths, of which the first is also the last."""


class GoPackages(NamedTuple):
    files: set[str]
    cycles: list[Cycle]


async def packages_in(module: str, environment: Mapping[str, str]) -> GoPackages:
    command = ["go", "list", "-e", "-buildvcs=false", f"-json=Dir,Error,{','.join(_FILES)}", "./..."]
    output, found = await output_of(command, Path(module), environment), GoPackages(set(), [])
    for package in map(json.loads, re.findall(r"(?ms)^\{.*?^\}", output)):
        names = (name for kind in _FILES for name in package.get(kind, ()))
        found.files.update(os.path.join(package["Dir"], name) for name in names)
        error = package.get("Error", {})
        if error.get("Err") == _MESSAGE and (stack := error.get("ImportStack")):
            found.cycles.append(stack[stack.index(stack[-1]) :])
    return found


def cycle_problems(cycles: Sequence[Cycle], package: str, text: str) -> Iterator[dict[str, Any]]:
    """In LSP's shape, at each import of a file that is part of a cycle."""
    onward = {after: cycle for cycle in cycles for before, after in itertools.pairwise(cycle) if before == package}
    for number, line in enumerate(text.split("\n") if onward else ()):
        match = re.match(r'\s*(?:import\s*\(?\s*)?(?:[\w.]+\s+)?("([^"]+)")', line)
        if match and match[2] in onward:
            start, end = ({"line": number, "character": at} for at in match.span(1))
            message = f"{_MESSAGE}: {' imports '.join(onward[match[2]])}"
            yield {"range": {"start": start, "end": end}, "severity": 1, "message": message}
