"""Which members of other classes override a member, are overridden by it, or are mixed in with it."""

from collections.abc import Collection, Iterable

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.model.requests import Implementation
from dsh_tool_lsp.account.facts import Relation
from dsh_tool_lsp.account.hierarchy import Hierarchy
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.languages.values import Declaration
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.servers import Servers
from dsh_tool_lsp.source.document import Occurrence


async def family_by_classes(
    hierarchy: Hierarchy, files: Files, own: Collection[Declaration], others: Collection[Declaration]
) -> dict[Declaration, Relation]:
    """Two classes are kin if one derives from the other or fits it, or if a third derives from both."""
    owners = await hierarchy.owners([*own, *others])
    ours = {holder for each in own for holder in owners[each]}
    theirs = {holder for each in others for holder in owners[each]}
    await hierarchy.climb(ours | theirs)
    kin = await in_thread(lambda check: _kin(hierarchy, ours, theirs, check))
    if not theirs <= kin:
        in_project = {each for each in ours if files.namer.of_path(each.path).inside}  # a library's is named everywhere
        joining = await hierarchy.joining(in_project)
        kin = await in_thread(lambda check: _kin(hierarchy, ours, theirs | joining, check))
    is_unknown = not hierarchy.complete or any(map(hierarchy.may_derive_from_any, ours))

    def relation(member: Declaration) -> Relation:
        if not kin.isdisjoint(owners[member]):
            return Relation.OVERRIDE
        if is_unknown or any(map(hierarchy.may_derive_from_any, owners[member])):
            return Relation.UNKNOWN
        return Relation.STRANGER

    return {each: relation(each) for each in others}


def _kin(hierarchy: Hierarchy, ours: set[Declaration], theirs: set[Declaration], check: Check) -> set[Declaration]:
    kin: set[Declaration] = set()
    for holder in ours | theirs:
        check()
        if not ours.isdisjoint(hierarchy.ancestors(holder)):
            kin |= hierarchy.ancestors(holder)
        elif any(hierarchy.fits(holder, each) or hierarchy.fits(each, holder) for each in ours):
            kin.add(holder)
    return kin


async def family_by_server(
    files: Files, servers: Servers, own: Collection[Occurrence], others: Collection[Occurrence], budget: Budget
) -> dict[Occurrence, Relation]:
    """For interfaces that no class names, and for a language whose syntax is not known."""
    family, apart = set[Occurrence](), Relation.STRANGER
    for each in own:
        found, is_whole = await _implementations(files, servers, each, budget)
        family |= found
        if not is_whole:
            apart = Relation.UNKNOWN
    relations = {each: Relation.OVERRIDE if each in family else apart for each in others}
    is_abstract = any(map(_is_abstract, own))
    unseen = [each for each in others if each not in family and (is_abstract or _is_abstract(each))]
    from_there = await family_in_other_builds(files, servers, own, unseen, budget)
    return relations | {each: relation for each, relation in from_there.items() if relation is not Relation.STRANGER}


async def family_in_other_builds(
    files: Files, servers: Servers, own: Collection[Occurrence], others: Iterable[Occurrence], budget: Budget
) -> dict[Occurrence, Relation]:
    """A server looks into another platform's code only when it is asked there. Other places are left out."""
    relations = {}
    for each in others:
        path, language = each.document.path, each.document.language
        if language.implicit_interfaces and language.may_be_left_out(path, each.document.text):
            found, is_whole = await _implementations(files, servers, each, budget, [place.name for place in own])
            apart = Relation.STRANGER if is_whole else Relation.UNKNOWN
            relations[each] = apart if found.isdisjoint(own) else Relation.OVERRIDE
    return relations


def _is_abstract(place: Occurrence) -> bool:
    return bool(place.role.declaration and "abstract" in place.role.declaration.marks)


async def _implementations(
    files: Files, servers: Servers, place: Occurrence, budget: Budget, names: Collection[str] = ()
) -> tuple[set[Occurrence], bool]:
    """Those of the place's own name or of `names`, and whether they are all."""
    source = files.source(place.document)
    if source is None:
        return set(), True
    try:
        result = await servers.ask_aside(Implementation(source, place.position), budget)
    except LspError as error:
        if error.code is ErrorCode.DISPOSED:
            raise
        return set(), error.code is ErrorCode.UNSUPPORTED_OPERATION
    wanted = {place.name, *names}
    found = await in_thread(lambda _: [files.occurrence_at(at, name) for at in result.locations for name in wanted])
    return set(filter(None, found)), not result.warnings
