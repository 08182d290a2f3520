"""TypeScript and JavaScript: how an import is written."""

import os
import re
from collections.abc import Sequence

from dsh_tool_lsp.code.languages.premises import Premises, folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import dotted_path_to, path_from
from dsh_tool_lsp.code.languages.statements import Manner, Statements, Taken, Taking
from dsh_tool_lsp.code.languages.typescript.specifiers import is_relative_module

_OF_MODULES = re.compile(r"(?m)^\s*(import|export)\b(?!\s*\()")
_OF_TYPES = re.compile(r"\b(import|export) type \{|[{,]\s*type \w+\s*[,}]")
_MAY_BE_ISOLATED = re.compile(
    r'"(verbatimModuleSyntax|isolatedModules|importsNotUsedAsValues)"|"extends"\s*:\s*\[?\s*"[^.]'
)
_OF_COMMON_JS = re.compile(r"\bmodule\.exports\b|(?m:^\s*exports\.\w+\s*=)")


class ScriptStatements(Statements):
    moves_declarations = lists_names = True
    export_word = "export "
    empty_module = "export {}"
    file_comments = r"(?s)///\s*<reference\b.*|/[/*]\**\s*(@ts-(no)?check|@jsx\w*|@flow|eslint-disable(?!-))\b.*"
    own_place = r"__(dirname|filename)"

    def may_serve_unnamed(self, taken: Taken, code: str) -> bool:
        """A tag may be compiled to a call of it."""
        return self.bound_by(taken) in ("React", "h") and ("</" in code or "/>" in code)

    def marks_type_imports(self, path: str, text: str, premises: Premises) -> bool:
        folders = [each for each in folders_above(path) if is_at_or_in(each, premises.top)]
        settings = (premises.read(each, "tsconfig*.json") for each in folders)
        near = text + premises.read(folders[0], "*.ts")
        return bool(_OF_TYPES.search(near)) or any(map(_MAY_BE_ISOLATED.search, settings))

    def rebased(self, module: str, old: str, new: str, premises: Premises) -> str:
        if not is_relative_module(module) or os.path.dirname(old) == os.path.dirname(new):
            return module
        return dotted_path_to(path_from(os.path.dirname(old), module), os.path.dirname(new))

    def import_text(self, some: Sequence[Taken], manner: Manner) -> str:
        first, (quote, ending, padding) = some[0], manner
        if first.how is Taking.NAME:
            taken = f"{{{padding}{', '.join(map(self.item_text, some))}{padding}}}"
        elif first.how is Taking.DEFAULT:
            taken = first.alias
        else:
            taken = f"* as {first.alias}" if first.alias else "*"
        words = ("export" if first.is_passed_on else "import") + (" type" if first.is_for_types else "")
        return f"{words} {taken} from {quote}{first.module}{quote}{ending}"

    def listed_text(self, name: str, alias: str, manner: Manner) -> str:
        if alias == "default":
            return f"export default {name}{manner.ending}"
        return f"export {{{manner.padding}{name} as {alias}{manner.padding}}}{manner.ending}"

    def whole_imports(self, module: str, like: Taken) -> Sequence[Taken]:
        last = module.rpartition("/")[2].partition(".")[0]
        name = re.sub(r"-(\w)", lambda match: match[1].upper(), last)
        return [Taken(module, alias=name, how=Taking.MODULE, is_for_types=like.is_for_types)] if name else []

    def why_apart(self, path: str, text: str, other: str, other_text: str | None) -> str:
        if any(_OF_COMMON_JS.search(each) and not _OF_MODULES.search(each) for each in (text, other_text or "")):
            return "a declaration cannot be moved out of CommonJS or into it"
        return "only one of them declares types alone" if (".d." in path[-6:]) != (".d." in other[-6:]) else ""
