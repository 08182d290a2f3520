"""The files that `//go:embed` names. gopls looks for them only when it loads a package."""

import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from dsh_lsp.kit.files import peek

_DIRECTIVE = re.compile(r"^[ \t]*//go:embed (.*)", re.MULTILINE)
_PATTERN = re.compile(r'"[^"]*"|`[^`]*`|\S+')


def any_may_be_embedded(paths: Iterable[str], root: Path) -> bool:
    """By the first part of each pattern, in the packages of the folders above a path."""
    names_in: dict[Path, set[str]] = defaultdict(set)
    for path in map(Path, paths):
        for each in (path, *path.parents):
            if each.parent.is_relative_to(root):
                names_in[each.parent].add(each.name)
    return any(
        fnmatchcase(name, part) for folder, names in names_in.items() for part in _first_parts(folder) for name in names
    )


def _first_parts(folder: Path) -> set[str]:
    texts = (peek(file) or "" for file in folder.glob("*.go"))
    lines = (line for text in texts if "//go:embed" in text for line in _DIRECTIVE.findall(text))
    patterns = (each.strip('"`').removeprefix("all:") for line in lines for each in _PATTERN.findall(line))
    return {each.partition("/")[0] for each in patterns}
