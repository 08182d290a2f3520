"""Places that no server can speak for: in code that it cannot follow, and among the keys that a call unpacks."""

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import parts_of_names
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import (
    callee_of_keyword,
    function_of,
    unpacked_in_call,
)
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.renaming.family import function_named_in_calls
from dsh_tool_lsp.jobs.renaming.plan import Plan
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry

_UNSEEN = (Reason.MACRO, Reason.INACTIVE, Reason.EMBEDDED, Reason.UNRESOLVED, Reason.TEMPLATE)


def by_elimination(files: Files, plan: Plan) -> set[Occurrence]:
    """The possible uses that can mean nothing else, as no other place of the name does. It blocks.

    A library may still have such a member. So its name must have several parts, or its receiver be written as at a
    sure use. Where a receiver may be of any type, it takes both.
    """
    own, places = plan.own, plan.places
    if own.sort is Sort.PARAMETER:
        return _arguments_of_its_name(files, plan)
    if any(not (each.role.declaration and each.role.declaration.scope) for each in places.of_others):
        return set()
    is_distinct = len(parts_of_names(own.name)) > 1
    if files.language_of(own).blind_spots.untyped_receivers:
        untyped = (each for each, why in places.possible.items() if why.reason is Reason.UNTYPED)
        return {each for each in untyped if own.is_member and is_distinct and each in places.likely}
    unseen = (each for each, why in places.possible.items() if why.reason in _UNSEEN)
    return {each for each in unseen if is_distinct or not own.is_member or each in places.likely}


def _arguments_of_its_name(files: Files, plan: Plan) -> set[Occurrence]:
    """A call that does not resolve, and writes both the function's name and the parameter's."""
    function = function_named_in_calls(files, plan.own)
    if function is None or function.is_constructor or len(parts_of_names(f"{function.name} {plan.own.name}")) < 3:
        return set()

    def is_given_to_it(place: Occurrence) -> bool:
        declared = place.role.declaration
        taker = function_of(declared) if declared else callee_of_keyword(place)
        return taker is not None and taker.name == function.name

    if any(map(is_given_to_it, plan.places.of_others)):
        return set()
    return {each for each, why in plan.places.possible.items() if why.reason is Reason.UNTYPED and is_given_to_it(each)}


async def unpacked_keys(inquiry: Inquiry, plan: Plan) -> dict[Occurrence, Possible]:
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
    called = [*functions, *(each.owner for each in functions if each.is_constructor and each.owner)]
    files, names = inquiry.files, {each.name for each in called}
    documents = (await inquiry.index.writers(names, files.language_of(functions[0]))).items
    written = (place for each in documents if each.has_syntax for name in names for place in each.occurrences(name))
    calls = await in_thread(lambda _: [each for each in written if each.after(1) == "(" and unpacked_in_call(each)])
    answers = await inquiry.servers.definitions(calls, inquiry.budget.little())
    inquiry.remarks.gaps |= answers.gaps(calls)
    ours = set(map(files.occurrence_of, called))

    def may_be_ours(call: Occurrence) -> bool:
        return not answers.at(call) or not ours.isdisjoint(map(files.name_at, answers.at(call)))

    return await in_thread(lambda _: list(filter(may_be_ours, calls)))
