"""Learning what the symbol that is asked about is."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread, joined_in_thread, sized
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index, Roles
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.inquiry import Inquiry

_MAX_TYPE_NAMES = 50


class Anchors(NamedTuple):
    """`unnamed` are the definitions that lie on no such place: a module, a component, or another name."""

    places: Sequence[Occurrence] = ()
    unnamed: Collection[Hashable] = ()


async def find_anchors(inquiry: Inquiry, asked: Sequence[Occurrence], linked: Collection[Occurrence]) -> Anchors:
    """Where the name that is written at `asked` is declared. Nowhere, if that cannot be learnt."""
    files, budget = inquiry.files, inquiry.budget.half()
    roles = await inquiry.index.roles(asked, budget)
    anchors = [each for each in asked if roles[each].declaration and not roles[each].shorthand]
    uses = [each for each in asked if each not in anchors]
    if not uses or not linked:
        return Anchors(anchors)
    answers = await inquiry.servers.definitions(uses, budget)
    locations = [at for use in answers for at in answers.at(use)]
    if not locations:
        return Anchors(anchors)
    landings = (at for use in answers for at in answers.landings(use) if at)
    landed = await sized(lambda: list(landings), large=not files.have_read(locations))
    unnamed = set() if landed else await in_thread(lambda _: {meaning_of(files, at) for at in locations})
    return Anchors(list(dict.fromkeys([*anchors, *await inquiry.index.roles(landed, inquiry.budget)])), unnamed)


def meaning_of(files: Files, location: Location) -> Hashable:
    """Equal for two definitions of one thing. Servers differ on where in its file a component begins. It blocks."""
    path = files.path_of(location)
    if path and files.language(path).modules.component_name(path):
        name = files.name_at(location)
        if name is None or name.role.declaration is None:
            return path
    return path or location.uri, location.range.start


async def describe(
    index: Index,
    budget: Budget,
    asked: Occurrence,
    anchors: Sequence[Occurrence],
    linked: Collection[Occurrence],
    *,
    resolves: bool,
) -> Subject:
    language = (anchors[0] if anchors else asked).document.language
    if language.family != asked.document.language.family:
        language = asked.document.language
    declarations = tuple(each.role.declaration for each in anchors if each.role.declaration)
    if any(each.scope for each in declarations):
        roles = await index.roles([each for each in linked if each.document is asked.document], budget)
        declarations = () if any(_escapes(each, linked, roles) for each in declarations) else declarations
    if len(declarations) < len(anchors):
        declarations = ()
    return Subject(language.names.bare(asked.name), language, declarations, resolves)


async def with_its_surroundings(
    files: Files, index: Index, subject: Subject, linked: Collection[Occurrence]
) -> Subject:
    """What the judge needs beyond the declarations. It takes searches, so it is only learnt if a place is unlinked."""
    language, declarations = subject.language, subject.declarations
    if not declarations:
        return subject
    if subject.resolves:
        documents = [files.document(each.path) for each in declarations if language.modules.declares_packages]
        packages = (each.tree().package[-1:] for each in documents if each.has_syntax)
        words = await sized(lambda: list(packages), large=not all(each.finds_roles_quickly for each in documents))
        subject = subject._replace(qualifiers=qualifiers_of(files, declarations, linked, language).union(*words))
    subject = subject._replace(bound_in=partial(_binds, linked))
    if language.visibility.closed_types and all(map(_is_inherent, declarations)):
        subject = subject._replace(type_names=await _type_names(index, subject))
    if language.inheritance.keys_of_type:
        subject = subject._replace(keyed_in=await _keyed_in(index, subject))
    return subject


def _binds(linked: Collection[Occurrence], document: Document) -> bool:
    """Whether a file declares the subject at its top, or imports it there under its own name. It blocks."""
    roles = document.roles_at([each.span for each in linked if each.document is document])
    at_the_top = (role for role in roles if role.sound and role.inside is None and not role.member)
    return any(role.declaration or (role.imported and not role.alias) for role in at_the_top)


async def _keyed_in(index: Index, subject: Subject) -> Callable[[Document], bool]:
    """Any file, once one takes the keys of its class. Else those that name the class, since a generic type may."""
    owners = {each.containers[-1] for each in subject.declarations if each.is_member and each.containers}
    if not owners:
        return lambda _: False
    inheritance = subject.language.inheritance
    documents = await index.writers([inheritance.keys_of_type], subject.language)
    taking = (inheritance.takes_keys_of(each.text, owners) for each in documents.items)
    if not documents.is_whole or await in_thread(lambda _: any(taking)):
        return lambda _: True
    has_any = bool(documents.items)
    return lambda document: has_any and any(document.occurrences(owner) for owner in owners)


def _escapes(declaration: Declaration, linked: Collection[Occurrence], roles: Roles) -> bool:
    """Whether a name only looks local: it is declared `global`, or handed out as a member of that name."""
    if declaration.scope is None or declaration.sort is Sort.PARAMETER:
        return False
    start, end = declaration.scope
    if any(each.path != declaration.path or not start <= each.start < end for each in linked):
        return True
    return declaration.sort is Sort.FUNCTION and any(roles[each].shorthand for each in linked)


def qualifiers_of(
    files: Files, declarations: Sequence[Declaration], linked: Collection[Occurrence], language: Language
) -> frozenset[str]:
    """A function is also reached through each module that imports it, and a member through what holds its object."""
    found = {each.containers[-1] for each in declarations if each.containers}.union(language.names.path_roots)
    if any(each.is_member for each in declarations):
        return frozenset(found.union(each.receiver for each in linked).difference(language.names.own_receivers))
    for path in {each.path for each in declarations} | {each.path for each in linked}:
        *folders, file = files.premises.parts_of(path)
        found |= {file.partition(".")[0], files.module_word(path), *folders[-1:]}
    return frozenset(found)


def _is_inherent(declaration: Declaration) -> bool:
    owner = declaration.owner
    return bool(owner and owner.name and owner.kind == "extension" and not owner.bases)


async def _type_names(index: Index, subject: Subject) -> frozenset[str] | None:
    """By the text alone, since a macro or a branch that is off may give a name too."""
    names = {each.containers[-1] for each in subject.declarations}
    waiting = list(names)
    while waiting and len(names) <= _MAX_TYPE_NAMES:
        name = waiting.pop()
        documents = await index.writers([name], subject.language)
        if not documents.is_whole:
            return None
        others = await joined_in_thread(partial(_renamings, subject.language, name), documents.items)
        waiting += set(others) - names
        names.update(waiting)
    return None if waiting else frozenset(names)


def _renamings(language: Language, name: str, document: Document) -> Iterable[str]:
    return language.visibility.other_names_of_type(document.text, name)
