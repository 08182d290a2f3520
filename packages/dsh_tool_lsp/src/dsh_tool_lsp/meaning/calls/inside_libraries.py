"""Which functions of a library may come back to the project. No server is asked there, so this goes by names."""

import os
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.calls.sites import holder_of
from dsh_tool_lsp.meaning.inquiry import Inquiry


class LibraryInsides:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._index = inquiry, inquiry.index.aside()
        self._packages: dict[str, list[Document]] = {}
        self._levels: dict[Declaration, list[list[Declaration]]] = {}

    async def leading_to(self, member: Declaration, base: Declaration, depth: int) -> list[Declaration]:
        """At depth 0 those that call a member of `base` or take an object of it, then their callers, and so on.

        Only the first may lie in a file that does not write the name of `base`: namesakes would soon take in all.
        """
        documents, levels = await self._package_of(base), self._levels.setdefault(member, [])
        knowing = [each for each in documents if base.name in each.text]
        if not levels:
            levels.append([*await self._callers({member.name}, documents), *await self._takers(base, knowing)])
        while len(levels) <= depth:
            followed = {member.name, *(each.name for level in levels[:-1] for each in level)}
            names = {each.name for each in levels[-1] if not each.is_constructor} - followed
            levels.append(await self._callers(names, knowing))
        return levels[depth]

    async def above(self, heir: Declaration, names: Collection[str]) -> list[Declaration]:
        """The classes of its package that bear the names of some of its bases, then those of their bases, and so on."""
        documents, found = await self._package_of(heir), list[Declaration]()
        waiting = list(names)
        for name in waiting:
            writers = [each for each in documents if name in each.text]
            declared = (await self._index.declared_in(writers, name, self._inquiry.budget)).items
            found += (classes := [each for each in declared if each.sort is Sort.TYPE])
            waiting += sorted({base.name for each in classes for base in each.bases}.difference(waiting))
        self._inquiry.budget.check()
        return found

    async def _callers(self, names: Collection[str], documents: Sequence[Document]) -> list[Declaration]:
        places = await joined_in_thread(partial(apparent_calls, names), documents)
        roles = await self._index.roles(places, self._inquiry.budget)
        self._inquiry.budget.check()
        holders = (holder_of(role) for role in roles.values() if role.called and not role.text)
        return list(dict.fromkeys(each for each in holders if each and each.sort is Sort.FUNCTION))

    async def _takers(self, base: Declaration, documents: Sequence[Document]) -> list[Declaration]:
        declared = (await self._index.declarations(documents, self._inquiry.budget)).items
        self._inquiry.budget.check()
        return [each for each in declared if base.name in words_in(" ".join(each.parameters or ()))]

    async def _package_of(self, base: Declaration) -> list[Document]:
        if base.path not in self._packages:
            files = self._inquiry.files
            paths = await in_thread(lambda _: _files_of_package(files.document(base.path)))
            self._packages[base.path] = await joined_in_thread(lambda each: [files.document(each)], paths)
        return self._packages[base.path]


def apparent_calls(names: Collection[str], document: Document) -> list[Occurrence]:
    """Where a bracket follows one of some names. Nothing is parsed."""
    places = (place for name in names if f"{name}(" in document.text for place in document.occurrences(name))
    return [each for each in places if each.after(1) == "("]


def _files_of_package(member: Document) -> list[str]:
    """A package is a tree of folders that each have a file to stand for them, or one folder, or the file alone."""
    path, standing = Path(member.path), member.language.modules.package_files
    top = None
    for folder in path.parents:
        if not any(os.path.isfile(folder / f"{each}{path.suffix}") for each in standing):
            break
        top = folder
    if top:
        found = list(top.rglob(f"*{path.suffix}"))
    else:
        found = list(path.parent.glob(f"*{path.suffix}")) if member.facts.package else [path]
    return sorted(str(each) for each in found if not member.language.testing.is_test_file(each.name))
