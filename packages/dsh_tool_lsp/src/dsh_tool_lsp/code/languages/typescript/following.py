"""What one script must say after a move."""

import os
import re
from collections.abc import Iterator

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, dotted_path_to, path_from
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, module_snippet
from dsh_tool_lsp.code.languages.typescript.aliases import PathAlias, aliases_for, aliases_of_package, is_dependency
from dsh_tool_lsp.code.languages.typescript.specifiers import (
    MeantFile,
    by_nearness,
    file_meant,
    is_relative_module,
    resolved,
    specifier_of,
    written_like,
)

_IN_A_COMMENT = re.compile(r"""(?:\{[^}\n]*\bimport\(|@import\b[^"'\n]*)["']([^"'\n]+)["']""")
_REFERENCE = re.compile(r"""///\s*<reference\s+path\s*=\s*["']([^"']+)""")
_BUNDLERS_ALIASES = ("@", "~", "$lib", "#")


class ScriptFollowing:
    def __init__(self, sheet: Sheet, move: Relocation) -> None:
        self._sheet, self._move = sheet, move
        self._folder, self._new_path = os.path.dirname(sheet.path), move.after(sheet.path)
        self._own_aliases = aliases_for(sheet.path, move.premises)
        self._aliases = self._own_aliases + [
            each for root in move.roots for each in aliases_of_package(root, move.premises)
        ]

    def __iter__(self) -> Iterator[Respelling]:
        sheet, patterns = self._sheet, self._sheet.captured("pattern")
        modules = {*map(module_snippet, sheet.imports), *sheet.captured("specifier"), *self._in_comments(_IN_A_COMMENT)}
        for snippet in sorted(modules.difference(patterns)):
            module, sign, query = snippet.text.partition("?")
            if new := self._module(module, snippet):
                yield snippet.becomes(new + sign + query)
        for snippet in (*sheet.captured("path"), *self._in_comments(_REFERENCE)):
            if not re.match(r"/|\w+:", snippet.text):
                yield snippet.becomes(self._path(snippet.text))
        yield from (self._pattern(each) for each in patterns if is_relative_module(each.text))

    def _in_comments(self, pattern: re.Pattern[str]) -> Iterator[Snippet]:
        for comment in self._sheet.captured("comment"):
            for match in pattern.finditer(self._sheet.text, comment.start, comment.end):
                yield Snippet(*match.span(1), match[1])

    def _path(self, written: str) -> str:
        """What it leads to need not exist, as a build may make it."""
        folder, target = os.path.dirname(self._new_path), path_from(self._folder, written)
        new = self._move.products[target].new if target in self._move.products else self._move.after(target)
        if path_from(folder, written) == new:
            return written
        spelled = dotted_path_to(new, folder) + "/" * written.endswith("/")
        return spelled if written.startswith(".") else spelled.removeprefix("./")

    def _pattern(self, snippet: Snippet) -> Respelling:
        """Its folder follows. Whether it picks a file that leaves that folder is known only when it runs."""
        fixed = re.split(r"[*{\[]", snippet.text)[0]
        fixed = fixed if path_from(self._folder, fixed) in self._move.folders else fixed[: fixed.rfind("/") + 1]
        folder = path_from(self._folder, fixed)
        leaving = (
            old for old, new in self._move.roots.items() if "**" not in snippet.text or not is_inside(new, folder)
        )
        if any(is_inside(each, folder) and each != self._sheet.path for each in leaving):
            self._move.caution(self._sheet, snippet, "the files of its old folder are loaded by a pattern")
        return snippet.becomes(self._path(fixed) + snippet.text[len(fixed) :])

    def _module(self, module: str, snippet: Snippet) -> str | None:
        move = self._move
        if built := self._built(module, snippet):
            return built
        meant = resolved(self._sheet.path, module, self._aliases, move.premises) or self._guessed(module, snippet)
        if meant is None:
            is_kept = not is_relative_module(module) or self._path(module) == module
            return None if is_kept else self._path(module)  # a server may still know what it means
        new = move.after(meant.file)
        if new == meant.file and not move.moves(self._sheet.path):
            return module
        is_whole = move.moves(meant.written) and meant.written != meant.file
        written = move.after(meant.written) if is_whole else written_like(meant, new)
        if meant.alias is None:
            is_same = path_from(os.path.dirname(self._new_path), module) == written
            return module if is_same else specifier_of(self._new_path, written, (), move.afterwards)
        if "*" not in meant.alias.pattern:
            return module  # the setting follows
        own = aliases_for(self._new_path, move.afterwards)
        is_lost = meant.alias in self._own_aliases and meant.alias.pattern not in (each.pattern for each in own)
        aliases = [*([] if is_lost else [meant.alias]), *by_nearness(own)]
        moved = [each._replace(target=move.after(each.target)) for each in aliases]
        return specifier_of(self._new_path, written, moved, move.afterwards)

    def _built(self, module: str, snippet: Snippet) -> str | None:
        """For an import of what the build makes of a file that moves."""
        patterns = [each for each in self._aliases if "*" in each.pattern]
        for alias in [None] if is_relative_module(module) else patterns:
            path = alias.path_for(module) if alias else path_from(self._folder, module)
            for ending in ("", ".js") if path else ():
                product = self._move.products.get(f"{path}{ending}")
                if product and f"{path}{ending}" not in self._move.listed:
                    is_meant = product.is_sure or self._move.doubts.allows(self._sheet, snippet)
                    new, aliases = product.new.removesuffix(ending), [alias] if alias else []
                    return specifier_of(self._new_path, new, aliases, self._move.afterwards) if is_meant else None
        return None

    def _guessed(self, module: str, snippet: Snippet) -> MeantFile | None:
        """A bundler's settings are code. So an alias that none of ours explains is told by the end of its path."""
        move, (first, _, rest) = self._move, module.partition("/")
        if not rest or is_relative_module(module) or is_dependency(module, self._sheet.path, move.premises):
            return None
        tops = dict.fromkeys(each for root in move.roots for each in folders_above(os.path.join(root, "_")))
        for top in (each for each in tops if is_at_or_in(each, move.premises.top)):
            written = path_from(top, rest)
            file = file_meant(written, move.premises)
            if file and move.moves(file):
                is_usual = first in _BUNDLERS_ALIASES and os.path.basename(top) in ("src", "lib")
                if (is_usual and is_inside(self._sheet.path, os.path.dirname(top))) or move.doubts.allows(
                    self._sheet, snippet
                ):
                    return MeantFile(file, written, PathAlias(f"{first}/*", os.path.join(top, "*")))
                break
        return None
