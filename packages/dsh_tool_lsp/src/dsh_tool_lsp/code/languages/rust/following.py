"""What the paths of one Rust file must be after a module has moved."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from dsh_tool_lsp.code.languages.premises import is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.respellings import cut_from_list, cut_out, put_below
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, innermost, joined
from dsh_tool_lsp.code.languages.rust.crates import steps_down
from dsh_tool_lsp.code.languages.rust.declaring import ModuleMove, files_of_module
from dsh_tool_lsp.code.languages.rust.paths import Route, routes_of


class PathFollowing:
    def __init__(self, sheet: Sheet, moved: ModuleMove, move: Relocation) -> None:
        self._sheet, self._moved, self._move = sheet, moved, move
        self._routes = routes_of(sheet.path, moved, move)
        self._name, self._new_name = os.path.basename(moved.old), os.path.basename(moved.new)
        self._cut: list[tuple[Route, str]] = []
        """The items that leave their `use`, each with the path that it gets in a new one, if any."""

    def __iter__(self) -> Iterator[Respelling]:
        found = list[Respelling]()
        for route in self._routes.all:
            if modules := self._routes.modules_of(route):
                self._refuse_what_it_could_not_see(route, modules)
                found += self._through_it(route, modules) or self._out_of_it(route, modules)
                found += self._binding(route, modules)
        return self._regrouped(found)

    def _through_it(self, route: Route, modules: Sequence[str]) -> list[Respelling]:
        """For a path that names the module that moves."""
        moved, texts, skipped = self._moved, route.texts, len(route.prefix)
        index = next((at for at, each in enumerate(modules) if each == moved.old and texts[at] == self._name), -1)
        is_last = index == len(texts) - 1 and not (route.is_a_prefix or route.is_a_glob)
        is_imported = index == 0 and self._routes.binding_of(self._name, route.module) not in (None, route)
        if index < skipped or is_imported or (is_last and (route.use is None or self._has_a_namesake())):
            return []
        last, here = route.own[index - skipped], moved.after(route.module)
        if not moved.changes_parent:
            return [last.becomes(self._new_name)]
        if (
            is_last
            and here == os.path.dirname(moved.new)
            and not route.alias
            and self._bound_after(route) == self._new_name
        ):
            self._cut.append((route, ""))
            return [last.becomes(last.text)]
        is_stable = texts[0] != "super" or here == route.module
        for count in range(index, max(skipped, 1) - 1, -1) if is_stable else ():
            if is_at_or_in(moved.new, modules[count - 1]):
                steps = steps_down(moved.new, modules[count - 1])
                return [joined(self._sheet, route.own[count - skipped], last).becomes("::".join(steps))]
        is_below = is_at_or_in(moved.new, here) and modules[0] == os.path.join(route.module, texts[0])
        path = "::".join(steps_down(moved.new, here)) if is_below else self._in_full(moved.new, route)
        if route.prefix:
            self._cut.append((route, path))
        return [joined(self._sheet, route.own[0], last).becomes(path)]

    def _out_of_it(self, route: Route, modules: Sequence[str]) -> list[Respelling]:
        """For a path that climbs out of the module that moves."""
        moved, climbing = self._moved, list(takewhile(lambda each: each.text == "super", route.own))
        if route.prefix or not climbing or not moved.changes_parent or not is_at_or_in(route.module, moved.old):
            return []
        reached = modules[len(climbing) - 1]
        if is_at_or_in(reached, moved.old):
            return []
        if restriction := innermost(self._sheet.captured("restriction"), climbing[0]):
            return [restriction.becomes("pub(crate)")]
        is_the_parent = reached == os.path.dirname(moved.after(route.module))
        path = "super" if is_the_parent else self._in_full(reached, route)
        return [joined(self._sheet, climbing[0], climbing[-1]).becomes(path)]

    def _in_full(self, module: str, route: Route) -> str:
        head = route.texts[0]
        binding = self._routes.binding_of(head, route.module)
        head = binding.texts[0] if binding else head
        is_foreign = head == self._routes.library or not is_at_or_in(route.module, self._moved.crate)
        first = self._routes.library if is_foreign else "$crate" if head == "$crate" else "crate"
        return "::".join([first or "crate", *steps_down(module, self._moved.crate)])

    def _has_a_namesake(self) -> bool:
        """Whether its parent has a function of its name, which is what an import of that name is for."""
        moved = self._moved
        for sheet in map(self._move.read, files_of_module(os.path.dirname(moved.old), moved.crate, self._move)):
            is_declared = any(each.text == self._name for each in sheet.captured("function"))
            routes = routes_of(sheet.path, moved, self._move).all
            if is_declared or any(each.bound == self._name and each.texts.count(self._name) > 1 for each in routes):
                return True
        return False

    def _bound_after(self, route: Route) -> str:
        """An import that others may see keeps its name."""
        has_children = any(os.path.dirname(each) == route.module for each in self._move.listed)
        is_free = all(self._new_name not in (each.bound, each.texts[0]) for each in self._routes.all)
        is_seen = (route.use is not None and "visibility" in route.use) or has_children
        return self._new_name if is_free and not is_seen else self._name

    def _binding(self, route: Route, modules: Sequence[str]) -> Iterator[Respelling]:
        """For an import of the module itself, when that gets another name."""
        is_ours = route.bound == self._name and modules[-1] == self._moved.old and not route.alias
        if not is_ours or self._name == self._new_name or (route.texts[-1] != "self" and self._has_a_namesake()):
            return
        if self._bound_after(route) == self._name:
            yield Respelling(route.own[-1].end, route.own[-1].end, f" as {self._name}")
            return
        for each in self._routes.all:
            is_a_use = not each.prefix and each != route and each.texts[0] == self._name
            if is_a_use and self._routes.binding_of(self._name, each.module) == route:
                yield each.own[0].becomes(self._new_name)

    def _regrouped(self, found: Sequence[Respelling]) -> Iterator[Respelling]:
        """An item that leaves its list takes along what was to change in it."""
        sheet, leaving, added = self._sheet, set[Snippet](), defaultdict[Snippet, list[str]](list)
        for route, path in self._cut:
            assert route.use
            item = innermost(sheet.captured("item"), route.own[0]) or route.use["argument"]
            leaving.add(item)
            text = item.text
            for start, end, new in sorted((each for each in found if item.holds(Snippet(*each))), reverse=True):
                text = text[: start - item.start] + new + text[end - item.start :]
            if path:
                statement = route.use["statement"]
                added[statement].append(f"{sheet.text[statement.start : route.use['argument'].start]}{text};")
        lists = defaultdict[Snippet, list[Snippet]](list)
        for match in sheet.matches("item"):
            lists[match["items"]].append(match["item"])
        for whole in sorted(lists, key=lambda each: len(each.text)):  # a list that loses all goes itself
            if leaving.issuperset(lists[whole]):
                leaving.add(innermost([*sheet.captured("item"), *sheet.captured("argument")], whole) or whole)
        yield from (each for each in found if not innermost(leaving, Snippet(*each)))
        for whole, items in lists.items():
            if not innermost(leaving, whole):
                yield from cut_from_list(sheet, items, leaving)
        for use in sheet.matches("argument"):
            yield from self._statement(use["statement"], added[use["statement"]], is_gone=use["argument"] in leaving)

    def _statement(self, statement: Snippet, lines: Sequence[str], *, is_gone: bool) -> Iterator[Respelling]:
        sheet = self._sheet
        leads = [
            each.text
            for each in sheet.captured("lead")
            if not sheet.text[each.end : statement.start].strip() and each.end <= statement.start
        ]
        if is_gone:
            yield statement.becomes(lines[0]) if lines else cut_out(sheet, statement.start, statement.end)
        if others := lines[is_gone:]:
            yield put_below(sheet, statement, [line.strip() for each in others for line in (*leads, each)])

    def _refuse_what_it_could_not_see(self, route: Route, modules: Sequence[str]) -> None:
        """What is private to a module is seen only from within that."""
        moved, move = self._moved, self._move
        if not is_at_or_in(route.module, moved.old):
            return
        for index, module in enumerate(modules):
            if not is_at_or_in(os.path.dirname(moved.old), module) or is_at_or_in(moved.new, module):
                continue
            is_opened = route.is_a_glob and index == len(modules) - 1
            words = self._sheet.captured("word") if is_opened else [*route.prefix, *route.own][index + 1 : index + 2]
            for sheet in map(move.read, files_of_module(module, moved.crate, move)):
                private = {each["named"].text for each in sheet.matches("named") if "visibility" not in each}
                private.update(
                    each.bound
                    for each in routes_of(sheet.path, moved, move).all
                    if each.bound and each.use and "visibility" not in each.use
                )
                if is_opened:
                    private -= {each.bound for each in self._routes.all} | {
                        each.text for each in self._sheet.captured("named")
                    }
                if word := next((each for each in words if each.text in private - {self._name}), None):
                    cause = f"{word.text} is private to the module that it leaves; make that pub(crate) first"
                    raise Unmovable(cause, (self._sheet.path, word))
