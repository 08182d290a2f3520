"""What the files that use a declaration must say once it has moved. All of it blocks."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.index.resolver import Fit, Link, Resolver
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.statements import Taken, Taking
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import binds, free_uses, top_declarations, top_imports
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import ImportItem, ImportStatement, import_items, import_statements, marks_of
from dsh_tool_lsp.jobs.moving.declarations.cargo import Cargo
from dsh_tool_lsp.jobs.moving.declarations.needs import is_whole, taken_from
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.reshaping.dropping import uses_of
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, RuledOut, Verdict
from dsh_tool_lsp.states.manuscript import Rewrite


class Addition(NamedTuple):
    path: str
    taken: Taken
    beside: Occurrence | None


class Redirection:
    """It is worked out from today's files, and holds their offsets."""

    def __init__(self, files: Files, cargo: Cargo, destination: str, verdicts: Mapping[Occurrence, Verdict]) -> None:
        self._files, self._cargo, self._destination, self._verdicts = files, cargo, destination, verdicts
        self._home, self._offered = Resolver(files, [cargo.home.path]), cargo.offered
        self._other_names: set[str] = set()
        """Those that the old file has as a whole, under which another may pass it on."""
        self.rewrites: defaultdict[str, list[Rewrite]] = defaultdict(list)
        self.additions: list[Addition] = []
        self.dropped: list[Occurrence] = []
        self.followed: set[Occurrence] = set()
        """The imports and the qualified names that change."""
        self.unpatched: dict[Occurrence, Possible] = {}
        self.unqualified: set[str] = set()
        """The files that may no longer need their import of the old one."""

    def follow_imports(self, links: Iterable[Link]) -> None:
        for link in (each for each in links if each.taken is None and each.path != self._cargo.home.path):
            written = (each for each in import_statements(link.document) if each.module_span[0] == link.written.offset)
            for statement in written:
                if moved := [each for each in statement.items if self._is_moved(link, each)]:
                    self._follow_items(link.document, statement, moved)
                elif link.fit is not Fit.DOUBTFUL and any(each.taken.how is Taking.ALL for each in statement.items):
                    self._follow_star(link.document, statement)

    def _is_moved(self, link: Link, item: ImportItem) -> bool:
        name = "default" if item.taken.how is Taking.DEFAULT else item.taken.name
        verdict = self._verdicts.get(Occurrence(link.document, *item.name_span))
        if link.fit is Fit.DOUBTFUL:
            return name in self._offered and isinstance(verdict, Linked)
        return name in self._offered and (link.fit is Fit.SURE or not isinstance(verdict, RuledOut))

    def _module_for(self, document: Document, like: str) -> str:
        return document.language.moving.module_of(document.path, self._destination, like, self._files.premises)

    def _can_change(self, places: Collection[Occurrence]) -> bool:
        if all(can_be_patched(self._files, each) for each in places):
            self.followed.update(places)
            return True
        self.unpatched |= dict.fromkeys(places, Possible(Reason.UNPATCHED))
        return False

    def _follow_items(self, document: Document, statement: ImportStatement, moved: Sequence[ImportItem]) -> None:
        places = [Occurrence(document, *each.span) for each in moved]
        if not self._can_change(places):
            return
        if document.path == self._destination:
            self.dropped += places
            for item in moved:
                own = self._offered[item.taken.name or "default"]
                renamed = uses_of(document, item) if item.bound != own else ()
                self.rewrites[document.path] += (_renamed(each, own) for each in renamed)
            return
        module = self._module_for(document, statement.module)
        has_company = any(each.module == module and each.is_at_top for each in import_statements(document))
        if len(moved) == len(statement.items) and (statement.is_by_call or not has_company):
            self.rewrites[document.path].append(Rewrite(*statement.module_span, [module]))
        elif statement.is_by_call:
            raise invalid(f"one call loads it with other names, at {self._files.place(places[0])}; split that first")
        else:
            self.dropped += places
            self.additions += (Addition(document.path, each.taken._replace(module=module), places[0]) for each in moved)

    def _follow_star(self, document: Document, statement: ImportStatement) -> None:
        """A barrel passes on what it did. Any other file gets what it uses."""
        home, place = self._cargo.home, Occurrence(document, *statement.items[0].span)
        is_a_barrel = statement.is_passed_on or _is_a_package_file(document)
        names = [each for each in self._offered if each != "default" and not binds(document, each)]
        names = [each for each in names if is_a_barrel or free_uses(document, each)]
        names = [each for each in names if home.language.statements.star_takes(each, _listed_in(home))]
        if not names or document.path == self._destination or not self._can_change([place]):
            return
        module = self._module_for(document, statement.module)
        stars = (each for each in import_statements(document) if each.module == module and each.is_passed_on)
        is_covered = any(item.taken.how is Taking.ALL for each in stars for item in each.items)
        is_emptied = statement.is_passed_on and not _offers_more(self._cargo)
        if is_emptied and not is_covered:
            self.rewrites[document.path].append(Rewrite(*statement.module_span, [module]))
        elif is_emptied:
            self.dropped.append(place)
        for name in () if is_covered or is_emptied else names:
            is_for_types = (
                statement.is_for_types or taken_from(self._files, home, self._offered[name], module).is_for_types
            )
            taken = Taken(module, name, is_for_types=is_for_types, is_passed_on=statement.is_passed_on)
            self.additions.append(Addition(document.path, taken, place))

    def make_room(self) -> None:
        """The new file may have taken a name from any module that passes it on. It must have no other of that name."""
        there = self._files.document(self._destination)
        for name in self._cargo.names:
            rivals = list(map(self._files.occurrence_of, top_declarations(there, name)))
            for _, item in top_imports(there, name):
                place = Occurrence(there, *item.span)
                if isinstance(self._verdicts.get(Occurrence(there, *item.name_span)), Linked):
                    self.dropped.append(place)
                elif place not in self.dropped:
                    rivals.append(place)
            if rivals:
                raise invalid(f'"{name}" already means something else at {self._files.place(rivals[0])}')

    def follow_qualified(self, links: Collection[Link]) -> None:
        """The uses that write the old module before the name."""
        sure = {each.document for each, verdict in self._verdicts.items() if isinstance(verdict, Linked)}
        self._other_names = {self._files.module_word(self._cargo.home.path), *(each.written.alias for each in links)}
        for document in sorted({*sure, *(each.document for each in links)}, key=lambda each: each.path):
            for match in marks_of(document).having("qualified"):
                place, qualifier = (Occurrence(document, *match[each]) for each in ("qualified", "qualifier"))
                if place.name in self._offered and not isinstance(self._verdicts.get(place), RuledOut):
                    self._requalify(place, qualifier, [each for each in links if each.document is document])

    def _requalify(self, place: Occurrence, qualifier: Occurrence, links: Sequence[Link]) -> None:
        document = place.document
        loaded = [each.written for each in links if qualifier.start <= each.written.offset < qualifier.end]
        item = self._import_behind(qualifier)
        is_passed_on = place.receiver in self._other_names - {""} and isinstance(self._verdicts.get(place), Linked)
        if not (loaded or item or is_passed_on) or not self._can_change([place]):
            return
        if loaded:
            [(module, offset, *_)] = loaded
            self.rewrites[place.path].append(
                Rewrite(offset, offset + len(module), [self._module_for(document, module)])
            )
            return
        self.unqualified.add(place.path)
        like = item.taken if item else Taken(qualifier.name if "." in qualifier.name else "", how=Taking.MODULE)
        written = "" if place.path == self._destination else self._import_whole(place, like, item)
        self.rewrites[place.path].append(Rewrite(qualifier.start, place.start, [f"{written}."] if written else ()))

    def _import_behind(self, qualifier: Occurrence) -> ImportItem | None:
        document = qualifier.document
        items = import_items(document)
        named = (each for each in items if each.taken.spelling == qualifier.name)
        meant = (each for each in named if is_whole(self._home, document, each.taken))
        return next(
            (each for each in meant if any(use.start == qualifier.start for use in uses_of(document, each))), None
        )

    def _import_whole(self, place: Occurrence, like: Taken, item: ImportItem | None) -> str:
        """Return what to write before the name. If the new module's name is taken, the name itself is imported."""
        document, statements = place.document, place.document.language.statements
        items = [item for each in import_statements(document) if each.is_at_top for item in each.items]
        there = Resolver(self._files, [self._destination])
        usable = (each.taken for each in items if each.bound and (like.is_for_types or not each.taken.is_for_types))
        if present := [each for each in usable if is_whole(there, document, each)]:
            return present[0].spelling
        own = (Occurrence(document, *each.name_span) for each in items if each.bound == each.taken.name == place.name)
        if any(isinstance(self._verdicts.get(each), Linked) for each in own) and not _has_a_local(document, place.name):
            return ""
        module, beside = self._module_for(document, like.module), Occurrence(document, *item.span) if item else None
        is_hidden = self._files.module_word(self._destination) in self._offered  # as by a package that passes it on
        ways = () if is_hidden else (each for each in statements.whole_imports(module, like) if item or not each.alias)
        for taken in (*ways, Taken(module, place.name, is_for_types=like.is_for_types)):
            bound = statements.bound_by(taken)
            is_shared = not taken.alias and any(
                each.bound == bound == each.taken.module.split(".")[0] for each in items
            )
            if (is_shared and taken.how is Taking.MODULE) or _is_free(document, bound):
                self.additions.append(Addition(place.path, taken, beside))
                return "" if taken.name == place.name and not is_whole(there, document, taken) else taken.spelling
        raise invalid(f"at {self._files.place(place)}, both its name and that of its new file mean something else")


