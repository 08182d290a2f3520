"""Plain TypeScript and JavaScript."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import ClassVar

from dsh_tool_lsp.languages.record import Language, Span, stem_of
from dsh_tool_lsp.languages.typescript.defaults import default_imports, exports_as_default
from dsh_tool_lsp.languages.typescript.modules import imported_modules, module_names, specifiers
from dsh_tool_lsp.languages.values import DefaultImport, Passage, Sort

_STUB = re.compile(r"\.d\.[cm]?ts$")
_IN_TAG = re.compile(r"@\w+\s*\{|\{@link")
_BARE_TAG = re.compile(r"@(typedef|callback|property|prop|extends|augments|implements|import)\b(\s*\{.*\})?[\s\[]*$")
_TEMPLATE = re.compile(r"""\btemplate:\s*["'`]\Z""")
_BUNDLER = re.compile(
    r"__webpack_require__|__commonJS\(|parcelRequire|typeof define ?===? ?.function. ?&& ?define\.amd"
)
_DECLARES_FOR_ALL = re.compile(r"\bdeclare\s+(global|module)\b")
_IS_MODULE = re.compile(r"^(import|export)\b|\bexports\b|\brequire\(", re.MULTILINE)
_BUNDLE_CHARACTERS = 100_000
_AFTER_A_CALL = re.compile(r"(?<!\.\.)\.\Z")


class WithJsx(Language):
    """One grammar reads JavaScript too."""

    name = "tsx"
    family = "typescript"
    ids: Sequence[str] = ("typescriptreact", "javascript", "javascriptreact")
    extensions: Sequence[str] = (".tsx", ".js", ".jsx", ".mjs", ".cjs")
    named_in = (".vue", ".svelte", ".astro", ".mdx", ".html", ".htm", ".ejs", ".hbs", ".coffee")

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

    no_names = ("default",)
    unnamed_labels = r"(?s).* callback\Z"
    implicit_methods = "toString|toJSON|valueOf|then|next"
    bare_members = False
    untyped_receivers = True
    dependence = "imports"
    asset_words = ("import", "require")
    stops_at_imports = True

    def bare(self, word: str) -> str:
        return word.removeprefix("#")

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
        if path.endswith((".min.js", ".bundle.js")):
            return True
        if len(text) < _BUNDLE_CHARACTERS or not path.endswith(("js", ".jsx")):
            return False
        return "sourceMappingURL=" in text[-500:] or bool(_BUNDLER.search(text, 0, _BUNDLE_CHARACTERS))

    def may_declare(self, text: str, start: int, end: int) -> bool:
        """Not where a member is called."""
        return not (text.startswith("(", end) and _AFTER_A_CALL.search(text, max(start - 3, 0), start))

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return self.stub_of(path) or stem_of(path)

    def component_imports(self, text: str, file_name: str) -> Iterator[Span]:
        named = r"(?:\bimport\s+([\w$]+)[^;'\"]*?|\bdefault\s+as\s+([\w$]+)[^;'\"]*?)"
        for match in re.finditer(rf"""{named}\bfrom\s*["'][^"'\n]*/{re.escape(file_name)}["']""", text):
            if match[1] != "type":
                yield match.span(1 if match[1] else 2)

    def exports_as_default(self, text: str, start: int, end: int) -> bool:
        return exports_as_default(text, start, end)

    def default_imports(self, path: str, text: str, keys: Collection[str]) -> Iterable[DefaultImport]:
        return default_imports(path, text, keys)

    def imports(self, path: str, text: str) -> Collection[str]:
        return set(imported_modules(path, text))

    def import_keys(self, path: str) -> Collection[str]:
        return module_names(path)

    def assets(self, text: str, *, gone: bool) -> Iterable[str]:
        """JSON has a type. Of a style sheet or a picture, only the loss can be a fault."""
        named = [each for each in specifiers(text) if "." in each.rpartition("/")[2].lstrip(".")]
        return (each for each in named if gone or each.endswith(".json"))

    def affects_all(self, path: str, text: str) -> bool:
        """A script that is no module declares globals."""
        return bool(_DECLARES_FOR_ALL.search(text)) or not _IS_MODULE.search(text)

    def emptied(self, text: str) -> str:
        return "export {};\n"

    def stub_of(self, path: str) -> str | None:
        ending = _STUB.search(path)
        return path[: ending.start()] if ending else None


class TypeScript(WithJsx):
    """Here `<T>x` is a cast, and no tag."""

    name = "typescript"
    ids = ("typescript",)
    extensions = (".ts", ".mts", ".cts")
    grammar = "tree_sitter_typescript:language_typescript"
    more_uses = ""
    programs = ("node", "deno", "bun", "tsx")

    def for_path(self, path: str) -> Language:
        return self if path.lower().endswith(tuple(self.extensions)) else _WITH_JSX


_WITH_JSX = WithJsx()
