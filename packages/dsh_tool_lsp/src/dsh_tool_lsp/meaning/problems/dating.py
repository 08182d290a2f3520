"""Sorting the problems of one check by their age. All of it blocks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache, cached_property

from dsh_lsp.kit.threads import Checkpoint
from dsh_lsp.model.checking import Checked
from dsh_tool_lsp.code.languages.values import Import
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.loading.for_types import names_bound_by
from dsh_tool_lsp.meaning.problems.ages import FileState, fault_of_import, older_ones, says, stripped_lines
from dsh_tool_lsp.meaning.problems.history import Past
from dsh_tool_lsp.meaning.problems.outcomes import Aged, Outcome
from dsh_tool_lsp.meaning.problems.records import Finding
from dsh_tool_lsp.meaning.problems.touched import Touched
from dsh_tool_lsp.states.compare import Difference, Edit

_FEW = 3


class Dating:
    def __init__(self, files: Files, changes: Difference, touched: Touched, outcome: Outcome) -> None:
        self._files, self._changes, self._touched, self._outcome = files, changes, touched, outcome
        self._lines, self._imports = cache(lambda document: stripped_lines(document.text)), cache(_imports_by_line)
        self._found: dict[str, list[Aged]] = defaultdict(list)
        for each in outcome.listed:
            self._found[each.path].append(each)
        self._heirs = {old.path: new for new, old in changes.moved_from.items()}
        self._donors: list[Document] = []
        """The earlier files that have lost a line on which a changed file now has a problem."""
        self._sources: dict[str, list[Document]] = {}
        """For a changed file with a faulty import, the earlier files from which a declaration has moved into it."""

    def wanted(self) -> dict[str, str]:
        """The files whose earlier problems it needs: the path that each had, and the one that it has now."""
        edits, server = self._changes.edits, self._outcome.server
        arrived = {self._text_of(each) for each in self._outcome.listed if each.path in edits} - {""}
        for edit in edits.values() if arrived else ():
            if edit.old and server in self._files.checkers_of(edit.path):
                lost = Counter(self._lines(edit.old)) - Counter(self._lines(edit.new) if edit.new else ())
                if not arrived.isdisjoint(lost):
                    self._donors.append(edit.old)
        self._sources = self._sources_of_moved_code()
        given = [*self._donors, *(each for some in self._sources.values() for each in some)]
        own = {old.path: path for path in self._found if (old := self._old_document(path))}
        return {each.path: each.path for each in given} | own

    def _sources_of_moved_code(self) -> dict[str, list[Document]]:
        edits = self._changes.edits
        takers = [each for path, each in edits.items() if any(map(self._fault_of_import, self._found.get(path, ())))]
        if not takers:
            return {}
        lost = {each.old: _top_names(each.old) - _top_names(each.new) for each in edits.values() if each.old}

        def sources_of(edit: Edit) -> list[Document]:
            gained = _top_names(edit.new) - _top_names(edit.old)
            return [document for document, names in lost.items() if not names.isdisjoint(gained)]

        return {each.path: sources_of(each) for each in takers}

    def dated(self, past: Past, check: Checkpoint) -> Outcome:
        """After `wanted`."""
        listed, older, counted = list[Aged](), list[Aged](), list[Aged]()
        spare, tied = self._spare(past), {place.line for some in self._touched.places.values() for place in some}
        edited = (each for path in self._changes.edits for each in self._found.get(path, ()))
        moved = spare.keys() & set(map(self._likeness, edited)) if spare else set()
        for path, found in self._found.items():
            check()
            had, doubt = self._had(path, found, past, moved)
            carried = self._carried_into(path, past)
            for index, each in enumerate(found):
                if index not in had:
                    has_moved = path in self._changes.edits and _take(spare, self._likeness(each))
                    was_carried = carried and self._fault_of_import(each) in carried
                    (older if has_moved or was_carried else listed).append(each)
                elif not doubt:
                    older.append(each)
                else:
                    (listed if each.line in tied or self._is_tied(each) else counted).append(each._replace(doubt=doubt))
        if len(counted) <= _FEW:
            listed += filter(self._writes_an_import, counted)
            counted = [each for each in counted if not self._writes_an_import(each)]
        if self._outcome.request.is_second_look:
            listed, older, counted = _without_known_noise(self._outcome.checked, listed, older), [], []
        return self._outcome._replace(listed=listed, older=older, counted=counted, failure_of_the_past=past.failure)

    def _had(
        self, path: str, found: Sequence[Aged], past: Past, moved: Collection[Hashable]
    ) -> tuple[Collection[int], str]:
        """The indexes of those that the file had before, and why they may be new all the same.

        One that has `moved` to another file excuses none that has taken its place.
        """
        old = self._old_document(path)
        if old is None:
            return (), ""
        earlier, doubt = past.files.get(old.path), past.doubts.get(old.path, "")
        if earlier is None:
            return range(len(found) if doubt else 0), doubt
        new, findings = self._files.document(path), [Finding.of(each.problem) for each in found]
        if (new.text, findings) == (old.text, earlier.findings):
            return range(len(found)), doubt
        imports = [self._imports(each) if path in self._changes.edits else {} for each in (new, old)]
        now = FileState(new.text, findings, self._touched.added, imports[0])
        gone = set(moved).difference(map(self._likeness, found)) if moved else ()
        stayed = [each for each in earlier.findings if not gone or self._likeness_in(old, each) not in gone]
        return older_ones(now, FileState(old.text, stayed, self._touched.removed, imports[1])), doubt

    def _carried_into(self, path: str, past: Past) -> set[Hashable]:
        """The faults of the imports that moved code may have needed. Its first file need not have lost them."""
        sources = self._sources.get(path, ())
        known = (each for each in sources if each.path in past.files and each.path not in past.doubts)
        faults = (fault_of_import(each, self._imports(one)) for one in known for each in past.files[one.path].findings)
        return set(filter(None, faults))

    def _fault_of_import(self, found: Aged) -> Hashable:
        return fault_of_import(Finding.of(found.problem), self._imports(self._files.document(found.path)))

    def _spare(self, past: Past) -> Counter[Hashable]:
        """The problems that have left their files, and may have gone with their code into another."""
        spare = Counter[Hashable]()
        for donor in self._donors:
            if donor.path in past.files and donor.path not in past.doubts:
                had = Counter(self._likeness_in(donor, each) for each in past.files[donor.path].findings)
                spare += had - Counter(
                    map(self._likeness, self._found.get(self._heirs.get(donor.path, donor.path), ()))
                )
        return spare

    def _likeness(self, found: Aged) -> Hashable:
        return self._likeness_in(self._files.document(found.path), Finding.of(found.problem))

    def _likeness_in(self, document: Document, finding: Finding) -> Hashable:
        """A message may name a type with its module, which is now another."""
        return says(finding, self._module_words), self._lines(document)[finding.line : finding.line + 1]

    @cached_property
    def _module_words(self) -> set[str]:
        return {word for path in self._changes.edits for word in words_in(self._files.name_of(path))}

    def _is_tied(self, found: Aged) -> bool:
        """Whether it is on a changed line, names a changed declaration, or lies in a file whose import has gone."""
        old, touched = self._old_document(found.path), self._touched
        is_on_a_new_line = found.path in self._changes.edits and not (old and self._text_of(found) in self._lines(old))
        is_about_one = any(
            word in touched.altered or word in touched.removed for word in words_in(found.problem.message)
        )
        return is_on_a_new_line or is_about_one or found.path in touched.orphans

    def _writes_an_import(self, found: Aged) -> bool:
        """Such a name may have changed in a package or in generated code. Not every language shows one."""
        document = self._files.document(found.path)
        imported = {name for each in document.facts.imports for name in names_bound_by(each)}
        imported.update(each.given for each in document.facts.renamings)
        return not document.language.modules.loading or not imported.isdisjoint(words_in(self._text_of(found)))

    def _text_of(self, found: Aged) -> str:
        line = found.line[1]
        return "".join(self._lines(self._files.document(found.path))[line : line + 1])

    def _old_document(self, path: str) -> Document | None:
        if path in self._changes.edits:
            return self._changes.former(path)
        return self._files.document(path)


def _without_known_noise(look: Checked, listed: Sequence[Aged], older: Sequence[Aged]) -> list[Aged]:
    """What a server said of working code before shows a gap in its set-up, such as a global that a runner gives.

    A message about a call need not name what is called, so two that are alike may have two causes.
    """
    said = {each.problem.message for each in older if look.kind_of(each.problem) != "calls"}
    return [each for each in listed if each.problem.message not in said]


def _imports_by_line(document: Document) -> Mapping[int, Import]:
    return {document.grid.position(each.offset).line: each for each in document.facts.imports}


def _top_names(document: Document | None) -> set[str]:
    return {each.name for each in document.facts.declarations if not each.parent} - {""} if document else set()


def _take(spare: Counter[Hashable], likeness: Hashable) -> bool:
    spare[likeness] -= 1
    return spare[likeness] >= 0
