"""A name as people and servers write it, taken apart."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.catalogue import all_languages
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files

_SEPARATOR = re.compile(r"\.|::|->|\\|/|(?<=\w)[:#]")
_OPERATOR = re.compile(r"\boperator\s*(\(\)|\[\]|[^\w\s(.:]+)")
_PARAMETERS = re.compile(r"(?<=[\w>\]!?])\s*\((.*)\)[^().]*\Z", re.DOTALL)


class Wanted(NamedTuple):
    name: str
    qualifiers: tuple[str, ...] = ()
    parameters: tuple[str, ...] | None = None


def parse_name(written: str) -> Wanted:
    """`(*Queue[T]).Put`, `Box<T>::get`, `Cart#total()` and `load(int)`, with or without backticks."""
    text, last, parameters = written.strip("`'\" "), "", None
    if operator := _OPERATOR.search(text):
        text, last = text[: operator.start()], operator[0]
    elif listed := _PARAMETERS.search(text):
        text, parameters = text[: listed.start()], _split(listed[1])
    parts = [part.strip() for part in _SEPARATOR.split(re.sub(r"[(*&)@!]", "", _without_brackets(text)))]
    *qualifiers, name = list(filter(None, [*parts, last])) or [written]
    roots = {root for language in all_languages() for root in language.names.path_roots} if qualifiers else ()
    return Wanted(name, tuple(each for each in qualifiers if each not in roots), parameters)


def _without_brackets(text: str) -> str:
    """`Box<T>` and `Queue[T]` without their arguments."""
    removed = 1
    while removed:
        text, removed = re.subn(r"<[^<>]*>|\[[^][]*\]", "", text)
    return text


def _split(parameters: str) -> tuple[str, ...]:
    found, depth = [""], 0
    for character in parameters:
        depth += (character in "<([") - (character in ">)]")
        if character == "," and not depth:
            found.append("")
        else:
            found[-1] += character
    return tuple(filter(None, map(str.strip, found)))


def is_qualified_by(files: Files, qualifiers: Sequence[str], declaration: Declaration) -> bool:
    """They end its containers. Those left over may name its module or package. It blocks."""
    inner = min(len(qualifiers), len(declaration.containers))
    if inner and tuple(qualifiers[-inner:]) != declaration.containers[-inner:]:
        return False
    outer = qualifiers[: len(qualifiers) - inner]
    if not outer:
        return True
    folders = Path(files.workspace.name, relative(stem_of(declaration.path), files.workspace)).parts
    return _are_among(outer, folders) or _are_among(outer, files.document(declaration.path).facts.package)


def _are_among(names: Sequence[str], modules: Sequence[str]) -> bool:
    """In their order, though others may lie between."""
    remaining = iter(modules)
    return all(name in remaining for name in names)
