"""The queries over a project's files. A file is parsed only when a query needs it."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple, TypeVar

from dsh_lsp.kit.threads import Checkpoint, in_thread, joined_in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Found, Gap
from dsh_tool_lsp.code.index.resolver import Link, Resolver
from dsh_tool_lsp.code.index.saved import saved_facts
from dsh_tool_lsp.code.languages.catalogue import all_languages, last_extension
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.strings import file_names_in
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.languages.words import words_holding
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.code.source.facts import Unread

T = TypeVar("T")
_FEW_FILES, _QUICK_CHARACTERS = 20, 1 << 19
_FEW_PLACES, _MAX_ENDINGS = 4, 20
_UNKNOWN = Role()


class Roles(dict[Occurrence, Role]):
    """A place that was not reached in time has the role of which nothing is known."""

    def __missing__(self, place: Occurrence) -> Role:
        return _UNKNOWN


class Scope(NamedTuple):
    """A part of the project that a query can be about. `key` names it, so that its files are selected once."""

    key: Hashable
    holds: Callable[[str], object]


EVERYTHING = Scope(None, bool)


@cache
def _languages_that_respell() -> Sequence[Language]:
    return [each for each in all_languages() if each.names.spellings("someName")]


def _family(files: Files, language: Language, folder: str = "") -> Scope:
    def holds(path: str) -> bool:
        return files.language(path).family == language.family and (not folder or is_inside(path, folder))

    return Scope(("of family", language.family, folder), holds)


def _written_in(files: Files, language: Language) -> Scope:
    return Scope(("written in", language.name), lambda path: files.language(path) is language)


def _are_quick(grouped: Mapping[Document, Sequence[Occurrence]]) -> bool:
    """Whether finding the roles of some places takes less time than a trip to a thread."""
    if len(grouped) > _FEW_FILES:
        return False
    unknown = (each for some in grouped.values() for each in some if not each.document.has_role(each.start))
    first = list(islice(unknown, _FEW_PLACES + 1))
    return len(first) <= _FEW_PLACES and all(each.document.finds_roles_quickly for each in first)


class Index:
    """Each gap is also added to `gaps`, which are the call's. So none is lost by a caller that does not look."""

    def __init__(self, files: Files, gaps: set[Gap]) -> None:
        self._files, self._gaps = files, gaps
        self.served = Scope("served", files.server_for)

    def aside(self) -> "Index":
        """For a search that the answer does not rest on."""
        return Index(self._files, set())

    async def paths(self, scope: Scope) -> Found[str]:
        paths = await self._paths(scope)
        return self._found(sorted(paths), self._unlisted(scope))

    async def writing(self, words: Collection[str], scope: Scope, *, text_matters: bool = False) -> Found[Document]:
        """The files that may write one of the words, by path. Every file may write the empty word.

        A file that cannot be read is a gap if it is code or, with `text_matters`, any text.
        """
        files = self._files
        versions = await (await files.feed()).candidates(words, await self._paths(scope))

        def load(check: Checkpoint) -> Found[Document]:
            documents, gaps = [], self._unlisted(scope)
            for path in sorted(versions):
                check()
                read = files.at_version(path, versions[path])
                if isinstance(read, Document):
                    documents.append(read)
                elif any(map(read.may_hide, words)) and (files.is_code(path) or (text_matters and not read.binary)):
                    gaps.add(Gap(Cause.UNREAD, path, read.fault, read.is_too_large))
            return Found(documents, frozenset(gaps))

        is_quick = len(versions) <= _FEW_FILES and all(files.is_kept(*each) for each in versions.items())
        return self._found(*(load(lambda: None) if is_quick else await in_thread(load)))

    async def writers(self, words: Collection[str], language: Language) -> Found[Document]:
        """The same among the files of a language's family."""
        return await self.writing(words, _family(self._files, language))

    async def places(self, name: str, language: Language, *, text_matters: bool = False) -> Found[Occurrence]:
        """Every place where a name of a language is written, in all the text that the repository holds."""
        documents, gaps = await self.writing([name], EVERYTHING, text_matters=text_matters)
        for other in _languages_that_respell():
            if other.family == language.family or not set(other.extensions).isdisjoint(language.named_in):
                scope = _written_in(self._files, other)
                if await self._paths(scope):
                    more = await self.writing(other.names.spellings(name), scope)
                    documents, gaps = sorted({*documents, *more.items}, key=lambda each: each.path), gaps | more.gaps

        if sum(len(each.text) for each in documents) < _QUICK_CHARACTERS:
            return Found([place for each in documents for place in each.occurrences(name)], gaps)
        return Found(await joined_in_thread(lambda each: each.occurrences(name), documents), gaps)

    async def select(
        self,
        documents: Sequence[Document],
        pick: Callable[[Document], Iterable[T]],
        budget: Budget,
        may_have: Callable[[Document], bool] = lambda _: True,
    ) -> Found[T]:
        """What `pick` takes from the facts of each document. One that `may_have` none of it is not parsed."""

        def work(check: Checkpoint) -> Found[T]:
            items, gaps, unparsed = list[T](), set[Gap](), []
            for document in documents:
                check()
                if document.has_facts and not document.unread:
                    items += pick(document)
                elif not may_have(document):
                    continue
                elif document.unread:
                    cause = Cause.BUNDLE if document.unread is Unread.BUNDLE else Cause.UNREAD
                    gaps.add(Gap(cause, document.path, f"it is {document.unread.value}"))
                else:
                    unparsed.append(document)
            if unparsed:
                with saved_facts() as saved:
                    for document in unparsed:
                        check()
                        if budget.is_spent:
                            gaps.add(Gap(Cause.NO_TIME))
                            break
                        saved.fill(document)
                        items += pick(document)
            return Found(items, frozenset(gaps))

        if len(documents) <= _FEW_FILES and all(each.has_facts for each in documents):
            return self._found(*work(lambda: None))
        return self._found(*await in_thread(work))

    async def parsed(self, documents: Sequence[Document], budget: Budget) -> Found[Document]:
        """Those whose facts could be had."""
        return await self.select(documents, lambda each: [each], budget)

    async def declarations(self, documents: Sequence[Document], budget: Budget) -> Found[Declaration]:
        return await self.select(documents, lambda each: each.facts.declarations, budget)

    async def declared_in(self, documents: Sequence[Document], name: str, budget: Budget) -> Found[Declaration]:
        pick, may_have = partial(Document.declared, name=name), partial(Document.may_declare, name=name)
        found = await self.select(documents, pick, budget, may_have)
        return found._replace(items=sorted(found.items))

    async def declared(self, name: str, language: Language, budget: Budget) -> Found[Declaration]:
        """In the files of a language. A class that a comment declares is one too."""
        documents, gaps = await self._in_family([name], language)
        found = await self.declared_in(documents, name, budget)
        items = list(found.items)
        if language.inheritance.classes_are_annotated:
            annotated = await self.select(documents, lambda each: each.facts.annotated, budget)
            items += (each for each in annotated.items if each.name == name)
        return Found(items, gaps | found.gaps)

    async def declared_like(
        self, pieces: Sequence[str], documents: Sequence[Document], budget: Budget
    ) -> Found[Declaration]:
        """Those whose name holds one of the pieces, in any case."""
        lowered = [each.lower() for each in pieces]

        def pick(document: Document) -> Iterable[Declaration]:
            named = (each for each in document.facts.declarations if each.name and each.sort is not Sort.BLOCK)
            return (each for each in named if any(piece in each.name.lower() for piece in lowered))

        def may_have(document: Document) -> bool:
            text, syntax = document.text, document.language.syntax
            if not any(map(text.lower().__contains__, lowered)):
                return False
            return any(syntax.may_declare(text, *span) for span in words_holding(lowered, text))

        return await self.select(documents, pick, budget, may_have)

    async def heirs(self, names: Collection[str], language: Language, budget: Budget) -> Found[Declaration]:
        """All that may derive from the types of some names, at any remove and under any other name of those."""
        heirs, gaps, known = dict[Declaration, None](), frozenset[Gap](), set(names) - {""}
        newest = frozenset(known)
        while newest and Gap(Cause.NO_TIME) not in gaps:
            documents, unread = await self._in_family(newest, language)
            facts, unparsed = await self.select(documents, lambda each: [each.facts], budget)
            gaps |= unread | unparsed
            classes = (each for some in facts for each in (*some.declarations, *some.annotated) if each.bases)
            found = [each for each in classes if any(base.name in newest for base in each.bases)]
            heirs |= dict.fromkeys(found)
            renamed = {given for some in facts for original, given in some.renamings if original in newest}
            newest = frozenset(renamed.union(each.name for each in found if each.sort is Sort.TYPE) - known - {""})
            known |= newest
        return Found(list(heirs), gaps)

    async def importers(self, paths: Sequence[str], budget: Budget) -> Found[Link]:
        """The imports that may mean one of some files of a language. A new alias or link counts at once."""
        files, language = self._files, self._files.language(paths[0])
        resolver = await in_thread(lambda _: Resolver(files, paths))
        documents, gaps = await self._in_family(resolver.words, language)
        for folder in resolver.folders:
            below = await self.writing([""], _family(files, language, folder))
            documents = sorted({*documents, *below.items}, key=lambda each: each.path)
        found = await self.select(documents, resolver.links_of, budget)
        return Found(found.items, gaps | found.gaps)

    async def importers_of_data(self, paths: Collection[str], language: Language, budget: Budget) -> Found[Link]:
        """The same for files that are no code, and may be very many. Only what writes the name of one is parsed."""
        endings = sorted({(last_extension(path) or os.path.basename(path)).lstrip(".") for path in paths})
        documents, gaps = await self._in_family(endings[:_MAX_ENDINGS], language)

        def narrowed(_: object) -> tuple[list[Document], Resolver]:
            names = set(map(os.path.basename, paths))
            written = {each: names.intersection(file_names_in(each.text)) for each in documents}
            names = {name for some in written.values() for name in some}
            named = (path for path in paths if os.path.basename(path) in names)
            return [each for each in documents if written[each]], Resolver(self._files, named, language)

        naming, resolver = await in_thread(narrowed)
        found = await self.select(naming, resolver.links_of, budget)
        return Found(found.items, gaps | found.gaps)

    async def links(self, documents: Sequence[Document], paths: Collection[str], budget: Budget) -> Found[Link]:
        """The imports of some documents that may mean one of some files."""
        resolver = await in_thread(lambda _: Resolver(self._files, paths))
        return await self.select(documents, resolver.links_of, budget)

    async def roles(self, places: Iterable[Occurrence], budget: Budget) -> Roles:
        """The files are parsed in the order given. An unknown role rules nothing out, so this leaves no gap."""
        grouped = by_document(places)

        def of(document: Document) -> Iterable[tuple[Occurrence, Role]]:
            some = grouped[document]
            if budget.is_spent:
                some = [each for each in some if document.has_role(each.start)]
            return zip(some, document.roles_at([each.span for each in some]), strict=True)

        if _are_quick(grouped):
            return Roles(each for document in grouped for each in of(document))
        return Roles(await joined_in_thread(of, grouped))

    async def _in_family(self, words: Collection[str], language: Language) -> Found[Document]:
        """Without the files that have no declarations or imports to read, such as notebooks."""
        documents, gaps = await self.writers(words, language)
        return Found([each for each in documents if each.language.syntax.grammar], gaps)

    async def _paths(self, scope: Scope) -> frozenset[str]:
        return await (await self._files.feed()).project_files(scope.key, scope.holds)

    def _unlisted(self, scope: Scope) -> set[Gap]:
        listing = self._files.feeds[self._files.workspace].listing
        assert listing  # `_paths` has made it
        gaps = {Gap(Cause.UNREAD, folder, cause) for folder, cause in listing.unlisted.items()}
        left_out = filter(self._files.is_code, filter(scope.holds, listing.left_out))
        gaps.update(Gap(Cause.LEFT_OUT, path) for path in left_out)
        if listing.failure:
            detail = f"a tracked file that is also ignored is not known, as {listing.failure}"
            gaps.add(Gap(Cause.FAILED, detail=detail))
        return gaps

    def _found(self, items: Sequence[T], gaps: Iterable[Gap]) -> Found[T]:
        found = Found(items, frozenset(gaps))
        self._gaps |= found.gaps
        return found
