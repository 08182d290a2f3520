"""Which matches in comments and documents are about the symbol. All of it blocks."""

from collections.abc import Collection, Iterable, Iterator

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.relocating.surroundings import is_a_record
from dsh_tool_lsp.code.languages.values import Declaration, Sort, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.destinations import function_of
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.code.source.leads import lead_of
from dsh_tool_lsp.jobs.renaming.plan import Plan
from dsh_tool_lsp.meaning.account.paths import is_prose


def outside_records(files: Files, mentions: Iterable[Occurrence]) -> set[Occurrence]:
    """A changelog says what was, so the old name is right there."""
    return {
        each for each in mentions if files.is_code(each.path) or not is_a_record(relative(each.path, files.workspace))
    }


def mentions_of(files: Files, plan: Plan) -> set[Occurrence]:
    """What is said in or above a declaration is about the nearest symbol of the name: its own, a member or a local."""
    found, family = set[Occurrence](), files.language_of(plan.own).family
    ours, theirs = ({each.document for each in some} for some in (plan.places.sure, plan.places.of_others))
    for document, some in by_document(outside_records(files, plan.places.mentions)).items():
        is_of_its_code = document.language.family == family and (document in ours or document not in theirs)
        if not (is_of_its_code or (is_prose(document.path) and not plan.own.scope)):
            continue
        realms = dict(_realms(document, plan)) if document.has_syntax else {}
        is_also_a_path = any(_is_part_of_a_path(each, plan.own) for each in some)
        for place in (each for each in some if not is_also_a_path or _is_written_as_code(each)):
            around = [span for span in realms if span[0] <= place.start < span[1]]
            is_ours = realms[min(around, key=lambda span: span[1] - span[0])] if around else not plan.own.scope
            if (
                _is_prose(place)
                and not _is_part_of_a_path(place, plan.own)
                and _is_about_it(place, plan, is_in_its_realm=is_ours)
            ):
                found.add(place)
    return found


def _is_prose(place: Occurrence) -> bool:
    return place.role.text != "a string" or place.role.in_documentation


def _is_part_of_a_path(place: Occurrence, own: Declaration) -> bool:
    """As in a link, a file's name or `glob::Pattern`. Only a type or a module has members."""
    before, after = place.before(1), place.after(2)
    if before in ("/", "-") and place.before(2) != "//":
        return True
    has_members = own.sort in (Sort.TYPE, Sort.NAMESPACE)
    return (after[:1] in ("/", "-") and after[1:].isalnum()) or (after == "::" and not has_members)


def _is_written_as_code(place: Occurrence) -> bool:
    """Where the name is also that of a package or a file, a bare one may be either."""
    return place.after(1) == "(" or bool(place.receiver) or place.before(1) == place.after(1) == "`"


def _is_about_it(place: Occurrence, plan: Plan, *, is_in_its_realm: bool) -> bool:
    """A qualifier decides, where it is a type's name."""
    qualifier = place.receiver
    if any(qualifier in each.containers[-1:] for each in plan.family.members if each.is_member):
        return True
    return is_in_its_realm and not (qualifier[:1].isupper() and plan.own.is_member)


def _realms(document: Document, plan: Plan) -> Iterator[tuple[Span, bool]]:
    """The stretches in which the name is declared or used, each with whether that is ours. Ours come last."""
    places = document.occurrences(plan.own.name)
    declared = [(place, place.role.declaration) for place in places if place.role.declaration]
    renamed: Collection[Occurrence] = plan.places.sure
    for place in sorted(
        (each for each in places if each in plan.places.of_others or each in renamed), key=renamed.__contains__
    ):
        if function := function_of(place.role.inside):
            yield function.extent, place in renamed
    for place, declaration in sorted(declared, key=lambda each: each[0] in renamed):
        for holder in _holders(declaration, document) if declaration else ():
            yield (lead_of(holder, document), holder.extent[1]), place in renamed
    if plan.own.scope and plan.own.path == document.path and plan.own.parent:
        yield (lead_of(plan.own.parent, document), plan.own.scope[1]), True


def _holders(declaration: Declaration, document: Document) -> list[Declaration]:
    """It and its class; or for a local, its function."""
    if declaration.scope:
        return [each for each in ancestors(declaration.parent) if each.sort is Sort.FUNCTION][:1]
    if declaration.owner or not declaration.is_member:
        return [declaration, *filter(None, [declaration.owner])]
    return [declaration, *(each for each in document.declared(declaration.containers[-1]) if each.sort is Sort.TYPE)]
