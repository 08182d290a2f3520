"""A module's default export, which is imported under any name or none."""

import re
from collections.abc import Collection, Iterator

from dsh_tool_lsp.languages.typescript.modules import module_key
from dsh_tool_lsp.languages.values import DefaultImport

_EXPORTS = re.compile(
    r"(?:\bexport\s+default\s+|\b(?:export|module\.exports)\s*=\s*)"
    r"(?:(?:async|abstract|function|class|interface)\b[\s*]*)*\Z"
)
_USED_FURTHER = re.compile(r"\s*[.(\[]")
_RENAMED = re.compile(r"\s+as\s+default\b")
_MODULE = r"""\s*["'`](?P<module>[^"'`\n]+)["'`]"""
_CALL = rf"\b(?:import|require)\s*\((?:\s*/\*.*?\*/)*{_MODULE}\s*\)"
_IMPORTS = [
    re.compile(rf"""\bimport\s+(?:type\s+)?(?!type\b)(?P<name>[\w$]+)\s*(?:,[^;"']*?)?\bfrom{_MODULE}"""),
    re.compile(rf"\bdefault\b(?:\s+as\s+(?P<name>[\w$]+))?[\w$\s,]*\}}\s*from{_MODULE}"),
    re.compile(_CALL),
]
_ASSIGNED = re.compile(r"(?:(?P<name>[\w$]+)|(?P<names>\{[^{}]*\}))\s*=\s*(?:await\s+)?\Z")
_TAKES_ANOTHER = re.compile(r"\)?\.(?!default\b|then\b|catch\b)\w")
_NEAR = 300


def exports_as_default(text: str, start: int, end: int) -> bool:
    if exported := _EXPORTS.search(text, max(start - _NEAR, 0), start):
        return bool(re.search("function|class", exported[0])) or not _USED_FURTHER.match(text, end)
    return bool(_RENAMED.match(text, end))


def default_imports(path: str, text: str, keys: Collection[str]) -> Iterator[DefaultImport]:
    for match in (match for pattern in _IMPORTS for match in pattern.finditer(text)):
        key = module_key(path, match["module"])
        if key not in keys:
            continue
        start = match.start("module") + match["module"].rstrip("/").rfind("/") + 1
        place = start, start + len(re.split(r"(?<=\w)[./?]", text[start : match.end("module")])[0])
        if "name" in match.re.groupindex:
            yield DefaultImport(place, match["name"] or "")
            continue
        assigned = _ASSIGNED.search(text, max(match.start() - _NEAR, 0), match.start())
        picks_others = assigned and assigned["names"] and "default" not in assigned["names"]
        if not picks_others and not _TAKES_ANOTHER.match(text, match.end()):
            yield DefaultImport(place, (assigned and assigned["name"]) or "")
