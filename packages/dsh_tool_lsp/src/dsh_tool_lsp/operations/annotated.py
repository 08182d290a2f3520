"""`typeHierarchy` in a language whose classes are only declared in comments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Annotated, Declaration, Sort
from dsh_tool_lsp.source.document import Document, Occurrence


class Kin(NamedTuple):
    place: Occurrence
    name: str
    direction: str
    through: str


async def annotated_kin(
    job: Job, language: Language, name: str, own: Declaration | None
) -> tuple[list[Kin], dict[Occurrence, Possible]]:
    """From the top down. A method of that name in any other table is possible, as a metatable may join the two."""
    documents = await job.files.holding([""], await job.files.of_family(language))
    classes = await in_thread(
        lambda _: {(file, each) for file in documents for each in language.annotated_classes(file.text)}
    )
    is_method = own is not None and own.sort is Sort.FUNCTION and own.is_member
    table = own.containers[-1] if own and is_method else name
    held = [each.name for file, each in classes if own and (file.path, each.table) == (own.path, table)]
    related = _related(held[0] if held else table, [each for _, each in classes])
    ordered = sorted(
        (each for each in classes if each[1].name in related), key=lambda each: list(related).index(each[1].name)
    )
    if not (own and is_method):
        job.remarks.note("only the classes that comments declare are known, and not what a metatable inherits")
        return [Kin(_place(file, each), each.name, *related[each.name]) for file, each in ordered], {}
    methods = await in_thread(lambda _: [each for file in documents for each in file.declared(name) if each.is_member])
    found = {
        method: Kin(job.files.occurrence_of(method), method.qualified, *related[each.name])
        for file, each in ordered
        for method in methods
        if method.containers[-1] == each.name or (method.path, method.containers[-1]) == (file.path, each.table)
    }
    found.setdefault(own, Kin(job.files.occurrence_of(own), own.qualified, "self", ""))
    others = (job.files.occurrence_of(each) for each in methods if each not in found)
    return list(found.values()), dict.fromkeys(others, Possible(Reason.KINSHIP))


def _place(document: Document, annotated: Annotated) -> Occurrence:
    return Occurrence(document, annotated.offset, annotated.offset + len(annotated.name))


def _related(start: str, classes: Sequence[Annotated]) -> dict[str, tuple[str, str]]:
    """Each with its direction, and its neighbour on the way to `start`."""
    bases, heirs = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for each in sorted(classes):
        bases[each.name] += each.bases
        for base in each.bases:
            heirs[base].append(each.name)
    above = {name: ("above", through) for name, through in _walk(start, bases)}
    return above | {start: ("self", "")} | {name: ("below", through) for name, through in _walk(start, heirs)}


def _walk(start: str, links: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    order, seen = [start], {start}
    for name in order:
        for other in links.get(name, ()):
            if other not in seen:
                seen.add(other)
                order.append(other)
                yield other, name
