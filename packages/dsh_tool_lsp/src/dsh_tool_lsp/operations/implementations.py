"""`goToImplementation`. Where a server lacks it, it is derived from the classes that name their bases."""

from dsh_lsp import LspError
from dsh_lsp.disk import Feed
from dsh_lsp.model.requests import Implementation
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.family import fits
from dsh_tool_lsp.occurrences.hierarchy import Hierarchy, Node
from dsh_tool_lsp.occurrences.resolve import Resolver
from dsh_tool_lsp.occurrences.scan import Occurrence, Scan, learn_roles, warn_of_misses
from dsh_tool_lsp.operations.locate import listed
from dsh_tool_lsp.operations.misses import explain_nothing
from dsh_tool_lsp.operations.target import Target, explain_miss, locate
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order
from dsh_tool_lsp.syntax.grammars import grammar_of

_SECONDS = 30


async def implementation(job: Job) -> Listing:
    target = await locate(job)
    source = target.source
    feed = await job.feed(source.workspace)
    try:
        return await listed(job, target, await job.ask(Implementation(source, target.position)))
    except LspError as error:
        grammar = grammar_of(source.language_id, str(source.path))
        if not (job.can_derive(source, error) and grammar and grammar.heritage):
            raise
    if not target.name:
        job.notes.append(explain_miss(target))
        return job.listing([])
    job.notes.append(
        "the server has no goToImplementation, so this is derived from classes and the definitions of their bases"
    )
    return job.listing(in_order(await _derived(job, target, feed)))


async def _derived(job: Job, target: Target, feed: Feed) -> list[Place]:
    source, server = target.source, job.server_of(target.source)
    resolver, scan = (
        Resolver(job, server, source.workspace, _SECONDS),
        await Scan(job, server, target.name).search(feed),
    )
    warn_of_misses(job, scan.misses)
    asked = scan.file(str(source.path), source.text).under(target.position)
    anchors = [each for each in (await resolver.landings(scan, [asked])).get(asked, ()) if each] if asked else []
    if not anchors:
        await explain_nothing(job, target)
    hierarchy = Hierarchy(resolver, feed, source.language_id)
    if types := await hierarchy.declared_at([each for each in anchors if each.role.declares == "type"]):
        candidates = await hierarchy.derived(types)
        for name in (
            min(node.declared.methods) for node in types if node.declared.structural and node.declared.methods
        ):
            members = await _members(await Scan(job, server, name).search(feed))
            candidates |= {node for nodes in (await hierarchy.owners(members)).values() for node in nodes}
        found = [(node.path, node.declared.position) for node in await _below(hierarchy, types, candidates)]
    else:
        members = await _members(scan)
        owners = await hierarchy.owners([*anchors, *members])
        tops = {node for anchor in anchors for node in owners.get(anchor, ())}
        below = await _below(hierarchy, tops, {node for nodes in owners.values() for node in nodes})
        found = [(each.file.path, each.position) for each in members if not below.isdisjoint(owners[each])]
    if not hierarchy.complete:
        job.warnings.append("not every class was looked at in time, so this may be incomplete; call again")
    return [Place(job.namer.of_path(path), at.line + 1, at.character + 1) for path, at in found]


async def _members(scan: Scan) -> list[Occurrence]:
    occurrences = [each for file in scan.files for each in file]
    await learn_roles(occurrences)
    return [each for each in occurrences if each.role.declares and each.role.owner]


async def _below(hierarchy: Hierarchy, tops: set[Node], candidates: set[Node]) -> set[Node]:
    ancestries = await hierarchy.ancestries(candidates | tops) if tops else {}
    return {
        node
        for node in candidates - tops
        if any(top in ancestries[node] or fits(node, top, ancestries) for top in tops)
    }
