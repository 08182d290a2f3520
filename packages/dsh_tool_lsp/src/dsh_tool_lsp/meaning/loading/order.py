"""What happens as modules load each other: whether one needs a name that is not defined yet.

It asks no server, and all of it blocks. What it does not understand, it takes to work.
"""

import math
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from dsh_tool_lsp.code.index.resolver import Fit, Link, Resolver
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.loading.moments import imports_in_place, is_a_free_value, is_a_value, run_at_load, runs_with

_AT_ITS_IMPORTS, _AT_ITS_END = -1, math.inf
_MAX_REEXPORTS = 4
_HOISTED = ("interface", "type", "function")

RunUpTo = Mapping[str, float]
"""For each file that has begun to load, the offset up to which it has run."""


class Failure(NamedTuple):
    place: Occurrence
    """Where the name is needed."""
    way: Sequence[str]
    """The files that are being loaded, from the first."""


class Loading:
    """In one state of the files. `document_at` gives None for a file that it does not have."""

    def __init__(
        self, resolver: Resolver, document_at: Callable[[str], Document | None], *, with_annotations: bool
    ) -> None:
        self._run_at_load = partial(run_at_load, with_annotations=with_annotations)
        self._resolver, self._document_at = resolver, document_at
        self._links: dict[str, list[Link]] = {}
        self._ways: dict[str, list[str]] = {}
        self._is_live = cache(_is_live)
        self._missing: dict[tuple[Link, float | None], list[Occurrence]] = {}

    def cycle_through(self, path: str, check: Callable[[], None]) -> set[str]:
        """The files that it loads and that load it, with itself. Empty if there are none."""
        importers: dict[str, set[str]] = {}
        waiting = [path]
        while waiting:
            check()
            importer = waiting.pop()
            for target in {each for link in self._links_of(importer) for each in self._way_to(link.target)}:
                if target not in importers and target != path:
                    waiting.append(target)
                importers.setdefault(target, set()).add(importer)
        cycle, waiting = set[str](), [path]
        while waiting:
            new = importers.get(waiting.pop(), set()) - cycle
            cycle |= new
            waiting += new
        return cycle

    def failures_from(self, entry: str, cycle: Collection[str]) -> list[Failure]:
        """If one file is loaded first. Only the files of a cycle are followed, as all others load whole."""
        reached, failures = dict[str, float](), list[Failure]()

        def load(path: str, way: Sequence[str]) -> None:
            for each in self._way_to(path):
                if each not in reached and (each in cycle or not way):
                    run(each, [*way, each])

        def run(path: str, way: Sequence[str]) -> None:
            reached[path] = _AT_ITS_IMPORTS
            links = [each for each in self._links_of(path) if any(map(cycle.__contains__, self._way_to(each.target)))]
            for link in links:
                if imports_in_place(link.document):
                    reached[path] = link.written.offset
                    load(link.target, way)
                    failures.extend(Failure(each, way) for each in self._missing_in_place(link, reached))
                elif self._is_live(link):
                    load(link.target, way)
            for link in (each for each in links if not imports_in_place(each.document)):
                failures.extend(Failure(each, way) for each in self._too_early(link, reached))
            reached[path] = _AT_ITS_END

        load(entry, [])
        return failures

    def imports_any(self, path: str, targets: Collection[str]) -> bool:
        return any(each in targets for link in self._links_of(path) for each in self._way_to(link.target))

    def _links_of(self, path: str) -> list[Link]:
        """Those that run at load and can mean just one file, in the order in which they are written."""
        if path not in self._links:
            document, meant = self._document_at(path), dict[tuple[int, int | None], list[Link]]()
            for link in self._resolver.links_of(document) if document else ():
                if link.written.is_eager and link.fit is not Fit.DOUBTFUL and self._document_at(link.target):
                    meant.setdefault((link.written.offset, link.taken), []).append(link)
            self._links[path] = [link for link, *rivals in meant.values() if not rivals and link.target != path]
        return self._links[path]

    def _way_to(self, path: str) -> list[str]:
        """The packages that hold a file, where those are loaded first, and then the file."""
        if path not in self._ways:
            document, way, folder = self._document_at(path), [path], os.path.dirname(path)
            if document and imports_in_place(document):
                name = document.language.modules.package_files[0] + document.language.extensions[0]
                while folder != os.path.dirname(folder) and self._document_at(package := os.path.join(folder, name)):
                    way, folder = [package, *way], os.path.dirname(folder)
            self._ways[path] = list(dict.fromkeys(way))
        return self._ways[path]

    def _missing_in_place(self, link: Link, reached: RunUpTo) -> list[Occurrence]:
        """Such an import depends only on how far its own file has run, which is the same from most entries."""
        key = link, reached.get(link.target)
        if key not in self._missing:
            self._missing[key] = list(self._too_early(link, reached))
        return self._missing[key]

    def _too_early(self, link: Link, reached: RunUpTo) -> Iterator[Occurrence]:
        """The places at which an importer needs what its import does not have yet."""
        document, written, target = link.document, link.written, self._document_at(link.target)
        if target is None or target.path not in reached:
            return
        if receiver := _name_of_the_module(link):
            names = (each.name for each in _at_the_top(target)) if reached[target.path] < _AT_ITS_END else ()
            late = [name for name in dict.fromkeys(names) if self._is_undefined(target, name, reached, is_called=False)]
            places = (each for name in late for each in document.occurrences(name))
            yield from self._run_at_load(each for each in places if each.receiver == receiver)
            return
        modules = {each.taken for each in self._links_of(link.path) if each.written == written}
        for index, (name, offset) in enumerate(zip(written.names, written.name_offsets, strict=True)):
            if index in modules or not self._is_undefined(target, name, reached, is_called=True):
                continue
            if imports_in_place(document):
                yield document.written(name, offset)
                continue
            uses = self._run_at_load(each for each in document.occurrences(name) if not each.receiver)
            yield from (each for each in uses if self._is_undefined(target, name, reached, is_called=each.role.called))

    def _is_undefined(self, module: Document, name: str, reached: RunUpTo, *, is_called: bool, depth: int = 0) -> bool:
        """A function is there before its module has run, but what it reads of that module is not."""
        at = reached.get(module.path, _AT_ITS_END)
        if imports_in_place(module):
            return at < _AT_ITS_END and _is_bound_after(module, name, at)
        if declared := [each for each in _at_the_top(module) if each.name == name]:
            is_hoisted = any(each.kind in _HOISTED for each in declared)
            return at == _AT_ITS_IMPORTS and (not is_hoisted or (is_called and _reads_its_module(module, name)))
        for link in self._links_of(module.path) if depth < _MAX_REEXPORTS else ():
            home = self._document_at(link.target)
            if home and (name in link.written.names or link.written.takes_all):
                is_still_to_load = (
                    at == _AT_ITS_IMPORTS and home.path not in reached and not self._has_passed(link, reached)
                )
                further = {**reached, home.path: _AT_ITS_IMPORTS} if is_still_to_load else reached
                if self._is_undefined(home, name, further, is_called=is_called, depth=depth + 1):
                    return True
        return False

    def _has_passed(self, link: Link, reached: RunUpTo) -> bool:
        """Whether an import stands before the one at which its file waits. One outside the cycle leaves no trace."""
        waits_at = (each for each in self._links_of(link.path) if reached.get(each.target) == _AT_ITS_IMPORTS)
        return any(link.written.offset < each.written.offset for each in waits_at)


