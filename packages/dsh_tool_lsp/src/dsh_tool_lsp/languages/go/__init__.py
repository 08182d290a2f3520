"""Go."""

import os
import re
from collections.abc import Collection, Hashable, Iterable
from typing import ClassVar

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration, Passage, Sort

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_IMPORTS = re.compile(r"\bimport\s*(\((?://.*|[^)])*\)|.*)")
_DIRECTIVE = re.compile(r"//(go:linkname|go:generate|export) ")
_BEFORE_CGO = re.compile(r'(?:\r?\n[ \t]*//.*)*\r?\n(?:import)?[ \t]*"C"')
_IN_COMMENT_LINE = re.compile(r"\n[ \t]*//[^\n*`]*\Z")  # "*/" or "`" could end what the slashes stand in
_EMBED = re.compile(r"^[ \t]*//go:embed (.*)", re.MULTILINE)
_WORD = re.compile(r'"[^"]*"|`[^`]*`|\S+')
_FOR_A_PLATFORM = re.compile(
    r"^[._]|_(aix|android|darwin|dragonfly|\w+bsd|hurd|illumos|ios|js|linux|nacl|plan9|solaris|wasi\w*|windows|zos"
    r"|386|(amd64|arm|loong|mips|ppc|riscv|s390|sparc|wasm)[a-z\d]*)(_test)?\."
)
_CONSTRAINT = re.compile(r'//(go:| *\+)build |"C"')


class Go(Language):
    name = family = "go"
    ids = ("go",)
    extensions = (".go",)
    named_in = (".s", ".tmpl", ".gotmpl", ".gohtml", ".tpl", ".html", ".templ", ".y")

    grammar = "tree_sitter_go:language"
    package_clause = re.compile(r"^package (\w+)", re.MULTILINE)
    name_nodes = ("identifier", "type_identifier", "field_identifier")
    inner_names: ClassVar = {
        "expression_list": "all",
        "selector_expression": "field",
        "qualified_type": "name",
        "generic_type": "type",
        "pointer_type": "first",
        "parenthesized_type": "first",
        "type_instantiation_expression": "type",
        "index_expression": "operand",
    }

    implicit_methods = r"Len|Less|Swap|Push|Pop|(Go)?String|Error|Unwrap|Format|ServeHTTP|Scan|Value|(Unm|M)arshal\w+"
    bare_members = False
    keys_name_methods = False
    implicit_interfaces = True
    libraries_call_methods = True
    calls_convert = True
    dependence = "imports"
    asset_words = ("embed",)

    def is_code(self, passage: Passage) -> bool:
        """A directive, or the C that stands before `import "C"`."""
        if passage.kind != "a comment":
            return bool(re.search(r"\{\{[^}]*\.\Z", passage.line_before))  # a template in a string
        return bool(_DIRECTIVE.match(passage.text, passage.start) or _BEFORE_CGO.match(passage.text, passage.end))

    def may_declare(self, text: str, start: int, end: int) -> bool:
        return not (text.endswith(".", 0, start) or _IN_COMMENT_LINE.search(text, max(0, start - 200), start))

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return os.path.dirname(path), package  # tests may have a package of their own

    def is_hidden(self, declaration: Declaration, path: str) -> bool:
        elsewhere = os.path.dirname(path) != os.path.dirname(declaration.path)
        return elsewhere and not declaration.name[:1].isupper()

    def may_name_foreign(self, text: str, start: int) -> bool:
        return text.endswith("C.", 0, start)

    def may_be_left_out(self, path: str, text: str) -> bool:
        return bool(_FOR_A_PLATFORM.search(os.path.basename(path)) or _CONSTRAINT.search(text, 0, 8192))

    def imports(self, path: str, text: str) -> Collection[str]:
        """Its own package, and the last part of each import path."""
        paths = (each for block in _IMPORTS.findall(text) for each in re.findall(r'["`]([^"`\s]+)["`]', block))
        return {os.path.dirname(path), *(each.rpartition("/")[2] for each in paths)}

    def import_keys(self, path: str) -> Collection[str]:
        folder = os.path.dirname(path)
        modules = _MODULE.findall(peek(os.path.join(folder, "go.mod")) or "")
        imported = () if path.endswith("_test.go") else (os.path.basename(folder), *modules)
        return {folder, *(each.rpartition("/")[2] for each in imported)}

    def assets(self, text: str, *, gone: bool) -> Iterable[str]:
        lines = _EMBED.findall(text) if gone else []
        return (word.strip('"`').removeprefix("all:") for line in lines for word in _WORD.findall(line))

    def emptied(self, text: str) -> str:
        return "".join(f"package {name}\n" for name in self.package(text))

    def may_serve_a_library(self, declaration: Declaration) -> bool:
        return declaration.name[:1].isupper()


LANGUAGES = [Go()]
