"""Why a name resolved to nothing. A bare "No results." would read as "unused"."""

from collections.abc import Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.languages.words import first_receiver_before
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.judge import why_unresolved
from dsh_tool_lsp.meaning.account.verdicts import Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.targets.target import Target, occurrence_of
from dsh_tool_lsp.render.excerpt import excerpt

_MAX_ASKED, _SECONDS = 4, 6


async def explain_nothing(inquiry: Inquiry, target: Target) -> None:
    """Add a note with the cause and the nearest lines where the name does resolve, and warn of a broken import."""
    asked = await occurrence_of(inquiry.files, inquiry.index, inquiry.budget, target)
    if asked is None:
        return
    document, role = asked.document, asked.role
    others = [each for each in document.occurrences(asked.name) if each != asked]
    others = sorted(others, key=lambda each: abs(each.start - asked.start))[: 2 * _MAX_ASKED]
    roles = await inquiry.index.roles([asked, *others], inquiry.budget)
    resolved = await _resolve(
        inquiry.servers, inquiry.budget, [each for each in others if not roles[each].text][:_MAX_ASKED]
    )
    nearest = sorted({each.position.line + 1 for each, resolves in resolved.items() if resolves})
    where = f". It does on line{'s' if len(nearest) > 1 else ''} {', '.join(map(str, nearest))}" if nearest else ""
    inquiry.remarks.note(
        f'"{target.name}" did not resolve here, which does not mean that it is unused: {_why(asked)}{where}'
    )
    if role.text or role.reserved:
        return
    receiver = first_receiver_before(document.text, asked.start) if role.member else ""
    if receiver or not role.member:
        first = document.occurrences(receiver or asked.name)[:_MAX_ASKED]
        roles = await inquiry.index.roles(first, inquiry.budget)
        imports = await _resolve(inquiry.servers, inquiry.budget, [each for each in first if roles[each].imported])
        if imports and not any(imports.values()):
            await warn_of_import(inquiry.remarks, next(iter(imports)))


def _why(asked: Occurrence) -> str:
    role = asked.role
    if role.text:
        return f"it is in {role.text}"
    if role.reserved:
        return "it is a keyword"
    reason = why_unresolved(role, asked.document.language)
    if reason is Reason.UNRESOLVED:
        return "it may not be declared, or lie in inactive code, outside the build, or after a syntax error"
    cause = reason.value.text
    return f"it is {cause}" if role.imported else f"the likely cause is {cause}"


async def check_imports(inquiry: Inquiry, target: Target, definitions: Sequence[Location]) -> None:
    """Some servers give the import itself as the definition, when they cannot follow it."""
    if not target.name or any(inquiry.files.path_of(each) != str(target.source.path) for each in definitions):
        return
    document = inquiry.files.of_source(target.source)
    if not document.language.blind_spots.stops_at_imports:
        return
    offset = document.grid.offset(definitions[0].range.start)
    if document.language.modules.may_import(document.text, offset + len("import ")):
        landing = document.occurrence_in(definitions[0].range.start, definitions[0].range.end, target.name)
        if landing and (await inquiry.index.roles([landing], inquiry.budget))[landing].imported:
            await warn_of_import(inquiry.remarks, landing)


async def _resolve(servers: Servers, budget: Budget, places: Sequence[Occurrence]) -> dict[Occurrence, bool]:
    """For each that the server answered about: whether it leads anywhere but to an import."""
    answers = await servers.definitions(places, budget.most(at_most=_SECONDS))

    def leads_on(place: Occurrence) -> bool:
        return any(each is None or not each.role.imported for each in answers.landings(place))

    return await each_in_thread(leads_on, [each for each in answers if answers.has(each)])


async def warn_of_import(remarks: Remarks, place: Occurrence) -> None:
    statement = " ".join((await in_thread(lambda _: place.document.import_around(place.start))).split())
    remarks.warn(
        f"the import `{excerpt(statement, 0)}` on line {place.position.line + 1} does not resolve; install the "
        "package where the server looks for it, or mend the path"
    )
