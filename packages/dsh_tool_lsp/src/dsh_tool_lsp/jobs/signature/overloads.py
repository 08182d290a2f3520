"""Where the types of parameters tell functions of one name apart: which are one, and which are overloads."""

import asyncio
from collections.abc import Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import Family
from dsh_tool_lsp.meaning.kinship.interfaces import implementations_of
from dsh_tool_lsp.meaning.kinship.kin import Tie
from dsh_tool_lsp.meaning.kinship.kinship import Kinship


async def spelt_otherwise(inquiry: Inquiry, own: Declaration, kinship: Kinship) -> list[Declaration]:
    """What a method overrides or is overridden by, though the types differ in words, as where the base is generic."""
    files, language, found = inquiry.files, inquiry.files.language_of(own), list[Declaration]()
    above = [each for each in await kinship.above(own) if len(each.parameters or ()) == len(own.parameters or ())]
    for top in (own, *above):
        found += [top] if await asyncio.to_thread(_is_generic_form, files, top, own) else []
        if not files.is_own(top.path):
            continue
        places = await implementations_of(files, inquiry.servers, files.occurrence_of(top), inquiry.budget.little())
        roles = await inquiry.index.roles(places.places, inquiry.budget.little())
        below = [role.declaration for role in roles.values() if role.declaration and role.declaration.name == own.name]
        if top == own or any(each.identity == own.identity and are_alike(each, own, language) for each in below):
            found += [top, *below]
    namesakes = [each for each in await kinship.classes.named(own.name) if each.is_member]
    heirs = [each.declaration for each in await kinship.among_members([own], namesakes) if each.tie is Tie.BELOW]
    found += await in_thread(lambda _: [each for each in heirs if _is_generic_form(files, own, each)])
    return [each for each in dict.fromkeys(found) if each != own]


def _is_generic_form(files: Files, base: Declaration, own: Declaration) -> bool:
    """Each type that differs holds one of the type parameters in the head of the base's class. It blocks."""
    if base.owner is None or "unshared" in base.marks | own.marks or base.parameters == own.parameters:
        return False
    if files.language_of(base).inheritance.overriding_is_marked and "virtual" not in base.marks:
        return False
    head = files.document(base.path).head_of(base.owner).text

    def is_variable(word: str) -> bool:
        return any(each in head for each in (f"<{word}", f",{word}", f"{word},", f"{word}>"))

    pairs = zip(base.parameters or (), own.parameters or (), strict=False)
    return all(theirs == mine or any(map(is_variable, words_in(theirs))) for theirs, mine in pairs)


def without_overloads(family: Family, namesakes: Sequence[Declaration], language: Language) -> Family:
    """An override may spell its types in another way, as where the base is generic."""
    own = family.members[0]
    everyone = [*namesakes, *family.of_libraries]
    exact = {each.identity for each in everyone if are_alike(own, each, language)} | {own.identity}
    overloads = [each for each in namesakes if each.identity == own.identity and not are_alike(own, each, language)]

    def belongs(other: Declaration) -> bool:
        if are_alike(own, other, language):
            return True
        is_as_long = len(other.parameters or ()) == len(own.parameters or ())
        is_of_an_overload = any(are_alike(each, other, language) for each in overloads)
        return is_as_long and other.identity not in exact and not is_of_an_overload

    members, heads, of_libraries = (list(filter(belongs, some)) for some in family)
    return Family(members, heads, of_libraries)


def are_alike(one: Declaration, other: Declaration, language: Language) -> bool:
    """A prototype and its body may qualify a type in two ways."""
    if one.parameters == other.parameters:
        return True
    if ("prototype" in one.marks) == ("prototype" in other.marks) or one.identity != other.identity:
        return False
    prototype, body = (one, other) if "prototype" in one.marks else (other, one)
    return language.names.may_define(body.parameters or (), prototype.parameters or ())
