"""The code that names some files, itself or through the templates and other data that do."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import Checkpoint, in_thread, joined_in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.code.index.index import Scope
from dsh_tool_lsp.code.languages.catalogue import last_extension
from dsh_tool_lsp.code.languages.spelled_paths import are_of_tests, is_for_people, may_walk_a_folder
from dsh_tool_lsp.code.languages.values import Import, Role
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.tests.harness import is_a_test_file, is_program, is_test_code
from dsh_tool_lsp.jobs.tests.hits import Bearing, Naming
from dsh_tool_lsp.jobs.tests.shelf import FileShelf
from dsh_tool_lsp.jobs.tests.sought import Lead, Sought, Spelling
from dsh_tool_lsp.meaning.inquiry import Inquiry

_MAX_INCLUDES, _DOUBT_OF_A_FOLDER = 4, 3
_BEARINGS = {Spelling.EMBEDDED: Bearing.EMBEDS, Spelling.SHARED_NAME: Bearing.MAY_NAME, Spelling.STEM: Bearing.MAY_NAME}
_SURE = (Spelling.PATH, Spelling.EMBEDDED)


class _Included(NamedTuple):
    """A file that is sought, itself or because it includes others."""

    shown: tuple[str, ...]
    origins: frozenset[str]
    is_sure: bool = True


def import_at(place: Occurrence) -> Import | None:
    """It blocks."""
    imports = place.document.facts.imports
    return next((each for each in imports if each.offset <= place.start < each.offset + len(each.module)), None)


class Namings:
    """`settings` are the runners' own, whose strings say what to test or build rather than what a test reads."""

    def __init__(self, inquiry: Inquiry, shelf: FileShelf, settings: Collection[str]) -> None:
        self._inquiry, self._files, self._shelf, self._settings = inquiry, inquiry.files, shelf, settings
        self._budget = inquiry.budget.half()

    async def of(self, paths: Collection[str], owned: Collection[str]) -> dict[Naming, set[str]]:
        """Each with those of the files that it leads to. Only its own path leads to one that a test has `owned`."""
        files = self._files
        sought = {each: _Included((files.name_of(each),), frozenset([each])) for each in paths}
        newest = [each for each in paths if not (is_program(files, each) or each in self._settings or each in owned)]
        for _ in range(_MAX_INCLUDES):
            including = await self._including(newest, sought) if newest else {}
            sought |= including
            newest = list(including)
        only_by_path = {*owned, *sought.keys() - paths}
        only_by_path.update(await in_thread(lambda _: list(filter(self._is_known_otherwise, paths))))
        leads = await self._leads(sought, only_by_path, Scope("programs", partial(is_program, files)))
        roles = await self._inquiry.index.roles((each.place for each in leads), self._budget)
        counted = await in_thread(lambda _: [each for each in leads if self._counts(each, roles[each.place])])
        return await in_thread(partial(self._best, counted, sought, only_by_path))

    def _is_known_otherwise(self, path: str) -> bool:
        """Code by its imports and settings by their runner, unless they are a test's data."""
        folders = self._files.premises.parts_of(path)[:-1]
        if is_program(self._files, path) and is_a_test_file(self._files, path):
            return True
        return (is_program(self._files, path) or path in self._settings) and not are_of_tests(folders)

    async def _leads(self, paths: Collection[str], only_by_path: Collection[str], scope: Scope) -> list[Lead]:
        sought = await in_thread(lambda _: Sought(self._files, self._shelf, paths, only_by_path))
        writers = (await self._inquiry.index.writing(sought.words, scope)).items

        def leads_in(document: Document) -> Iterable[Lead]:
            if self._budget.is_spent:
                self._inquiry.remarks.gaps.add(Gap(Cause.NO_TIME))
                return ()
            return sought.leads_in(document)

        leads = await joined_in_thread(leads_in, [each for each in writers if not each.is_bundle])
        return [each for each in leads if each.named != each.place.path]

    async def _including(self, paths: Sequence[str], known: Mapping[str, _Included]) -> dict[str, _Included]:
        """Among files of their own kind, and pages. A text that links to another does not include it."""
        files, kinds = self._files, frozenset(map(last_extension, paths)) - {"", ".md", ".rst", ".txt"}

        def may_include(path: str) -> bool:
            return not is_program(files, path) and bool(last_extension(path) in kinds or files.language(path).family)

        found: dict[str, _Included] = {}
        for lead in await self._leads(paths, set(paths), Scope(("may include", kinds), may_include)) if kinds else ():
            path, included = lead.place.path, known[lead.named]
            if path not in known and path not in self._settings:
                is_sure = included.is_sure and lead.spelling in _SURE
                first = found.get(path) or _Included((files.name_of(path), *included.shown), frozenset(), is_sure)
                found[path] = first._replace(origins=first.origins | included.origins)
        return found

    def _counts(self, lead: Lead, role: Role) -> bool:
        document, spelled = lead.place.document, lead.spelled
        if lead.spelling is Spelling.EMBEDDED:
            return role.text != "a string"
        is_code = role.sound and not role.text and not document.language.moving.imports_are_paths
        if is_code or role.text == "a comment" or role.in_documentation:
            return False
        if import_at(lead.place):
            is_implied = last_extension(lead.named) in (".json", *document.language.moving.implied_extensions)
            is_whole = lead.spelling is not Spelling.STEM or is_implied
            return lead.spelling is not Spelling.FOLDER and is_whole and not self._is_of_its_family(lead)
        if document.path in self._settings or self._is_a_route(lead):
            return False
        if lead.spelling is Spelling.FOLDER and is_for_people((*self._files.premises.parts_of(lead.named), "")):
            return is_test_code(self._files, document.path)
        if self._is_known_otherwise(lead.named) and lead.named in lead.files:
            # Tools speak of other projects' `package.json` and `main.py`.
            is_anchored = spelled.is_from_here or spelled.ups is not None or len(spelled.parts) > 1
            is_run = lead.named not in self._settings and is_test_code(self._files, document.path)
            is_unique = len(self._shelf.files_named(spelled.parts[-1])) == 1
            return lead.spelling in _SURE and (is_anchored or (is_run and is_unique))
        return True

    def _is_a_route(self, lead: Lead) -> bool:
        """A site serves its package `shop` at "shop/". Code that reads a package's data says where that lies."""
        spelled, document = lead.spelled, lead.place.document
        if lead.spelling is not Spelling.FOLDER or spelled.is_from_here or spelled.ups is not None:
            return False
        stems = (os.path.basename(each).partition(".")[0] for each in self._shelf.files_in(lead.named))
        is_a_package = any(each in document.language.modules.package_files for each in stems)
        is_bare = document.text.startswith((f"{spelled.parts[0]}/", f"/{spelled.parts[0]}/"), spelled.offset)
        return is_a_package and is_bare and len(spelled.parts) == 1

    def _is_of_its_family(self, lead: Lead) -> bool:
        is_a_file = lead.spelling is not Spelling.PATTERN
        return is_a_file and self._files.language(lead.named).family == lead.place.document.language.family

    def _best(
        self, leads: Sequence[Lead], sought: Mapping[str, _Included], only_by_path: Collection[str], check: Checkpoint
    ) -> dict[Naming, set[str]]:
        by_file: defaultdict[str, list[Lead]] = defaultdict(list)
        of_folders: defaultdict[str, list[Lead]] = defaultdict(list)
        for lead in leads:
            if lead.spelling is Spelling.FOLDER:
                of_folders[lead.named].append(lead)
            else:
                for path in lead.files:
                    by_file[path].append(lead)
        # Files that have the same leads are judged once, since a folder may hold thousands.
        alike: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
        found: defaultdict[Naming, set[str]] = defaultdict(set)
        for path, included in sought.items():
            check()
            for lead in by_file[path]:
                found[self._naming(lead, sought)] |= included.origins
            above = (each for each in self._files.premises.own_folders_above(path) if each in of_folders)
            if path not in only_by_path and (nearest := next(above, None)):
                alike[nearest, any(each.spelling in _SURE for each in by_file[path])].add(path)
        for (folder, is_named), paths in alike.items():
            for lead in _of_a_folder(of_folders[folder], is_named=is_named):
                found[self._naming(lead, sought)] |= paths
        return found

    def _naming(self, lead: Lead, sought: Mapping[str, _Included]) -> Naming:
        if lead.spelling is Spelling.FOLDER:
            return Naming(
                lead.place, Bearing.NAMES, (f"{self._files.name_of(lead.named)}/",), False, _DOUBT_OF_A_FOLDER
            )
        if lead.spelling is Spelling.PATTERN:
            return Naming(lead.place, Bearing.NAMES, ("/".join(lead.spelled.parts),), False, 1)
        included = sought[lead.named]
        if import_at(lead.place) and lead.spelling is not Spelling.SHARED_NAME:
            return Naming(lead.place, Bearing.IMPORTS, included.shown, included.is_sure)
        is_sure = included.is_sure and lead.spelling in _SURE
        doubt = _doubt_of(lead) + (len(included.shown) > 1)
        return Naming(lead.place, _BEARINGS.get(lead.spelling, Bearing.NAMES), included.shown, is_sure, doubt)


def _doubt_of(lead: Lead) -> int:
    """A bare name may be that of a file which the code makes, unless it also says where this one lies."""
    folder, own = os.path.dirname(lead.named), os.path.dirname(lead.place.path)
    if len(lead.spelled.parts) > 1 or folder == own or lead.place.document.occurrences(os.path.basename(folder)):
        return 0
    return 1 if is_inside(folder, own) else 2


def _of_a_folder(leads: Sequence[Lead], *, is_named: bool) -> Iterator[Lead]:
    """Where files are picked by their names, only code that walks the folder reads one that it does not name."""
    walks = {each: may_walk_a_folder(each.text) for each in {lead.place.document for lead in leads if is_named}}
    return (each for each in leads if not is_named or walks[each.place.document])