def _name_of_the_module(link: Link) -> str:
    """What its importer writes before the names of the file, if it imports that as a whole."""
    written = link.written
    if link.taken is not None:
        return written.names[link.taken]
    if written.alias or written.names or not imports_in_place(link.document):
        return written.alias
    return written.module.rpartition(".")[2]


def _at_the_top(document: Document) -> Iterator[Declaration]:
    return (each for each in document.facts.declarations if each.name and not (each.containers or each.scope))


def _reads_its_module(module: Document, function: str) -> bool:
    """Whether it, or a function of the module that it calls, uses a variable or a class of that."""
    top = list(_at_the_top(module))
    functions = {each.name for each in top if each.kind == "function"}
    others = {each.name for each in top if each.kind not in _HOISTED}
    called = [function]
    for name in called:
        for own in (each for each in top if each.name == name):
            for word in (functions | others).intersection(words_in(module.text[slice(*own.extent)])):
                places = [each for each in module.occurrences(word) if own.holds(module.path, each.start)]
                if any(each.role.declaration for each in places):
                    continue
                uses = [each.role for each in places if is_a_free_value(each.role) and runs_with(each.role) == own]
                if uses and word in others:
                    return True
                if word not in called and any(each.called for each in uses):
                    called.append(word)
    return False


def _is_bound_after(module: Document, name: str, offset: float) -> bool:
    """And not before, as it may be by an import of all names."""
    imports = module.facts.imports
    bound = [each.offset for each in _at_the_top(module) if each.name == name]
    bound += (each.offset for each in imports if each.is_eager and name in (*each.names, each.alias, each.module))
    may_be_bound = (each.offset for each in imports if each.takes_all or name in (*each.names, each.alias, each.module))
    return bool(bound) and min([*bound, *may_be_bound]) >= offset


def _is_live(link: Link) -> bool:
    """A compiler drops an import whose names are used only as types. One that is passed on is written once."""
    written = link.written
    names = list(filter(None, [*written.names, written.alias, written.default_name]))
    places = [each for name in names for each in link.document.occurrences(name)]
    return len(places) == len(names) or any(map(is_a_value, link.document.roles_at([each.span for each in places])))
