"""A class that moves changes its package, and so what must import it and what it must import."""

import os
from collections.abc import Iterable, Iterator, Sequence

from dsh_tool_lsp.code.languages.java.packages import Repackaging, package_of, top_types
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.respellings import cut_out, put_below
from dsh_tool_lsp.code.languages.relocating.sheets import (
    Respelling,
    Sheet,
    Snippet,
    chains_in,
    innermost,
    joined,
    texts_of,
)
from dsh_tool_lsp.code.languages.values import Sort


class JavaMoving(Moving):
    is_known = True

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        for old in paths:
            name, new_name = (os.path.basename(each).removesuffix(".java") for each in (old, move.files[old]))
            if name != new_name and name in top_types(move.read(old)):
                raise Unmovable(f"a file bears the name of its class; rename {name} to {new_name}, which moves it too")
        plan = move.learnt(Repackaging)
        for (package, name), path in plan.types.items():
            if plan.file_of(plan.new_packages[path], name):
                raise Unmovable(f"{plan.new_packages[path]} has a {name} already")
            if service := next((each for each in move.listed if each.endswith(f"{os.sep}{package}.{name}")), None):
                move.caution(move.read(service), Snippet(0, 0, ""), "a file bears the full name of what moves")

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        plan = move.learnt(Repackaging)
        return [
            *(name for _, name in plan.types),
            *(package.rpartition(".")[2] for package, _ in plan.types if package),
        ]

    def dotted_names(self, paths: Sequence[str], move: Relocation) -> Iterator[DottedName]:
        plan = move.learnt(Repackaging)
        for (package, name), path in plan.types.items():
            if package:
                yield DottedName(f"{package}.{name}", f"{plan.new_packages[path]}.{name}".lstrip("."))
        yield from (DottedName(old, new, ()) for old, new in plan.emptied.items() if new)

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        plan, old = move.learnt(Repackaging), package_of(sheet)
        new, needless = plan.new_packages.get(sheet.path, old), []
        for match in sheet.matches("statement"):
            if "all" in match and match["name"].text in plan.emptied:
                yield match["name"].becomes(plan.emptied[match["name"].text])
            elif "all" not in match and "static" not in match:
                package, _, name = match["name"].text.rpartition(".")
                path = plan.file_of(package, name)
                if path and package != old and plan.new_packages.get(path, package) == new:
                    needless.append(match["statement"])
        yield from (cut_out(sheet, each.start, each.end) for each in needless)
        yield from _full_names(sheet, plan, needless)
        for offered in sheet.captured("offered"):
            if offered.text in plan.emptied:
                yield offered.becomes(plan.emptied[offered.text])
            elif any(offered.text == each for each, _ in plan.types):
                move.caution(sheet, offered, "a module offers its old package, and may not offer its new one")
        yield from _opening(
            sheet, new, [f"import {each};" for each in sorted(_needed(sheet, new, plan, move))], needless
        )


def _full_names(sheet: Sheet, plan: Repackaging, skipped: Sequence[Snippet]) -> Iterator[Respelling]:
    for chain in chains_in(sheet, "."):
        texts = texts_of(chain)
        for count in range(1, len(chain)):
            if (path := plan.types.get((".".join(texts[:count]), texts[count]))) and not innermost(skipped, chain[0]):
                if not plan.new_packages[path]:
                    raise Unmovable("nothing can be imported from the package with no name", (sheet.path, chain[0]))
                yield joined(sheet, chain[0], chain[count - 1]).becomes(plan.new_packages[path])


def _needed(sheet: Sheet, new_package: str, plan: Repackaging, move: Relocation) -> set[str]:
    """The full names of the types that it sees today with no import of their own, and then would not."""
    imports = sheet.matches("statement")
    opened = [each["name"].text for each in imports if "all" in each]
    known = {each["name"].text.rpartition(".")[2] for each in imports if "all" not in each}
    known.update(each.name for each in sheet.declarations if each.sort is Sort.TYPE)
    still_seen, needed = {new_package, *(plan.emptied.get(each, each) for each in opened)}, set[str]()
    for word in {each[0].text: each[0] for each in chains_in(sheet, ".") if each[0].text not in known}.values():
        homes = ((each, plan.file_of(each, word.text)) for each in (package_of(sheet), *opened))
        package, path = next((each for each in homes if each[1]), ("", None))
        if path is None or (package := plan.new_packages.get(path, package)) in still_seen:
            continue
        if not package or all(each.text != word.text for each in move.read(path).captured("public")):
            cause = "is not public" if package else "would lie in the package with no name"
            raise Unmovable(f"{word.text} {cause}, so another package could not use it", (sheet.path, word))
        needed.add(f"{package}.{word.text}")
    return needed


def _opening(sheet: Sheet, package: str, imports: Sequence[str], cut: Sequence[Snippet]) -> Iterator[Respelling]:
    """Its package line, and its new imports, each before the first that sorts after it."""
    opening, waiting = sheet.captured("opening"), list(imports)
    present = [each["statement"] for each in sheet.matches("statement") if "static" not in each]
    present = [each for each in present if each not in cut]
    for line in imports if present else ():
        later = next((each for each in present if each.text > line), None)
        yield Respelling(later.start, later.start, f"{line}\n") if later else put_below(sheet, present[-1], [line])
        waiting.remove(line)
    if not opening:
        blocks = [f"package {package};" if package else "", "\n".join(waiting)]
        yield from (Respelling(0, 0, f"{each}\n\n") for each in blocks if each)
        return
    if package != package_of(sheet):
        yield sheet.captured("package")[0].becomes(package) if package else opening[0].becomes("")
    if waiting:
        yield put_below(sheet, opening[0], ["", *waiting])
