"""Rust: its names, its entry points and its tests."""

import os
import re
from collections.abc import Collection, Iterable, Mapping

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile
from dsh_tool_lsp.code.languages.values import Declaration, Sort


class RustNewNames(NewNames):
    reserved = (
        "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final "
        "fn for if impl in let loop macro match mod move mut override priv pub ref return self static struct super "
        "trait true try type typeof unsafe unsized use virtual where while yield "
    )
    special_functions = "main"
    files_are_modules = True

    def can_coexist(self, one: Declaration, other: Declaration) -> bool:
        if one.is_member and other.is_member:
            return {one.sort, other.sort} == {Sort.FUNCTION, Sort.VARIABLE}
        return [one.sort, other.sort].count(Sort.NAMESPACE) == 1 and Sort.TYPE not in (one.sort, other.sort)

    def moves(self, sight: Sight, name: str, files: Collection[str]) -> Mapping[str, str]:
        """A module's file and its folder. They lie beside a crate's root or a `mod.rs`, else in that file's folder."""
        declaration = sight.declaration
        if declaration.sort is not Sort.NAMESPACE or "placed" in sight.head.modifiers:
            return {}
        for parent in (declaration.path.removesuffix(".rs"), os.path.dirname(declaration.path)):
            old, new = (os.path.join(parent, *declaration.containers, each) for each in (declaration.name, name))
            if own := [path for path in files if path == f"{old}.rs" or is_inside(path, old)]:
                is_inline = sight.head.has_body
                return {path: new + path[len(old) :] for path in own if not (is_inline and path == f"{old}.rs")}
        return {}


class RustExposure(Exposure):
    entry_points = "main|_"
    reflects = False

    def is_plain_value(self, sight: Sight) -> bool:
        return "assert" not in sight.after_its_name

    def is_hidden_from_examples(self, sight: Sight) -> bool:
        own, owner = sight.declaration, sight.declaration.owner
        is_of_a_trait = owner is not None and (owner.kind != "extension" or bool(owner.bases))
        return own.kind in ("function", "method") and not is_of_a_trait and "exported" not in sight.head.modifiers


class RustTesting(Testing):
    files = r"(^|/)tests/[^/]+\.rs$"
    apart = r"^(?!(.*/)?src/)(.*/)?(tests|benches)/"
    marks = r"#\[(\w+::)?(test|rstest|bench|test_case)\b"
    shared_files = (SuiteFile(r"build\.rs", ends_at="Cargo.toml", holding=r"(?m)^fn main\b"),)
    settings = (SuiteFile(r"Cargo\.(toml|lock)|\.cargo/config(\.toml)?|rust-toolchain(\.toml)?"),)

    def loaded_by(self, path: str, text: str) -> Iterable[str]:
        return re.findall(r'(?m)^build\s*=\s*"(.+\.rs)"', text)

    def owner_written_in(self, snapshot: str) -> str:
        """As insta does."""
        source = re.match(r"---\r?\n(?:\w+: .*\n)*?source: \"?(.+\.rs)", snapshot)
        return source[1] if source else ""
