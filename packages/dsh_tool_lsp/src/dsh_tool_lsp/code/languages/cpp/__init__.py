"""C and C++. One grammar reads both, since a header may be either."""

import os
import re
from collections.abc import Collection, Hashable, Sequence
from typing import ClassVar

from dsh_tool_lsp.code.languages.cpp.customs import CppExposure, CppNewNames, CppTesting
from dsh_tool_lsp.code.languages.cpp.layout import CppLayout
from dsh_tool_lsp.code.languages.cpp.moving import CppMoving
from dsh_tool_lsp.code.languages.cpp.signatures import CppSignatures
from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Inheritance, Intake, Modules, Names, Syntax
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, stem_of
from dsh_tool_lsp.code.languages.values import Sort, TextKind
from dsh_tool_lsp.code.languages.words import blanked, words_in

_UNITS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl", ".ipp", ".tpp", ".tcc", ".inc", ".cppm")
_FOR_THE_LINKER = (".def", ".map", ".ld", ".lds", ".sym")
_MISLEADING_MACRO = re.compile(
    r"(?:(?<=class )|(?<=struct ))[A-Z][A-Z\d_]+(?= +(?!final\b)\w+(?: final)?\s*[:{])"  # class API Cart {
    r"|\b(?:[A-Z_]*GUARDED_BY|[A-Z_]*LOCKS?_(?:REQUIRED|EXCLUDED|FUNCTION)|ABSL_[A-Z_]*LOCK[A-Z_]*)\([^()]*\)(?=\s*[;{=])"
)
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*("?)|'(?:[^'\\]|\\.)'|/\*.*?(\*/|\Z)|//[^\n]*(\n?)""", re.DOTALL)
_RENAMING = re.compile(r"(#\s*define\s+\w+|typedef)\s[\w\s:]*\Z")


class CppSyntax(Syntax):
    grammar = "tree_sitter_cpp:language"
    name_nodes = (
        "identifier",
        "type_identifier",
        "field_identifier",
        "namespace_identifier",
        "destructor_name",
        "operator_name",
    )
    inner_names: ClassVar = {
        "pointer_declarator": "declarator",
        "array_declarator": "declarator",
        "init_declarator": "declarator",
        "function_declarator": "declarator",
        "attributed_declarator": "first",
        "reference_declarator": "last",
        "parenthesized_declarator": "last",
        "structured_binding_declarator": "all",
        "qualified_identifier": "name",
        "template_type": "name",
        "template_function": "name",
        "template_method": "name",
        "dependent_name": "first",
        "field_expression": "field",
        "type_descriptor": "type",
        "nested_namespace_specifier": "last",
    }
    qualifier_fields: ClassVar = {"qualified_identifier": "scope", "nested_namespace_specifier": "first"}
    errors_are_local = True
    member_signs = (".", "->")

    def readable(self, text: str) -> str:
        return _MISLEADING_MACRO.sub(lambda match: blanked(match[0]), text)

    def text_in_macro(self, before: str) -> TextKind:
        tokens = list(_TOKEN.finditer(before))
        if not tokens or tokens[-1].end() < len(before) or "" not in tokens[-1].groups():
            return ""
        return "a string" if tokens[-1][0].startswith('"') else "a comment"

    def is_only_a_name(self, token: str) -> bool:
        return bool(re.fullmatch(r"\w+\s*(/[/*].*)?", token))

    def may_rename(self, text: str, start: int, end: int) -> bool:
        return super().may_rename(text, start, end) or bool(_RENAMING.search(text, max(start - 100, 0), start))


class CppNames(Names):
    overloads = True

    def may_ask_for(self, asked: Sequence[str], types: Sequence[str]) -> bool:
        return super().may_ask_for([each for each in asked if each != "void"], types)

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        """A name is the whole program's, unless only one unit can see it."""
        stays = "private" in marks or sort is Sort.TYPE
        return path if stays and path.endswith(_UNITS) else None

    def may_define(self, of_body: Sequence[str], of_prototype: Sequence[str]) -> bool:
        """A header may have been read as C, with the names of its parameters."""
        own, promised = ([each for each in some if each != "void"] for some in (of_body, of_prototype))
        fits = (set(_core_of(one)) <= set(words_in(other)) for one, other in zip(own, promised, strict=False))
        return not self.overloads or (len(own) == len(promised) and all(fits))


class CppCalling(Calling):
    constructors_bear_class_name = True
    implicit_methods = r"begin|end|~\w+|operator\b.*"


class CppModules(Modules):
    needs_import = True

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        return _parts_of(module)[-1:]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        return [os.path.basename(path)]

    def is_likely(self, key: str, path: str, module: str, premises: Premises) -> bool:
        """`<time.h>` is the system's, unless the project keeps its own where public headers lie."""
        written, own = _parts_of(module), premises.parts_of(path)
        if module.startswith("<") and len(written) == 1:
            return len(own) == 1 or "include" in own
        return all(map(str.__eq__, reversed(written), reversed(own)))

    def interfaces_of(self, path: str) -> Collection[str]:
        return [os.path.basename(stem_of(path)) + each for each in _HEADERS]


def _parts_of(module: str) -> list[str]:
    return [each for each in re.split(r"[/\\]", module.strip("<>")) if each.strip(".")]


def _core_of(parameter: str) -> list[str]:
    """The last word of its type. What qualifies that may differ between a prototype and its body."""
    return [word for word in words_in(parameter) if word not in ("const", "volatile")][-1:]


class CppInheritance(Inheritance):
    overriding_is_marked = True


class Cpp(Language):
    name = "cpp"
    family = "c"
    ids: Sequence[str] = ("cpp", "cuda", "cuda-cpp")
    extensions: Sequence[str] = (*_UNITS[1:], *_HEADERS)
    named_in = (".s", ".asm", ".m", ".mm", ".y", ".l", ".i", ".pyx", ".pxd", ".go", *_FOR_THE_LINKER)
    intake = Intake(
        settings=r"compile_flags\.txt|\.clang(d|-tidy)|.*\.def",
        taken_in=r"[^.]*|.*\.(h\w*|in|tbl|tab|x|txt)",
        read_unnamed=r"compile_commands\.json",
    )
    syntax: Syntax = CppSyntax()
    names: Names = CppNames()
    inheritance: Inheritance = CppInheritance()
    calling: Calling = CppCalling()
    modules: Modules = CppModules()
    blind_spots = BlindSpots(
        macros_declare=True, conditions_hide_code=True, templates_unchecked_in=_HEADERS, bodies_are_linked=True
    )
    new_names = CppNewNames()
    exposure = CppExposure()
    testing = CppTesting()
    signatures = CppSignatures()
    moving = CppMoving()
    layout = CppLayout()


class CNames(CppNames):
    overloads = False


class C(Cpp):
    name = "c"
    ids = ("c",)
    extensions = (".c",)
    names: Names = CNames()


LANGUAGES = [Cpp(), C()]
