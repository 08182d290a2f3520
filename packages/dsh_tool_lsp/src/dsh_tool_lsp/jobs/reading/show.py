"""`readSymbol`."""

from collections.abc import Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import is_prominent
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.leads import lead_of
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.symbols.outline import declaration_places
from dsh_tool_lsp.meaning.targets.declared import meant_by
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.render.code import Line, SourceLines
from dsh_tool_lsp.render.places import Place

_MAX_HEAD_LINES = 40
_LINE_NUMBER_CHARACTERS = 9


async def read_symbol(job: Job) -> SourceLines:
    target = await locate(job, job.arguments)
    meant = await meant_by(job, target)
    declarations = meant.declarations
    for other in target.others:
        declarations += (await meant_by(job, other)).declarations
    bodies = [each for each in declarations if "prototype" not in each.marks and each.name == declarations[0].name]
    shown = list(dict.fromkeys(bodies or declarations))
    if shown and shown[0].sort is Sort.VARIABLE:  # its other declarations only assign it again
        shown = shown[:1]
    rows = await in_thread(lambda _: _rows(job.files, job.remarks, job.options, shown))
    if whole := await in_thread(lambda _: _component(job.files, meant.others)):
        return SourceLines(whole, job.terms)
    if meant.others:
        job.remarks.note("no declaration is known at the definition, so only its place is given")
    return SourceLines([*rows, *map(job.files.place, meant.others)], job.terms)


def _component(files: Files, definitions: Sequence[Location]) -> list[Place | Line]:
    """All of its file is its source."""
    file = files.namer.of_uri(definitions[0].uri) if definitions else None
    if not (file and file.path and file.inside and files.language(file.path).modules.component_name(file.path)):
        return []
    document = files.document(file.path)
    last = document.grid.position(len(document.text.rstrip())).line
    fields = ("kind", "component"), ("start_line", 1), ("end_line", last + 1)
    return [Place(file, 1, 1, text=f"component (lines 1-{last + 1})", fields=fields), *_lines(files, document, 0, last)]


def _rows(files: Files, remarks: Remarks, options: Options, declarations: Sequence[Declaration]) -> list[Place | Line]:
    rows: list[Place | Line] = []
    for declaration, place in zip(declarations, declaration_places(files, declarations), strict=True):
        if files.shows_source(place.file):
            rows += [place, *_source(files, remarks, options, declaration)]
        else:
            rows.append(files.place(declaration))
            remarks.note("the source is outside the workspace; tool.followDependencies in lsp.json lets it be read")
    return rows


def _source(files: Files, remarks: Remarks, options: Options, declaration: Declaration) -> Sequence[Place | Line]:
    """A class that is too long for a page gives its head and its outline."""
    document, (start, end) = files.document(declaration.path), declaration.extent
    first, last = document.grid.position(lead_of(declaration, document)).line, declaration.lines[1]
    size = end - start + (last - first) * _LINE_NUMBER_CHARACTERS
    if declaration.sort in (Sort.TYPE, Sort.NAMESPACE) and size > options.max_result_chars:
        members = [each for each in document.facts.declarations if each.parent == declaration and is_prominent(each)]
        if members:
            remarks.note(
                f"{declaration.name} is too long for a page, so its members are only listed; ask for one by name"
            )
            head = document.grid.position(lead_of(members[0], document)).line - 1
            head = max(min(head, declaration.lines[0] + _MAX_HEAD_LINES), declaration.position.line)
            once = {(each.identity, None if each.sort is Sort.VARIABLE else each): each for each in members[::-1]}
            return [*_lines(files, document, first, head), *declaration_places(files, sorted(once.values()))]
    return _lines(files, document, first, last)


def _lines(files: Files, document: Document, first: int, last: int) -> list[Line]:
    file = files.namer.of_path(document.path)
    return [Line(file, line + 1, document.text[slice(*document.grid.span(line))]) for line in range(first, last + 1)]
