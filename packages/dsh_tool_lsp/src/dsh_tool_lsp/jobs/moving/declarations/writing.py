"""The manuscript of a move of declarations. All of it blocks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise

from attrs import frozen

from dsh_tool_lsp.code.index.resolver import Resolver
from dsh_tool_lsp.code.languages.lines import comma_like
from dsh_tool_lsp.code.languages.statements import Taken, Taking
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import binds, free_uses, top_declarations, top_imports
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import import_items, listed_exports, marks_of
from dsh_tool_lsp.jobs.moving.declarations.cargo import Cargo, offered_as
from dsh_tool_lsp.jobs.moving.declarations.destination import arrival, begin_file
from dsh_tool_lsp.jobs.moving.declarations.importers import Redirection
from dsh_tool_lsp.jobs.moving.declarations.lateness import import_late
from dsh_tool_lsp.jobs.moving.declarations.needs import Needs, Requirement, still_missing, taken_from
from dsh_tool_lsp.jobs.moving.declarations.ungrouping import out_of_its_group
from dsh_tool_lsp.jobs.reshaping.dropping import cutting, drop_items
from dsh_tool_lsp.jobs.reshaping.imports import add_imports
from dsh_tool_lsp.jobs.reshaping.precedents import manner_of
from dsh_tool_lsp.jobs.reshaping.spared import Spared
from dsh_tool_lsp.states.manuscript import Excerpt, Manuscript, Rewrite


class Late(Enum):
    """Which of the new imports wait until they are needed, in the order in which that is tried."""

    NONE = auto()
    OF_THE_OLD_FILE = auto()
    """Those by which the moved code takes what it has left behind."""
    IN_THE_OLD_FILE = auto()
    """Those by which the old file takes the moved code."""
    OF_THE_PROJECT = auto()
    """All by which the moved code takes anything of the project."""


@frozen
class Writing:
    files: Files
    cargo: Cargo
    destination: str
    is_new: bool
    needs: Needs
    redirection: Redirection
    spared: Mapping[str, Spared]
    """For each file that may lose imports."""
    project: Resolver
    model: Document
    """A file whose imports show the manner, for one that has none."""

    def taken_back(self) -> list[Requirement]:
        """What the old file must import."""
        home = self.cargo.home
        if home.language.statements.shares_names_in_folder:
            return []
        listed = {each.name_span for each in listed_exports(home)}
        module = home.language.moving.module_of(home.path, self.destination, "", self.files.premises)
        uses = {name: [each for each in free_uses(home, name) if each.span not in listed] for name in self.cargo.names}
        staying = {name: [each for each in some if not self.cargo.holds(each)] for name, some in uses.items()}
        return [
            Requirement(name, taken_from(self.files, home, name, module), some)
            for name, some in staying.items()
            if some
        ]

    def is_loaded_by_home(self, late: Late) -> bool:
        """Whether the old file imports the new one as it loads."""
        return bool(self.taken_back()) and late is not Late.IN_THE_OLD_FILE

    def manuscript(self, late: Late, others: Mapping[str, Sequence[Rewrite]]) -> Manuscript:
        """`others` are further rewrites of today's files."""
        manuscript, home, destination = Manuscript(self.files), self.cargo.home, self.destination
        if self.is_new:
            begin_file(manuscript, destination, home)
        rewrites = defaultdict[str, list[Rewrite]](list)
        for path, some in (*others.items(), *self.redirection.rewrites.items()):
            rewrites[path] += some
        leaving = [each.span for each in listed_exports(home) if each.name in self.cargo.names]
        rewrites[home.path] += [*cutting(home, [*self.cargo.statements, *leaving]), *self._within(), *self._exports()]
        there = manuscript.document(destination)
        rewrites[destination] += [
            arrival(there, self.cargo, self.needs.names, list(self._text())),
            *self._listing(there),
        ]
        manuscript.rewrite(rewrites)
        self._import_needs(manuscript, late)
        back = self.taken_back()
        back = import_late(manuscript, home.path, back) if late is Late.IN_THE_OLD_FILE else back
        add_imports(manuscript, home.path, [each.taken for each in back], like=self.model)
        for path, taken, beside in self.redirection.additions:
            add_imports(manuscript, path, [taken], beside=beside, like=self.model)
        drop_items(manuscript, self.redirection.dropped)
        for spared in self.spared.values():
            spared.drop_the_others(manuscript)
        return manuscript

    def _text(self) -> Iterator[str | Excerpt]:
        """What stood close together stays so, as overloads do."""
        home, cargo = self.cargo.home, self.cargo
        statements, marks, manner = home.language.statements, marks_of(home), manner_of(self.model)
        unoffered = {each.name for each in self.taken_back() if not offered_as(home, each.name)}
        unoffered.update(each.name for each in listed_exports(home) if each.name in cargo.names and not each.alias)
        for (previous, span), statement in zip(pairwise([None, *cargo.spans]), cargo.statements, strict=True):
            assert span
            if previous:
                between = home.text[previous[1] : span[0]]
                yield f"\n{statements.gap}" if between.strip() else Excerpt(home.path, previous[1], span[0])
            top = marks.top_around(statement[0]) or statement
            names = {each.name for each in cargo.declarations if statement[0] <= each.offset < statement[1]}
            if not lies_in(top, statement):
                yield from out_of_its_group(home, span, statement, words_in(home.text[slice(*top)])[0])
            elif names & unoffered and statements.export_word and top not in marks.spans("exported"):
                yield Excerpt(home.path, span[0], statement[0])
                yield from (statements.export_word, Excerpt(home.path, statement[0], span[1]))
            else:
                yield Excerpt(home.path, *span)
        for each in (each for each in listed_exports(home) if each.name in cargo.names and each.alias):
            yield f"\n{statements.gap}{statements.listed_text(each.name, each.alias, manner)}"

    def _within(self) -> Iterator[Rewrite]:
        """What the moved code itself must say otherwise in its new place."""
        home, premises = self.cargo.home, self.files.premises
        for module, offset, *_ in (
            each for each in home.facts.imports if self.cargo.holds(home.written("", each.offset))
        ):
            if (rebased := home.language.statements.rebased(module, home.path, self.destination, premises)) != module:
                yield Rewrite(offset, offset + len(module), [rebased])
        qualified = {each["qualifier"][0] for each in marks_of(home).having("qualified")}
        for item, uses in self.needs.at_hand:
            is_whole = item.taken.how is Taking.MODULE or not binds(
                self.files.document(self.destination), item.taken.name
            )
            for use in uses:
                if is_whole and item.taken.how is not Taking.DEFAULT:
                    if use.start in qualified:
                        yield Rewrite(use.start, use.start + len(f"{item.taken.spelling}."))
                elif item.taken.name and item.taken.alias:
                    yield Rewrite(*use.span, [item.taken.name])

    def _exports(self) -> Iterator[Rewrite]:
        """The old file offers what the moved code needs of it."""
        home = self.cargo.home
        word, marks = home.language.statements.export_word, marks_of(home)
        declared = (each for name in self.newly_offered() for each in top_declarations(home, name))
        for start, _ in sorted(set(filter(None, (marks.top_around(each.offset) for each in declared)))):
            yield Rewrite(start, start, [word])

    def newly_offered(self) -> list[str]:
        return [
            each.name for each in self.needs.imports if each.is_of_home and not offered_as(self.cargo.home, each.name)
        ]

    def _listing(self, there: Document) -> Iterator[Rewrite]:
        """What the old file's list of exports had goes into the new one's, if that has one."""
        entries = [each for each in marks_of(there).having("listed") if "list" in each]
        had = {each.name for each in listed_exports(there)}
        for entry in (each for each in listed_exports(self.cargo.home) if each.name in set(self.cargo.names) - had):
            if entries:
                start, end = entries[-1]["listed"]
                parting = comma_like(there.text, start)
                yield Rewrite(end, end, [parting, self.cargo.home.text[slice(*entry.span)]])

    def _import_needs(self, manuscript: Manuscript, late: Late) -> None:
        destination, needs = self.destination, self.needs.imports
        if not self.is_new:
            there = self.files.document(destination)
            needs = list(still_missing(self.files, there, needs))
            for_types = (item for each in needs if each.name for _, item in top_imports(there, each.name))
            drop_items(manuscript, [Occurrence(there, *each.span) for each in for_types if each.taken.is_for_types])
        waiting = [each for each in needs if self._waits(each, late)]
        eager = [each for each in needs if each not in waiting]
        add_imports(manuscript, destination, [*self._lazy_types(), *(each.taken for each in eager)], like=self.model)
        if waiting:
            add_imports(manuscript, destination, [each.taken for each in import_late(manuscript, destination, waiting)])

    def _waits(self, need: Requirement, late: Late) -> bool:
        if late is Late.OF_THE_PROJECT:
            there = self.files.with_text(self.destination, "")
            return self.project.may_mean(there, need.taken.module)
        return late is Late.OF_THE_OLD_FILE and need.is_of_home

    def _lazy_types(self) -> list[Taken]:
        """Annotations that were not evaluated must not come to be."""
        home = self.cargo.home
        items = (item.taken for item in import_items(home))
        has_types = any(home.roles_in(each).spans("as.type") for each in self.cargo.spans)
        return [each for each in items if each == home.language.statements.lazy_types and has_types]
