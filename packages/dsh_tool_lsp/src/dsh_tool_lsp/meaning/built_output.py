"""What a project's build makes of its code, and git ignores. Other code may import that in place of the source."""

import os
from collections.abc import Collection

from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document


def is_built_output(files: Files, path: str) -> bool:
    return files.language(path).blind_spots.imports_built_output and files.is_own(path) and files.is_ignored(path)


def is_built_from(files: Files, built: Declaration, source: Declaration) -> bool:
    """A bundle has none of its sources' file names, so only the declarations are compared."""
    is_alike = (built.qualified, built.is_member) == (source.qualified, source.is_member)
    if not is_alike or built.scope or source.scope:
        return False
    return is_built_output(files, built.path) and files.is_own(source.path) and not files.is_ignored(source.path)


def imports_built_output(document: Document, listed: Collection[str]) -> bool:
    """Whether it imports a path at which the project has no file, be that built yet or not. It blocks."""
    if not document.language.blind_spots.imports_built_output:
        return False
    keys_of = document.language.modules.keys_of_import
    keys = {key for each in document.facts.imports for key in keys_of(document.path, each.module)}
    return any(not any(path.startswith(key) for path in listed) for key in filter(os.path.isabs, keys))
