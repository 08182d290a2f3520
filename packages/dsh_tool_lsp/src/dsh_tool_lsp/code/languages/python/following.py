"""What one Python file must say after a move: its imports, and the uses of the modules that those bind."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import is_at_or_in
from dsh_tool_lsp.code.languages.python.naming import PACKAGE_FILE, absolute_name
from dsh_tool_lsp.code.languages.python.offering import implicit_submodules, is_taken_from, put_beside
from dsh_tool_lsp.code.languages.python.scopes import FileScopes, ImportEntry
from dsh_tool_lsp.code.languages.python.whereabouts import Attribute, Imported, ModuleNaming
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.respellings import cut_from_list
from dsh_tool_lsp.code.languages.relocating.sheets import Qualified, Respelling, Sheet, Snippet, joined


class ModuleFollowing:
    def __init__(self, sheet: Sheet, move: Relocation) -> None:
        self._sheet, self._move = sheet, move
        self._scopes, self._where = FileScopes(sheet), ModuleNaming(sheet, move)
        self._seen: set[tuple[str, Snippet | None]] = set()
        """The names whose uses have been followed, each with its scope."""

    def __iter__(self) -> Iterator[Respelling]:
        scopes = self._scopes
        for statement, module in scopes.modules.items():
            yield from self._from_import(statement, module, [each for each in scopes.entries if each.module == module])
        for entry in scopes.entries:
            if entry.module is None:
                yield from self._plain_import(entry)
        if os.path.basename(self._sheet.path) == PACKAGE_FILE:
            yield from implicit_submodules(self._sheet, self._move)

    def _from_import(self, statement: Snippet, module: Snippet, entries: Sequence[ImportEntry]) -> Iterator[Respelling]:
        where, meant = self._where, self._where.meant(module.text)
        if meant is None:
            return
        submodules = {
            each: meant.below(each.name.text) for each in entries if where.has_submodule(meant.module, each.name.text)
        }
        moving = [(meant, module), *((below, each.name) for each, below in submodules.items())]
        if not all(where.is_sure(*each) for each in [each for each in moving if where.moves(each[0].module)][:1]):
            return
        is_touched = where.moves(meant.module) or (meant.root is None and self._move.moves(self._sheet.path))
        own = where.name_of(where.after(meant.module), meant, module) if is_touched else module.text
        items, groups = dict[ImportEntry, str](), defaultdict[str, list[ImportEntry]](list)
        for entry in entries:
            source, items[entry] = own, entry.item.text
            if below := submodules.get(entry):
                package, name = os.path.split(where.after(below.module))
                if package != where.after(meant.module):
                    source = where.name_of(package, below, entry.name)
                items[entry], renames = self._item(entry, name)
                yield from renames
                yield from self._through(entry, below)
            groups[source].append(entry)
        yield from self._regrouped(statement, module, own, groups, items)

    def _regrouped(
        self,
        statement: Snippet,
        module: Snippet,
        own: str,
        groups: dict[str, list[ImportEntry]],
        items: dict[ImportEntry, str],
    ) -> Iterator[Respelling]:
        """The statement keeps one group of its items, and each other group gets a statement of its own."""

        def written(source: str) -> list[str]:
            texts = [items[each] for each in groups[source]]
            return [f"from {source} import {', '.join(texts)}"] if source else [f"import {each}" for each in texts]

        kept = own if own in groups or not groups else next(iter(groups))
        others = [line for source in groups if source != kept for line in written(source)]
        if kept:
            yield module.becomes(kept)
            yield from (each.item.becomes(items[each]) for each in groups.get(kept, ()))
            if dropped := [each.item for each in items if each not in groups[kept]]:
                yield from cut_from_list(self._sheet, [each.item for each in items], dropped)
        else:
            first, *rest = written(kept)
            others = rest + others
            yield statement.becomes(first)
        if others:
            yield put_beside(self._sheet, statement, others)

    def _item(self, entry: ImportEntry, name: str) -> tuple[str, list[Respelling]]:
        """The item that takes a module under its new name, and the uses that then change."""
        if name == entry.name.text:
            return entry.item.text, []
        if name == entry.bound:
            return name, []
        if entry.alias or not (self._scopes.is_free(name) and self._may_rename(entry)):
            return f"{name} as {entry.bound}", []
        return name, [each[0].becomes(name) for each in self._uses(entry)]

    def _uses(self, entry: ImportEntry) -> list[Qualified]:
        return self._scopes.uses(entry.bound, self._scopes.scope_of(entry.item))

    def _rivals(self, entry: ImportEntry) -> list[ImportEntry]:
        """The imports that bind its name in its scope, itself too."""
        scopes, scope = self._scopes, self._scopes.scope_of(entry.item)
        return [each for each in scopes.entries if each.bound == entry.bound and scopes.scope_of(each.item) == scope]

    def _may_rename(self, entry: ImportEntry) -> bool:
        scope = self._scopes.scope_of(entry.item)
        is_alone = len({each.module and each.module.text for each in self._rivals(entry)}) == 1
        is_offered = scope is None and is_taken_from(self._sheet, self._move, entry.bound)
        is_in_text = entry.module and self._scopes.is_in_text(entry.bound)  # a full name follows there by itself
        return is_alone and not (is_offered or is_in_text) and self._scopes.is_plain(entry.bound, scope)

    def _plain_import(self, entry: ImportEntry) -> Iterator[Respelling]:
        where, meant = self._where, self._where.meant(entry.name.text)
        if meant is None or meant.root is None or (where.moves(meant.module) and not where.is_sure(meant, entry.name)):
            return
        new = where.name_of(where.after(meant.module), meant, entry.name)
        bound = meant if entry.alias else Imported(os.path.join(meant.root, entry.bound), meant.root)
        if not entry.alias and where.moves(bound.module):
            head = where.name_of(where.after(bound.module), bound, entry.name)
            if head == entry.bound or (self._can_write(head) and self._may_rename(entry)):
                yield from (each[0].becomes(head) for each in self._uses(entry))
            elif bound == meant:
                new = f"{new} as {entry.bound}"
            else:
                raise self._taken(head, entry.name)
        yield entry.name.becomes(new if where.moves(meant.module) else entry.name.text)
        yield from self._through(entry, bound)

    def _can_write(self, name: str) -> bool:
        """Whether the first word of a full name is free, or means that already."""
        first = name.partition(".")[0]
        entries = [each for each in self._scopes.entries if each.bound == first]
        is_known = (
            entries and not self._scopes.assigned(first) and not any(each.module or each.alias for each in entries)
        )
        return bool(is_known) or self._scopes.is_free(first)

    def _taken(self, name: str, place: Snippet) -> Unmovable:
        cause = f"the file cannot say {name} in its place, as another name is in the way; give this import an alias"
        return Unmovable(cause, (self._sheet.path, place))

    def _through(self, entry: ImportEntry, bound: Imported) -> Iterator[Respelling]:
        """The uses that lead from a package to what leaves it, as `shop.cart.total` does."""
        where = self._where
        if not any(is_inside(each, bound.module) for each in self._move.roots):
            return
        if (key := (entry.bound, self._scopes.scope_of(entry.item))) in self._seen:
            return
        self._seen.add(key)
        package, needed, is_still_used = where.after(bound.module), set[str](), False
        for chain in self._uses(entry):
            count, moved = self._moved_part(chain, bound)
            if not count:
                is_still_used = True
                continue
            new = where.after(moved.module)
            name = where.name_of(new, moved._replace(root=where.root_after(moved)), chain[0])
            if is_inside(new, package):
                is_still_used = True
                yield joined(self._sheet, chain[1], chain[count]).becomes(absolute_name(new, package))
                is_beside = os.path.dirname(new) == os.path.dirname(moved.module)
                if not (is_beside or self._loads(moved.module)) and self._can_write(name):
                    needed.add(name)
            elif self._can_write(name):
                needed.add(name)
                self._move.thinned.add(self._sheet.path)
                yield joined(self._sheet, chain[0], chain[count]).becomes(name)
            else:
                raise self._taken(name, chain[0])
        loaded = [self._name_afterwards(each) for each in self._rivals(entry)]
        if is_still_used and not any(each.partition(".")[0] == entry.bound for each in loaded):
            needed.add(entry.bound)
        if missing := sorted(name for name in needed if not any(f"{each}.".startswith(f"{name}.") for each in loaded)):
            yield put_beside(self._sheet, entry.statement, [f"import {each}" for each in missing])

    def _loads(self, module: str) -> bool:
        """Whether a plain import of the file names a module in full."""
        meant = (self._where.meant(each.name.text) for each in self._scopes.entries if each.module is None)
        return any(each and is_at_or_in(each.module, module) for each in meant)

    def _name_afterwards(self, entry: ImportEntry) -> str:
        meant = None if entry.module or entry.alias else self._where.meant(entry.name.text)
        return self._where.name_of(self._where.after(meant.module), meant, entry.name) if meant else entry.bound

    def _moved_part(self, chain: Qualified, bound: Imported) -> tuple[int, Imported]:
        """The index of the part that names what moves, or zero."""
        reached = bound
        for index, part in enumerate(chain[1:], 1):
            attribute, reached = self._where.attribute(reached.module, part.text), reached.below(part.text)
            if attribute is Attribute.OTHER:
                break
            if self._where.moves(reached.module):
                is_kept = attribute is Attribute.OFFERED_MODULE and not self._loads(reached.module)
                return 0 if is_kept else index, reached
        return 0, bound
