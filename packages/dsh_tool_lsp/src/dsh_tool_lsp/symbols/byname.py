"""From a name such as `Cart.total` to the one symbol that it means. It never guesses."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial

from dsh_lsp import ErrorCode, LspError, Source
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.account.hierarchy import Hierarchy
from dsh_tool_lsp.account.relations import signature
from dsh_tool_lsp.arguments import invalid
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.project.servers import locations_of
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.remarks import cause_of
from dsh_tool_lsp.source.document import Document, Occurrence
from dsh_tool_lsp.symbols.components import use_of_component
from dsh_tool_lsp.symbols.names import Wanted, is_qualified_by, parse_name
from dsh_tool_lsp.symbols.outline import is_prominent
from dsh_tool_lsp.symbols.refusals import ambiguous, listed, not_declared
from dsh_tool_lsp.symbols.search import DeclarationSearch

_MAX_COMPARED = 20
_IN_FILE = re.compile(r"(.*\.\w+)::?([^:].*)", re.DOTALL)


async def occurrences_named(job: Job) -> list[Occurrence]:
    """Where one symbol is declared, the fullest declaration first; or an error that lists the choices."""
    symbol, file = (job.arguments.symbol or "").strip("`"), job.arguments.file_path
    if not file and (in_file := _IN_FILE.fullmatch(symbol)) and os.path.isfile(job.files.base / in_file[1]):
        file, symbol = in_file.groups()
    source, wanted = job.files.read(file) if file else None, parse_name(symbol)
    search = DeclarationSearch(job, job.budget.part(0.7))
    matches = await _Finder(job, search, source).matches(wanted)
    if not search.complete:
        message = f'not every file that writes "{wanted.name}" was read in time; call again to go on, or name the file'
        raise LspError(ErrorCode.TIMEOUT, message)
    if not matches and source and (imported := await _imported(job, source, wanted)):
        return [imported]
    if not matches and (use := await use_of_component(job, wanted.name, str(source.path) if source else None)):
        return [use]
    if not matches:
        raise await not_declared(job, search, source, symbol, wanted)
    groups = await _symbols(job, _best(job, matches, wanted))
    if len(groups) > 1:
        raise ambiguous(job, symbol, [group[0] for group in groups])
    for failure in search.failures:
        job.remarks.warn(f"another symbol may have this name too: {cause_of(failure)}")
    return list(
        map(job.files.occurrence_of, await _in_the_build_first(job, _overloads(job, groups[0], wanted, symbol)))
    )


class _Finder:
    def __init__(self, job: Job, search: DeclarationSearch, source: Source | None) -> None:
        self._job, self._search, self._source = job, search, source

    async def matches(self, wanted: Wanted) -> list[Declaration]:
        documents = await self._documents(wanted)
        found = self._qualified(await self._search.named(wanted.name, documents), wanted)
        if not found and wanted.qualifiers:
            found = await self._inherited(wanted)
        if not any(each.sound for each in found) and self._search.complete:
            found += self._qualified(await self._known_to_servers(wanted), wanted)
        return list(dict.fromkeys(found))

    async def _documents(self, wanted: Wanted) -> list[Document]:
        if self._source:
            return [self._job.files.of_source(self._source)]
        documents = await self._search.documents_with(wanted.name)
        if not wanted.qualifiers:
            return documents
        files, qualifier = self._job.files, wanted.qualifiers[-1]
        writing = await files.candidates([qualifier], await files.served())

        def may_hold_it(document: Document, check: Check) -> bool:
            check()
            if qualifier in document.path[len(str(files.workspace.parent)) :]:
                return True
            if document.path not in writing:
                return False
            if document.language.members_lie_outside or not document.has_syntax or qualifier in document.package:
                return True
            return bool(document.declared(qualifier))

        return await in_thread(lambda check: [each for each in documents if may_hold_it(each, check)])

    def _qualified(self, declarations: Sequence[Declaration], wanted: Wanted) -> list[Declaration]:
        files = self._job.files
        return [
            each
            for each in declarations
            if is_qualified_by(each, wanted.qualifiers, files.document(each.path).package, files.workspace)
        ]

    async def _inherited(self, wanted: Wanted) -> list[Declaration]:
        """The member of the nearest base that has one."""
        job, of_class = self._job, Wanted(wanted.qualifiers[-1], wanted.qualifiers[:-1])
        named = await self._search.named(of_class.name, await self._documents(of_class))
        found: list[Declaration] = []
        for heir in [each for each in self._qualified(named, of_class) if each.sort is Sort.TYPE][:_MAX_COMPARED]:
            hierarchy = Hierarchy(job.files, job.servers, job.files.document(heir.path).language, job.budget.part(0.5))
            await hierarchy.climb([heir])
            found += await in_thread(partial(_nearest_members, hierarchy, heir, wanted.name))
        return found

    async def _known_to_servers(self, wanted: Wanted) -> list[Declaration]:
        """The last resort, for what a macro declares or the syntax does not show."""
        documents = await self._documents(Wanted(wanted.name))
        places = [each for document in documents for each in document.occurrences(document.language.bare(wanted.name))]
        await learn_roles(places, self._job.budget.part(0.2))
        importing = {each.document for each in places if each.role.imported}
        likely = dict.fromkeys(
            each.document for each in places if _may_declare(each) and each.document not in importing
        )
        found = await self._search.from_servers(wanted.name, documents, outlines=False)
        return found + await self._search.from_servers(wanted.name, list(likely)[:_MAX_COMPARED])


def _may_declare(place: Occurrence) -> bool:
    role = place.role
    return place.document.has_syntax and not (
        role.called or role.declaration or role.keyword or role.text == "a string"
    )


def _nearest_members(hierarchy: Hierarchy, heir: Declaration, name: str, check: Check) -> list[Declaration]:
    """Breadth first, and from left to right."""
    order = [heir]
    for holder in order:
        if found := [each for each in hierarchy.members(holder) if each.name == name]:
            return found
        written = {base.name: index for index, base in enumerate(holder.bases)}
        order += sorted(
            hierarchy.bases(holder).difference(order), key=lambda each: written.get(each.name, len(written))
        )
    return []


async def _imported(job: Job, source: Source, wanted: Wanted) -> Occurrence | None:
    """A name that the file only imports is taken too."""
    places = job.files.of_source(source).occurrences(wanted.name)
    await learn_roles(places[:_MAX_COMPARED], job.budget)
    return next((each for each in places if each.role.imported and not wanted.qualifiers), None)


def _best(job: Job, matches: list[Declaration], wanted: Wanted) -> list[Declaration]:
    """Each preference counts only if it leaves something."""
    matches = _in_the_named_package(job, matches, wanted)
    most = max(min(len(each.containers), len(wanted.qualifiers)) for each in matches)
    preferences: list[Callable[[Declaration], object]] = [
        lambda each: each.name == job.files.document(each.path).language.bare(wanted.name),
        lambda each: len(each.containers) >= most,
        lambda each: "doubtful" not in each.marks,
        lambda each: wanted.qualifiers or each.containers[-1:] != (each.name,),  # a class before its constructor
        lambda each: each.scope is None and is_prominent(each) and not _lies_in_a_value(each),
        is_prominent,
    ]
    for is_preferred in preferences:
        matches = list(filter(is_preferred, matches)) or matches
    return [each for each in matches if job.selection.wants(each.path)] or matches


def _in_the_named_package(job: Job, matches: list[Declaration], wanted: Wanted) -> list[Declaration]:
    """`store.Item` means the `Item` of the package `store`, if it has one, and not that of a package below it."""
    named, below = [], []
    for each in matches:
        outer = wanted.qualifiers[: max(0, len(wanted.qualifiers) - len(each.containers))]
        package = job.files.document(each.path).package
        if not (outer and package):
            continue
        if outer[-1] == package[-1]:
            named.append(each)
        else:
            below.append(each)
    return [each for each in matches if each not in below] if named else matches


def _lies_in_a_value(declaration: Declaration) -> bool:
    return bool(declaration.owner and not declaration.owner.name)


async def _symbols(job: Job, matches: list[Declaration]) -> list[list[Declaration]]:
    """Declarations of one identity are one symbol, and so are two that the server takes for one."""
    groups: dict[object, list[Declaration]] = {}
    for each in matches:
        groups.setdefault(each.identity, []).append(each)
    languages = {job.files.document(each.path).language for each in matches}
    may_merge = any(each.members_lie_outside for each in languages) or any(not each.sound for each in matches)
    if 1 < len(groups) <= _MAX_COMPARED and may_merge:
        group_of = {each: each.identity for each in matches}
        for one, other in await _links(job, matches):
            first, second = group_of[one], group_of[other]
            if first != second and one.containers[-1:] == other.containers[-1:]:
                groups[first] += groups.pop(second)
                group_of |= dict.fromkeys(groups[first], first)
    return [sorted(group, key=partial(fullness, job)) for group in groups.values()]


def fullness(job: Job, declaration: Declaration) -> tuple[bool, int]:
    """A body goes before a prototype or a stub, and a long one before a short one."""
    is_stub = job.files.document(declaration.path).language.stub_of(declaration.path) is not None
    length = declaration.lines[1] - declaration.lines[0] if declaration.sort is not Sort.VARIABLE else 0
    return is_stub or "prototype" in declaration.marks, -length


def _overloads(job: Job, group: list[Declaration], wanted: Wanted, symbol: str) -> list[Declaration]:
    """Parameters pick one. With none written, empty brackets only say that it is a function."""
    language = job.files.document(group[0].path).language
    if wanted.parameters is None or not language.overloads:
        return group
    types = tuple(filter(None, map(language.parameter_type, wanted.parameters)))
    chosen = [each for each in group if signature(each, language) == types]
    if chosen or not types or len({signature(each, language) for each in group}) == 1:
        return chosen or group
    raise invalid(f'"{symbol}" has the parameters of no overload. There are:{listed(job, group)}')


async def _in_the_build_first(job: Job, group: list[Declaration]) -> list[Declaration]:
    """The server can say little of a twin that is off."""
    if not (group[0].conditional and 1 < len(group) <= _MAX_COMPARED):
        return group
    known = {other for _, other in await _links(job, group)}
    return sorted(group, key=lambda each: each not in known)


async def _links(job: Job, declarations: Sequence[Declaration]) -> list[tuple[Declaration, Declaration]]:
    """Each pair in which the server gives one as the definition of the other."""
    files = job.files
    by_place = {files.occurrence_of(each): each for each in declarations[: 5 * _MAX_COMPARED]}
    answers = await job.servers.definitions(list(by_place), job.budget.part(0.5))
    found = [(place, at) for place in answers for at in locations_of(answers, place)]
    landed = await in_thread(lambda _: [(place, files.occurrence_at(at, place.name)) for place, at in found])
    return [(by_place[place], by_place[other]) for place, other in landed if other and other in by_place]
