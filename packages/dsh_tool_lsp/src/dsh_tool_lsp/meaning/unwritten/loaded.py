"""A file that only a tool loads. That tool may look for any of its public names.

Nothing in a file says whether it is dead or loaded, so it takes evidence. Each kind has an example.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.index.resolver import Fit, Link
from dsh_tool_lsp.code.languages.strings import folders_before, goes_on_with_a_name
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.calls import is_in_a_loader
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.account.paths import is_our_configuration, is_prose
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.unwritten.needs import Ground
from dsh_tool_lsp.meaning.unwritten.picking import Picking

_WORDS = "may be looked up by a tool that loads its file"


class LoadedFiles:
    def __init__(self, files: Files, index: Index, picking: Picking) -> None:
        self._files, self._index, self._picking = files, index, picking
        self._evidence: dict[Document, Occurrence | None] = {}
        self._paths: dict[Document, Occurrence | None] = {}
        self._scanners: dict[str, Occurrence | None] = {}

    async def ground_for(self, own: Declaration, classes: Classes) -> Ground | None:
        home = self._files.document(own.path)
        if not await in_thread(lambda _: self._is_on_offer(own, home)):
            return None
        importers = [each for each in classes.seen(await self._picking.importers(own.path)) if self._counts(each)]
        takes_names = any(each.written.names or home.language.exposure.marks_exports for each in importers)
        if not takes_names and own.sort is Sort.VARIABLE and not own.owner and _is_unread(own, home):
            return Ground(_WORDS, self._files.occurrence_of(own))
        if home not in self._evidence:
            self._evidence[home] = None if importers else await self._evidence_for(home, classes)
        place = self._evidence[home]
        if not (place or importers) and await in_thread(lambda _: self._is_there_for_a_tool(own, home)):
            place = await self._path_in_settings(home, classes)
        return place and Ground(_WORDS, place)

    def _is_on_offer(self, own: Declaration, home: Document) -> bool:
        """A member is, if its class is and its file has no use of its own for that class. It blocks."""
        *_, top = ancestors(own)
        exposure = home.language.exposure
        if own.scope or not top.name or exposure.is_private(self._files.sight_of(top)):
            return False
        return own == top or (_is_unread(top, home) and exposure.is_open_to_libraries(self._files.sight_of(own)))

    def _is_there_for_a_tool(self, own: Declaration, home: Document) -> bool:
        """A path may also name a script, which calls its own functions, or what a package offers. It blocks."""
        is_offered = home.language.exposure.is_exported(self._files.sight_of(own), ())
        roles = (each.role for each in home.occurrences(own.name))
        is_used = any(not (role.text or role.imported or role.declaration) for role in roles)
        return not (is_used or is_offered or self._is_a_test(home))

    def _counts(self, link: Link) -> bool:
        """A test may import what only a tool loads."""
        return link.fit is not Fit.DOUBTFUL and not self._is_a_test(link.document)

    def _is_a_test(self, document: Document) -> bool:
        return document.language.testing.is_test_file(relative(document.path, self._files.workspace))

    async def _evidence_for(self, home: Document, classes: Classes) -> Occurrence | None:
        if self._is_a_test(home):
            return None
        return (
            await in_thread(lambda _: next(self._in_its_own_file(home), None))
            or await self._named_in_text(home, classes)
            or await self._folder_is_scanned(home, classes)
        )

    def _in_its_own_file(self, home: Document) -> Iterator[Occurrence]:
        """`gunicorn.conf.py`; `export default Page`; `project = "shop"` and `author = "Ann"`, which nothing reads."""
        name, language = relative(home.path, self._files.workspace), home.language
        if language.exposure.is_found_by_path(name) or language.testing.is_shared(name):
            yield Occurrence(home, 0, 0)
        yield from filter(None, map(home.name_at, home.facts.exported))
        variables = (each for each in home.facts.declarations if each.sort is Sort.VARIABLE and not each.parent)
        settings = [each for each in variables if _is_unread(each, home) and self._is_on_offer(each, home)]
        if len(settings) > 1 and not language.exposure.marks_exports:
            yield self._files.occurrence_of(settings[0])

    async def _named_in_text(self, home: Document, classes: Classes) -> Occurrence | None:
        """`plugins = ["shop.audit"]`. A module that says what it offers is named as a script, or for its users."""
        if home.language.exposure.marks_exports:
            return None
        places = classes.seen(await self._index.places(self._files.module_word(home.path), home.language))
        return await in_thread(lambda _: next((each for each in places if _names_a_module(each, home)), None))

    async def _path_in_settings(self, home: Document, classes: Classes) -> Occurrence | None:
        """`plugins = shop/audit.py`"""
        if home not in self._paths:
            stem = os.path.basename(home.path).partition(".")[0]
            importers = {each.document for each in classes.seen(await self._picking.importers(home.path))}
            places = classes.seen(await self._index.places(stem, home.language))
            paths = (each for each in places if each.document not in importers and _is_the_path_of(each, home))
            self._paths[home] = await in_thread(lambda _: next(paths, None))
        return self._paths[home]

    async def _folder_is_scanned(self, home: Document, classes: Classes) -> Occurrence | None:
        """`import_module(f"plugins.{name}")`"""
        *folders, _ = self._files.premises.parts_of(home.path)
        if folders and folders[-1] not in self._scanners:
            writers = classes.seen(await self._index.writers(folders[-1:], home.language))
            self._scanners[folders[-1]] = await in_thread(lambda _: _scanner(writers, folders[-1]))
        return self._scanners[folders[-1]] if folders else None


def _is_unread(declaration: Declaration, home: Document) -> bool:
    return len(home.occurrences(declaration.name)) == 1


def _names_a_module(place: Occurrence, home: Document) -> bool:
    """In a file of settings, or as the end of a string that is a name."""
    document = place.document
    if document is home or is_prose(place.path) or goes_on_with_a_name(document.text, place.end):
        return False
    if not document.language.syntax.grammar:
        return place.before(1) in ".\"' =" and place.after(1) in "\"'\r\n,"
    return place.after(1) in "\"'" and place.before(1) in ".\"'" and place.role.in_expression


def _is_the_path_of(place: Occurrence, home: Document) -> bool:
    """In a file of settings, or in a string that is no documentation."""
    text, name = place.document.text, os.path.basename(home.path)
    if place.document is home or is_prose(place.path) or is_our_configuration(place.path):
        return False
    if not text.startswith(name, place.start):
        return False
    if not PurePath(home.path).as_posix().endswith(f"/{folders_before(text, place.start)}{name}"):
        return False
    return not place.document.has_syntax or (place.role.text == "a string" and not place.role.in_documentation)


def _scanner(documents: Sequence[Document], folder: str) -> Occurrence | None:
    places = (each for document in documents for each in document.occurrences(folder))
    open_ended = (each for each in places if not goes_on_with_a_name(each.document.text, each.end))
    return next(filter(is_in_a_loader, open_ended), None)
