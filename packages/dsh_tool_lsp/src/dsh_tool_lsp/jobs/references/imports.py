"""The places that import a file. The index finds all that may, and the server says which do."""

from enum import Enum, auto
from typing import NamedTuple

from dsh_lsp.kit.threads import Checkpoint, each_in_thread, in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import EVERYTHING, Index
from dsh_tool_lsp.code.index.resolver import Fit, Resolver
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.values import Role, Sort
from dsh_tool_lsp.code.languages.words import longest_word
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.calls import is_in_a_loader
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.account.unanswered import why_unanswered
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.servers import Answers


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


async def imports_of(inquiry: Inquiry, document: Document) -> Imports:
    signs = await _candidates(inquiry.files, inquiry.index, inquiry.budget, document)
    asked = [place for place, sign in signs.items() if sign is not _Sign.PATH]
    answers = await inquiry.servers.definitions(asked, inquiry.budget.most())
    found, by_name = Imports([], [], {}), list[Occurrence]()
    sure = {place for place, sign in signs.items() if sign is _Sign.PATH or _leads_to(answers, place, document)}
    sure_lines = {each.line for each in sure if signs[each] is not _Sign.NAME}
    for place, sign in signs.items():
        landed = map(inquiry.files.line_of, answers.at(place))
        if place in sure or not sure_lines.isdisjoint(landed):  # a server may stop at a package's own import of it
            (by_name if sign is _Sign.NAME else found.direct).append(place)
        elif why := _doubt(inquiry.files, answers, place, sign):
            found.possible[place] = why
    importing = {each.document for each in found.direct}
    has_modules = document.language.modules.needs_import
    lines = {each.line for each in found.direct}
    for place in by_name:
        if place.line not in lines and not (has_modules and place.document in importing):
            (found.passed_on if has_modules else found.direct).append(place)
        lines.add(place.line)
    for place in [each for each in found.possible if each.line in lines]:
        del found.possible[place]
    return found


async def _candidates(files: Files, index: Index, budget: Budget, document: Document) -> dict[Occurrence, _Sign]:
    path, language, budget = document.path, document.language, budget.half()
    importers = (await index.importers([path], budget)).items
    declared = await index.declarations([document], budget)
    names = {each.name for each in declared.items if each.name and not each.containers and not each.scope}
    names -= {each.name for each in declared.items if each.sort is Sort.NAMESPACE}
    module_word = files.module_word(path)
    word = longest_word(module_word) or module_word
    words = [word, *names]
    writing = await (index.writers(words, language) if language.family else index.writing(words, EVERYTHING))
    writers = [each for each in writing.items if each.path != path]

    def find(check: Checkpoint) -> tuple[dict[Occurrence, _Sign], list[Occurrence]]:
        places: list[Occurrence] = []
        signs = {each.place: _Sign.PATH if each.fit is Fit.SURE else _Sign.MODULE for each in importers}
        for each in writers:
            check()
            places += each.occurrences(word)
            places += (at for name in names - {word} if name in each.text for at in each.occurrences(name)[:2])
        return signs, places

    signs, places = await in_thread(find)
    roles = await index.roles(places, budget.half())
    lines, resolver = {each.line for each in signs}, await in_thread(lambda _: Resolver(files, [path]))

    def sign_of(place: Occurrence) -> _Sign | None:
        role = roles[place]
        if place.line in lines or role.text == "a comment":
            return None
        if place.name == word and (_is_loaded(place, role) or (role.imported and not language.modules.needs_import)):
            return _Sign.MODULE
        if place.name == word and role.text and not role.imported and _is_named_by_its_string(place, resolver):
            return _Sign.STRING
        if place.name in names and not role.text and (role.imported or place not in roles):
            return _Sign.NAME
        return None

    return signs | {place: sign for place, sign in (await each_in_thread(sign_of, places)).items() if sign}


def _is_loaded(place: Occurrence, role: Role) -> bool:
    """Where the syntax is not known, as in a macro, or was not read in time, its line must do."""
    document, is_unread = place.document, role == Role()
    if not is_unread and is_in_a_loader(place):
        return True
    line = document.text[slice(*document.grid.span(place.position.line))]
    return (is_unread or role.in_macro) and document.language.modules.may_load(line)


def _is_named_by_its_string(place: Occurrence, resolver: Resolver) -> bool:
    """A bare word would be too many strings."""
    string = place.document.string_around(place.start)
    return ("." in string or "/" in string) and resolver.may_mean(place.document, string)


def _leads_to(answers: Answers, place: Occurrence, document: Document) -> bool:
    """Or to its stub."""
    names, paths = document.language.names, filter(None, answers.paths(place))
    return any(path == document.path or names.stub_of(path) == stem_of(document.path) for path in paths)


def _doubt(files: Files, answers: Answers, place: Occurrence, sign: _Sign) -> Possible | None:
    """None if the server has led elsewhere, or if a name alone made it a candidate."""
    if unanswered := why_unanswered(files, answers, place):
        return unanswered
    if sign is _Sign.NAME or any(path != place.path for path in answers.paths(place)):
        return None
    return Possible(Reason.PATH if sign is _Sign.STRING or not place.role.imported else Reason.IMPORT)
