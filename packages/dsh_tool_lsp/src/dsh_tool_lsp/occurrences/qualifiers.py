"""In Rust, a function of an inherent `impl` is named through its own type, whichever features are on."""

import re
from collections.abc import Collection

from dsh_lsp.disk import Feed
from dsh_tool_lsp.occurrences.scan import Occurrence, Scan, served_files
from dsh_tool_lsp.syntax.grammars import RUST

_QUALIFIER = re.compile(r"(?<![\w$])(?!Self:)([A-Z]\w+)::\Z")
_INHERENT = re.compile(r"impl\b(?![^{]*\bfor\b)")


async def of_other_types(
    anchors: Collection[Occurrence], rest: Collection[Occurrence], scan: Scan, feed: Feed
) -> set[Occurrence]:
    """Those of `rest` that name, or are declared for, a type that is not the anchors' by any of its names."""
    names = set()
    for anchor in anchors:
        owner = anchor.role.owner
        if anchor.file.grammar is not RUST or not owner or not _INHERENT.match(anchor.file.text, owner.start or 0):
            return set()
        names.add(owner.name)
    types = {each: name for each in rest if (name := _type_of(each))} if names else {}
    if types:
        names = await _with_aliases(names, scan, feed)
    return {each for each, name in types.items() if name not in names}


def _type_of(occurrence: Occurrence) -> str | None:
    role = occurrence.role
    if role.declares and role.owner and role.sound:
        return role.owner.name
    match = _QUALIFIER.search(occurrence.file.text, max(occurrence.offset - 80, 0), occurrence.offset)
    return match[1] if match else None


async def _with_aliases(names: set[str], scan: Scan, feed: Feed) -> set[str]:
    served, waiting = await served_files(scan.job, feed, scan.server), list(names)
    while waiting:
        name = waiting.pop()
        renamed = re.compile(rf"\btype\s+(\w+)[^;{{]*\b{re.escape(name)}\b|\b{re.escape(name)}\s+as\s+(\w+)")
        texts = await feed.search(name, served, lambda found: [hit.text for hit in found.hits])
        waiting += {a or b for text in texts for a, b in renamed.findall(text)} - names
        names = names.union(waiting)
    return names
