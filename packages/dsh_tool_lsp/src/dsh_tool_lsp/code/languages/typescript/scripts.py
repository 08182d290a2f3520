"""Plain TypeScript and JavaScript."""

import os
import re
from collections.abc import Collection, Hashable, Sequence
from typing import ClassVar

from dsh_tool_lsp.code.languages.parts import (
    BlindSpots,
    Calling,
    Inheritance,
    Intake,
    Modules,
    Names,
    Syntax,
    Visibility,
)
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, stem_of
from dsh_tool_lsp.code.languages.typescript.customs import ScriptExposure, ScriptNewNames, ScriptTesting
from dsh_tool_lsp.code.languages.typescript.layout import ScriptLayout
from dsh_tool_lsp.code.languages.typescript.modules import is_likely_script, module_key, script_names, uses_of_library
from dsh_tool_lsp.code.languages.typescript.moving import ScriptMoving
from dsh_tool_lsp.code.languages.typescript.runners import ScriptRunners
from dsh_tool_lsp.code.languages.typescript.signatures import ScriptSignatures
from dsh_tool_lsp.code.languages.typescript.statements import ScriptStatements
from dsh_tool_lsp.code.languages.values import Passage, Probe, Sort

_STUB = re.compile(r"\.d\.[cm]?ts$")
_IN_TAG = re.compile(r"@\w+\s*\{|\{@link")
_BARE_TAG = re.compile(
    r"@(typedef|callback|property|prop|extends|augments|implements|import|jsx|jsxFrag)\b(\s*\{.*\})?[\s\[]*$"
)
_TEMPLATE = re.compile(r"""\btemplate:\s*["'`]\Z""")
_BUNDLER = re.compile(
    r"__webpack_require__|__commonJS\(|parcelRequire|typeof define ?===? ?.function. ?&& ?define\.amd"
)
_STRING = re.compile(r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`[^`]*+`""")
_MAY_EXPORT, _NEAR = re.compile(r"\bdefault\b|\bexports?\s*="), 200
_MINIFIED_CHARACTERS, _MINIFIED_LINE = 20_000, 500
_BUNDLE_CHARACTERS = 100_000
_AFTER_A_CALL = re.compile(r"(?<!\.\.)\.\Z")


def _is_minified(text: str) -> bool:
    """By the length of its lines. A long string does not make them long."""
    lines = 1 + max(text.count("\n"), text.count("\r"))
    least = max(_MINIFIED_CHARACTERS, lines * _MINIFIED_LINE)
    return len(text) > least and len(_STRING.sub("", text)) > least // 2


class WithJsxSyntax(Syntax):
    grammar = "tree_sitter_typescript:language_tsx"
    more_uses = "uses.tsx.scm"
    name_nodes = (
        "identifier",
        "type_identifier",
        "property_identifier",
        "private_property_identifier",
        "shorthand_property_identifier_pattern",
    )
    inner_names: ClassVar = {
        "member_expression": "property",
        "nested_identifier": "property",
        "nested_type_identifier": "name",
        "generic_type": "name",
        "non_null_expression": "first",
        "instantiation_expression": "first",
        "array_pattern": "all",
        "object_pattern": "all",
        "rest_pattern": "all",
        "pair_pattern": "value",
        "assignment_pattern": "left",
        "object_assignment_pattern": "left",
    }

    def is_code(self, passage: Passage) -> bool:
        """A component's inline template; JSDoc's types, in braces after a tag, and the names that its tags declare."""
        if passage.kind == "a string":
            return bool(_TEMPLATE.search(passage.text, max(passage.start - 40, 0), passage.start))
        if not passage.text.startswith("/**", passage.start):
            return False
        if _BARE_TAG.search(passage.line_before):
            return True
        tags = list(_IN_TAG.finditer(passage.before))
        if not tags or tags[-1][0] == "{@link":
            return False
        since = passage.before[tags[-1].start() :]
        return since.count("{") > since.count("}")

    def is_bundle(self, path: str, text: str) -> bool:
        if path.endswith((".min.js", ".bundle.js")) or (path.endswith("js") and _is_minified(text)):
            return True
        if len(text) < _BUNDLE_CHARACTERS or not path.endswith(("js", ".jsx")):
            return False
        return "sourceMappingURL=" in text[-500:] or bool(_BUNDLER.search(text, 0, _BUNDLE_CHARACTERS))

    def may_declare(self, text: str, start: int, end: int) -> bool:
        """Not where a member is called."""
        return not (text.startswith("(", end) and _AFTER_A_CALL.search(text, max(start - 3, 0), start))


class WithJsxNames(Names):
    no_names = ("default",)

    def bare(self, word: str) -> str:
        return word.removeprefix("#")

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return self.stub_of(path) or stem_of(path)

    def stub_of(self, path: str) -> str | None:
        ending = _STUB.search(path)
        return path[: ending.start()] if ending else None


class WithJsxVisibility(Visibility):
    bare_members = False
    locals_keep_to_blocks = True


class WithJsxCalling(Calling):
    implicit_methods = "toString|toJSON|valueOf|then|next"
    only_members_are_implicit = True


class WithJsxInheritance(Inheritance):
    keys_of_type = "keyof"


class WithJsxModules(Modules):
    needs_import = True
    loading = "first"
    package_files = ("index",)

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        return Probe(os.path.join(os.path.dirname(path), "dsh_lsp_probe.ts"), uses_of_library(name))

    def may_export_as_default(self, text: str, start: int, end: int) -> bool:
        return bool(_MAY_EXPORT.search(text, max(start - _NEAR, 0), end + _NEAR))

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        return [module_key(importer, module)]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        return script_names(path, premises)

    def is_likely(self, key: str, path: str, module: str, premises: Premises) -> bool:
        return is_likely_script(path, module, premises)


class WithJsx(Language):
    """One grammar reads JavaScript too."""

    name = "tsx"
    family = "typescript"
    ids: Sequence[str] = ("typescriptreact", "javascript", "javascriptreact")
    extensions: Sequence[str] = (".tsx", ".js", ".jsx", ".mjs", ".cjs")
    named_in = (".vue", ".svelte", ".astro", ".mdx", ".html", ".htm", ".ejs", ".hbs", ".coffee")
    installed_by = r"(package|package-lock|npm-shrinkwrap)\.json|(yarn|bun|deno)\.lockb?|pnpm-lock\.yaml"
    intake = Intake(
        settings=r"([tj]sconfig.*|package|angular|deno|\.oxlintrc)\.jsonc?|\.eslintignore|pnpm-workspace\.yaml",
        taken_in=r".*\.jsonc?",
    )
    syntax: Syntax = WithJsxSyntax()
    names: Names = WithJsxNames()
    visibility: Visibility = WithJsxVisibility()
    inheritance: Inheritance = WithJsxInheritance()
    calling: Calling = WithJsxCalling()
    modules: Modules = WithJsxModules()
    blind_spots = BlindSpots(
        unnamed_labels=r"(?s).* callback\Z",
        untyped_receivers=True,
        imports_built_output=True,
        stops_at_imports=True,
        names_one_of_a_union=True,
    )
    new_names = ScriptNewNames()
    exposure = ScriptExposure()
    testing = ScriptTesting()
    runners = ScriptRunners()
    signatures = ScriptSignatures()
    moving = ScriptMoving()
    layout = ScriptLayout()
    statements = ScriptStatements()


class TypeScriptSyntax(WithJsxSyntax):
    grammar = "tree_sitter_typescript:language_typescript"
    more_uses = ""


class TypeScript(WithJsx):
    """Here `<T>x` is a cast, and no tag."""

    name = "typescript"
    ids = ("typescript",)
    extensions = (".ts", ".mts", ".cts")
    programs = ("node", "deno", "bun", "tsx")
    syntax: Syntax = TypeScriptSyntax()

    def for_path(self, path: str) -> Language:
        return self if path.lower().endswith(tuple(self.extensions)) else _WITH_JSX


_WITH_JSX = WithJsx()
