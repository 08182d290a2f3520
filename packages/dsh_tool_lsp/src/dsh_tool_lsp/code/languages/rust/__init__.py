"""Rust."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar

from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Intake, Modules, Names, Syntax, Visibility
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, pointed
from dsh_tool_lsp.code.languages.rust.customs import RustExposure, RustNewNames, RustTesting
from dsh_tool_lsp.code.languages.rust.layout import RustLayout
from dsh_tool_lsp.code.languages.rust.moving import RustMoving
from dsh_tool_lsp.code.languages.rust.runners import RustRunners
from dsh_tool_lsp.code.languages.rust.signatures import RustSignatures
from dsh_tool_lsp.code.languages.rust.statements import RustStatements
from dsh_tool_lsp.code.languages.rust.uncovering import RustUncovering
from dsh_tool_lsp.code.languages.values import Declaration, Passage, Probe, Span

_DOC_LINE = re.compile(r"\s*//[/!]")
_FENCE = re.compile(r"^[ \t]*(?://[/!]|\*)?[ \t]*(?:```+|~~~+)(.*)", re.MULTILINE)
_RUN_AS_RUST = re.compile(r"(rust|no_run|should_panic|compile_fail|ignore\S*|edition\d+|test_harness|[\s,])*")


def _doc_comment_before(passage: Passage) -> str:
    """Each line of such a comment is a node of its own."""
    text = passage.text
    start = text.rfind("\n", 0, passage.start) + 1
    while start and _DOC_LINE.match(text, above := text.rfind("\n", 0, start - 1) + 1, start):
        start = above
    return text[start : passage.name_start]


class RustSyntax(Syntax):
    grammar = "tree_sitter_rust:language"
    name_nodes = ("identifier", "type_identifier", "field_identifier", "shorthand_field_identifier")
    inner_names: ClassVar = {
        "field_expression": "field",
        "scoped_identifier": "name",
        "scoped_type_identifier": "name",
        "generic_function": "function",
        "generic_type": "type",
        "reference_type": "type",
        "pointer_type": "type",
        "dynamic_type": "trait",
        "mut_pattern": "last",
        "reference_pattern": "last",
        "tuple_pattern": "all",
    }
    member_signs = (".",)

    def is_code(self, passage: Passage) -> bool:
        """A doc test, or `{name}`, `{name:?}` and `{:name$}` in a format string."""
        text = passage.text
        if passage.kind == "a string":
            before, after = text[passage.name_start - 1], text[passage.name_end : passage.name_end + 1]
            return passage.in_macro and ((before == "{" and after in ("}", ":")) or after == "$")
        if not text.startswith(("///", "//!", "/**", "/*!"), passage.start):
            return False
        fences = _FENCE.findall(_doc_comment_before(passage))
        return len(fences) % 2 == 1 and bool(_RUN_AS_RUST.fullmatch(fences[-1]))


class RustNames(Names):
    path_roots = ("crate", "self")
    own_receivers = ("self", "Self")

    def find(self, text: str, name: str) -> Iterator[Span]:
        """Also as a width or a precision in a format string: `{:name$}`."""
        whole = super().find(text, name)
        if f"{name}$" not in text:
            return whole
        counts = re.finditer(rf"(?:(?<![\w$])|(?<=\W0)){re.escape(name)}(?=\$)", text)
        return iter(sorted([*whole, *(match.span() for match in counts)]))


class RustVisibility(Visibility):
    bare_members = False
    locals_keep_to_blocks = True
    methods_need_calls = True
    types_apart = True
    closed_types = True
    namesakes_share_imports = True

    def other_names_of_type(self, text: str, name: str) -> Iterable[str]:
        """Each pattern begins with plain letters, which are found much sooner than a word's start."""
        word = rf"{re.escape(name)}(?<!\w{re.escape(name)})\b"
        declared = re.findall(rf"type(?<!\wtype)\s+(\w+)\b[^;{{]*{word}", text)
        return declared + re.findall(rf"{word}\s+as\s+(\w+)", text)


class RustCalling(Calling):
    implicit_methods = (
        r"drop|(try_)?from|from_(str|iter)|fmt|deref(_mut)?|index(_mut)?|eq|(partial_)?cmp|hash|next|into_iter|"
        r"clone|default|poll|not|neg|(add|sub|mul|div|rem|shl|shr|bit(and|or|xor))(_assign)?"
    )
    plain_decorators = (
        r"cfg(_attr)?|allow|warn|deny|expect|inline|doc|must_use|deprecated|cold|track_caller|skip|derive|repr|"
        r"non_exhaustive"
    )

    def is_implicit(self, declaration: Declaration) -> bool:
        """Only through a trait."""
        return self.may_serve_a_library(declaration) and super().is_implicit(declaration)

    def may_serve_a_library(self, declaration: Declaration) -> bool:
        return bool(declaration.owner and declaration.owner.bases)


class RustModules(Modules):
    package_files = ("mod",)
    used_without_import = "the paths that name its module in full"

    def may_load(self, line: str) -> bool:
        return bool(re.search(r"\b(mod|use)\s", line))

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        return [module.rpartition("::")[2]]

    def keys_of_taken(self, importer: str, module: str, name: str) -> Collection[str]:
        return [name]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        return [self.word_of(path, premises)]

    def is_likely(self, key: str, path: str, module: str, premises: Premises) -> bool:
        """A path that begins with another crate's name leads out of the project."""
        first = module.partition("::")[0]
        return first in ("crate", "self", "super", key) or first in premises.parts_of(path)

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        """In a file of the project, since no other is a part of a crate."""
        parts = re.split(r"::|\.", name)
        written = pointed(parts, "::")
        uses = [f"{{ use {written} as _; }}", f"{{ let _ = {written}; }}", f"{{ let _: {written}; }}", f"{written}!();"]
        return Probe(path, "\n".join([text, "fn dsh_lsp_probe() {", *uses, "}", ""]))


class Rust(Language):
    name = family = "rust"
    ids = ("rust",)
    extensions = (".rs",)
    named_in = (".s", ".lalrpop", ".html")
    built_from = (".c", ".h", ".cc", ".cpp", ".hpp")
    intake = Intake(
        settings=r"Cargo\.(toml|lock)|\.?rust-(project\.json|toolchain(\.toml)?)",
        taken_in=".*",
        by_any_string=True,
        read_unnamed=r"\.env|config(\.toml)?",
    )
    syntax: Syntax = RustSyntax()
    names: Names = RustNames()
    visibility: Visibility = RustVisibility()
    calling: Calling = RustCalling()
    blind_spots = BlindSpots(unnamed_labels=r"(unsafe )?impl\b", macros_declare=True, conditions_hide_code=True)
    modules: Modules = RustModules()
    new_names = RustNewNames()
    exposure = RustExposure()
    uncovering = RustUncovering()
    testing = RustTesting()
    runners = RustRunners()
    signatures = RustSignatures()
    moving = RustMoving()
    layout = RustLayout()
    statements = RustStatements()


LANGUAGES = [Rust()]
