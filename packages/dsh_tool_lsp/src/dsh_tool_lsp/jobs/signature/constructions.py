"""Where a constructor is run: by calls of its class and of the heirs that inherit it, and by other constructors."""

import asyncio
from collections.abc import Collection, Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import References
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.invocations import invocation_from, invocation_of, invocations_marked
from dsh_tool_lsp.jobs.signature.functions import Functions
from dsh_tool_lsp.jobs.signature.places import named_places_of, place_at_reference
from dsh_tool_lsp.jobs.signature.sites import Sites, sort_out
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.classes import Ancestry, Classes
from dsh_tool_lsp.meaning.targets.target import target_at


async def sites_of_constructor(inquiry: Inquiry, functions: Functions) -> Sites:
    files, own, family, sites = inquiry.files, functions.own, functions.family, Sites()
    language = files.language_of(own)
    await in_thread(lambda _: [sites.add_lists(files.occurrence_of(each)) for each in family.members])
    if language.names.overloads:  # only the server knows which one a call runs
        await _add_by_its_own_name(inquiry, sites, functions)
    else:
        classes = await _classes_made_by(own, inquiry.kinship(language, inquiry.budget.half()).classes)
        for made in classes:
            named = await named_places_of(inquiry, [made])
            await asyncio.to_thread(sort_out, files, sites, named, [made])
        await in_thread(lambda _: _add_calls_of_own_class(files, sites, classes))
    for member in {each.name: each for each in reversed(family.members)}.values():
        target = target_at(files, member)
        located = (await inquiry.servers.ask(References(target.source, target.position))).locations
        await asyncio.to_thread(_add_references, files, sites, located)
    return sites


async def _classes_made_by(own: Declaration, classes: Classes) -> list[Declaration]:
    holders = await classes.holders([own])
    heirs = [each for each in await classes.heirs(holders) if each.name and each not in holders]
    ancestry = await classes.ancestry(heirs)
    declaring = {each.owner for each in await classes.members_named(own.name, await classes.lineage(heirs))}

    def inherits(heir: Declaration) -> bool:
        return next((each for each in _lookup_order(ancestry, heir) if each in declaring), None) in holders

    return [*(each for each in holders if each.name), *sorted(filter(inherits, heirs))]


def _lookup_order(ancestry: Ancestry, start: Declaration, below: Collection[Declaration] = ()) -> list[Declaration]:
    """From left to right, with a shared base after all that derive from it."""
    parents = (each for each in ancestry.parents(start, sure=True) if each not in below and each != start)
    walk = [start, *(each for parent in parents for each in _lookup_order(ancestry, parent, [*below, start]))]
    return list(dict.fromkeys(reversed(walk)))[::-1]


def _add_calls_of_own_class(files: Files, sites: Sites, classes: Sequence[Declaration]) -> None:
    """Such as `cls(a, b)`. It blocks."""
    for made in classes:
        for call in invocations_marked(files.document(made.path), made.extent, "makes.own"):
            variable = call.place.local_declaration()
            if variable is None or variable.sort is Sort.PARAMETER:
                sites.add_sure_call(call)


async def _add_by_its_own_name(inquiry: Inquiry, sites: Sites, functions: Functions) -> None:
    """What no server links, though it may run the constructor: a library may pass arguments on to it."""
    own = functions.own
    language, named = inquiry.files.language_of(own), await named_places_of(inquiry, [own])
    documents = (await inquiry.index.writers([own.name], language)).items

    def add(_: object) -> None:
        for place, why in named.possible.items():
            if not place.role.text and (call := invocation_of(place, language)):
                sites.calls[place], sites.possible[place] = call, why
        for document in documents:
            _add_what_is_forwarded(sites, document, own.name, has_overloads=bool(functions.overloads))
        _add_what_containers_make(sites, documents, own.name)
        extent = own.owner.extent if own.owner else own.extent
        for each in invocations_marked(inquiry.files.document(own.path), extent, "makes.own"):
            if each.place.role.declaration and each.place.role.declaration.owner == own.owner:
                sites.calls[each.place], sites.possible[each.place] = each, Possible(Reason.CONSTRUCTION)
                sites.inferred.update([] if functions.overloads else [each.place])

    await in_thread(add)


def _add_what_containers_make(sites: Sites, documents: Sequence[Document], name: str) -> None:
    """Only if the class is the argument of some template."""
    if any(each.after(1) in (">", ",") for document in documents for each in document.occurrences(name)):
        for document in documents:
            for call in invocations_marked(document, (0, len(document.text)), "makes.any"):
                sites.calls[call.place] = call
                sites.possible[call.place] = Possible(Reason.CONSTRUCTION, "if it is of this class")


def _add_what_is_forwarded(sites: Sites, document: Document, name: str, *, has_overloads: bool) -> None:
    for place in document.occurrences(name):
        if place.role.imported and place.receiver == name:
            sites.possible[place] = Possible(Reason.CONSTRUCTION, "an heir takes the constructor over")
        elif not place.role.text and (call := invocation_of(place, document.language)) and "forwards" in call.marks:
            sites.calls[place], sites.possible[place] = call, Possible(Reason.CONSTRUCTION)
            sites.inferred.update([] if has_overloads else [place])


def _add_references(files: Files, sites: Sites, located: Sequence[Location]) -> None:
    """It blocks."""
    declared = {each.place for each in sites.lists.values()}
    for place in filter(None, (place_at_reference(files, each) for each in located)):
        if place in declared or place.role.text or place.role.imported:
            continue
        if call := invocation_of(place, place.document.language) or invocation_from(place):
            sites.add_sure_call(call)
        elif not place.role.declaration:
            sites.possible[place] = Possible(Reason.CONSTRUCTION)
