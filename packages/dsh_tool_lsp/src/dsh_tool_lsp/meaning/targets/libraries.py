"""Asking by the name of something that the project does not declare, and can import."""

import re
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import Location, LspError, Source
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import word_at
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import Definition
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import HERE, Probe
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.symbols.names import parse_name
from dsh_tool_lsp.meaning.targets.target import Target, target_at

# No path of the disk, which would lead a server out of the workspace.
_A_LIBRARY_S_NAME = re.compile(r"[@\\]?[\w$]+(?:(?:[./\\-]|::?)[\w$]+){0,12}")
_MAX_USES = 20


class InLibrary(NamedTuple):
    target: Target
    definitions: Sequence[Location]


async def in_a_library(inquiry: Inquiry, name: str) -> InLibrary | None:
    """As the first language knows it whose files write its first word, else as any other does."""
    name = name.strip("`'\" ").removesuffix("()")
    if not _A_LIBRARY_S_NAME.fullmatch(name):
        return None
    async for sample in _samples(inquiry.files, inquiry.index.aside(), inquiry.selection, words_in(name)[0]):
        probe = sample.language.modules.probe(name, sample.path, sample.text)
        try:
            found = await (
                _by_a_probe(inquiry.files, inquiry.servers, probe) if probe else _by_a_use(inquiry, name, sample)
            )
        except LspError as error:
            inquiry.remarks.warn(f"the libraries of {inquiry.files.name_of(sample.path)}: {cause_of(error)}")
            continue
        if found:
            return found
    return None


async def _samples(files: Files, index: Index, selection: Selection, word: str) -> AsyncIterator[Document]:
    """A file of each language. Beside one that imports the library, it resolves also where packages differ."""
    seen = {""}
    writers = (await index.writing([word], index.served)).items

    def may_import_it(document: Document) -> bool:
        places = document.occurrences(word)[:_MAX_USES]
        return any(document.language.modules.may_import(document.text, each.start) for each in places)

    likeliest = await in_thread(lambda _: [each.path for each in sorted(writers, key=may_import_it, reverse=True)])
    served = (await index.paths(index.served)).items
    for path in (*likeliest, *sorted(served, key=lambda each: "src" not in files.name_of(each))):
        if (family := files.language(path).family) not in seen and selection.wants(path):
            document = await in_thread(lambda _: files.document(path))  # noqa: B023
            if document.is_all_code and files.source(document):
                seen.add(family)
                yield document


async def _by_a_probe(files: Files, servers: Servers, probe: Probe) -> InLibrary | None:
    pieces = probe.text.split(HERE)
    language_id = files.language_id(probe.path)
    if language_id is None:
        return None
    source = Source(files.workspace, Path(probe.path), "".join(pieces), language_id, on_disk=False)
    grid, offset = Grid(source.text), 0
    for piece in pieces[:-1]:
        offset += len(piece)
        at = grid.position(offset)
        found = (await servers.ask(Definition(source, at))).locations
        if found := [each for each in found if files.path_of(each) != probe.path]:
            line = source.text[slice(*grid.span(at.line))]
            return InLibrary(Target(source, at, at.character + 1, line, word_at(line, at.character)), found)
    return None


async def _by_a_use(inquiry: Inquiry, name: str, sample: Document) -> InLibrary | None:
    """Where the project writes it, with its qualifier. It is taken only if all those places mean one file."""
    files, wanted = inquiry.files, parse_name(name)
    places = (await inquiry.index.aside().places(wanted.name, sample.language)).items
    qualifier = wanted.qualifiers[-1] if wanted.qualifiers else ""
    places = [each for each in places if each.before(len(qualifier) + 2).rstrip(".:>-").endswith(qualifier)]
    places = [each for each in places if each.document.language.family == sample.language.family][:_MAX_USES]
    answers = await inquiry.servers.definitions(places, inquiry.budget.half())
    found = {each: answers.at(each) for each in places if answers.at(each)}
    paths = {files.path_of(some[0]) or "" for some in found.values()}
    if len(paths) != 1 or files.is_own(paths.pop()):
        return None
    place = next(iter(found))
    return InLibrary(target_at(inquiry.files, place), found[place])
