"""All that one function calls. Every call that is written in its body is resolved, or possible."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import Factory, define

from dsh_lsp import Call, Location, Position, Source
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_lsp.model.requests import OutgoingCalls
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.calls import calls_in
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.calls.graph import Graph, Resolved
from dsh_tool_lsp.meaning.calls.unions import Unions
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.kin import Kin
from dsh_tool_lsp.meaning.symbols.names import parse_name
from dsh_tool_lsp.meaning.targets.declared import landing_at

_MAX_FOR_THE_SERVER = 2000


class Callee(NamedTuple):
    at: Declaration | Occurrence | Location
    name: str
    overridden: Declaration | None = None
    """Set if it runs in place of this member, which is what the call names."""


@define
class Callees:
    sure: list[Callee] = Factory(list)
    possible: dict[Occurrence, Possible] = Factory(dict)
    possible_overrides: list[Kin] = Factory(list)


async def callees_of(inquiry: Inquiry, function: Declaration) -> Callees:
    files, document = inquiry.files, inquiry.files.document(function.path)
    graph, found = Graph(inquiry, document.language), Callees()
    sites = await in_thread(lambda _: calls_in(document, function.offset + len(function.name), function.extent[1]))
    source, named = files.source(document), dict[tuple[int, str], list[Callee]]()
    if source and len(sites) <= _MAX_FOR_THE_SERVER:
        for call, callee in await callees_by_the_server(inquiry, source, function.position):
            found.sure.append(callee)
            for at in call.sites:
                named.setdefault((at.range.start.line, callee.name), []).append(callee)
    called = {each: named[key] for each in sites if (key := (each.position.line, each.name)) in named}
    for resolved in await graph.resolve([each for each in sites if each not in called], inquiry.budget.most()):
        if meant := _take_in(found, resolved):
            called[resolved.site] = [meant]
    unions = Unions(inquiry, graph, inquiry.kinship(document.language, inquiry.budget.most()))
    for site, some in called.items():
        declared = (each.at for each in some if isinstance(each.at, Declaration))
        for member in (each for each in declared if each.is_member and files.is_own(each.path)):
            others = await unions.beside(site, member)
            found.sure += (Callee(each, each.name) for each in others)
            for each in (member, *others):
                _take_in_overrides(found, each, await graph.overrides_at(site, each))
    return found


def _take_in_overrides(found: Callees, member: Declaration, overrides: Sequence[Kin]) -> None:
    found.sure += (Callee(each.declaration, each.declaration.name, member) for each in overrides if each.sure)
    found.possible_overrides += (each for each in overrides if not each.sure)


def _take_in(found: Callees, resolved: Resolved) -> Callee | None:
    """Of several definitions, the first."""
    site, meanings, doubt = resolved
    calling = site.document.language.calling
    if doubt:
        if not (calling.library_has_no_source and doubt.reason is Reason.UNRESOLVED):
            found.possible[site] = doubt
        return None
    location, meaning = next(iter(meanings.items()))
    if not isinstance(meaning, Declaration):
        callee = Callee(location, site.name)
    elif meaning.scope and meaning.sort in (Sort.PARAMETER, Sort.VARIABLE) and "holder" not in meaning.marks:
        found.possible[site] = Possible(Reason.INDIRECT)
        return None
    elif meaning.sort is Sort.TYPE and (calling.calls_convert or not site.role.called):
        return None
    else:
        callee = Callee(meaning, meaning.name)
    found.sure.append(callee)
    return callee


async def callees_by_the_server(inquiry: Inquiry, source: Source, position: Position) -> list[tuple[Call, Callee]]:
    """It knows the calls that are not written, such as those of operators."""
    calls: Sequence[Call] = ()
    derived = "this is derived from the calls that are written, as {cause}"
    with inquiry.remarks.optional("calls that are not written may be missing", if_unsupported=derived):
        calls = (await inquiry.servers.ask(OutgoingCalls(source, position), inquiry.budget.half())).calls
    named = [(call.symbol.location, parse_name(call.symbol.name.partition(" : ")[0]).name) for call in calls]
    landings = await each_in_thread(lambda at: landing_at(inquiry.files, *at), named)
    found = []
    for call, (location, name) in zip(calls, named, strict=True):
        if landing := landings[location, name]:
            found.append((call, Callee(landing.role.declaration or landing, name)))
        elif location.range.end != Position(0, 0):  # else it knows only the file, and the call's definition says more
            found.append((call, Callee(location, name)))
    return found
