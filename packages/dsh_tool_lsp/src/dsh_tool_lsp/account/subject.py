"""Learning what the symbol that is asked about is."""

import os
from collections.abc import Collection, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.account.evidence import receiver_of
from dsh_tool_lsp.account.facts import Subject
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.servers import Servers, locations_of
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Document, Occurrence

_MAX_TYPE_NAMES = 50


class Anchors(NamedTuple):
    """`unnamed` are the definitions that lie on no such place: a module, a component, or another name."""

    places: Sequence[Occurrence] = ()
    unnamed: Collection[Hashable] = ()


async def find_anchors(
    files: Files, servers: Servers, asked: Sequence[Occurrence], linked: Collection[Occurrence], budget: Budget
) -> Anchors:
    """Where the name that is written at `asked` is declared. Nowhere, if that cannot be learnt."""
    await learn_roles(asked, budget)
    anchors = [each for each in asked if each.role.declaration and not each.role.shorthand]
    uses = [each for each in asked if each not in anchors]
    if not uses or not linked:
        return Anchors(anchors)
    answers = await servers.definitions(uses, budget)
    landings = [(use, at) for use in answers for at in locations_of(answers, use)]
    if not landings:
        return Anchors(anchors)
    landed = list(filter(None, await in_thread(lambda _: [files.occurrence_at(at, use.name) for use, at in landings])))
    await learn_roles(landed, budget)
    unnamed = set() if landed else await in_thread(lambda _: {meaning_of(files, at) for _, at in landings})
    return Anchors(list(dict.fromkeys(anchors + landed)), unnamed)


def meaning_of(files: Files, location: Location) -> Hashable:
    """Equal for two definitions of one thing. Servers differ on where in its file a component begins. It blocks."""
    path = files.namer.path_of(location.uri)
    if path and files.language(path).component_name(path):
        name = files.name_at(location)
        if name is None or name.role.declaration is None:
            return path
    return path or location.uri, location.range.start


async def describe(
    files: Files, asked: Occurrence, anchors: Sequence[Occurrence], linked: Collection[Occurrence], *, resolves: bool
) -> Subject:
    language = (anchors[0] if anchors else asked).document.language
    if language.family != asked.document.language.family:
        language = asked.document.language
    declarations = tuple(each.role.declaration for each in anchors if each.role.declaration)
    if len(declarations) < len(anchors) or any(_escapes(each, linked) for each in declarations):
        declarations = ()
    qualifiers = qualifiers_of(declarations, linked, language) if declarations and resolves else None
    subject = Subject(language.bare(asked.name), language, declarations, resolves, qualifiers)
    if language.closed_types and declarations and all(map(_is_inherent, declarations)):
        return subject._replace(type_names=await _type_names(files, subject))
    return subject


def _escapes(declaration: Declaration, linked: Collection[Occurrence]) -> bool:
    """Whether a name only looks local: it is declared `global`, or handed out as a member of that name."""
    if declaration.scope is None or declaration.sort is Sort.PARAMETER:
        return False
    start, end = declaration.scope
    if any(each.document.path != declaration.path or not start <= each.start < end for each in linked):
        return True
    return declaration.sort is Sort.FUNCTION and any(each.role.shorthand for each in linked)


def qualifiers_of(
    declarations: Sequence[Declaration], linked: Collection[Occurrence], language: Language
) -> frozenset[str]:
    """A function is also reached through each module that imports it, and a member through what holds its object."""
    found = {each.containers[-1] for each in declarations if each.containers}.union(language.path_roots)
    if any(each.is_member for each in declarations):
        return frozenset(found.union(map(receiver_of, linked)).difference(language.own_receivers))
    for path in {each.path for each in declarations} | {each.document.path for each in linked}:
        folder, file = os.path.split(path)
        found |= {file.partition(".")[0], os.path.basename(folder)}
    homes = {each.path for each in declarations}
    for document in {each.document for each in linked if each.document.path in homes}:
        found.update(document.package[-1:])
    return frozenset(found)


def _is_inherent(declaration: Declaration) -> bool:
    owner = declaration.owner
    return bool(owner and owner.kind == "extension" and not owner.bases)


async def _type_names(files: Files, subject: Subject) -> frozenset[str] | None:
    """By the text alone, since a macro or a branch that is off may give a name too."""
    names = {each.containers[-1] for each in subject.declarations}
    waiting = list(names)
    while waiting and len(names) <= _MAX_TYPE_NAMES:
        name = waiting.pop()
        documents = await files.holding([name], await files.of_family(subject.language))
        waiting += await in_thread(partial(_renamings, subject.language, documents, name)) - names
        names.update(waiting)
    return None if waiting else frozenset(names)


def _renamings(language: Language, documents: Sequence[Document], name: str, check: Check) -> set[str]:
    return {other for each in documents for other in language.other_names_of_type(each.text, name)}
