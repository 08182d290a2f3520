"""The paths of one file, and the modules through which each leads today."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.languages.relocating.sheets import Qualified, Sheet, Snippet, chains_in, innermost, texts_of
from dsh_tool_lsp.code.languages.rust.crates import crate_folder, library_name, module_path
from dsh_tool_lsp.code.languages.rust.declaring import ModuleMove, files_of_module


class Route(NamedTuple):
    """A path. In the list of a `use`, its `prefix` is what stands before the braces."""

    prefix: Qualified
    own: Qualified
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
        return self.alias.text if self.alias else next((each for each in reversed(self.texts) if each != "self"), None)


class Routes:
    def __init__(self, sheet: Sheet, moved: ModuleMove, move: Relocation) -> None:
        self._sheet, self._moved, self._move = sheet, moved, move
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
        self._bindings, self._globs_by_module = [each for each in self.all if each.bound], dict[str, list[Route]]()
        for glob in (each for each in self.all if each.is_a_glob):
            self._globs_by_module.setdefault(glob.module, []).append(glob)
        names = (*sheet.captured("declared"), *sheet.captured("inline"))
        self._declared = {os.path.join(self._module_around(each), each.text) for each in names}

    def _module_around(self, snippet: Snippet) -> str:
        inline = (each["inline"].text for each in self._sheet.matches("body") if each["body"].holds(snippet))
        return os.path.join(self.own_module, *inline)

    def _route(self, chain: Qualified) -> Route:
        first = chain[0]
        lists = sorted(each for each in self._prefixes if each.holds(first))
        prefix = [part for each in lists for part in self._by_start.get(self._prefixes[each].start, ())]
        argument = innermost(self._uses, first)
        return Route(
            prefix,
            chain,
            self._module_around(first),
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
        named = (each for each in self._bindings if each.bound == name and is_at_or_in(module, each.module))
        return max(named, key=lambda each: len(each.module), default=None)

    def _named(self, head: str, module: str, seen: tuple[Route, ...]) -> str | None:
        keywords = {"crate": self._crate, "$crate": self._crate, "self": module, "super": os.path.dirname(module)}
        if head in keywords:
            return keywords[head] if self._crate == self._moved.crate else None
        if head == self.library:
            return self._moved.crate
        if (binding := self.binding_of(head, module)) and binding not in seen:
            return next(reversed(self.modules_of(binding, seen)), None)
        if f"{os.sep}{head}{os.sep}" not in self._moved.old[len(self._moved.crate) :] + os.sep:
            return None
        holders = [module, *([] if os.path.join(module, head) in self._declared else self._opened_in(module, seen))]
        children = (os.path.join(each, head) for each in holders)
        return next((each for each in children if is_at_or_in(self._moved.old, each)), None)

    def _opened_in(self, module: str, seen: tuple[Route, ...]) -> Iterator[str]:
        """The modules whose names a glob brings into one of this file, at any remove."""
        for glob in (each for each in self._globs_by_module.get(module, ()) if each not in seen):
            for opened in self.modules_of(glob, seen)[-1:]:
                yield opened
                if opened in self._globs_by_module:
                    yield from self._opened_in(opened, (*seen, glob))
                elif is_inside(self.own_module, opened):  # only upward, so that this ends
                    for path in files_of_module(opened, self._moved.crate, self._move):
                        yield from routes_of(path, self._moved, self._move)._opened_in(opened, ())


def routes_of(path: str, moved: ModuleMove, move: Relocation) -> Routes:
    known = move.learnt(_known_routes)
    if path not in known:
        known[path] = Routes(move.read(path), moved, move)
    return known[path]


def _known_routes(_: Relocation) -> dict[str, Routes]:
    return {}