def _is_free(document: Document, name: str) -> bool:
    rules = document.language.new_names
    is_a_name = name.isidentifier() and name not in rules.reserved.split()
    roles = (each.role for each in document.occurrences(name))
    is_unused = all(each.member or each.keyword or each.text or each.imported for each in roles)
    return is_a_name and is_unused and all(each.bound != name for each in import_items(document))


def _has_a_local(document: Document, name: str) -> bool:
    return any(each.role.declaration and each.role.declaration.scope for each in document.occurrences(name))


def _renamed(place: Occurrence, name: str) -> Rewrite:
    return Rewrite(*place.span, [f"{place.name}: {name}" if place.role.shorthand else name])


def _is_a_package_file(document: Document) -> bool:
    return os.path.basename(stem_of(document.path)) in document.language.modules.package_files


def _listed_in(document: Document) -> list[str] | None:
    marks = marks_of(document)
    return [document.text[slice(*each["name"])] for each in marks.having("listed")] if marks.spans("list") else None


def _offers_more(cargo: Cargo) -> bool:
    """Whether the old file will still export anything."""
    home, marks = cargo.home, marks_of(cargo.home)
    staying = (each for each in marks.spans("exported") if not any(lies_in(each, span) for span in cargo.spans))
    listed = (each for each in marks.having("listed") if home.text[slice(*each["name"])] not in cargo.names)
    return any(staying) or any(listed) or any(each.is_passed_on for each in import_statements(home))
