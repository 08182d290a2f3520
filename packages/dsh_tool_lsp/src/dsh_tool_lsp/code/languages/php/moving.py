"""A class that moves changes its namespace. A `require` is a path like any other."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.php.namespaces import Renamespacing, classes_of, in_namespace, namespace_of
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.respellings import cut_from_list, cut_out, put_below
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, innermost
from dsh_tool_lsp.code.languages.values import Sort

_NO_CLASSES = str.split("self static parent mixed object iterable callable void never null false true")
_IN_A_COMMENT = re.compile(r"(?<![\w\\$])\\?[A-Z][\w\\]*")
_Item = Mapping[str, Snippet]


class PhpMoving(Moving):
    is_known = True

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        plan = move.learnt(Renamespacing)
        for sheet in map(move.read, paths):
            name, new_name = (
                os.path.basename(each).removesuffix(".php") for each in (sheet.path, move.files[sheet.path])
            )
            if name != new_name and name in classes_of(sheet) and namespace_of(sheet):
                raise Unmovable(f"a file bears the name of its class; rename {name} to {new_name}, which moves it too")
            has_functions = any(
                each.sort is Sort.FUNCTION and each.name and not each.is_member for each in sheet.declarations
            )
            if sheet.path in plan.new_namespaces and (has_functions or len(sheet.captured("package")) > 1):
                raise Unmovable(f"{move.name_of(sheet.path)} has more than the classes of one namespace")

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        return (each.rpartition("\\")[2] for each in move.learnt(Renamespacing).classes)

    def dotted_names(self, paths: Sequence[str], move: Relocation) -> Iterable[DottedName]:
        return (DottedName(old, new) for old, new in move.learnt(Renamespacing).classes.items())

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        plan, old = move.learnt(Renamespacing), namespace_of(sheet)
        new, items, needed = plan.new_namespaces.get(sheet.path, old), sheet.matches("item"), set[str]()
        aliases = {each.get("alias", each["name"]).text.rpartition("\\")[2]: _full_name(each) for each in items}
        if new != old:
            yield sheet.captured("package")[0].becomes(new)
        for word in _class_names(sheet, plan, move):
            first, _, rest = word.text.partition("\\")
            if first in aliases and not rest:
                continue
            before, after = (
                in_namespace(aliases.get(first, in_namespace(each, first) if first else ""), rest)
                for each in (old, new)
            )
            if (meant := plan.classes.get(before, before)) == after:
                continue
            if rest:
                yield word.becomes(f"\\{meant}")
            else:
                needed.add(meant)
        if needed and len(sheet.captured("package")) != 1:
            raise Unmovable(f"{move.name_of(sheet.path)} would need an import, and has not just one namespace")
        yield from _imports(sheet, new, plan, [f"use {each};" for each in sorted(needed)])


def _full_name(item: _Item) -> str:
    return in_namespace(item["prefix"].text if "prefix" in item else "", item["name"].text)


def _class_names(sheet: Sheet, plan: Renamespacing, move: Relocation) -> Iterator[Snippet]:
    """In code, and in the types of its comments. There a word counts only if the project has such a class."""
    statements = sheet.captured("statement")
    for word in sheet.captured("word"):
        if word.text.lower() not in _NO_CLASSES and not innermost(statements, word):
            yield word
    for comment in sheet.captured("comment"):
        for match in _IN_A_COMMENT.finditer(sheet.text, comment.start, comment.end):
            word = Snippet(*match.span(), match[0])
            is_beside = os.path.join(os.path.dirname(sheet.path), f"{word.text}.php") in move.listed
            is_moved = not plan.classes.keys().isdisjoint([word.text[1:], in_namespace(namespace_of(sheet), word.text)])
            if (is_beside or is_moved) and sheet.role_of(word).embedded:
                yield word


def _imports(sheet: Sheet, namespace: str, plan: Renamespacing, added: list[str]) -> Iterator[Respelling]:
    """One of a class that comes to lie beside the file goes. One that leaves its group gets a line of its own."""
    kept = []
    for statement in sheet.captured("statement"):
        items, dropped = [each for each in sheet.matches("item") if each["statement"] == statement], []
        for item in items:
            old = _full_name(item)
            new, prefix = plan.classes.get(old, old), f"{item['prefix'].text}\\" if "prefix" in item else ""
            is_touched = new != old or sheet.path in plan.new_namespaces
            if is_touched and new.rpartition("\\")[0] == namespace and "alias" not in item:
                dropped.append(item["item"])
            elif new != old and new.startswith(prefix):
                yield item["name"].becomes("\\" * item["name"].text.startswith("\\") + new.removeprefix(prefix))
            elif new != old:
                dropped.append(item["item"])
                added.append(f"use {new}{item['item'].text.removeprefix(item['name'].text)};")
        if len(dropped) == len(items):
            yield cut_out(sheet, statement.start, statement.end)
        else:
            kept.append(statement)
            yield from cut_from_list(sheet, [each["item"] for each in items], dropped)
    if added and (kept or sheet.captured("opening")):
        yield put_below(sheet, kept[-1], added) if kept else _after_the_namespace(sheet, added)
    elif added:
        start = sheet.captured("statement")[0].start
        yield Respelling(start, start, "".join(f"{each}\n" for each in added))


def _after_the_namespace(sheet: Sheet, lines: Sequence[str]) -> Respelling:
    name = sheet.captured("package")[0]
    end = name.end + len(re.split(r"(?<=[;{])", sheet.text[name.end :], maxsplit=1)[0])
    return Respelling(end, end, "\n" + "".join(f"\n{each}" for each in lines))
