"""From a name such as `Cart.total` to the one symbol that it means. It never guesses."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial

from dsh_lsp import ErrorCode, LspError, Source
from dsh_lsp.kit.threads import each_in_thread, sized
from dsh_tool_lsp.asking.arguments import Arguments, invalid
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.languages.words import spaced
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import is_prominent
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.signatures import fullness
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.symbols.names import Wanted, is_qualified_by, parse_name
from dsh_tool_lsp.meaning.symbols.servers import known_to_servers, lacks_syntax
from dsh_tool_lsp.meaning.targets.components import use_of_component
from dsh_tool_lsp.meaning.targets.libraries import in_a_library
from dsh_tool_lsp.meaning.targets.refusals import ambiguous, listed, not_declared, writers_of
from dsh_tool_lsp.meaning.targets.target import Target, target_at

_MAX_COMPARED = 20
_IN_FILE = re.compile(r"(.*\.\w+)::?([^:].*)", re.DOTALL)


async def target_named(inquiry: Inquiry, arguments: Arguments) -> Target:
    """Where one symbol is declared, the fullest declaration first; or an error that lists the choices."""
    symbol, file = (arguments.symbol or "").strip("`"), arguments.file_path
    if not file and (in_file := _IN_FILE.fullmatch(symbol)) and os.path.isfile(inquiry.files.base / in_file[1]):
        file, symbol = in_file.groups()
    source, wanted = inquiry.files.read(file) if file else None, parse_name(symbol)
    matches = await _Finder(inquiry, source, inquiry.budget.most()).matches(wanted)
    if Gap(Cause.NO_TIME) in inquiry.remarks.gaps:
        message = f'not every file that writes "{wanted.name}" was read in time; call again to go on, or name the file'
        raise LspError(ErrorCode.TIMEOUT, message)
    if (
        not matches
        and source
        and (imported := await _imported(inquiry.files, inquiry.index, inquiry.budget, source, wanted))
    ):
        return target_at(inquiry.files, imported)
    if not matches and (use := await use_of_component(inquiry, wanted.name, str(source.path) if source else None)):
        return target_at(inquiry.files, use)
    may_be_a_library_s = not matches and not source and arguments.operation.knows_libraries
    if may_be_a_library_s and (found := await in_a_library(inquiry, symbol)):
        inquiry.remarks.note(f"the project declares no {symbol[:200]}; this is what it can import under that name")
        return found.target
    if not matches:
        raise await not_declared(inquiry, source, symbol, wanted)
    groups = await _symbols(
        inquiry.files, inquiry.servers, inquiry.budget, _best(inquiry.files, inquiry.selection, matches, wanted)
    )
    if len(groups) > 1:
        raise ambiguous(inquiry.files, inquiry.terms, symbol, [group[0] for group in groups])
    chosen = await _in_the_build_first(
        inquiry.files, inquiry.servers, inquiry.budget, _overloads(inquiry.files, groups[0], wanted, symbol)
    )
    first, *others = (target_at(inquiry.files, each) for each in chosen)
    return first._replace(others=others)


class _Finder:
    def __init__(self, inquiry: Inquiry, source: Source | None, budget: Budget) -> None:
        self._inquiry, self._source, self._budget = inquiry, source, budget

    async def matches(self, wanted: Wanted) -> list[Declaration]:
        found = await self._declared(wanted)
        if not found and wanted.qualifiers:
            found = await self._inherited(wanted)
        if not any(each.sound for each in found) and not self._budget.is_spent:
            found += await self._qualified(await self._known_to_servers(wanted), wanted)
        return list(dict.fromkeys(found))

    async def _declared(self, wanted: Wanted) -> list[Declaration]:
        """By the syntax; and by the server, where the syntax is not read."""
        documents = await self._that_may_qualify(
            await writers_of(self._inquiry.files, self._inquiry.index, wanted.name, self._source), wanted
        )
        unparsed = list(filter(lacks_syntax, documents))
        parsed = [each for each in documents if not lacks_syntax(each)]
        found = await self._inquiry.index.declared_in(parsed, wanted.name, self._budget)
        more = await self._from_servers(wanted.name, (), unparsed)
        return await self._qualified([*found.items, *more], wanted)

    async def _that_may_qualify(self, documents: Sequence[Document], wanted: Wanted) -> Sequence[Document]:
        """A common name is declared in many files, and few of them could put it under the qualifier."""
        if self._source or not wanted.qualifiers:
            return documents
        top, qualifier = len(str(self._inquiry.files.workspace.parent)), wanted.qualifiers[-1]

        def may_hold_it(document: Document) -> bool:
            if qualifier in document.path[top:]:
                return True
            if document.language.visibility.members_lie_outside or not document.has_syntax:
                return qualifier in document.text
            return document.may_declare(qualifier)

        return [each for each, may in (await each_in_thread(may_hold_it, documents)).items() if may]

    async def _qualified(self, declarations: Sequence[Declaration], wanted: Wanted) -> list[Declaration]:
        meant = filter(partial(is_qualified_by, self._inquiry.files, wanted.qualifiers), declarations)
        return await sized(lambda: list(meant), large=bool(wanted.qualifiers))

    async def _inherited(self, wanted: Wanted) -> list[Declaration]:
        """The member of the nearest base that has one."""
        inquiry, found = self._inquiry, list[Declaration]()
        named = await self._declared(Wanted(wanted.qualifiers[-1], wanted.qualifiers[:-1]))
        for heir in [each for each in named if each.sort is Sort.TYPE][:_MAX_COMPARED]:
            kinship = inquiry.kinship(inquiry.files.language_of(heir), inquiry.budget.half())
            found += await kinship.inherited(heir, wanted.name)
        return found

    async def _known_to_servers(self, wanted: Wanted) -> list[Declaration]:
        """The last resort, for what a macro declares or the syntax does not show."""
        documents = [
            each
            for each in await writers_of(self._inquiry.files, self._inquiry.index, wanted.name, self._source)
            if each.has_syntax
        ]
        places = [place for each in documents for place in each.occurrences(each.language.names.bare(wanted.name))]
        roles = await self._inquiry.index.roles(places, self._inquiry.budget.little())
        importing = {place.document for place, role in roles.items() if role.imported}
        likely = dict.fromkeys(
            each.document for each in places if _may_declare(roles[each]) and each.document not in importing
        )
        return await self._from_servers(wanted.name, documents, list(likely)[:_MAX_COMPARED])

    async def _from_servers(
        self, name: str, documents: Sequence[Document], outlined: Sequence[Document]
    ) -> list[Declaration]:
        def is_wanted(each: Declaration) -> bool:
            return each.name == self._inquiry.files.language(each.path).names.bare(name)

        return await known_to_servers(
            self._inquiry.files,
            self._inquiry.servers,
            self._inquiry.remarks,
            name,
            is_wanted,
            documents,
            outlined,
            self._budget,
        )


def _may_declare(role: Role) -> bool:
    return not (role.called or role.declaration or role.keyword or role.text == "a string")


async def _imported(files: Files, index: Index, budget: Budget, source: Source, wanted: Wanted) -> Occurrence | None:
    """A name that the file only imports is taken too."""
    places = files.of_source(source).occurrences(wanted.name)
    roles = await index.roles(places[:_MAX_COMPARED], budget)
    return next((each for each in places if roles[each].imported and not wanted.qualifiers), None)


def _best(files: Files, selection: Selection, matches: list[Declaration], wanted: Wanted) -> list[Declaration]:
    """Each preference counts only if it leaves something."""
    matches = _in_the_named_package(files, matches, wanted)
    most = max(min(len(each.containers), len(wanted.qualifiers)) for each in matches)
    preferences: list[Callable[[Declaration], object]] = [
        lambda each: each.name == files.language_of(each).names.bare(wanted.name),
        lambda each: len(each.containers) >= most,
        lambda each: "doubtful" not in each.marks,
        lambda each: wanted.qualifiers or each.containers[-1:] != (each.name,),  # a class before its constructor
        lambda each: each.scope is None and is_prominent(each) and not _lies_in_a_value(each),
        is_prominent,
    ]
    for is_preferred in preferences:
        matches = list(filter(is_preferred, matches)) or matches
    return [each for each in matches if selection.wants(each.path)] or matches


def _in_the_named_package(files: Files, matches: list[Declaration], wanted: Wanted) -> list[Declaration]:
    """`store.Item` means the `Item` of the package `store`, if it has one, and not that of a package below it."""
    named, below = [], []
    for each in matches:
        outer = wanted.qualifiers[: max(0, len(wanted.qualifiers) - len(each.containers))]
        package = files.document(each.path).facts.package
        if not (outer and package):
            continue
        if outer[-1] == package[-1]:
            named.append(each)
        else:
            below.append(each)
    return [each for each in matches if each not in below] if named else matches


def _lies_in_a_value(declaration: Declaration) -> bool:
    return bool(declaration.owner and not declaration.owner.name)


async def _symbols(
    files: Files, servers: Servers, budget: Budget, matches: list[Declaration]
) -> list[list[Declaration]]:
    """Declarations of one identity are one symbol, and so are two that the server takes for one."""
    groups: dict[object, list[Declaration]] = {}
    for each in matches:
        groups.setdefault(each.identity, []).append(each)
    are_told_apart = all(each.sound and files.language_of(each).names.homes_tell_apart for each in matches)
    if 1 < len(groups) <= _MAX_COMPARED and not are_told_apart:
        group_of = {each: each.identity for each in matches}
        for one, other in await _links(files, servers, budget, matches):
            first, second = group_of[one], group_of[other]
            if first != second and one.containers[-1:] == other.containers[-1:]:
                groups[first] += groups.pop(second)
                group_of |= dict.fromkeys(groups[first], first)
    return [sorted(group, key=lambda each: fullness(each, files.language(each.path))) for group in groups.values()]


def _overloads(files: Files, group: list[Declaration], wanted: Wanted, symbol: str) -> list[Declaration]:
    """Parameters pick one. With none written, empty brackets only say that it is a function."""
    language = files.language_of(group[0])
    if wanted.parameters is None or not language.names.overloads:
        return group
    asked = wanted.parameters
    exact = [each for each in group if each.parameters == tuple(map(spaced, asked))]
    functions = [(each, each.parameters) for each in group if each.parameters is not None]
    chosen = exact or [each for each, types in functions if language.names.may_ask_for(asked, types)]
    if chosen or not asked or len({each.parameters for each in group}) == 1:
        return chosen or group
    raise invalid(f'"{symbol}" has the parameters of no overload. There are:{listed(files, group)}')


async def _in_the_build_first(
    files: Files, servers: Servers, budget: Budget, group: list[Declaration]
) -> list[Declaration]:
    """The server can say little of a twin that is off."""
    if not (group[0].conditional and 1 < len(group) <= _MAX_COMPARED):
        return group
    known = {other for _, other in await _links(files, servers, budget, group)}
    return sorted(group, key=lambda each: each not in known)


async def _links(
    files: Files, servers: Servers, budget: Budget, declarations: Sequence[Declaration]
) -> list[tuple[Declaration, Declaration]]:
    """Each pair in which the server gives one as the definition of the other."""
    by_place = {files.occurrence_of(each): each for each in declarations[: 5 * _MAX_COMPARED]}
    answers = await servers.definitions(list(by_place), budget.half())
    landed = await each_in_thread(answers.landings, answers)
    return [(by_place[place], by_place[at]) for place, some in landed.items() for at in some if at and at in by_place]
