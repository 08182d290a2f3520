"""Why a name resolved to nothing. A bare "No results." would read as "unused"."""

import re
from collections.abc import Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.doubts import unresolved
from dsh_tool_lsp.occurrences.resolve import Resolver
from dsh_tool_lsp.occurrences.scan import File, Occurrence, Scan
from dsh_tool_lsp.operations.target import Target
from dsh_tool_lsp.render.excerpt import excerpt
from dsh_tool_lsp.syntax.grammars import grammar_of

_MAX_ASKED, _MAX_LINES, _SECONDS = 4, 4, 2
_RECEIVER = re.compile(r"([^\W\d][\w$]*)(?:(?:\.|::)[\w$]+|\(\))*(?:\.|::)$")


async def explain_nothing(job: Job, target: Target) -> None:
    """Add a note with the cause and the nearest lines where the name does resolve, and warn of a broken import."""
    server = job.lsp.server_for(target.source.path)
    assert server
    scan = Scan(job, server, target.name)
    file = await _parsed(scan, target)
    asked = file.under(target.position)
    if asked is None:
        return
    resolver = Resolver(job, server, target.source.workspace, _SECONDS)
    others = sorted(
        (each for each in file if 0 < abs(each.number - asked.number) <= _MAX_ASKED and not each.role.text),
        key=lambda each: abs(each.offset - asked.offset),
    )
    landings = await resolver.landings(scan, others[:_MAX_ASKED])
    lines = dict.fromkeys(each.position.line + 1 for each, found in landings.items() if _is_resolved(found))
    nearest = sorted(list(lines)[:_MAX_LINES])
    where = f". It does on line{'s' * (len(nearest) > 1)} {', '.join(map(str, nearest))}" if nearest else ""
    role = asked.role
    why = f"it is in {role.text}" if role.text else "it is a keyword" if role.reserved else unresolved(asked).value
    if not (role.text or role.reserved):
        why = f"it is {why}" if role.imported else f"the likely cause is {why}"
    job.notes.append(f'"{target.name}" did not resolve here, which does not mean that it is unused: {why}{where}')
    if role.text or role.reserved:
        return
    receiver = role.accessed and _RECEIVER.search(file.text, max(asked.offset - 200, 0), asked.offset)
    if receiver:
        scan = Scan(job, server, receiver[1])
        file = await _parsed(scan, target)
    imports = [each for each in file if each.role.imported][:_MAX_ASKED] if receiver or not role.accessed else []
    found = await resolver.landings(scan, imports)
    if found and not any(map(_is_resolved, found.values())):
        _warn_of_import(job, next(iter(found)))


async def check_imports(job: Job, target: Target, definitions: Sequence[Location]) -> None:
    """Some servers give the import itself as the definition, when they cannot follow it."""
    source, server = target.source, job.lsp.server_for(target.source.path)
    grammar = grammar_of(source.language_id, str(source.path))
    here = all(job.namer.path_of(each.uri) == str(source.path) for each in definitions)
    if not (server and grammar and grammar.stops_at_imports and target.name and here):
        return
    start = definitions[0].range.start
    before = source.text.split("\n", start.line + 1)[: start.line + 1]
    if re.search(r"\bimport\b[^;=()]*$", "\n".join([*before[-50:-1], before[-1][: start.character + 7]])):
        scan = Scan(job, server, target.name)
        await _parsed(scan, target)
        landing = scan.at(definitions[0])
        if landing and landing.role.imported:
            _warn_of_import(job, landing)


async def _parsed(scan: Scan, target: Target) -> File:
    """The first occurrences, where imports are, and those near the target."""

    def parse() -> File:
        file = scan.file(str(target.source.path), target.source.text)
        asked = file.under(target.position)
        near = range(max(asked.number - _MAX_ASKED, 0), asked.number + _MAX_ASKED + 1) if asked else ()
        file.parse(number for number in (*range(_MAX_ASKED), *near) if number < len(file.offsets))
        return file

    return await in_thread(lambda _: parse())


def _is_resolved(landings: Sequence[Occurrence | None]) -> bool:
    return any(each is None or not each.role.imported for each in landings)


def _warn_of_import(job: Job, occurrence: Occurrence) -> None:
    file = occurrence.file
    statement = " ".join(file.import_around(occurrence).split())
    job.warnings.append(
        f"the import `{excerpt(statement, 0)}` on line {occurrence.position.line + 1} does not resolve; install the "
        "package where the server looks for it, or mend the path"
    )
