"""Why a name resolved to nothing. A bare "No results." would read as "unused"."""

import re
from collections.abc import Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.account.judge import why_unresolved
from dsh_tool_lsp.account.verdicts import Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.operations.target import Target, occurrence_of
from dsh_tool_lsp.project.servers import Failed
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.render.excerpt import excerpt
from dsh_tool_lsp.source.document import Occurrence

_MAX_ASKED, _SECONDS = 4, 2
_RECEIVER = re.compile(r"([^\W\d][\w$]*)(?:(?:\.|::)[\w$]+|\(\))*(?:\.|::)$")
_IN_AN_IMPORT = re.compile(r"\bimport\b[^;=:]*\Z")


async def explain_nothing(job: Job, target: Target) -> None:
    """Add a note with the cause and the nearest lines where the name does resolve, and warn of a broken import."""
    asked = await in_thread(lambda _: occurrence_of(job, target))
    if asked is None:
        return
    document, role = asked.document, asked.role
    others = [each for each in document.occurrences(asked.name) if each != asked]
    others = sorted(others, key=lambda each: abs(each.start - asked.start))[: 2 * _MAX_ASKED]
    await learn_roles(others, job.budget)
    resolved = await _resolve(job, [each for each in others if not each.role.text][:_MAX_ASKED])
    nearest = sorted({each.position.line + 1 for each, resolves in resolved.items() if resolves})
    where = f". It does on line{'s' if len(nearest) > 1 else ''} {', '.join(map(str, nearest))}" if nearest else ""
    job.remarks.note(
        f'"{target.name}" did not resolve here, which does not mean that it is unused: {_why(asked)}{where}'
    )
    if role.text or role.reserved:
        return
    receiver = _RECEIVER.search(asked.before(200)) if role.member else None
    if receiver or not role.member:
        first = document.occurrences(receiver[1] if receiver else asked.name)[:_MAX_ASKED]
        await learn_roles(first, job.budget)
        imports = await _resolve(job, [each for each in first if each.role.imported])
        if imports and not any(imports.values()):
            await _warn_of_import(job, next(iter(imports)))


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


async def check_imports(job: Job, target: Target, definitions: Sequence[Location]) -> None:
    """Some servers give the import itself as the definition, when they cannot follow it."""
    if not target.name or any(job.files.namer.path_of(each.uri) != str(target.source.path) for each in definitions):
        return
    document = job.files.of_source(target.source)
    offset = document.grid.offset(definitions[0].range.start)
    if document.language.stops_at_imports and _IN_AN_IMPORT.search(document.text, max(offset - 2000, 0), offset + 7):
        landing = document.occurrence_in(definitions[0].range.start, definitions[0].range.end, target.name)
        await learn_roles(filter(None, [landing]), job.budget)
        if landing and landing.role.imported:
            await _warn_of_import(job, landing)


async def _resolve(job: Job, places: Sequence[Occurrence]) -> dict[Occurrence, bool]:
    """For each that the server answered about: whether it leads anywhere but to an import."""
    answers = await job.servers.definitions(places, job.budget.part(0.7, at_most=_SECONDS))

    def leads_on(place: Occurrence, location: Location) -> bool:
        landing = job.files.occurrence_at(location, place.name)
        if landing:
            landing.document.learn([landing.span])
        return landing is None or not landing.role.imported

    found = {place: answer for place, answer in answers.items() if not isinstance(answer, Failed)}
    return await in_thread(lambda _: {place: any(leads_on(place, at) for at in some) for place, some in found.items()})


async def _warn_of_import(job: Job, place: Occurrence) -> None:
    statement = " ".join((await in_thread(lambda _: place.document.statement_around(place.start))).split())
    job.remarks.warn(
        f"the import `{excerpt(statement, 0)}` on line {place.position.line + 1} does not resolve; install the "
        "package where the server looks for it, or mend the path"
    )
