"""`incomingCalls`. Every reference that may call the function is a caller, or possible."""

from collections.abc import Sequence

from dsh_lsp import Call, Location
from dsh_lsp.kit.text import is_word
from dsh_lsp.kit.threads import Checkpoint, are_many, in_thread, sized
from dsh_lsp.model.requests import IncomingCalls
from dsh_tool_lsp.code.index.index import Roles
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.calls.levels import Neighbours, by_levels
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.symbols.outline import outline_of
from dsh_tool_lsp.meaning.targets.target import Target, explain_miss
from dsh_tool_lsp.meaning.uses import KIN_LABELS, Uses, find_uses, note_the_rest
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order

_MODULE = "<module>"


async def callers(job: Job) -> Listing:
    return await by_levels(job, _expand, _label, "too, which may call it")


def _label(place: Place, callee: str) -> Place:
    label = f"{place.label[:-1]}, calls {callee[:200]})"
    return place._replace(label=label, fields=(*place.fields, ("callee", callee)))


async def _expand(job: Job, target: Target) -> Neighbours:
    uses = await find_uses(job, target)
    if not target.word and not uses.located:
        job.remarks.note(explain_miss(target))
    calls = await _servers_calls(job, target, uses)
    named = await in_thread(lambda check: _sites(job, uses, calls, check))
    roles = await job.index.roles([*named, *uses.possible], job.budget.most())
    await _name_by_outlines(job, named)
    step = await sized(lambda: _step(job, uses, named, roles), large=are_many(named, uses.possible))
    if not step.places:
        note_the_rest(job, uses, has_uses=bool(step.possible))
    return step._replace(tier=uses.tier)


def _step(job: Job, uses: Uses, named: dict[Occurrence, str], roles: Roles) -> Neighbours:
    subject = uses.account.subject
    possible = {each: why for each, why in uses.possible.items() if _may_call(roles[each], subject)}
    places, onward = [], []
    for site, name in named.items():
        role = roles[site]
        heir = _constructing_heir(role, subject)
        if heir or _calls(role, subject) or (name and _is_taken_from_the_server(site, role, subject)):
            caller = heir or _caller_of(role)
            name = _name_of(caller, role) if site.document.has_syntax else name or _MODULE
            kin = uses.kin_at(site)
            label = f"(in {name[:200]}, {KIN_LABELS[kin]})" if kin else f"(in {name[:200]})"
            fields = [("caller", name), *([("kin", kin)] if kin else [])]
            places.append(job.place(site)._replace(label=label, fields=tuple(fields)))
            if caller and caller.sort is not Sort.TYPE:
                onward.append(caller)
            possible.pop(site, None)
        elif _may_call(role, subject) and site not in uses.account.asked:
            possible[site] = Possible(Reason.PASSED)
    return Neighbours(in_order(places, job.files.is_ignored), possible, onward, subject.declarations)


def _is_taken_from_the_server(site: Occurrence, role: Role, subject: Subject) -> bool:
    """Some servers take any use of a member for a call. In plain code, the syntax knows better."""
    is_function = any(each.sort is Sort.FUNCTION and not each.is_constructor for each in subject.declarations)
    if role.sound and is_function and site.name == subject.name:
        return False
    return not (role.imported or role.declaration or role.assigned or (role.sound and role.alias))


async def _servers_calls(job: Job, target: Target, uses: Uses) -> Sequence[Call]:
    """A server's call hierarchy misses more than its references do, but it has calls that are not written."""
    if uses.account.timed_out:
        return ()
    calls: list[Call] = []
    derived = "the server has no call hierarchy, so this is derived from references"
    with job.remarks.optional("calls that do not write the name may be missing", if_unsupported=derived):
        for each in (target, *target.others) if uses.account.subject.language.names.overloads else [target]:
            calls += (await job.servers.ask(IncomingCalls(each.source, each.position), job.budget.half())).calls
    return calls


def _sites(job: Job, uses: Uses, calls: Sequence[Call], check: Checkpoint) -> dict[Occurrence, str]:
    """Every sure reference, with its caller's name where the server says that it is a call."""
    account, files = uses.account, job.files
    sites = dict.fromkeys([*account.linked, *uses.found], "")

    def occurrence(location: Location) -> Occurrence | None:
        check()
        return files.occurrence_at(location, account.subject.name) or files.name_at(location) or _sign_at(job, location)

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


def _sign_at(job: Job, location: Location) -> Occurrence | None:
    """The operator that a reference is on. To write one is to call it."""
    path = job.files.path_of(location)
    document = job.files.document(path) if path else None
    if document is None or (start := document.grid.offset(location.range.start)) >= len(document.text):
        return None
    return Occurrence(document, start, start + 1)


async def _name_by_outlines(job: Job, sites: dict[Occurrence, str]) -> None:
    """With no syntax to go by, a reference that the outline does not declare counts as a call."""
    outlines: dict[str, list[Declaration]] = {}
    for site in [each for each, name in sites.items() if not name and not each.document.has_syntax]:
        document = site.document
        if document.path not in outlines:
            outlines[document.path] = []
            source = job.files.source(document)
            if source and job.files.is_inside(document.path):
                with job.remarks.optional("some callers have no name"):
                    outlines[document.path] = await outline_of(job, source)
        line = site.position.line
        around = [each for each in outlines[document.path] if each.lines[0] <= line <= each.lines[1]]
        if any(each.offset == site.start for each in around):
            del sites[site]
        else:
            sites[site] = around[-1].qualified if around else _MODULE


def _calls(role: Role, subject: Subject) -> bool:
    """The one test for a call. To read a property is to call it."""
    if role.called or role.constructed:
        return True
    is_getter = any("getter" in each.marks for each in subject.declarations)
    return is_getter and role.sound and not (role.declaration or role.imported)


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


def _may_call(role: Role, subject: Subject) -> bool:
    if _calls(role, subject):
        return True
    if role.declaration or role.imported or role.as_type or role.assigned:
        return False
    makes_a_value = [each.sort is Sort.TYPE or each.is_constructor for each in subject.declarations]
    return not (makes_a_value and all(makes_a_value) and role.sound)


def _caller_of(role: Role) -> Declaration | None:
    """The nearest named thing. A variable counts if the call is in a function that it holds."""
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
