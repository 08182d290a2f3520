"""Uses that never write the name: the calls of a constructor's class, and the calls that the language makes."""

import re

from dsh_lsp import Source
from dsh_lsp.disk import Feed
from dsh_tool_lsp.occurrences.account import Account
from dsh_tool_lsp.occurrences.hierarchy import Hierarchy, Node
from dsh_tool_lsp.occurrences.resolve import Resolver
from dsh_tool_lsp.syntax.grammars import GO, RUST, grammar_of

_MAX_CLASSES = 50


async def constructed_classes(account: Account, source: Source, feed: Feed) -> list[Node]:
    """For a constructor: its class, and those that inherit it."""
    job, word = account.job, account.scan.word
    grammar = grammar_of(source.language_id, str(source.path))
    if not grammar or word not in grammar.constructors.split():
        return []
    resolver = Resolver(job, account.scan.server, source.workspace, job.options.possible_uses_ms / 1000)
    hierarchy = Hierarchy(resolver, feed, source.language_id)
    own = {node for nodes in (await hierarchy.owners(await account.declarations())).values() for node in nodes}
    own = {node for node in own if job.namer.of_path(node.path).inside}
    derived = {node for node in await hierarchy.derived(own) if word not in node.declared.methods}
    heirs = []
    ancestries = await hierarchy.ancestries(derived | own)
    above = {node for each in own for node in ancestries[each]}
    for node in derived - own:
        between = [each for each in ancestries[node] - above if word in each.declared.methods]
        overriding = (await hierarchy.ancestries(between)).values() if between else ()
        if not own.isdisjoint(ancestries[node]) and all(map(own.isdisjoint, overriding)):
            heirs.append(node)
    if len(heirs) > _MAX_CLASSES or not hierarchy.complete:
        job.warnings.append(f"more classes inherit this {word} than were searched, so some of its calls are missing")
    return [*own, *sorted(heirs, key=lambda node: (node.path, node.declared.start))[:_MAX_CLASSES]]


async def note_implicit_calls(account: Account, source: Source, references: int) -> None:
    word, grammar = account.scan.word, grammar_of(source.language_id, str(source.path))
    if grammar is None:
        return
    known = re.fullmatch(grammar.implicit, word)
    # There a trait or an interface of a library may call any method, which then looks dead.
    if not known and not (grammar in (GO, RUST) and references == 1 and not account.possible):
        return
    for anchor in await account.declarations():
        role = anchor.role
        if role.declares != "function" or (grammar is GO and not role.owner) or word in grammar.constructors.split():
            continue
        if known:
            how = "is called without its name being written, by the language or through a library's interface"
        elif role.owner and (
            word[0].isupper() if grammar is GO else _implements_trait(anchor.file.text, role.owner.start)
        ):
            how = "may be called without its name being written here, through a library's interface"
        else:
            continue
        account.job.notes.append(f"{word} {how}, so few references do not mean that it is unused")
        return


def _implements_trait(text: str, start: int | None) -> bool:
    return start is not None and bool(re.compile(r"(unsafe\s+)?impl\b[^{]*\bfor\b").match(text, start))
