"""The declarations that must keep one name: twins, overloads, and all that overrides or implements one of them."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import joined_in_thread
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import function_of, parameters_of
from dsh_tool_lsp.meaning.kinship.kin import Kin, Tie
from dsh_tool_lsp.meaning.kinship.kinship import Kinship


class Family(NamedTuple):
    members: list[Declaration]
    """The one that was asked about comes first."""
    heads: list[Declaration]
    """The uses of these take in the uses of all."""
    of_libraries: list[Declaration]
    """What one of them overrides or implements outside the project."""


async def family_of_symbol(
    files: Files, own: Declaration, kinship: Kinship, linked: Sequence[Declaration] = ()
) -> Family:
    """`linked` are further members that a server takes for the same, as a literal's key is its interface's."""
    language = files.language_of(own)
    if own.sort is Sort.PARAMETER and (function := function_named_in_calls(files, own)):
        return await _of_parameter(files, own, function, kinship, linked)
    namesakes = [] if own.scope else [each for each in await kinship.classes.named(own.name) if each != own]
    family = Family([own], [own], [])

    def take(member: Declaration, *, is_head: bool) -> None:
        """With its twins and overloads."""
        alike = (each for each in namesakes if each.identity == member.identity)
        for each in (member, *(other for other in alike if not language.new_names.can_coexist(member, other))):
            if each not in family.members:
                family.members.append(each)
                is_other_overload = language.names.overloads and each.parameters != member.parameters
                family.heads.extend([each] if (is_head and each == member) or is_other_overload else [])

    take(own, is_head=False)
    for each in linked:
        take(each, is_head=True)
    if not own.is_member or own.sort is Sort.TYPE:
        return family
    known = 0
    while known < len(family.members):
        newest, known = family.members[known:], len(family.members)
        members = (each for each in namesakes if each.is_member and not language.new_names.can_coexist(own, each))
        others = [each for each in members if each not in family.members]
        found = await kinship.among_members(newest, others) if others else []
        for member in newest:
            found += await _above(kinship, member, language, is_first=member == own)
        for kin in found:
            if not files.is_own(kin.declaration.path):
                is_overridden = kin.sure or (kin.tie is Tie.MIXED_IN and _goes_along(kin, language))
                family.of_libraries.extend([kin.declaration] if is_overridden else [])
            elif _goes_along(kin, language) and not _only_looks_alike(kin, newest):
                take(kin.declaration, is_head=kin.tie is not Tie.BELOW or language.inheritance.implicit_interfaces)
    return family


def siblings_of(files: Files, member: Declaration) -> set[str]:
    """The names of the other members that are written in its class. It blocks."""
    declarations = files.document(member.path).facts.declarations if member.owner else ()
    return {each.name for each in declarations if each.owner == member.owner} - {member.name, ""}


def function_named_in_calls(files: Files, parameter: Declaration) -> Declaration | None:
    """The function of a parameter, if a call of that may give the parameter's name."""
    function = function_of(parameter)
    return function if function and function.name and files.language_of(parameter).calling.names_arguments else None


async def _of_parameter(
    files: Files, own: Declaration, function: Declaration, kinship: Kinship, linked: Sequence[Declaration]
) -> Family:
    """A call may reach any function of the family, so each must take the name. A constructor is called by its class."""
    if function.scope:
        functions = [function]
    elif function.is_constructor:
        functions = [each for each in await kinship.classes.named(function.name) if each.identity == function.identity]
    else:
        functions = (await family_of_symbol(files, function, kinship)).members
    parameters = await joined_in_thread(lambda each: parameters_of(each, files.document(each.path)), functions)
    members = list(dict.fromkeys([own, *(each for each in parameters if each.name == own.name), *linked]))
    return Family(members, members, [])


async def _above(kinship: Kinship, member: Declaration, language: Language, *, is_first: bool) -> list[Kin]:
    """Also in libraries, which no search of the project finds."""
    if language.inheritance.implicit_interfaces:
        return await kinship.family(member) if is_first and member.sort is Sort.FUNCTION else []
    inherited = [*await kinship.above(member), *await kinship.beside(member)]
    return await kinship.among_members([member], inherited) if inherited else []


def _only_looks_alike(kin: Kin, members: Sequence[Declaration]) -> bool:
    """Many a literal has the shape of an interface that it never meets. The proof shows those that do."""
    return kin.tie is Tie.SHAPE and not kin.sure and (_is_a_key(kin.declaration) or all(map(_is_a_key, members)))


def _is_a_key(member: Declaration) -> bool:
    return member.owner is not None and member.owner.kind == "object" and not member.owner.name


def _goes_along(kin: Kin, language: Language) -> bool:
    """A method that fits an interface which its class need not name implements it all the same."""
    if kin.tie is Tie.MIXED_IN:
        return not language.inheritance.overriding_is_marked
    return kin.sure or (kin.tie is Tie.SHAPE and kin.declaration.sort is Sort.FUNCTION)
