"""Places that no server can speak for: in code that it cannot follow, in snapshots, and among unpacked keys."""

from collections.abc import Sequence

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import parts_of_names, words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import (
    callee_of_keyword,
    function_of,
    unpacked_in_call,
)
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.renaming.plan import Plan
from dsh_tool_lsp.jobs.renaming.shapes import keys_that_meet
from dsh_tool_lsp.jobs.renaming.uncovered import settle_what_is_hidden
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import function_named_in_calls, siblings_of

_UNSEEN = (Reason.MACRO, Reason.INACTIVE, Reason.EMBEDDED, Reason.UNRESOLVED, Reason.TEMPLATE)
_MIN_HINT, _NEAR = 3, 12


async def add_what_is_unseen(inquiry: Inquiry, plan: Plan) -> None:
    """To the places of a plan that has just been drawn up."""
    places = plan.places
    await settle_what_is_hidden(inquiry, places, plan.own, plan.name)
    places.possible |= await keys_that_meet(inquiry, plan)
    places.possible |= await _unpacked_keys(inquiry, plan)
    places.possible |= await in_thread(lambda _: _printed_keys(inquiry.files, plan))
    places.mentions -= places.possible.keys()


def by_elimination(files: Files, plan: Plan) -> set[Occurrence]:
    """The possible uses that can mean nothing else, as no other place of the name does. It blocks.

    A library may still have such a member. So its name must have several parts, or its receiver be like the class.
    Where a receiver may be of any type it takes both, unless the name is a private one.
    """
    own, places, language = plan.own, plan.places, files.language_of(plan.own)
    if own.sort is Sort.PARAMETER:
        return _arguments_of_its_name(files, plan)
    if any(not (each.role.declaration and each.role.declaration.scope) for each in places.of_others):
        return set()
    is_distinct = len(parts_of_names(own.name)) > 1

    def can_only_be_it(place: Occurrence, reason: Reason) -> bool:
        is_likely = place in places.likely or _is_like_its_class(place.receiver, plan.family.members)
        if not language.blind_spots.untyped_receivers:
            return reason in _UNSEEN and (is_distinct or is_likely or not own.is_member)
        if reason is Reason.NAMED:
            return _is_looked_up_in_its_own_class(place, own)
        return reason is Reason.UNTYPED and own.is_member and (own.name.startswith("_") or (is_distinct and is_likely))

    return {place for place, why in places.possible.items() if can_only_be_it(place, why.reason)}


def _is_like_its_class(receiver: str, members: Sequence[Declaration]) -> bool:
    """As `env` is like `Environment`, and `opts` like `SchemaOpts`."""
    classes = [part.lower() for each in members for name in each.containers[-1:] for part in parts_of_names(name)]
    hints = (part.lower() for part in parts_of_names(receiver) if len(part) >= _MIN_HINT)
    return any(each.startswith(hint) for hint in hints for each in classes)


def _is_looked_up_in_its_own_class(place: Occurrence, own: Declaration) -> bool:
    """`getattr(self, "total", 0)`"""
    holder = words_in(place.before(_NEAR))[-1:]
    is_inside = own.owner is not None and own.owner.holds(place.path, place.start)
    return is_inside and any(each in place.document.language.names.own_receivers for each in holder)


def _arguments_of_its_name(files: Files, plan: Plan) -> set[Occurrence]:
    """A call that does not resolve, and writes both the function's name and the parameter's."""
    function = function_named_in_calls(files, plan.own)
    if function is None or function.is_constructor:
        return set()
    declared = filter(None, (each.role.declaration for each in plan.places.of_others))
    takers = [*map(function_of, declared), *map(callee_of_keyword, plan.places.of_others)]
    if any(each and each.name == function.name for each in takers):
        return set()
    is_distinct = len(parts_of_names(f"{function.name} {plan.own.name}")) > 2
    untyped = (
        (each, callee_of_keyword(each)) for each, why in plan.places.possible.items() if why.reason is Reason.UNTYPED
    )
    calls = ((place, callee) for place, callee in untyped if callee and callee.name == function.name)
    return {place for place, callee in calls if is_distinct or _is_like_its_class(callee.receiver, [function])}


def _printed_keys(files: Files, plan: Plan) -> dict[Occurrence, Possible]:
    """A test's text that spells the object out, as a snapshot does: this key in quotes, and another. It blocks."""
    own = plan.own
    if not own.owner or "labelled" in files.sight_of(own).head.modifiers:
        return {}
    testing, siblings = files.language_of(own).testing, siblings_of(files, own)

    def is_printed(place: Occurrence) -> bool:
        if place.before(1) != '"' or place.after(2) != '":':
            return False
        name, document = relative(place.path, files.workspace), place.document
        if not (testing.is_test_file(name) or testing.is_test_file(name.rpartition(".")[0])):
            return False
        text = document.string_around(place.start) if document.has_syntax else document.text
        return any(f'"{each}":' in text for each in siblings)

    return dict.fromkeys(filter(is_printed, plan.places.mentions), Possible(Reason.PRINTED))


async def _unpacked_keys(inquiry: Inquiry, plan: Plan) -> dict[Occurrence, Possible]:
    """For a parameter: its name as a string, beside a call that unpacks its arguments. Such a call is warned of."""
    files, name = inquiry.files, plan.own.name
    parameters = (each for each in plan.family.members if each.sort is Sort.PARAMETER)
    functions = [function for each in parameters if (function := function_named_in_calls(files, each))]
    calls = await _unpacking_calls(inquiry, functions) if functions else []
    if not calls:
        return {}
    warning = f'"{name}" may be a key of what a call unpacks, at {files.some_lines(calls)}; that would not follow'
    inquiry.remarks.warn(warning)
    documents = {each.document for each in calls}
    near = (each for each in plan.places.mentions if each.document in documents)
    return {each: Possible(Reason.KEY) for each in near if each.before(1) == each.after(1) in ("'", '"')}


async def _unpacking_calls(inquiry: Inquiry, functions: list[Declaration]) -> list[Occurrence]:
    """One that does not resolve may be of the function too."""
    files, made = inquiry.files, [each.owner for each in functions if each.is_constructor and each.owner]
    classes = inquiry.kinship(files.language_of(functions[0]), inquiry.budget.little()).classes
    called = [*functions, *made, *(await classes.heirs(made) if made else ())]
    names = {each.name for each in called if each.name}
    documents = (await inquiry.index.writers(names, files.language_of(functions[0]))).items
    written = (place for each in documents if each.has_syntax for name in names for place in each.occurrences(name))
    calls = await in_thread(lambda _: [each for each in written if each.after(1) == "(" and unpacked_in_call(each)])
    answers = await inquiry.servers.definitions(calls, inquiry.budget.little())
    inquiry.remarks.gaps |= answers.gaps(calls)
    ours = set(map(files.occurrence_of, called))

    def may_be_ours(call: Occurrence) -> bool:
        return not answers.at(call) or not ours.isdisjoint(map(files.name_at, answers.at(call)))

    return await in_thread(lambda _: list(filter(may_be_ours, calls)))
