"""The imports that a file must keep though it no longer writes their names."""

from collections.abc import Callable, Collection, Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.index.resolver import Link
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.statements import Taken
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import binds, free_uses
from dsh_tool_lsp.code.source.statements import ImportItem, import_items
from dsh_tool_lsp.jobs.reshaping.dropping import drop_unused_imports
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.states.manuscript import Manuscript

_LEND_NOTHING = ("struct", "enum", "type", "variable", "field", "class")


class Spared:
    """Of one file of today."""

    def __init__(
        self,
        files: Files,
        today: Document,
        links: Sequence[Link],
        writers: Sequence[Document],
        plain: Collection[Taken],
    ) -> None:
        self._files, self._today, self._links, self._writers, self._plain = files, today, links, writers, plain

    def drop_the_others(self, manuscript: Manuscript) -> None:
        """It blocks."""
        text = manuscript.document(self._today.path).text
        drop_unused_imports(self._files, manuscript, self._today.path, self._rule_for(text))

    def _rule_for(self, text: str) -> Callable[[ImportItem], bool]:
        statements = self._today.language.statements

        def is_kept(item: ImportItem) -> bool:
            may_serve = statements.may_serve_unnamed(item.taken, text) and item.taken not in self._plain
            return may_serve or (statements.offers_its_imports and self._is_taken_by_others(item))

        return is_kept

    def _is_taken_by_others(self, item: ImportItem) -> bool:
        """What a package's own file takes from its modules is for its users, seen or not."""
        modules, name = self._today.language.modules, item.bound
        if stem_of(self._today.path).endswith(tuple(modules.package_files)) and self._is_of_its_package(item.taken):
            return True
        for link in (each for each in self._links if each.taken is None):
            is_by_star = link.written.takes_all and free_uses(link.document, name) and not binds(link.document, name)
            if name in link.written.names or is_by_star:
                return True
        return bool(self.named_through_it(name))

    def _is_of_its_package(self, taken: Taken) -> bool:
        word = self._files.module_word(self._today.path)
        return taken.module.startswith(".") or word in taken.module.split(".")

    def named_through_it(self, name: str) -> list[Occurrence]:
        """Where other code, or a string in it, writes a name after this file's, or beside it in one call. It blocks."""
        receivers = {self._files.module_word(self._today.path), *(each.written.alias for each in self._links)} - {""}

        def is_through_it(place: Occurrence) -> bool:
            is_beside = any(place.before(len(each) + 3)[:-1] == f"{each}, " for each in receivers)
            is_prose = place.role.text == "a comment" or place.role.in_documentation
            return (place.receiver in receivers or (is_beside and bool(place.role.text))) and not is_prose

        places = (place for each in self._writers if each is not self._today for place in each.occurrences(name))
        return list(filter(is_through_it, places))


async def spared_in(inquiry: Inquiry, today: Document) -> Spared:
    files, statements = inquiry.files, today.language.statements
    links: Sequence[Link] = ()
    writers: Sequence[Document] = ()
    if statements.offers_its_imports:
        links = (await inquiry.index.importers([today.path], inquiry.budget.half())).items
        writers = (await inquiry.index.writers([files.module_word(today.path)], today.language)).items

    def doubtful(_: object) -> dict[Occurrence, Taken]:
        items = import_items(today)
        named = (each for each in items if each.taken.name and statements.may_serve_unnamed(each.taken, today.text))
        return {Occurrence(today, *each.name_span): each.taken for each in named}

    asked = await in_thread(doubtful)
    answers = await inquiry.servers.definitions(list(asked), inquiry.budget.half())

    def lends_nothing(place: Occurrence) -> bool:
        declared = [each and each.role.declaration for each in answers.landings(place)]
        return bool(declared) and all(each and each.kind in _LEND_NOTHING for each in declared)

    plain = await in_thread(lambda _: {taken for place, taken in asked.items() if lends_nothing(place)})
    return Spared(files, today, links, writers, plain)
