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
from dsh_tool_lsp.code.languages.values import HERE, Probe
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.symbols.names import parse_name
from dsh_tool_lsp.meaning.targets.target import Target, target_at

# No path of the disk, which would lead a server out of the workspace.
_A_LIBRARY_S_NAME = re.compile(r"[@\\]?[\w$]+(?:(?:[./\\-]|::?)[\w$]+){0,12}")
_MAX_USES = 20


class InLibrary(NamedTuple):
    target: Target
    definitions: Sequence[Location]


async def in_a_library(job: Job, name: str) -> InLibrary | None:
    """As the first language knows it whose files write its first word, else as any other does."""
    name = name.strip("`'\" ").removesuffix("()")
    if not _A_LIBRARY_S_NAME.fullmatch(name):
        return None
    async for sample in _samples(job, re.findall(r"\w+", name)[0]):
        probe = sample.language.modules.probe(name, sample.path, sample.text)
        try:
            found = await (_by_a_probe(job, probe) if probe else _by_a_use(job, name, sample))
        except LspError as error:
            job.remarks.warn(f"the libraries of {job.files.name_of(sample.path)}: {cause_of(error)}")
            continue
        if found:
            return found
    return None


async def _samples(job: Job, word: str) -> AsyncIterator[Document]:
    """A file of each language. Beside one that imports the library, it resolves also where packages differ."""
    files, index, seen = job.files, job.index.aside(), {""}
    writers = (await index.writing([word], job.index.served)).items
    importing = re.compile(rf"\b(import|require|use|from)\b[^\n]*\b{re.escape(word)}\b|/{re.escape(word)}\"")
    likeliest = await in_thread(
        lambda _: [each.path for each in sorted(writers, key=lambda each: not importing.search(each.text))]
    )
    for path in (*likeliest, *sorted((await index.paths(job.index.served)).items, key=lambda each: "src" not in each)):
        if (family := files.language(path).family) not in seen and job.selection.wants(path):
            document = await in_thread(lambda _: files.document(path))  # noqa: B023
            if document.is_all_code and files.source(document):
                seen.add(family)
                yield document


async def _by_a_probe(job: Job, probe: Probe) -> InLibrary | None:
    files, pieces = job.files, probe.text.split(HERE)
    language_id = files.language_id(probe.path)
    if language_id is None:
        return None
    source = Source(files.workspace, Path(probe.path), "".join(pieces), language_id, on_disk=False)
    grid, offset = Grid(source.text), 0
    for piece in pieces[:-1]:
        offset += len(piece)
        at = grid.position(offset)
        found = (await job.servers.ask(Definition(source, at))).locations
        if found := [each for each in found if files.path_of(each) != probe.path]:
            line = source.text[slice(*grid.span(at.line))]
            return InLibrary(Target(source, at, at.character + 1, line, word_at(line, at.character)), found)
    return None


async def _by_a_use(job: Job, name: str, sample: Document) -> InLibrary | None:
    """Where the project writes it, with its qualifier. It is taken only if all those places mean one file."""
    files, wanted = job.files, parse_name(name)
    places = (await job.index.aside().places(wanted.name, sample.language)).items
    qualifier = wanted.qualifiers[-1] if wanted.qualifiers else ""
    places = [each for each in places if each.before(len(qualifier) + 2).rstrip(".:>-").endswith(qualifier)]
    places = [each for each in places if each.document.language.family == sample.language.family][:_MAX_USES]
    answers = await job.servers.definitions(places, job.budget.half())
    found = {each: answers.at(each) for each in places if answers.at(each)}
    paths = {files.path_of(some[0]) or "" for some in found.values()}
    if len(paths) != 1 or files.is_own(paths.pop()):
        return None
    place = next(iter(found))
    return InLibrary(target_at(job, place), found[place])
