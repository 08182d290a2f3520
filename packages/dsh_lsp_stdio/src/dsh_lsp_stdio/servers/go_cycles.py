"""Import cycles. gopls cuts a cycle at one import, and then finds nothing wrong with the others."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from dsh_lsp_stdio.wire.toolchain import output_of

_MESSAGE = "import cycle not allowed"
_TEMPLATE = f'{{{{with .Error}}}}{{{{if eq (printf "%v" .Err) "{_MESSAGE}"}}}}{{{{.}}}}{{{{end}}}}{{{{end}}}}'

Cycle = Sequence[str]
"""Import paths, of which the first is also the last."""


async def cycles_in(module: str, environment: Mapping[str, str]) -> list[Cycle]:
    output = await output_of(["go", "list", "-e", "-f", _TEMPLATE, "./..."], Path(module), environment)
    stacks = (re.findall(r"(?:package|imports) ([^\s:]+)", error) for error in output.split(_MESSAGE)[:-1])
    return [stack[stack.index(stack[-1]) :] for stack in stacks if stack]


def cycle_problems(cycles: Sequence[Cycle], package: str, text: str) -> Iterator[dict[str, Any]]:
    """In LSP's shape, at each import of a file that is part of a cycle."""
    onward = {after: cycle for cycle in cycles for before, after in itertools.pairwise(cycle) if before == package}
    for number, line in enumerate(text.split("\n") if onward else ()):
        match = re.match(r'\s*(?:import\s*\(?\s*)?(?:[\w.]+\s+)?("([^"]+)")', line)
        if match and match[2] in onward:
            start, end = ({"line": number, "character": at} for at in match.span(1))
            message = f"{_MESSAGE}: {' imports '.join(onward[match[2]])}"
            yield {"range": {"start": start, "end": end}, "severity": 1, "message": message}
