"""The modules and tests of a file, each with the `cfg` conditions under which it is built."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dsh_tool_lsp.code.languages.conditions import BuildCondition
from dsh_tool_lsp.code.languages.relocating.sheets import Snippet, innermost
from dsh_tool_lsp.code.languages.runners import Specimen

_TOKEN = re.compile(r'(\w+)\s*(?:=\s*"([^"]*)")?|[()]')


class ModuleFile(NamedTuple):
    """A file, as it is reached from the root of a crate."""

    path: str
    children: str
    """The folder in which the files of its modules lie."""
    names: tuple[str, ...] = ()
    conditions: tuple[BuildCondition, ...] = ()


class CrateOutline:
    """Of one file. What a macro declares is not seen."""

    def __init__(self, file: Specimen) -> None:
        self._file = file
        self._modules = {each["module"]: each for each in file.matches if "module" in each}
        self._inline = [whole for whole, each in self._modules.items() if "body" in each]
        self._attributes: defaultdict[Snippet | None, list[dict[str, Snippet]]] = defaultdict(list)
        starts = {each.start: each for each in (*self._modules, *file.captured("function"))}
        leads = {each.start: each.end for each in file.captured("lead")}
        for match in (each for each in file.matches if "attribute" in each):
            attribute = match["attribute"]
            if attribute.start not in leads:  # an inner one, which is about what it stands in
                self._attributes[innermost(starts.values(), attribute)].append(dict(match))
            elif item := starts.get(self._after(attribute.start, leads)):
                self._attributes[item].append(dict(match))

    def _after(self, offset: int, leads: dict[int, int]) -> int:
        while offset in leads:
            offset = leads[offset]
            while self._file.text[offset : offset + 1].isspace():
                offset += 1
        return offset

    def _said(self, item: Snippet | None, capture: str) -> list[str]:
        return [each[capture].text for each in self._attributes[item] if capture in each]

    def _around(self, item: Snippet) -> list[Snippet]:
        return sorted(each for each in self._inline if each != item and each.holds(item))

    def conditions(self, item: Snippet | None = None) -> tuple[BuildCondition, ...]:
        """Those of the whole file, if no item is given."""
        holders = [None, *self._around(item), item] if item else [None]
        return tuple(_condition(text) for each in holders for text in self._said(each, "condition"))

    def tests(self) -> list[Snippet]:
        return [each for each in self._file.captured("function") if self._said(each, "test")]

    def is_ignored(self, test: Snippet) -> bool:
        return bool(self._said(test, "ignore"))

    def modules(self, own: ModuleFile) -> Iterator[ModuleFile]:
        """Those that have files of their own, by the rules of the Reference's "Modules"."""
        for item in (each for each in self._modules if each not in self._inline):
            around, folder = self._around(item), own.children
            for each in around:
                folder = os.path.join(folder, next(iter(self._said(each, "path")), self._stem(each)))
            if placed := self._said(item, "path"):
                path = os.path.normpath(os.path.join(folder if around else os.path.dirname(own.path), placed[0]))
                children = os.path.dirname(path)
            else:
                children = os.path.normpath(os.path.join(folder, self._stem(item)))
                path = f"{children}.rs" if os.path.isfile(f"{children}.rs") else os.path.join(children, "mod.rs")
            names = (*own.names, *(self._modules[each]["name"].text for each in (*around, item)))
            yield ModuleFile(path, children, names, (*own.conditions, *self.conditions(item)))

    def _stem(self, module: Snippet) -> str:
        return self._modules[module]["name"].text.removeprefix("r#")


def _condition(arguments: str) -> BuildCondition:
    """From `(all(unix, feature = "a"))`. That feature's name is `feature=a`."""
    levels: list[list[BuildCondition]] = [[]]
    for token in _TOKEN.finditer(arguments):
        if token[0] == "(":
            levels.append([])
        elif token[0] != ")":
            levels[-1].append(BuildCondition("name", name=token[1] if token[2] is None else f"{token[1]}={token[2]}"))
        elif len(levels) > 1:
            parts = tuple(levels.pop())
            operator = levels[-1].pop().name if levels[-1] else "all"
            levels[-1].append(
                BuildCondition("any" if operator == "any" else "not" if operator == "not" else "all", parts)
            )
    return BuildCondition("all", tuple(levels[0]))
