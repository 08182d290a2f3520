"""Python, with its stubs, Cython and notebooks."""

import os
import re
from collections.abc import Hashable, Iterator, Sequence
from typing import ClassVar

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Intake, Modules, Names, Syntax, Visibility
from dsh_tool_lsp.code.languages.python.customs import PythonExposure, PythonNewNames, PythonTesting, PythonUncovering
from dsh_tool_lsp.code.languages.python.layout import PythonLayout
from dsh_tool_lsp.code.languages.python.modules import PythonModules
from dsh_tool_lsp.code.languages.python.moving import PythonMoving
from dsh_tool_lsp.code.languages.python.notebook import Notebook
from dsh_tool_lsp.code.languages.python.runners import PythonRunners
from dsh_tool_lsp.code.languages.python.signatures import PythonSignatures
from dsh_tool_lsp.code.languages.python.statements import PythonStatements
from dsh_tool_lsp.code.languages.record import Language, stem_of
from dsh_tool_lsp.code.languages.values import Declaration, Passage, Sort, Span

_DOC_TEST = re.compile(r"\s*(>>>|\.\.\.) ")
_IN_FIELD = re.compile(r"(\{|\{\{ *)[\w.\[\]]*\.\Z")
_TYPE_COMMENT = re.compile(r"#\s*type:(?!\s*ignore)")
_DECLARING_WORD = re.compile(r"\b(def|class|type|for|as)\s[\s\w,()*]*\Z")
_IMPORTING = re.compile(r"\s*(from|import)\s[^;]*\Z")
_TARGETS = re.compile(r"(^|[;:])[\s\w,.()\[*=]*\Z")
_ASSIGNING = re.compile(r"\s*:|[\s\w,.)\]*]*=(?!=)")
_LOOKUP = re.compile(r"""\b[^\W_]\w*__\w*[^\W_](?=\s*=(?!=)|["'])""")
_PART = re.compile(r"[^\W_]+(?:_[^\W_]+)*")
_TEST_FILE = re.compile(r"test_.*|.*_test\.py")


class PythonSyntax(Syntax):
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

    def is_code(self, passage: Passage) -> bool:
        """A type comment, a doc test, or an attribute in a field of a format or a template: `"{cart.total}"`."""
        if passage.kind == "a comment":
            return bool(_TYPE_COMMENT.search(passage.before))
        return bool(_DOC_TEST.match(passage.line_before) or _IN_FIELD.search(passage.line_before[-200:]))

    def is_doc_test(self, line_before: str) -> bool:
        return bool(_DOC_TEST.match(line_before))

    def may_declare(self, text: str, start: int, end: int) -> bool:
        before = text[text.rfind("\n", 0, start) + 1 : start]
        if _DECLARING_WORD.search(before, before.rfind(":") + 1) or text.startswith((":=", " :="), end):
            return True
        if _IMPORTING.match(before) or not _ASSIGNING.match(text, end) or not _TARGETS.search(before):
            return False
        return ":" not in before or not before.rstrip().endswith((":", "[", ","))  # else it is an annotation


class PythonNames(Names):
    own_receivers = ("self", "cls", "super()")
    base_receivers = ("super()",)
    lookup_sign = "__"
    homes_tell_apart = True

    def find(self, text: str, name: str) -> Iterator[Span]:
        """Also as a part of a keyword or a string such as `reader__surname`."""
        whole = super().find(text, name)
        if f"__{name}" not in text and f"{name}__" not in text:
            return whole
        words = (match for match in _LOOKUP.finditer(text) if name in match[0])
        parts = [
            (word.start() + each.start(), word.start() + each.end())
            for word in words
            for each in _PART.finditer(word[0])
            if each[0] == name
        ]
        return iter(sorted([*whole, *parts]))

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return stem_of(path)

    def stub_of(self, path: str) -> str | None:
        return stem_of(path) if path.endswith(".pyi") else None


class PythonVisibility(Visibility):
    bare_members = False
    members_lie_outside = False
    keys_name_methods = False

    def injects(self, declaration: Declaration, parameter: Declaration) -> bool:
        """pytest passes a fixture to the tests and fixtures of its file, of a `conftest.py`'s folder, or of all."""
        function = parameter.parent
        if function is None or not (function.name.startswith("test") or "injected" in function.marks):
            return False
        folder, file = os.path.split(declaration.path)
        if file == "conftest.py":
            return is_inside(parameter.path, folder) or "injected" in function.marks
        return parameter.path == declaration.path or not _TEST_FILE.fullmatch(file)


class PythonCalling(Calling):
    constructors = ("__init__", "__new__", "__post_init__")
    plain_decorators = (
        r"(static|class|abstract\w*)method|\w*property|[gs]etter|deleter|overload|override|final|wraps|deprecated|"
        r"(lru_)?cache|(async)?contextmanager|dataclass|total_ordering|runtime_checkable|unique"
    )
    implicit_methods = r"__\w+__"
    names_arguments = True


class Python(Language):
    name = family = "python"
    ids = ("python",)
    extensions = (".py", ".pyi", ".pyw")
    programs: Sequence[str] = ("python",)
    named_in = (".pyx", ".pxd", ".pxi", ".ipynb", ".html", ".htm", ".jinja", ".jinja2", ".j2", ".mako", ".djhtml")
    installed_by = (
        r"(uv|poetry|pdm|pixi|Pipfile)\.lock|py(lock.*|project)\.toml|.*requirements.*\.txt|environment\.ya?ml"
    )
    intake = Intake(
        settings=r"(pyproject|ty|\.?ruff|\.?pyrefly)\.toml|pyrightconfig.*\.json|setup\.cfg|(tox|\.?mypy)\.ini|py\.typed",
        taken_in=r".*\.(toml|json)",
    )
    syntax: Syntax = PythonSyntax()
    names: Names = PythonNames()
    visibility: Visibility = PythonVisibility()
    calling: Calling = PythonCalling()
    modules: Modules = PythonModules()
    blind_spots = BlindSpots(untyped_receivers=True, stops_at_imports=True)
    new_names = PythonNewNames()
    exposure = PythonExposure()
    uncovering = PythonUncovering()
    testing = PythonTesting()
    runners = PythonRunners()
    signatures = PythonSignatures()
    moving = PythonMoving()
    layout = PythonLayout()
    statements = PythonStatements()


class Cython(Python):
    """Python's grammar tells its comments and strings."""

    name = "cython"
    ids = ("cython",)
    programs = ()
    extensions = (".pyx", ".pxd", ".pxi")


LANGUAGES = [Python(), Cython(), Notebook()]
