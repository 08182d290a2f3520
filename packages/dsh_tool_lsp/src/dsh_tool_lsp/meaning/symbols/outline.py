"""A file's declarations: those that its syntax shows, with what only its server knows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import evolve

from dsh_lsp import Source, Symbol
from dsh_lsp.kit.text import find_word
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import DocumentSymbols
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import tightened
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import ancestors, is_listed, is_prominent
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.kinship.signatures import signature
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.symbols.names import parse_name
from dsh_tool_lsp.render.places import Place

_SORTS = {
    **dict.fromkeys(("function", "method", "constructor", "operator"), Sort.FUNCTION),
    **dict.fromkeys(("class", "interface", "struct", "enum"), Sort.TYPE),
    **dict.fromkeys(("module", "namespace", "package"), Sort.NAMESPACE),
}
_SEARCHED_CHARACTERS = 5000


async def outline_of(files: Files, servers: Servers, source: Source) -> list[Declaration]:
    symbols = (await servers.ask(DocumentSymbols(source))).symbols
    document = files.of_source(source)

    def work(_: object) -> list[Declaration]:
        listed = {each.offset: each for each in from_server(document, symbols)}
        identities = {each.identity for each in listed.values()}
        for each in document.facts.declarations:
            is_assigned_again = each.sort is Sort.VARIABLE and each.identity in identities
            if each.offset not in listed and each.sound and is_prominent(each) and not is_assigned_again:
                listed[each.offset] = each
                identities.add(each.identity)
        return [listed[offset] for offset in sorted(listed)]

    return await in_thread(work)


def from_server(document: Document, symbols: Sequence[Symbol]) -> list[Declaration]:
    """Each on its name, without locals, imports and what has no name. It blocks."""
    placed = [(each, _candidates(document, each)) for each in symbols]
    document.roles_at([place.span for _, places in placed for place in places])  # quicker than one by one
    found, kinds = [], dict[tuple[str, ...], str]()
    for symbol, places in placed:
        kinds[*symbol.containers, symbol.name] = symbol.kind
        if not places or symbol.kind == "null":
            continue
        place = next((each for each in places if each.role.declaration), places[0])
        if declaration := _declaration(symbol, place, kinds.get(tuple(symbol.containers), "")):
            found.append(declaration)
    return found


def _candidates(document: Document, symbol: Symbol) -> list[Occurrence]:
    """Where its name may be. Some servers give the whole declaration for that."""
    name = "" if _is_no_name(document, symbol.name) else document.language.names.bare(_parts(symbol.name)[-1])
    for span in (symbol.location.range, symbol.extent) if name else ():
        start = document.grid.offset(span.start)
        end = max(document.grid.offset(span.end), start + len(name))
        piece = document.text[start : min(end, start + _SEARCHED_CHARACTERS)]
        whole = [first for first, _ in document.language.names.find(piece, name)]
        if offsets := whole[:4] or list(find_word(piece, name))[:1]:
            return [document.written(name, start + offset) for offset in offsets]
    return []


def _is_no_name(document: Document, label: str) -> bool:
    """Whether it is what a server calls a block, or a function or a class with no name."""
    pattern = document.language.blind_spots.unnamed_labels
    return label.startswith(("<", "[", "(anonymous")) or bool(pattern and re.match(pattern, label))


def _parts(name: str) -> list[str]:
    wanted = parse_name(re.sub(r"^\(?[gs]et\)? ", "", name).partition(" : ")[0])
    return [*wanted.qualifiers, wanted.name]


def _declaration(symbol: Symbol, place: Occurrence, parent_kind: str) -> Declaration | None:
    document, role, sort = place.document, place.role, _SORTS.get(symbol.kind, Sort.VARIABLE)
    first, last = symbol.extent.start.line, symbol.extent.end.line
    if last > first and not symbol.extent.end.character:
        last -= 1
    if written := role.declaration:
        if written.sort in (Sort.PARAMETER, Sort.VARIABLE) and not is_listed(written):
            return None
        knows_better = written.kind == "macro" or ("function" in written.marks and sort is Sort.VARIABLE)
        is_flat = symbol.extent == symbol.location.range
        is_a_type = written.sort is Sort.TYPE and sort is not Sort.TYPE
        kind = written.kind if knows_better or is_a_type else symbol.kind
        return evolve(written, kind=kind, lines=written.lines if is_flat else (first, last))
    if document.has_syntax and not document.is_all_code:  # a server lists the elements of a template, too
        return None
    parent_sort = _SORTS.get(parent_kind)
    in_function = Sort.FUNCTION in (parent_sort, *(each.sort for each in ancestors(role.inside)))
    is_local = sort is Sort.VARIABLE and in_function and parent_sort is not Sort.TYPE
    if role.imported or role.reserved or is_local:
        return None
    outer = [part for name in symbol.containers if not _is_no_name(document, name) for part in _parts(name)]
    if parent_kind == "null":  # it is no declaration, but such as a macro's use
        outer.pop()
    if role.sound and role.inside and parent_sort is not Sort.TYPE:
        outer = role.inside.qualified.split(".") if role.inside.qualified else []
    containers = (*outer, *_parts(symbol.name)[:-1])
    return Declaration(
        path=document.path,
        offset=place.start,
        name=place.name,
        position=place.position,
        sort=sort,
        kind=symbol.kind,
        extent=(document.grid.offset(symbol.extent.start), document.grid.offset(symbol.extent.end)),
        lines=(first, last),
        containers=containers,
        is_member=parent_sort is Sort.TYPE,
        identity=(document.path, containers, place.name, sort is Sort.TYPE),
    )


def declaration_places(files: Files, declarations: Iterable[Declaration]) -> list[Place]:
    """Overloads are shown with their parameters."""
    signatures = {each: signature(each, files.language_of(each)) for each in declarations}
    overloads = Counter(identity for identity, _ in {(each.identity, types) for each, types in signatures.items()})
    return [_place(files, each, types if overloads[each.identity] > 1 else None) for each, types in signatures.items()]


def _place(files: Files, declaration: Declaration, parameters: Sequence[str] | None) -> Place:
    first, last = declaration.lines[0] + 1, declaration.lines[1] + 1
    name, kind = declaration.qualified, declaration.kind
    fields = ("kind", kind), ("name", name), ("start_line", first), ("end_line", last)
    if parameters is not None:
        name += tightened(f"({','.join(parameters)})")
    return files.place(declaration)._replace(text=f"{kind} {name[:300]} (lines {first}-{last})", fields=fields)
