"""Python: how an import is written."""

import builtins
import os
from collections.abc import Collection, Sequence

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.python.modules import PythonModules
from dsh_tool_lsp.code.languages.python.naming import (
    PACKAGE_FILE,
    absolute_name,
    import_name,
    is_module_name,
    module_at,
    search_root,
)
from dsh_tool_lsp.code.languages.statements import Manner, Statements, Taken, Taking


class PythonStatements(Statements):
    moves_declarations = imports_in_functions = offers_its_imports = lists_names = True
    guard, guard_needs = "TYPE_CHECKING", Taken("typing", "TYPE_CHECKING")
    lazy_types = Taken("__future__", "annotations")
    package_file = PACKAGE_FILE
    filler = "pass"
    gap = "\n\n"
    file_comments = r"#.*coding[:=].*|# *(mypy|pyright|ruff|flake8): *(?!ignore).*"
    own_place = r"__(name|file|package|spec)__|globals"

    def bound_by(self, taken: Taken) -> str:
        return super().bound_by(taken).partition(".")[0]

    def is_offered(self, taken: Taken) -> bool:
        return taken.module == "__future__" or taken.alias == (taken.name or taken.module)

    def is_builtin(self, name: str) -> bool:
        return hasattr(builtins, name)

    def rebased(self, module: str, old: str, new: str, premises: Premises) -> str:
        if not module.startswith("."):
            return module
        [meant] = PythonModules().keys_of_import(old, module)
        return import_name(new, f"{meant}.py", module, premises)

    def import_text(self, some: Sequence[Taken], manner: Manner) -> str:
        first = some[0]
        if first.how is Taking.MODULE:
            return f"import {self.item_text(first._replace(name=first.module))}"
        return f"from {first.module} import {'*' if first.how is Taking.ALL else ', '.join(map(self.item_text, some))}"

    def under_guard(self, guard: str, imports: Sequence[str]) -> str:
        return "\n    ".join([f"if {guard}:", *imports])

    def whole_imports(self, module: str, like: Taken) -> Sequence[Taken]:
        package, _, last = module.rpartition(".")
        if not package.strip("."):
            package = module[: len(module) - len(last)]
        from_its_package = [Taken(package, last)] if package and last else []
        by_its_name = [] if module.startswith(".") else [Taken(module, how=Taking.MODULE)]
        is_dotted = like.how is Taking.MODULE and not like.alias
        return by_its_name + from_its_package if is_dotted else from_its_package + by_its_name

    def full_name(self, path: str, premises: Premises) -> str:
        return absolute_name(module_at(path), search_root(path, premises))

    def star_takes(self, name: str, listed: Collection[str] | None) -> bool:
        return not name.startswith("_") if listed is None else name in listed

    def why_no_module(self, folder: str, parts: Sequence[str]) -> str:
        if odd := [each for each in parts if not is_module_name(each)]:
            return f'no import can name "{odd[0]}"'
        rival = (
            os.path.join(folder, parts[0], PACKAGE_FILE) if len(parts) == 1 else os.path.join(folder, f"{parts[0]}.py")
        )
        return f'another module is named "{parts[0]}"' if os.path.exists(rival) else ""

    def why_apart(self, path: str, text: str, other: str, other_text: str | None) -> str:
        return "only one of them is a stub" if path.endswith(".pyi") != other.endswith(".pyi") else ""
