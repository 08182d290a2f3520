"""Places of a rename that no server can speak for: in code that it does not see, and keys that only a copy carries."""

from collections.abc import Iterator

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.words import parts_of_names
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import Way, destinations_of
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.renaming.plan import Plan
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason

_UNSEEN = (Reason.MACRO, Reason.INACTIVE, Reason.EMBEDDED, Reason.UNRESOLVED, Reason.TEMPLATE)


def by_elimination(files: Files, plan: Plan) -> set[Occurrence]:
    """Where every name must be declared, and nothing else has this one, code that the server passes over means it.

    A library may have a member of a plain name, such as `len`. So that takes a receiver that is like the symbol's.
    It blocks.
    """
    own, places = plan.own, plan.places
    if files.language_of(own).blind_spots.untyped_receivers:
        return set()
    if any(not (each.role.declaration and each.role.declaration.scope) for each in places.of_others):
        return set()
    is_distinct = not own.is_member or len(parts_of_names(own.name)) > 1
    unseen = (each for each, why in places.possible.items() if why.reason in _UNSEEN)
    return {each for each in unseen if is_distinct or each in places.likely}


async def loose_keys(files: Files, index: Index, plan: Plan) -> dict[Occurrence, Possible]:
    """A literal that has no type of its own fits any that has its keys, once it is spread or passed on."""
    owners = {each.owner.name for each in plan.family.members if each.owner and "structural" in each.owner.marks}
    if not owners or not plan.own.is_member:
        return {}
    near = (await index.writers(owners - {""}, files.language_of(plan.own))).items
    documents = {*near, *(each.document for each in plan.places.sure)}
    keys = plan.places.of_others - plan.places.sure
    loose = await in_thread(lambda _: [each for each in keys if any(_copies(each, documents))])
    return dict.fromkeys(loose, Possible(Reason.KEY))


def _copies(key: Occurrence, documents: set[Document]) -> Iterator[Occurrence]:
    """Where the variable that holds a key's literal is used whole, in one of some files."""
    declared = key.role.declaration
    literal = declared.owner if declared else key.role.inside if key.role.shorthand else None
    if literal is None or literal.kind != "object" or key.role.in_typed_literal:
        return
    for way, holder, *_ in destinations_of(Occurrence(key.document, *literal.extent)):
        variable = holder.role.declaration
        if way is Way.HELD and variable and not variable.is_member:
            homes = documents & {key.document} if variable.scope else documents
            places = (each for document in homes for each in document.occurrences(variable.name))
            yield from (each for each in places if each != holder and not each.role.text and destinations_of(each))
