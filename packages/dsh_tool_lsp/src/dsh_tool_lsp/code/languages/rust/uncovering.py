"""Rust's features and doc tests, as code that rust-analyzer resolves."""

import re
import tomllib
from contextlib import suppress

from dsh_tool_lsp.code.languages.customs import Example, Uncovering
from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.languages.words import blanked

_CONDITION = re.compile(r"\bcfg(?:_attr|!)?\s*\([^\]]*")
_FEATURE = re.compile(r'\bfeature[ \t]*=[ \t]*"[^"\n]*"')
_FENCE = re.compile(r"(?m)^[ \t]*(?://[/!])?[ \t]*(?:```|~~~).*")
_NO_CODE = re.compile(r"(?m)^[ \t]*(?://[/!])?[ \t]*(?:#(?![!\[]))?(?:.*\bextern crate\b.*)?")


class RustUncovering(Uncovering):
    switch = "feature"

    def switched_on(self, text: str) -> str:
        """`all()` is a condition that always holds."""
        return _CONDITION.sub(lambda whole: _FEATURE.sub(lambda each: "all()".ljust(len(each[0])), whole[0]), text)

    def example(self, path: str, text: str, passage: Span, premises: Premises) -> Example | None:
        """A doc test is a crate of its own, which knows the documented one by its name."""
        fences = [each.span() for each in _FENCE.finditer(text)]
        start = max((end for _, end in fences if end <= passage[0]), default=None)
        end = min((first for first, _ in fences if first >= passage[0]), default=None)
        if start is None or end is None:
            return None
        code = _NO_CODE.sub(lambda each: blanked(each[0]), text[start:end])
        names = f"extern crate std; use std::prelude::v1::*; use crate as {_crate_of(path, premises)};"
        return Example((start, end), f"\nmod dsh_lsp_example_{start} {{ {names} fn example() {{", code, "} }\n")


def _crate_of(path: str, premises: Premises) -> str:
    folder = next((each for each in folders_above(path) if premises.has(each, "Cargo.toml")), None)
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        manifest = tomllib.loads(premises.read(folder, "Cargo.toml") if folder else "")
        return re.sub(r"\W", "_", manifest.get("lib", {}).get("name") or manifest["package"]["name"])
    return "_"
