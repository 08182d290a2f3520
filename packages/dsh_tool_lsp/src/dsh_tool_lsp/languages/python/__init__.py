"""Python, with its stubs, Cython and notebooks."""

import os
import re
from collections.abc import Collection, Hashable, Sequence
from typing import ClassVar

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.languages.python.modules import imported_modules, module_names
from dsh_tool_lsp.languages.python.notebook import Notebook
from dsh_tool_lsp.languages.record import Language, stem_of
from dsh_tool_lsp.languages.values import Declaration, Passage, Sort

_DOC_TEST = re.compile(r"\s*(>>>|\.\.\.) ")
_IN_FIELD = re.compile(r"(\{|\{\{ *)[\w.\[\]]*\.\Z")
_TYPE_COMMENT = re.compile(r"#\s*type:(?!\s*ignore)")
_DECLARING_WORD = re.compile(r"\b(def|class|type|for|as)\s[\s\w,()*]*\Z")
_TARGETS = re.compile(r"(^|[;:])[\s\w,.()\[*=]*\Z")
_ASSIGNING = re.compile(r"\s*:|[\s\w,.)\]*]*=(?!=)")
_CLASS_HEAD = re.compile(r"class\s+\w+\s*[(\[](?s:.*?)[)\]]\s*:|@[\w.]*register\b")
_RENAMING = re.compile(r"\b(\w+)\s+as\s|^\w+\s*(?::[^=\n]*)?=\s*(?:\w+\.)*(\w+)(?![\w(])", re.MULTILINE)
_TEST_FILE = re.compile(r"test_.*|.*_test\.py")


class Python(Language):
    name = family = "python"
    ids = ("python",)
    extensions = (".py", ".pyi", ".pyw")
    programs: Sequence[str] = ("python",)
    named_in = (".pyx", ".pxd", ".pxi", ".ipynb", ".html", ".htm", ".jinja", ".jinja2", ".j2", ".mako", ".djhtml")

    grammar = "tree_sitter_python:language"
    inner_names: ClassVar = {
        "attribute": "attribute",
        "subscript": "value",
        "dotted_name": "last",
        "type": "first",
        "generic_type": "first",
        "typed_parameter": "first",
        "default_parameter": "name",
        "typed_default_parameter": "name",
        "list_splat_pattern": "all",
        "dictionary_splat_pattern": "all",
        "pattern_list": "all",
        "tuple_pattern": "all",
        "list_pattern": "all",
    }

    constructors = ("__init__", "__new__", "__post_init__")
    implicit_methods = r"__\w+__"
    bare_members = False
    members_lie_outside = False
    own_receivers = ("self", "cls", "super()")
    keys_name_methods = False
    untyped_receivers = True
    dependence = "imports"
    stops_at_imports = True

    def is_code(self, passage: Passage) -> bool:
        """A type comment, a doc test, or an attribute in a field of a format or a template: `"{cart.total}"`."""
        if passage.kind == "a comment":
            return bool(_TYPE_COMMENT.search(passage.before))
        return bool(_DOC_TEST.match(passage.line_before) or _IN_FIELD.search(passage.line_before[-200:]))

    def may_declare(self, text: str, start: int, end: int) -> bool:
        before = text[text.rfind("\n", 0, start) + 1 : start]
        if _DECLARING_WORD.search(before) or text.startswith((":=", " :="), end):
            return True
        if not _ASSIGNING.match(text, end) or not _TARGETS.search(before):
            return False
        return ":" not in before or not before.rstrip().endswith((":", "[", ","))  # else it is an annotation

    def may_derive(self, text: str, names: frozenset[str]) -> bool:
        heads = " ".join(_CLASS_HEAD.findall(text))
        if not names.isdisjoint(re.findall(r"\w+", heads)):
            return True
        return any(imported in names or assigned in names for imported, assigned in _RENAMING.findall(text))

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return stem_of(path)

    def stub_of(self, path: str) -> str | None:
        return stem_of(path) if path.endswith(".pyi") else None

    def imports(self, path: str, text: str) -> Collection[str]:
        return set(imported_modules(path, text))

    def import_keys(self, path: str) -> Collection[str]:
        return module_names(path)

    def affects_all(self, path: str, text: str) -> bool:
        return "builtins" in os.path.basename(path)

    def injects(self, declaration: Declaration, parameter: Declaration) -> bool:
        """pytest passes a fixture to the tests and fixtures of its file, of a `conftest.py`'s folder, or of all."""
        function = parameter.parent
        if function is None or not (function.name.startswith("test") or "injected" in function.marks):
            return False
        folder, file = os.path.split(declaration.path)
        if file == "conftest.py":
            return is_inside(parameter.path, folder) or "injected" in function.marks
        return parameter.path == declaration.path or not _TEST_FILE.fullmatch(file)


class Cython(Python):
    """Python's grammar tells its comments and strings."""

    name = "cython"
    ids = ("cython",)
    programs = ()
    extensions = (".pyx", ".pxd", ".pxi")


LANGUAGES = [Python(), Cython(), Notebook()]
