"""The places that import a file. The index finds all that may, and the server says which do."""

import os
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.code.index.index import EVERYTHING, Importer
from dsh_tool_lsp.code.languages.record import module_word, stem_of
from dsh_tool_lsp.code.languages.values import Import, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import why_unanswered
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.servers import Answers

_LONGEST_LINE = 300
_STRING = re.compile(r"""["'`]([^"'`\s]+)["'`]""")


class _Sign(Enum):
    """What makes a place a candidate."""

    PATH = auto()
    """A relative import, which can mean nothing else."""
    MODULE = auto()
    """An import or a loader names a module as the file is named."""
    STRING = auto()
    """Some other string would mean the file, if it were imported."""
    NAME = auto()
    """An import takes a name that the file declares."""


class Imports(NamedTuple):
    direct: list[Occurrence]
    passed_on: list[Occurrence]
    """They take one of its names from another module."""
    possible: dict[Occurrence, Possible]


async def imports_of(job: Job, document: Document) -> Imports:
    signs = await _candidates(job, document)
    asked = [place for place, sign in signs.items() if sign is not _Sign.PATH]
    answers = await job.servers.definitions(asked, job.budget.most())
    found, by_name = Imports([], [], {}), list[Occurrence]()
    sure = {place for place, sign in signs.items() if sign is _Sign.PATH or _leads_to(answers, place, document)}
    sure_lines = {each.line for each in sure if signs[each] is not _Sign.NAME}
    for place, sign in signs.items():
        landed = map(job.files.line_of, answers.at(place))
        if place in sure or not sure_lines.isdisjoint(landed):  # a server may stop at a package's own import of it
            (by_name if sign is _Sign.NAME else found.direct).append(place)
        elif why := _doubt(job, answers, place, sign):
            found.possible[place] = why
    importing = {each.document for each in found.direct}
    has_modules = bool(document.language.modules.keys_of_file(document.path))
    lines = {each.line for each in found.direct}
    for place in by_name:
        if place.line not in lines and not (has_modules and place.document in importing):
            (found.passed_on if has_modules else found.direct).append(place)
        lines.add(place.line)
    for place in [each for each in found.possible if each.line in lines]:
        del found.possible[place]
    return found


async def _candidates(job: Job, document: Document) -> dict[Occurrence, _Sign]:
    path, language, budget = document.path, document.language, job.budget.half()
    importers = (await job.index.importers([path], budget)).items
    declared = await job.index.declarations([document], budget)
    names = {each.name for each in declared.items if each.name and not each.containers and not each.scope}
    names -= {each.name for each in declared.items if each.sort is Sort.NAMESPACE}
    word = max(re.findall(r"\w+", module_word(path)), key=len, default=module_word(path))
    keys = set(language.modules.keys_of_file(path))
    words = [word, *names]
    writing = await (job.index.writers(words, language) if language.family else job.index.writing(words, EVERYTHING))
    writers = [each for each in writing.items if each.path != path]

    def find(check: Checkpoint) -> tuple[dict[Occurrence, _Sign], list[Occurrence]]:
        places: list[Occurrence] = []
        signs = dict(sign for each in importers for sign in _signs_of(each, keys, word))
        for each in writers:
            check()
            places += each.occurrences(word)
            places += (at for name in names - {word} if name in each.text for at in each.occurrences(name)[:2])
        return signs, places

    signs, places = await in_thread(find)
    roles = await job.index.roles(places, job.budget.half())
    lines = {each.line for each in signs}
    for place in places:
        role, line = roles[place], _line_of(place)
        if place.line in lines or role.text == "a comment":
            continue
        is_loaded = bool(re.search(place.document.language.modules.loading, line))
        if place.name == word and (is_loaded or (role.imported and not keys)):
            signs[place] = _Sign.MODULE
        elif place.name == word and role.text and not role.imported and _names_it(place, line, keys):
            signs[place] = _Sign.STRING
        elif place.name in names and not role.text and (role.imported or place not in roles):
            signs[place] = _Sign.NAME
    return signs


def _signs_of(importer: Importer, keys: set[str], word: str) -> Iterator[tuple[Occurrence, _Sign]]:
    document, written = importer
    modules = document.language.modules
    is_exact = any(map(os.path.isabs, keys.intersection(modules.keys_of_import(document.path, written))))
    sign = _Sign.PATH if is_exact else _Sign.MODULE
    end = written.offset + len(written.module)
    if keys.isdisjoint(modules.keys_of_import(document.path, written._replace(names=()))):  # from shop import cart
        yield from ((each, sign) for each in [each for each in document.occurrences(word) if each.start >= end][:1])
    else:
        own = [each for each in document.occurrences(word) if written.offset <= each.start < end]
        yield own[-1] if own else importer.place, sign


def _line_of(place: Occurrence) -> str:
    return place.before(_LONGEST_LINE).rpartition("\n")[2] + place.name + place.after(_LONGEST_LINE).partition("\n")[0]


def _names_it(place: Occurrence, line: str, keys: set[str]) -> bool:
    """A bare word would be too many strings."""
    modules, path = place.document.language.modules, place.path
    strings = (each for each in _STRING.findall(line) if re.search(r"[./]", each))
    return any(not keys.isdisjoint(modules.keys_of_import(path, Import(each, 0))) for each in strings)


def _leads_to(answers: Answers, place: Occurrence, document: Document) -> bool:
    """Or to its stub."""
    names, paths = document.language.names, filter(None, answers.paths(place))
    return any(path == document.path or names.stub_of(path) == stem_of(document.path) for path in paths)


def _doubt(job: Job, answers: Answers, place: Occurrence, sign: _Sign) -> Possible | None:
    """None if the server has led elsewhere, or if a name alone made it a candidate."""
    if unanswered := why_unanswered(job, answers, place):
        return unanswered
    if sign is _Sign.NAME or any(path != place.path for path in answers.paths(place)):
        return None
    return Possible(Reason.PATH if sign is _Sign.STRING or not place.role.imported else Reason.IMPORT)
