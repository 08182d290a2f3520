"""The declarations that are not the symbol asked about, and yet cannot be changed apart from it."""

import os
import re
from collections.abc import Collection

from dsh_lsp import Location, LspError
from dsh_lsp.disk import Feed
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import Implementation
from dsh_tool_lsp.occurrences.hierarchy import Hierarchy, Node
from dsh_tool_lsp.occurrences.resolve import Resolver
from dsh_tool_lsp.occurrences.scan import Occurrence, Scan

_PACKAGE = re.compile(r"^package (\w+)", re.MULTILINE)
_TYPESCRIPT_STUB = re.compile(r"\.d\.[cm]?ts$")


def are_twins(one: Occurrence, other: Occurrence) -> bool:
    """Whether two declarations are one thing written twice: for two builds, or in a stub."""
    first, second, grammar = one.role, other.role, one.file.grammar
    if not (first.declares and second.declares) or first.is_local or second.is_local or grammar is None:
        return False
    paths = one.file.path, other.file.path
    if grammar.twins == "stub":  # its classes often have other names
        stubs = [_TYPESCRIPT_STUB.search(path) for path in paths]
        stems = {
            path[: stub.start()] if stub else os.path.splitext(path)[0] for path, stub in zip(paths, stubs, strict=True)
        }
        return stubs.count(None) == len(stems) == 1 and bool(first.owner) == bool(second.owner)
    if first.containers != second.containers:
        return False
    if grammar.twins == "folder":
        packages = [_PACKAGE.findall(each.file.text)[:1] for each in (one, other)]  # tests may have their own
        return os.path.dirname(paths[0]) == os.path.dirname(paths[1]) and packages[0] == packages[1]
    if grammar.twins == "project":  # C has no overloads, so there one name is one thing
        hidden = any(each.role.private and each.file.path.endswith((".c", ".cc", ".cpp")) for each in (one, other))
        both_c = one.file.language == other.file.language == "c" and not first.owner
        return (paths[0] == paths[1] or not hidden) and (first.conditional or second.conditional or both_c)
    return grammar.twins == "file" and os.path.splitext(paths[0])[0] == os.path.splitext(paths[1])[0]


async def family_of(
    anchors: Collection[Occurrence], others: Collection[Occurrence], scan: Scan, resolver: Resolver, feed: Feed
) -> set[Occurrence]:
    """Those of `others` that the anchors override, implement or are mixed in with, or that override them."""
    grammar = next(iter(anchors)).file.grammar
    if grammar is None or grammar.implicit_interfaces:
        members = [anchor for anchor in anchors if grammar is None or anchor.role.owner]
        classes = (each.role.owner for each in (*anchors, *others))
        if not others or (grammar and not any(owner and owner.structural for owner in classes)):
            return set()
        return (await _implementations(members, scan, resolver)).intersection(others)
    members = [each for each in others if each.role.owner]
    if not members or not any(anchor.role.owner for anchor in anchors):
        return set()
    hierarchy = Hierarchy(resolver, feed, next(iter(anchors)).file.language)
    owners = await hierarchy.owners([*anchors, *members])
    ours = {node for anchor in anchors for node in owners.get(anchor, ())}
    theirs = {node for member in members for node in owners[member]}
    own = {node for node in ours if scan.job.namer.of_path(node.path).inside}  # a library's `list` is named everywhere
    joining = {node for node in await hierarchy.derived(own) if len(node.declared.bases) > 1}
    ancestries = await hierarchy.ancestries(ours | theirs | joining)
    kin = {node for ancestry in ancestries.values() if not ours.isdisjoint(ancestry) for node in ancestry}
    kin |= {other for other in theirs for one in ours if fits(one, other, ancestries) or fits(other, one, ancestries)}
    return {member for member in members if not hierarchy.complete or not kin.isdisjoint(owners[member])}


def fits(node: Node, interface: Node, ancestries: dict[Node, set[Node]]) -> bool:
    """Whether a class satisfies an interface that it need not name."""
    if node.declared.structural or not interface.declared.structural or not interface.declared.methods:
        return False
    return interface.declared.methods <= {name for each in ancestries[node] for name in each.declared.methods}


async def _implementations(anchors: Collection[Occurrence], scan: Scan, resolver: Resolver) -> set[Occurrence]:
    """gopls answers in both directions: with the methods of an interface, and with the interfaces of a method."""
    job, locations = resolver.job, list[Location]()
    for anchor in anchors:
        try:
            source = job.lsp.read(anchor.file.path, workspace=resolver.workspace)
            result = await job.lsp.ask(Implementation(source, anchor.position), timeout=job.seconds_left / 2)
            locations += result.locations
        except LspError:  # the server lacks the operation, or this is a field
            continue
    return await in_thread(lambda _: set(filter(None, map(scan.at, locations)))) if locations else set()
