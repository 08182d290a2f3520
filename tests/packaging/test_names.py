"""A name has one meaning, among all the code that one reader meets."""

import ast
import re
from collections import Counter

import pytest

from tests.support.project import CHECKOUT

# The blocking API mirrors the asynchronous one, and a hook is implemented under its own name.
MIRRORS = ("blocking.py", "hookspecs.py")


def public_names(package):
    for path in (CHECKOUT / "packages" / package / "src").rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body if path.name not in MIRRORS else ():
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                yield node.name
            elif isinstance(node, ast.Assign) and re.match("[A-Z][a-z]", name := ast.unparse(node.targets[0])):
                yield name


@pytest.mark.parametrize("package", ["dsh_lsp_stdio", "dsh_tool_lsp"])
def test_no_name_is_declared_twice_in_a_distribution_and_the_seam(package):
    counts = Counter(name for each in ("dsh_lsp", package) for name in public_names(each) if not name.startswith("_"))
    assert len(counts) > 300
    assert [name for name, count in counts.items() if count > 1] == []
