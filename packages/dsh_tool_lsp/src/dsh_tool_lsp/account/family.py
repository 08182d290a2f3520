"""Which members of other classes override a member, are overridden by it, or are mixed in with it."""

from collections.abc import Collection

from dsh_lsp import ErrorCode, Location, LspError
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
        joining = {each for each in await hierarchy.named_below(in_project) if len(each.bases) > 1}
        await hierarchy.climb(joining)
        kin = await in_thread(lambda check: _kin(hierarchy, ours, theirs | joining, check))
    apart = Relation.STRANGER if hierarchy.complete else Relation.UNKNOWN
    return {each: apart if kin.isdisjoint(owners[each]) else Relation.OVERRIDE for each in others}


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
    locations: list[Location] = []
    apart = Relation.STRANGER
    for each in own:
        source = files.source(each.document)
        try:
            if source:
                result = await servers.ask_aside(Implementation(source, each.position), budget)
                locations += result.locations
                if result.warnings:
                    apart = Relation.UNKNOWN
        except LspError as error:
            if error.code is ErrorCode.DISPOSED:
                raise
            if error.code is not ErrorCode.UNSUPPORTED_OPERATION:
                apart = Relation.UNKNOWN
    names = {each.name for each in own}
    family = await in_thread(lambda _: {files.occurrence_at(at, name) for at in locations for name in names})
    return {each: Relation.OVERRIDE if each in family else apart for each in others}
