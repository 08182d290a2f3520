"""The files that pyright surely checks, by every `include` and `exclude` that might be its own."""

import re
from collections.abc import Iterable
from pathlib import Path

from dsh_lsp.internal.paths import relative

_LIST = re.compile(r"""\b(in|ex)clude["']?\s*[:=]\s*\[([^]]*)\]""")
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_OTHER_TABLE = re.compile(r"^\[(?!tool\.(based)?pyright)[^\n]*\]$.*?(?=^\[[^\n]*\]$|\Z)", re.MULTILINE | re.DOTALL)


def _pattern(written: str) -> re.Pattern[str]:
    parts = [part for part in re.split(r"[/\\]+", written) if part not in ("", ".", "..")]
    plain = (re.escape(part).replace(r"\*", "[^/]*").replace(r"\?", "[^/]") + "/" for part in parts)
    return re.compile("".join("(.*/)?" if part == "**" else each for part, each in zip(parts, plain, strict=True)))


class Scope:
    def __init__(self, root: Path, texts: Iterable[str]) -> None:
        self._root = root
        self._included: list[list[re.Pattern[str]]] = []
        self._excluded = [_pattern("**/.*"), _pattern("**/node_modules")]
        for text in texts:
            for kind, items in _LIST.findall(_OTHER_TABLE.sub("", text.replace("\r", ""))):
                patterns = [_pattern(item.removeprefix(str(root))) for item in _QUOTED.findall(items)]
                if kind == "ex":
                    self._excluded += patterns
                elif patterns:
                    self._included.append(patterns)

    def holds(self, path: str) -> bool:
        """An exclusion counts at any depth, since it may be written in a file of another folder."""
        name = relative(path, self._root) + "/"
        starts = [0, *(match.end() for match in re.finditer("/", name[:-1]))]
        excluded = any(pattern.match(name, start) for pattern in self._excluded for start in starts)
        return not excluded and all(any(pattern.match(name) for pattern in some) for some in self._included)
