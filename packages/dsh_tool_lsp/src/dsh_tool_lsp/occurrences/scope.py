"""What a language's rules of scope rule out, with no server. They matter most in code that the server cannot read."""

import os
import re
from collections.abc import Collection

from dsh_tool_lsp.occurrences.scan import File, Occurrence
from dsh_tool_lsp.syntax.grammars import CPP, GO, RUST

_ARGUMENTS = re.compile(r"\s*(\(|::|\$)")
_CONSTRAINT = re.compile(r'//(go:| *\+)build |"C"')
_PLAIN_RECEIVER = re.compile(r"\n[\w \t.,=()[\]]*\.\Z")
_PLAIN_CHARACTERS = 200_000
_DIRECTIVE = re.compile(r"//go:linkname .*\Z")
_DEFINE = re.compile(r"#\s*define\s+$")


def may_be(occurrence: Occurrence, anchors: Collection[Occurrence]) -> bool:
    """Whether an occurrence can name one of these declarations. With none known, it can."""
    return not anchors or any(_may_be(occurrence, anchor) for anchor in anchors)


def escapes(anchor: Occurrence, uses: Collection[Occurrence]) -> bool:
    """Whether a local declaration has a use beyond its function. That of a parameter is its name in a call."""
    if not anchor.role.is_local or anchor.role.scope is None or anchor.role.declares == "parameter":
        return False
    if shorthands_of([anchor], uses):
        return True
    start, end = anchor.role.scope
    return any(each.file is not anchor.file or not start <= each.offset < end for each in uses)


def shorthands_of(anchors: Collection[Occurrence], uses: Collection[Occurrence]) -> set[Occurrence]:
    """`return { total }` makes a function a member of that name."""
    is_function = any(anchor.role.declares == "function" for anchor in anchors)
    return {each for each in uses if each.role.shorthand} if is_function else set()


def is_plainly_a_call(occurrence: Occurrence) -> bool:
    """A member is called, with no mark of a comment or a string left open before it. A mistake only keeps a place."""
    text, start = occurrence.file.text, occurrence.offset
    if not (text.startswith("(", start + len(occurrence.file.word)) and _before(occurrence, _PLAIN_RECEIVER)):
        return False
    if len(text) > _PLAIN_CHARACTERS or text.rfind("/*", 0, start) > text.rfind("*/", 0, start):
        return False
    return not any(text.count(quote, 0, start) % 2 for quote in ('"""', "'''", "`"))


def may_be_left_out(file: File) -> bool:
    """Whether a Go file may be for another build, by its name or its head."""
    return "_" in os.path.basename(file.path).removesuffix("_test.go") or bool(_CONSTRAINT.search(file.text, 0, 8192))


def _before(occurrence: Occurrence, pattern: re.Pattern[str]) -> re.Match[str] | None:
    return pattern.search(occurrence.file.text, max(occurrence.offset - 200, 0), occurrence.offset)


def _is_hidden_by_its_package(occurrence: Occurrence, anchor: Occurrence) -> bool:
    elsewhere = os.path.dirname(occurrence.file.path) != os.path.dirname(anchor.file.path)
    return elsewhere and not anchor.file.word[0].isupper() and not _before(occurrence, _DIRECTIVE)


def _may_be(occurrence: Occurrence, anchor: Occurrence) -> bool:
    role, declared, grammar = occurrence.role, anchor.role, occurrence.file.grammar
    if not declared.sound or not declared.declares or grammar is None:
        return True
    if declared.is_local and declared.scope:
        if role.keyword_of:
            return declared.declares == "parameter" and role.keyword_of in declared.containers[-2:]
        inside = occurrence.file is anchor.file and declared.scope[0] <= occurrence.offset < declared.scope[1]
        return inside and not role.accessed
    if grammar is GO and _is_hidden_by_its_package(occurrence, anchor):
        return False
    if grammar is CPP and _before(anchor, _DEFINE):
        return True  # a macro replaces its name wherever that stands
    if grammar in (RUST, CPP) and (role.dotted or (grammar is CPP and role.accessed)):
        called = bool(_ARGUMENTS.match(occurrence.file.text, occurrence.offset + len(occurrence.file.word)))
        return declared.owner is not None and (grammar is CPP or called == (declared.declares == "function"))
    if not role.sound:
        return True
    if role.declares == "parameter" or (grammar is RUST and role.as_type and declared.declares == "function"):
        return False
    if role.keyword_of:  # it names a parameter, or a field that a constructor takes
        return declared.declares == "variable" and declared.owner is not None
    # Outside a function, a method's bare name can still be read in the body of its class.
    bare = role.scope and not (role.accessed or role.declares or role.shorthand or role.imported)
    return not (bare and declared.owner and declared.declares == "function" and not grammar.bare_members)
