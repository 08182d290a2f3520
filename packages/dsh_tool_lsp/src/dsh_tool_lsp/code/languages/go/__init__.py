"""Go."""

import os
import re
from collections.abc import Collection, Hashable
from typing import ClassVar

from dsh_tool_lsp.code.languages.go.builds import may_be_conditional
from dsh_tool_lsp.code.languages.go.customs import GoExposure, GoNewNames, GoTesting
from dsh_tool_lsp.code.languages.go.layout import GoLayout
from dsh_tool_lsp.code.languages.go.moving import GoMoving
from dsh_tool_lsp.code.languages.go.packages import import_path
from dsh_tool_lsp.code.languages.go.runners import GoRunners
from dsh_tool_lsp.code.languages.go.signatures import GoSignatures
from dsh_tool_lsp.code.languages.go.statements import GoStatements
from dsh_tool_lsp.code.languages.parts import Calling, Inheritance, Intake, Modules, Names, Syntax, Visibility
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, pointed, probe_beside
from dsh_tool_lsp.code.languages.values import HERE, Declaration, Passage, Probe, Sort
from dsh_tool_lsp.code.languages.words import stand_in, words_in

_DIRECTIVE = re.compile(r"//(go:linkname|go:generate|export) ")
_BEFORE_CGO = re.compile(r'(?:\r?\n[ \t]*//.*)*\r?\n(?:import)?[ \t]*"C"')
_IN_COMMENT_LINE = re.compile(r"\n[ \t]*//[^\n*`]*\Z")  # "*/" or "`" could end what the slashes stand in
_STANDARD_FOLDERS = str.split(
    "archive compress container crypto database encoding go hash image io log math mime net net/http os path runtime "
    "sync testing text unicode"
)


class GoSyntax(Syntax):
    grammar = "tree_sitter_go:language"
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

    def is_code(self, passage: Passage) -> bool:
        """A directive, or the C that stands before `import "C"`."""
        if passage.kind != "a comment":
            return bool(re.search(r"\{\{[^}]*\.\Z", passage.line_before))  # a template in a string
        return bool(_DIRECTIVE.match(passage.text, passage.start) or _BEFORE_CGO.match(passage.text, passage.end))

    def may_declare(self, text: str, start: int, end: int) -> bool:
        return not (text.endswith(".", 0, start) or _IN_COMMENT_LINE.search(text, max(0, start - 200), start))


class GoNames(Names):
    homes_tell_apart = True

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return os.path.dirname(path), package  # tests may have a package of their own


class GoVisibility(Visibility):
    bare_members = False
    locals_keep_to_blocks = True
    keys_name_methods = False

    def is_hidden(self, declaration: Declaration, path: str) -> bool:
        elsewhere = os.path.dirname(path) != os.path.dirname(declaration.path)
        return elsewhere and not declaration.name[:1].isupper()

    def may_name_foreign(self, text: str, start: int) -> bool:
        return text.endswith("C.", 0, start)


class GoInheritance(Inheritance):
    implicit_interfaces = True

    def may_be_left_out(self, path: str, text: str) -> bool:
        return may_be_conditional(path, text)


class GoCalling(Calling):
    implicit_methods = r"Len|Less|Swap|Push|Pop|(Go)?String|Error|Unwrap|Format|ServeHTTP|Scan|Value|(Unm|M)arshal\w+"
    only_members_are_implicit = True
    calls_convert = True

    def may_serve_a_library(self, declaration: Declaration) -> bool:
        return declaration.name[:1].isupper()


class GoModules(Modules):
    declares_packages = True
    needs_import = True
    used_without_import = "the other files of its package, which is what is imported,"

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        """A package may be named by the last part of its path, if that is a standard one or the file imports it."""
        folder, slash, last = name.rpartition("/")
        package, *members = re.split(r"\.(?!v\d)", last)
        modules = [folder + slash + package]
        if not folder:
            modules[:0] = re.findall(rf'"([\w./-]+/{re.escape(package)}(?:/v\d+|\.v\d+)?)"', text)
            modules += (f"{parent}/{package}" for parent in _STANDARD_FOLDERS)
        aliases = [stand_in(next(iter(words_in(package)), ""), index) for index in range(len(modules))]
        before = "" if members else HERE
        imports = [f'import {alias} "{before}{each}"' for alias, each in zip(aliases, modules, strict=True)]
        uses = [f"var _ = {pointed([alias, *members])}" for alias in aliases if members]
        if len(members) == 2:
            uses = [f"var _ = new({alias}.{members[0]}).{HERE}{members[1]}" for alias in aliases] + uses
        if not folder and not members:
            uses.append(f"var _ = {HERE}{package}")
        own_folder = os.path.join(os.path.dirname(path), "dshlspprobe", "a.go")
        return probe_beside(own_folder, "\n".join(["package dshlspprobe", *imports, *uses, ""]))

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        """The last part of its path."""
        return [module.rpartition("/")[2]]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        if path.endswith("_test.go"):
            return ()
        return [(import_path(path, premises) or "/".join(premises.parts_of(path)[:-1])).rpartition("/")[2]]

    def is_likely(self, key: str, path: str, module: str, premises: Premises) -> bool:
        if own := import_path(path, premises):
            return module == own
        return "/" in module and module.partition("/")[0] not in _STANDARD_FOLDERS


class Go(Language):
    name = family = "go"
    ids = ("go",)
    extensions = (".go",)
    named_in = (".s", ".tmpl", ".gotmpl", ".gohtml", ".tpl", ".html", ".templ", ".y")
    built_from = (".c", ".h", ".cc", ".cpp", ".hpp")
    intake = Intake(settings=r"go\.(mod|sum|work(\.sum)?)|modules\.txt|.*\.s")
    syntax: Syntax = GoSyntax()
    names: Names = GoNames()
    visibility: Visibility = GoVisibility()
    inheritance: Inheritance = GoInheritance()
    calling: Calling = GoCalling()
    modules: Modules = GoModules()
    new_names = GoNewNames()
    exposure = GoExposure()
    testing = GoTesting()
    runners = GoRunners()
    signatures = GoSignatures()
    moving = GoMoving()
    layout = GoLayout()
    statements = GoStatements()


LANGUAGES = [Go()]
