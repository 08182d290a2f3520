"""Where the family is written: its further declarations, its calls, and what may be one."""

from collections.abc import Collection

from attrs import Factory, define

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import parts_of_names
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence, by_document
from dsh_tool_lsp.code.source.invocations import Invocation, invocation_of, marks_of_use
from dsh_tool_lsp.code.source.leads import lead_of
from dsh_tool_lsp.code.source.signatures import ParameterList, parameter_lists_at
from dsh_tool_lsp.jobs.signature.functions import Functions
from dsh_tool_lsp.jobs.signature.places import NamedPlaces, leave_what_is_of_others, named_places_of
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry

_UNSEEN = (Reason.MACRO, Reason.INACTIVE, Reason.EMBEDDED, Reason.UNRESOLVED, Reason.TEMPLATE, Reason.UNSURE)
_ONLY_WORDS = (Reason.KEY, Reason.LOOKUP, Reason.PRINTED, Reason.EMBEDDED)


@define
class Sites:
    lists: dict[tuple[str, int], ParameterList] = Factory(dict)
    """Of the declarations that the server links, by where each list begins."""
    calls: dict[Occurrence, Invocation] = Factory(dict)
    """The sure ones, and those that may be."""
    possible: dict[Occurrence, Possible] = Factory(dict)
    inferred: set[Occurrence] = Factory(set)
    """The possible calls that can be of nothing else."""
    of_overloads: set[Occurrence] = Factory(set)
    """The uses that the new list might take away from an overload."""

    def add_lists(self, place: Occurrence) -> bool:
        """Whether a function is declared there. It blocks."""
        found = parameter_lists_at(place)
        self.lists |= {(place.path, each.extent[0]): each for each in found}
        return bool(found)

    def add_sure_call(self, call: Invocation) -> None:
        """One call may be known by two places."""
        for place, known in list(self.calls.items()):
            if place.document is call.place.document and known.brackets.inside == call.brackets.inside:
                del self.calls[place]
                self.possible.pop(place, None)
        self.calls[call.place] = call
        self.possible.pop(call.place, None)


async def sites_of_function(inquiry: Inquiry, functions: Functions) -> Sites:
    files, family, sites = inquiry.files, functions.family, Sites()
    twins = (each for each in family.members if each.conditional and each.identity == functions.own.identity)
    named = await named_places_of(inquiry, dict.fromkeys([*family.heads, *twins]))
    if functions.overloads or (
        functions.own.is_member and files.language_of(functions.own).inheritance.implicit_interfaces
    ):
        await leave_what_is_of_others(inquiry, named, functions.overloads)
    sites.of_overloads = named.of_others if functions.overloads else set()
    named.sure.update(map(files.occurrence_of, family.members))
    await in_thread(lambda _: sort_out(files, sites, named, family.members))
    return sites


def sort_out(files: Files, sites: Sites, named: NamedPlaces, symbols: Collection[Declaration]) -> None:
    """`symbols` are the functions or the classes whose names are written. It blocks."""
    own = next(iter(symbols))
    language, is_class = files.language_of(own), own.sort is Sort.TYPE
    places = [each for each in (*named.sure, *named.possible) if files.is_own(each.path)]
    for document, some in by_document(dict.fromkeys(places)).items():
        document.roles_at([each.span for each in some])
        for place in some:
            why = None if place in named.sure else named.possible[place]
            if (not why and not is_class and sites.add_lists(place)) or _is_only_named(place, why, language):
                continue
            if place not in named.expansions and (call := invocation_of(place, language)):
                sites.calls[place] = call
                if why:
                    sites.possible[place] = why
                    sites.inferred.update([place] if _can_only_be_it(place, why, named, symbols) else [])
            elif _may_lead_to_a_call(place, why, named, own):
                sites.possible[place] = why or Possible(Reason.PASSED)
    if language.signatures.runs_strings:
        written = (each for each in named.strings if _may_be_run(each, named, own))
        sites.possible |= dict.fromkeys(written, Possible(Reason.EMBEDDED))


def _may_be_run(place: Occurrence, named: NamedPlaces, own: Declaration) -> bool:
    """A string that spells a call out may be code that the program makes. A message would write `total()`."""
    if place.after(1) != "(" or place.after(2) == "()" or place.role.in_documentation or own.sort is Sort.TYPE:
        return False
    is_dotted = place.before(1) == "."
    return is_dotted and not named.of_others if own.is_member else not (is_dotted and named.of_others)


def _is_only_named(place: Occurrence, why: Possible | None, language: Language) -> bool:
    role = place.role
    if role.imported or role.in_exports or role.reserved or (why and why.reason in (Reason.BUILT, Reason.BUNDLE)):
        return True
    if role.alias and role.alias.how != "assigned":  # the account follows such a name
        return True
    is_prose = role.text == "a comment" or role.in_documentation
    return is_prose and not (role.embedded and language.signatures.has_doc_tests)


def _may_lead_to_a_call(place: Occurrence, why: Possible | None, named: NamedPlaces, own: Declaration) -> bool:
    """For a place that is no call which can be read."""
    role, marks = place.role, marks_of_use(place)
    if role.called and role.text != "a string":
        return not role.text or role.embedded
    if "inert" in marks or (why and why.reason in _ONLY_WORDS) or (role.embedded and not role.key):
        return False
    if own.sort is Sort.TYPE:  # a class is named for many ends
        return "handed" in marks and not role.as_type
    if role.text == "a document" or not place.document.has_syntax:
        return place.before(1) == ":" and why == Possible(Reason.PATH)  # an entry point
    if why and why.reason in (Reason.UNTYPED, *_UNSEEN):  # it is likelier to be a variable or a field
        is_local = place.local_declaration() is not None and own.scope is None
        return not (role.assigned or is_local) and (
            place in named.likely or not named.of_others or bool(role.declaration)
        )
    return True


def _can_only_be_it(place: Occurrence, why: Possible, named: NamedPlaces, symbols: Collection[Declaration]) -> bool:
    """No other place of the name means anything else. A library may still have such a member.

    So a member's name must have several parts, or its receiver be like its class. Where a receiver may be of
    any type it takes both, unless the name is a private one.
    """
    own = next(iter(symbols))
    if why.reason in _UNSEEN and own.is_member and any(each.containers[-1:] == (place.receiver,) for each in symbols):
        return True
    if why.reason is Reason.EMBEDDED and not (own.is_member and named.of_others) and _documents(place, symbols):
        return True
    is_distinct = len(parts_of_names(own.name)) > 1
    classes = {part.lower() for each in symbols for name in each.containers[-1:] for part in parts_of_names(name)[-1:]}
    is_likely = place in named.likely or any(each.lower() in classes for each in parts_of_names(place.receiver)[-1:])
    if named.of_others:
        return False
    if why.reason is Reason.UNTYPED:
        return own.is_member and (own.name.startswith("_") or (is_distinct and is_likely))
    is_plain = not own.is_member and place.before(1) != "."
    return why.reason in _UNSEEN and (is_distinct or is_likely or is_plain)


def _documents(place: Occurrence, symbols: Collection[Declaration]) -> bool:
    """Whether it lies in one of them, or in the comments above that."""
    near = (each for each in symbols if each.path == place.path)
    return any(lead_of(each, place.document) <= place.start < each.extent[1] for each in near)
