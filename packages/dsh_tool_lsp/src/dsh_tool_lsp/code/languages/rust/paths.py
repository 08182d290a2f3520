"""The paths of one file, and the modules through which each leads today."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from dsh_tool_lsp.code.languages.relocation import Relocation, is_at_or_in
from dsh_tool_lsp.code.languages.rust.crates import crate_folder, library_name, module_path
from dsh_tool_lsp.code.languages.rust.declaring import ModuleMove
from dsh_tool_lsp.code.languages.sheets import Chain, Sheet, Snippet, chains_in, innermost, texts_of


class Route(NamedTuple):
    """A path. In the list of a `use`, its `prefix` is what stands before the braces."""

    prefix: Chain
    own: Chain
    module: str
    """The one in which it is written."""
    use: Mapping[str, Snippet] | None
    is_a_prefix: bool
    is_a_glob: bool
    alias: Snippet | None

    @property
    def texts(self) -> tuple[str, ...]:
        return texts_of([*self.prefix, *self.own])

    @property
    def bound(self) -> str | None:
        """The name that it brings into its module."""
        if self.use is None or self.is_a_prefix or self.is_a_glob:
            return None
        return self.alias.text if self.alias else [each for each in self.texts if each != "self"][-1]


class Routes:
    def __init__(self, sheet: Sheet, moved: ModuleMove, move: Relocation) -> None:
        self._sheet, self._moved = sheet, moved
        self.own_module, self._crate = module_path(sheet.path, move.premises), crate_folder(sheet.path, move.premises)
        self.library = library_name(moved.crate, move.premises)
        chains, aliases = list(chains_in(sheet, "::")), set(sheet.captured("alias"))
        self._by_start = {each[0].start: each for each in chains}
        self._uses = {each["argument"]: each for each in sheet.matches("argument")}
        self._prefixes = {each["list"]: each["prefix"] for each in sheet.matches("list")}
        self._aliases = {each["renamed"].end: each["alias"] for each in sheet.matches("alias")}
        self._globs = {each.start for each in sheet.captured("all")}
        named = (each for each in chains if len(each) > 1 or each[0].text == "super" or innermost(self._uses, each[0]))
        self.all = [self._route(each) for each in named if each[0] not in aliases]

    def _route(self, chain: Chain) -> Route:
        first, sheet = chain[0], self._sheet
        lists = sorted(each for each in self._prefixes if each.holds(first))
        prefix = [part for each in lists for part in self._by_start.get(self._prefixes[each].start, ())]
        inline = (each["inline"].text for each in sheet.matches("body") if each["body"].holds(first))
        argument = innermost(self._uses, first)
        return Route(
            prefix,
            chain,
            os.path.join(self.own_module, *inline),
            self._uses[argument] if argument else None,
            is_a_prefix=any(each.start == first.start for each in self._prefixes.values()),
            is_a_glob=first.start in self._globs,
            alias=self._aliases.get(chain[-1].end),
        )

    def modules_of(self, route: Route, seen: tuple[Route, ...] = ()) -> list[str]:
        """What each of its parts names, were that a module. Empty if it begins with nothing of the crate's."""
        head, *rest = route.texts
        first = self._named(head, route.module, (*seen, route))
        modules = [first] if first else []
        for part in rest if modules else ():
            last = modules[-1]
            modules.append({"super": os.path.dirname(last), "self": last}.get(part) or os.path.join(last, part))
        return modules

    def binding_of(self, name: str, module: str) -> Route | None:
        """The `use` that gives a name to a module of this file, or to the file around a module in it."""
        named = (each for each in self.all if each.bound == name and is_at_or_in(module, each.module))
        return max(named, key=lambda each: len(each.module), default=None)

    def _named(self, head: str, module: str, seen: tuple[Route, ...]) -> str | None:
        keywords = {"crate": self._crate, "$crate": self._crate, "self": module, "super": os.path.dirname(module)}
        if head in keywords:
            return keywords[head] if self._crate == self._moved.crate else None
        if head == self.library:
            return self._moved.crate
        if (binding := self.binding_of(head, module)) and binding not in seen:
            return next(reversed(self.modules_of(binding, seen)), None)
        if is_at_or_in(self._moved.old, child := os.path.join(module, head)):
            return child
        for glob in (each for each in self.all if each.is_a_glob and each.module == module and each not in seen):
            opened = self.modules_of(glob, seen)
            if opened and is_at_or_in(self._moved.old, child := os.path.join(opened[-1], head)):
                return child
        return None
