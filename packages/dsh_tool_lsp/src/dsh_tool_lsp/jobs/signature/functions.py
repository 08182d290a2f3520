"""Which functions must keep one list of parameters, and whether that list is the project's to choose."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_lsp.kit.text import is_word
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.signatures import ParameterList, parameter_lists_at
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.signature.overloads import are_alike, spelt_otherwise, without_overloads
from dsh_tool_lsp.meaning.kinship.family import Family, family_of_symbol
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.kinship.signatures import fullness
from dsh_tool_lsp.meaning.targets.declared import own_declarations


class Functions(NamedTuple):
    family: Family
    twins: Sequence[ParameterList]
    """The lists of the function itself, without those of what it overrides or is overridden by."""
    overloads: Collection[Declaration]
    """The other functions of its name in the same classes, which stay as they are."""

    @property
    def model(self) -> ParameterList:
        """The list that the caller speaks of. Among overloads, that of the one with the body."""
        return min(self.twins, key=lambda each: "overload" in each.marks)

    @property
    def own(self) -> Declaration:
        return self.family.members[0]


async def functions_asked_about(job: Job) -> Functions:
    """For a class, its constructor."""
    files, found = job.files, await own_declarations(job, job.arguments)
    language = files.language_of(found[0])
    if not language.signatures.is_supported:
        raise invalid(f"parameters cannot be changed in {language.name or 'this language'}; edit the calls by hand")
    kinship = job.kinship(language, job.budget.half())
    if all(each.sort is Sort.TYPE for each in found):
        found = await _constructors_of(found[0], kinship, language)
    own = await in_thread(lambda _: _the_one_meant(files, found, language))
    _refuse_what_the_language_dictates(own, language)
    overloads: list[Declaration] = []
    if own.is_constructor:
        family = await _of_constructor(own, kinship, language)
    else:
        linked = await spelt_otherwise(job, own, kinship) if language.names.overloads and own.is_member else []
        family = await family_of_symbol(files, own, kinship, [each for each in linked if files.is_own(each.path)])
        family.of_libraries.extend(each for each in linked if not files.is_own(each.path))
    if language.names.overloads:
        namesakes, family = family.members, without_overloads(family, await kinship.classes.named(own.name), language)
        overloads = [each for each in namesakes if each not in family.members]
    if family.of_libraries:
        libraries = some_of(list(dict.fromkeys(each.qualified for each in family.of_libraries)))
        if not language.inheritance.implicit_interfaces or language.calling.is_implicit(own):
            cause = f"overrides or implements {libraries} of a library, which dictates its parameters"
            raise invalid(f"{own.qualified} {cause}")
        job.remarks.warn(f"it will no longer implement {libraries}, which code may ask for while it runs")
    twins = await in_thread(lambda _: _own_lists(files, family, language))
    return Functions(family, twins, overloads)


def types_fit_by_shape(language: Language) -> bool:
    """Whether a method may serve an interface that its class does not name."""
    return language.inheritance.implicit_interfaces or language.blind_spots.untyped_receivers


async def _constructors_of(made: Declaration, kinship: Kinship, language: Language) -> list[Declaration]:
    members = (await kinship.classes.members([made]))[made]
    constructors = [each for each in members if each.is_constructor]
    for name in language.calling.constructors:
        if named := [each for each in constructors if each.name == name]:
            return named
    if not constructors:
        raise invalid(f"{made.qualified} declares no constructor; name a function, or the class that declares it")
    return constructors


def _the_one_meant(files: Files, found: Sequence[Declaration], language: Language) -> Declaration:
    """It blocks."""
    functions = [each for each in found if parameter_lists_at(files.occurrence_of(each))]
    if not functions:
        own = found[0]
        raise invalid(
            f"the {own.kind} {own.qualified} has no list of parameters at {files.place(own)}; name a function"
        )
    if len({each.identity for each in functions}) > 1:  # from a prototype, a server leads to its overrides too
        functions = [each for each in functions if "prototype" in each.marks] or functions
    if language.names.overloads and not all(are_alike(functions[0], each, language) for each in functions):
        places = files.some_lines(map(files.occurrence_of, functions))
        raise invalid(f"{functions[0].qualified} has overloads, at {places}; give the position of one")
    return functions[0]


def _refuse_what_the_language_dictates(own: Declaration, language: Language) -> None:
    if "getter" in own.marks:
        raise invalid(f"{own.qualified} is read or set as a property, so the language dictates its parameters")
    is_operator = not all(map(is_word, language.names.bare(own.name)))
    is_special = language.new_names.is_special(own.name, own) and not language.signatures.takes_arguments_of_class(own)
    if is_operator or is_special:
        raise invalid(f"{own.qualified} is called by the language or its library, which dictates its parameters")


async def _of_constructor(own: Declaration, kinship: Kinship, language: Language) -> Family:
    """That of an heir is another function. Two of one class are both given the arguments of its calls."""
    names = dict.fromkeys([own.name, *language.calling.constructors])
    named = [each for name in names for each in await kinship.classes.named(name)]
    beside = (each for each in named if each.is_beside(own) and language.signatures.takes_arguments_of_class(each))
    return Family(list(dict.fromkeys([own, *beside])), [own], [])


def _own_lists(files: Files, family: Family, language: Language) -> list[ParameterList]:
    """The fullest first. It blocks."""
    own = family.members[0]
    twins = sorted(
        (each for each in family.members if each.identity == own.identity), key=lambda each: fullness(each, language)
    )
    return [each for twin in twins for each in parameter_lists_at(files.occurrence_of(twin))]
