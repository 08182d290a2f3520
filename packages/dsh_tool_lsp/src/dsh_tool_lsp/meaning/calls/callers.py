"""All that calls one function. Every reference that may call it is a caller, or possible."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp import Call, Location
from dsh_lsp.kit.text import is_word
from dsh_lsp.kit.threads import Checkpoint, are_many, in_thread, sized
from dsh_lsp.model.requests import IncomingCalls
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.index.index import Roles
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.calls.sites import Act, act_of, holder_of
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.symbols.outline import outline_of
from dsh_tool_lsp.meaning.targets.target import Target
from dsh_tool_lsp.meaning.uses import Uses

_MODULE = "<module>"


class Caller(NamedTuple):
    site: Occurrence
    name: str
    """Of the nearest named thing around it."""
    function: Declaration | None
    """The one whose own callers lead on to this call."""


class Callers(NamedTuple):
    sure: list[Caller]
    possible: dict[Occurrence, Possible]


async def callers_among(inquiry: Inquiry, target: Target, uses: Uses) -> Callers:
    calls = await _servers_calls(inquiry.servers, inquiry.budget, inquiry.remarks, target, uses)
    named = await in_thread(lambda check: _sites(inquiry.files, uses, calls, check))
    roles = await inquiry.index.roles([*named, *uses.possible], inquiry.budget.most())
    await _name_by_outlines(inquiry.files, inquiry.servers, inquiry.remarks, named)
    return await sized(lambda: _callers(uses, named, roles), large=are_many(named, uses.possible))


def _callers(uses: Uses, named: dict[Occurrence, str], roles: Roles) -> Callers:
    subject = uses.account.subject
    found = Callers([], {each: why for each, why in uses.possible.items() if _may_call(roles[each], subject)})
    for site, name in named.items():
        role = roles[site]
        heir, calls = _constructing_heir(role, subject), act_of(role, subject.declarations) is Act.CALLS
        if heir or calls or (name and _is_taken_from_the_server(site, role, subject)):
            nearest = heir or _nearest_named(role)
            name = _name_of(nearest, role) if site.document.has_syntax else name or _MODULE
            function = heir or holder_of(role) if nearest and nearest.sort is not Sort.TYPE else None
            found.sure.append(Caller(site, name, function))
            found.possible.pop(site, None)
        elif _may_call(role, subject) and site not in uses.account.asked:
            found.possible[site] = Possible(Reason.PASSED)
    return found


def _may_call(role: Role, subject: Subject) -> bool:
    """A class is named as a value at many places that make no object of it."""
    act = act_of(role, subject.declarations)
    makes_a_value = [each.sort is Sort.TYPE or each.is_constructor for each in subject.declarations]
    return act is Act.CALLS or (act is Act.PASSES and not (makes_a_value and all(makes_a_value) and role.sound))


def _is_taken_from_the_server(site: Occurrence, role: Role, subject: Subject) -> bool:
    """Some servers take any use of a member for a call. In plain code, the syntax knows better."""
    is_function = any(each.sort is Sort.FUNCTION and not each.is_constructor for each in subject.declarations)
    if role.sound and is_function and site.name == subject.name:
        return False
    return not (role.imported or role.declaration or role.assigned or (role.sound and role.alias))


async def _servers_calls(
    servers: Servers, budget: Budget, remarks: Remarks, target: Target, uses: Uses
) -> Sequence[Call]:
    """A server's call hierarchy misses more than its references do, but it has calls that are not written."""
    if uses.account.timed_out:
        return ()
    calls: list[Call] = []
    derived = "the server has no call hierarchy, so this is derived from references"
    with remarks.optional("calls that do not write the name may be missing", if_unsupported=derived):
        for each in (target, *target.others) if uses.account.subject.language.names.overloads else [target]:
            calls += (await servers.ask(IncomingCalls(each.source, each.position), budget.half())).calls
    return calls


def _sites(files: Files, uses: Uses, calls: Sequence[Call], check: Checkpoint) -> dict[Occurrence, str]:
    """Every sure reference, with its caller's name where the server says that it is a call."""
    account = uses.account
    sites = dict.fromkeys([*account.linked, *uses.found], "")

    def occurrence(location: Location) -> Occurrence | None:
        check()
        return (
            files.occurrence_at(location, account.subject.name) or files.name_at(location) or _sign_at(files, location)
        )

    for location in account.unnamed:
        if site := occurrence(location):
            sites.setdefault(site, "" if is_word(site.name[0]) else _MODULE)
    lines = {each.line for each in account.linked}
    for call in calls:
        for location in call.sites:
            site = occurrence(location)
            if site and (site.name == account.subject.name or site.line not in lines):
                sites[site] = _MODULE if call.symbol.kind in ("file", "module") else call.symbol.name
    return sites


def _sign_at(files: Files, location: Location) -> Occurrence | None:
    """The operator that a reference is on. To write one is to call it."""
    path = files.path_of(location)
    document = files.document(path) if path else None
    if document is None or (start := document.grid.offset(location.range.start)) >= len(document.text):
        return None
    return Occurrence(document, start, start + 1)


async def _name_by_outlines(files: Files, servers: Servers, remarks: Remarks, sites: dict[Occurrence, str]) -> None:
    """With no syntax to go by, a reference that the outline does not declare counts as a call."""
    outlines: dict[str, list[Declaration]] = {}
    for site in [each for each, name in sites.items() if not name and not each.document.has_syntax]:
        document = site.document
        if document.path not in outlines:
            outlines[document.path] = []
            source = files.source(document)
            if source and files.is_inside(document.path):
                with remarks.optional("some callers have no name"):
                    outlines[document.path] = await outline_of(files, servers, source)
        line = site.position.line
        around = [each for each in outlines[document.path] if each.lines[0] <= line <= each.lines[1]]
        if any(each.offset == site.start for each in around):
            del sites[site]
        else:
            sites[site] = around[-1].qualified if around else _MODULE


def _constructing_heir(role: Role, subject: Subject) -> Declaration | None:
    """A server refers to a subclass, or to its constructor, where the call of `super()` is implied."""
    here = role.declaration
    if here is None:
        return None
    constructors = {each.name for each in subject.declarations if each.is_constructor}
    if constructors and here.name not in constructors:
        holder = here.owner if here.is_constructor else here
        if holder and holder.bases:
            return here
    return None


def _nearest_named(role: Role) -> Declaration | None:
    """What a reader would call the place. A variable counts if the call is in a function that it holds."""
    in_function = False
    for each in ancestors(role.inside):
        if each.name and (each.sort in (Sort.FUNCTION, Sort.TYPE) or "holder" in each.marks):
            return each
        if each.name and each.sort is Sort.VARIABLE and in_function:
            return each
        in_function |= each.sort is Sort.FUNCTION
    return None


def _name_of(caller: Declaration | None, role: Role) -> str:
    if caller:
        return caller.qualified
    taker = next((each.taker for each in ancestors(role.inside) if each.taker), None)
    return f"a callback of {taker}" if taker else _MODULE
