"""What a library's module or class offers."""

import asyncio
import os
from collections.abc import Collection, Sequence

from dsh_lsp import Position
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.index.resolver import links_on_disk
from dsh_tool_lsp.code.languages.values import Declaration, Import, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import is_prominent
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.targets.declared import landing_at
from dsh_tool_lsp.meaning.targets.libraries import InLibrary

_MAX_DEPTH = 3


async def offered_by(inquiry: Inquiry, library: InLibrary) -> list[Declaration]:
    """Each once, in the order of its files. What lies at the top comes before any member."""
    paths = list(filter(None, dict.fromkeys(inquiry.files.path_of(each) for each in library.definitions)))
    first, name = library.definitions[0], library.target.word
    landing = await in_thread(lambda _: landing_at(inquiry.files, first, name))
    own = landing.role.declaration if landing and landing.name == name and first.range.end != Position(0, 0) else None
    if own and own.sort is not Sort.NAMESPACE:
        declared = await _declared(inquiry.files, inquiry.index, inquiry.budget, paths)
        found = [own, *(each for each in declared if each.is_member and each.containers[-1:] == (own.name,))]
    else:
        found = await _of_modules(inquiry, paths, None, _MAX_DEPTH)
        found = [each for each in found if not (each.is_member and each.sort is Sort.VARIABLE)]
    user = str(library.target.source.path)
    once: dict[object, Declaration] = {}
    for each in found:
        is_hidden = inquiry.files.language(each.path).visibility.is_hidden(each, user)
        is_private = any(part.startswith("_") for part in (*each.containers[-1:], each.name))
        if each == own or not (is_hidden or (is_private and not each.is_constructor)):
            once.setdefault(each.identity, each)
    return sorted(once.values(), key=lambda each: each.is_member)


async def _declared(files: Files, index: Index, budget: Budget, paths: Sequence[str]) -> list[Declaration]:
    documents = await in_thread(lambda _: list(map(files.document, paths)))
    found = await index.declarations(documents, budget.most())
    return [each for each in found.items if each.scope is None and is_prominent(each)]


async def _of_modules(
    inquiry: Inquiry, paths: Sequence[str], names: Collection[str] | None, depth: int
) -> list[Declaration]:
    """With what a package's own file passes on from the modules below it. `names` are all that is wanted."""
    found = [
        each
        for each in await _declared(inquiry.files, inquiry.index, inquiry.budget, paths)
        if names is None or (*each.containers, each.name)[0] in names
    ]
    for path in paths if depth else ():
        is_a_package = inquiry.files.module_word(path) == os.path.basename(os.path.dirname(path))
        if not (is_a_package and inquiry.files.language(path).modules.needs_import):
            continue
        document = inquiry.files.document(path)
        imports = {_end_of(document, each): each for each in document.facts.imports}
        answers = await inquiry.servers.definitions(list(imports), inquiry.budget.half())
        links = await asyncio.to_thread(links_on_disk, inquiry.files, document)  # a server may not follow these
        for place, written in imports.items():
            landed = [each.target for each in links if each.written == written and each.taken is None]
            landed += (each or path for each in answers.paths(place))
            below = [each for each in landed if each != path and is_inside(each, os.path.dirname(path))]
            taken = set(written.names) & set(names or written.names) if written.names else names
            if below and (taken is None or taken):
                found += await _of_modules(inquiry, below[:1], taken, depth - 1)
    return found


def _end_of(document: Document, written: Import) -> Occurrence:
    end = written.offset + len(written.module)
    return Occurrence(document, end - 1, end)
