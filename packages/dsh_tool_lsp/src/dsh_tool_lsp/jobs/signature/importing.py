"""The imports that the new parameters and their values need, taken from how the project imports those names."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from attrs import Factory, define

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.statements import Taken
from dsh_tool_lsp.code.languages.values import Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import binds, free_uses, names_in, top_declarations, top_imports
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.jobs.reshaping.imports import add_imports
from dsh_tool_lsp.states.manuscript import Manuscript


@define
class UnboundNames:
    """Those that some file writes only in the new text, and does not bind."""

    imported: dict[str, list[str]] = Factory(dict)
    """With the files that get an import of each."""
    unknown: list[str] = Factory(list)


class _Want(NamedTuple):
    document: Document
    """Today's."""
    uses: Sequence[Occurrence]
    """In the manuscript."""


async def import_what_is_new(files: Files, index: Index, manuscript: Manuscript, home: Document) -> UnboundNames:
    """`home` is the function's file, whose way to bind a name comes first."""
    found = UnboundNames()
    for name, wants in (await in_thread(lambda _: _wants(files, manuscript))).items():
        writers = (await index.writers([name], home.language)).items
        for want in wants:
            if taken := await asyncio.to_thread(_import_of, files, name, want, home, writers):
                await asyncio.to_thread(add_imports, manuscript, want.document.path, [taken], like=home)
                found.imported.setdefault(name, []).append(want.document.path)
            else:
                found.unknown.append(name)
    return found


def _wants(files: Files, manuscript: Manuscript) -> dict[str, list[_Want]]:
    """A name that is a local at one call is meant to be one at all. It blocks."""
    wants, of_locals = defaultdict[str, list[_Want]](list), set[str]()
    for path in manuscript.paths:
        today, document, seams = files.document(path), manuscript.document(path), manuscript.seams(path)
        for name in sorted(names_in(document, seams)):
            new = [each for each in document.occurrences(name) if any(lies_in(each.span, seam) for seam in seams)]
            uses = [each for each in free_uses(document, name) if each in new and _may_be_imported(each)]
            if any(each.local_declaration() and not each.role.declaration for each in new):
                of_locals.add(name)
            if uses and not (binds(document, name) or free_uses(today, name)):
                wants[name].append(_Want(today, uses))
    return {name: some for name, some in wants.items() if name not in of_locals}


def _may_be_imported(use: Occurrence) -> bool:
    """A plain word that stands alone is likelier to be a variable which the caller lacks."""
    if use.role.reserved or (use.role.text and not use.role.as_type):
        return False
    if use.after(1) == ".":
        return True
    is_no_variable = use.role.as_type or use.role.called or use.name[:1].isupper()
    return is_no_variable and not use.document.language.statements.is_builtin(use.name)


def _import_of(files: Files, name: str, want: _Want, home: Document, writers: Collection[Document]) -> Taken | None:
    """None unless the project has one way, or the language's library. It blocks."""
    document, language = want.document, want.document.language
    beside = (each for each in writers if os.path.dirname(each.path) == os.path.dirname(document.path))
    is_shared = language.statements.shares_names_in_folder or language.modules.declares_packages
    if not language.signatures.adds_imports or (is_shared and any(top_declarations(each, name) for each in beside)):
        return None
    for documents in ([home], writers):
        imported = [taken for each in documents for taken in _imported(files, name, each, document)]
        declared = [taken for each in documents if not is_shared and (taken := _declared(files, name, each, document))]
        for ways in (imported, declared):
            if len({each._replace(is_for_types=False) for each in ways}) == 1:
                return ways[0]._replace(is_for_types=ways[0].is_for_types and _needs_only_a_type(want))
        if imported or declared:
            return None
    return language.signatures.standard_import(name, is_qualifier=want.uses[0].after(1) == ".")


def _imported(files: Files, name: str, source: Document, importer: Document) -> list[Taken]:
    rebased = importer.language.statements.rebased
    some = (item.taken for statement, item in top_imports(source, name) if not statement.is_by_call)
    return [each._replace(module=rebased(each.module, source.path, importer.path, files.premises)) for each in some]


def _declared(files: Files, name: str, source: Document, importer: Document) -> Taken | None:
    declared, language = top_declarations(source, name), importer.language
    if not declared or not files.is_own(source.path):
        return None
    is_marked = language.statements.marks_type_imports(importer.path, importer.text, files.premises)
    module = language.moving.module_of(importer.path, source.path, "", files.premises)
    return Taken(module, name, is_for_types=is_marked and declared[0].sort is Sort.TYPE)


def _needs_only_a_type(want: _Want) -> bool:
    """An annotation may be evaluated too, unless the file says otherwise."""
    lazy = want.document.language.statements.lazy_types
    is_lazy = lazy is None or any(item.taken == lazy for _, item in top_imports(want.document, lazy.name))
    return all(each.role.as_type and (is_lazy or each.role.text) for each in want.uses)
