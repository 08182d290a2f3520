"""`incomingCalls`. Every reference that may call the function is a caller, or possible."""

from collections.abc import Sequence

from dsh_lsp import Call, ErrorCode, Location, LspError
from dsh_lsp.kit.text import is_word
from dsh_lsp.kit.threads import Check, in_thread, sized
from dsh_lsp.model.requests import IncomingCalls
from dsh_tool_lsp.account.facts import Subject
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.operations.levels import Step, by_levels
from dsh_tool_lsp.operations.target import Target, explain_miss
from dsh_tool_lsp.operations.uses import Uses, find_uses, note_the_rest
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.remarks import cause_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order
from dsh_tool_lsp.source.declarations import ancestors
from dsh_tool_lsp.source.document import Occurrence
from dsh_tool_lsp.symbols.outline import outline_of

_MODULE = "<module>"
_MANY = 500


async def callers(job: Job) -> Listing:
    return await by_levels(job, _expand, _label, "too, which may call it")


def _label(place: Place, callee: str) -> Place:
    return place._replace(
        label=f"{place.label[:-1]}, calls {callee[:200]})", fields=(*place.fields, ("callee", callee))
    )


async def _expand(job: Job, target: Target) -> Step:
    uses = await find_uses(job, target)
    if not target.word and not uses.located:
        job.remarks.note(explain_miss(target))
    subject = await uses.account.subject()
    calls = await _servers_calls(job, target, uses)
    named = await in_thread(lambda check: _sites(job, uses, calls, check))
    await learn_roles([*named, *uses.possible], job.budget.part(0.7))
    await _name_by_outlines(job, named)
    step = await sized(lambda: _step(job, uses, subject, named), large=len(named) + len(uses.possible) > _MANY)
    if not step.places:
        note_the_rest(job, uses, has_uses=bool(step.possible))
    return step._replace(tier=await uses.tier())


def _step(job: Job, uses: Uses, subject: Subject, named: dict[Occurrence, str]) -> Step:
    possible = {each: why for each, why in uses.possible.items() if _may_call(each.role, subject)}
    places, onward = [], []
    for site, name in named.items():
        role = site.role
        heir = _constructing_heir(role, subject)
        if heir or _calls(role, subject) or (name and not (role.imported or role.declaration)):
            caller = heir or _caller_of(role)
            name = _name_of(caller, role) if site.document.has_syntax else name or _MODULE
            places.append(job.place(site)._replace(label=f"(in {name[:200]})", fields=(("caller", name),)))
            if caller and caller.sort is not Sort.TYPE:
                onward.append(caller)
            possible.pop(site, None)
        elif _may_call(role, subject) and site not in uses.account.asked:
            possible[site] = Possible(Reason.PASSED)
    return Step(in_order(places, job.files.is_ignored), possible, onward, subject.declarations)


async def _servers_calls(job: Job, target: Target, uses: Uses) -> Sequence[Call]:
    """A server's call hierarchy misses more than its references do, but it has calls that are not written."""
    if uses.account.timed_out:
        return ()
    calls: list[Call] = []
    for each in (target, *target.others) if uses.account.language.overloads else [target]:
        try:
            calls += (await job.servers.ask(IncomingCalls(each.source, each.position), job.budget.part(0.6))).calls
        except LspError as error:
            if job.servers.can_derive(each.source, error):
                job.remarks.note("the server has no call hierarchy, so this is derived from references")
            elif error.code is ErrorCode.UNSUPPORTED_OPERATION:
                raise
            else:
                job.remarks.warn(f"calls that do not write the name may be missing: {cause_of(error)}")
            break
    return calls


def _sites(job: Job, uses: Uses, calls: Sequence[Call], check: Check) -> dict[Occurrence, str]:
    """Every sure reference, with its caller's name where the server says that it is a call."""
    account, files = uses.account, job.files
    sites = dict.fromkeys([*account.linked, *uses.found], "")

    def occurrence(location: Location) -> Occurrence | None:
        check()
        return files.occurrence_at(location, account.name) or files.name_at(location) or _sign_at(job, location)

    for location in account.unnamed:
        if site := occurrence(location):
            sites.setdefault(site, "" if is_word(site.name[0]) else _MODULE)
    lines = {(each.document, each.position.line) for each in account.linked}
    for call in calls:
        for location in call.sites:
            site = occurrence(location)
            if site and (site.name == account.name or (site.document, site.position.line) not in lines):
                sites[site] = _MODULE if call.symbol.kind in ("file", "module") else call.symbol.name
    return sites


def _sign_at(job: Job, location: Location) -> Occurrence | None:
    """The operator that a reference is on. To write one is to call it."""
    path = job.files.namer.path_of(location.uri)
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
            if source and job.files.namer.of_path(document.path).inside:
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
    constructors = {each.name for each in subject.declarations if "constructor" in each.marks}
    if constructors and here.name not in constructors:
        holder = here.owner if "constructor" in here.marks else here
        if holder and holder.bases:
            return here
    return None


def _may_call(role: Role, subject: Subject) -> bool:
    if _calls(role, subject):
        return True
    if role.declaration or role.imported or role.as_type:
        return False
    is_type = bool(subject.declarations) and all(
        each.sort is Sort.TYPE or "constructor" in each.marks for each in subject.declarations
    )
    return not (is_type and role.sound)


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
