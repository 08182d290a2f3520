"""Where a check cannot see what this change may have broken."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.checking import Sees
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Role, Sort
from dsh_tool_lsp.code.languages.words import name_spans
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.account.known import PlaceFacts, Subject
from dsh_tool_lsp.meaning.account.rules import rule_against
from dsh_tool_lsp.meaning.account.subject import with_its_surroundings
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.outcomes import Outcome, Seen, lines_with_problems
from dsh_tool_lsp.meaning.problems.touched import Touched
from dsh_tool_lsp.meaning.servers import Answers, Servers
from dsh_tool_lsp.states.compare import Difference, Edit
from dsh_tool_lsp.states.declarations import new_lines

_MAX_LINES, _MAX_ASKED = 500, 200
_INACTIVE = "lies in code that this build leaves out; turn its flag or feature on, or check it by hand"
_UNRESOLVED = "comes through an import that does not resolve; install the package, or mend the search path"
_TEMPLATE = "lies in a template in a header, which is not checked where it is instantiated; run the compiler"


async def warn_of_blind_spots(
    inquiry: Inquiry, changes: Difference, touched: Touched, outcomes: Sequence[Outcome]
) -> None:
    for outcome in outcomes:
        if not outcome.server.is_checker:  # where its rules are off, a server has looked
            await _warn_of_rules(inquiry, touched, outcome)
        if outcome.stops_at_older_errors:
            inquiry.remarks.warn("the compiler stops at the older errors, so it may not have come to new ones")
    seen = Seen(outcomes)
    places = [place for name in touched.altered for place in touched.places.get(name, ())]
    places = [each for each in places if each.path in seen.asked and each.line not in seen.reported]
    unseen = await _uses_among(
        inquiry.files, inquiry.index, inquiry.budget, list(filter(seen.is_inactive, places)), touched
    )
    places = [each for each in places if each.path not in seen.by_compilers]
    doubtful = await in_thread(lambda _: _with_doubtful_imports(places, outcomes))
    faulty = {path for path, _ in seen.reported}  # its imports are looked at again once it is mended
    unseen |= await _unseen(inquiry, places, {each for each in doubtful if each.path not in faulty}, touched)
    for why in dict.fromkeys(unseen.values()):
        some = [place for place, cause in unseen.items() if cause == why]
        inquiry.remarks.warn(not_checked(inquiry.files, "a use", some, why))
    for path, edit in changes.edits.items():
        edit = edit._replace(old=changes.former(path))
        if off := await _changes_left_out(inquiry.index, inquiry.budget, edit, seen):
            inquiry.remarks.warn(f"not checked: the change at {inquiry.files.some_lines(off[:1])} {_INACTIVE}")
        if edit.path in seen.asked and (place := await _change_in_a_template(inquiry.index, inquiry.budget, edit)):
            inquiry.remarks.warn(f"not checked in full: the change at {inquiry.files.some_lines([place])} {_TEMPLATE}")


def not_checked(files: Files, what: str, places: Sequence[Occurrence], why: str) -> str:
    names = some_of(list(dict.fromkeys(place.name for place in places)))
    return f"not checked: {what} of {names} at {files.some_lines(places)} {why}"


def resolves(answers: Answers, place: Occurrence) -> bool:
    """Whether a definition lies beyond the imports of its own file. It blocks."""
    landings = answers.landings(place)
    return any(at is None or at.document is not place.document or not at.role.imported for at in landings)


async def _warn_of_rules(inquiry: Inquiry, touched: Touched, outcome: Outcome) -> None:
    """A name that was removed needs no rule, since its leftovers are looked for."""
    rules_off = outcome.checked.rules_off

    def off_for(path: str, *sees: Sees) -> list[str]:
        return [rule.label for rule in rules_off.get(path, ()) if rule.sees in sees]

    off = {path: off_for(path, "imports") for path in touched.orphans}
    for name, declarations in touched.altered.items():
        sees: list[Sees] = ["members"]  # of its value, or of its result
        if any(each.sort is not Sort.VARIABLE for each in declarations):
            sees.append("calls")
        places = [each for each in touched.places.get(name, ()) if off_for(each.path, *sees)]
        for path in await _users_among(inquiry.index, inquiry.servers, inquiry.budget, places, touched):
            off.setdefault(path, []).extend(off_for(path, *sees))
    if names := list(dict.fromkeys(rule for rules in off.values() for rule in rules)):
        files = inquiry.files.some_of(path for path in off if off[path])
        inquiry.remarks.warn(f"the project has turned off {', '.join(names)}, which would see a break in {files}")


async def _users_among(
    index: Index, servers: Servers, budget: Budget, places: Sequence[Occurrence], touched: Touched
) -> set[str]:
    """The files in which a place resolves into a changed file, or was not asked about."""
    roles = await index.roles(places, budget.little())
    importers = {each.document for each in touched.importers}
    uses = [each for each in places if not (roles[each].text or roles[each].declaration or roles[each].imported)]
    uses.sort(key=lambda each: each.document not in importers)
    answers = await servers.definitions(uses[:_MAX_ASKED], budget.little())

    def may_be_one(place: Occurrence) -> bool:
        return not answers.has(place) or any(path in touched.edited for path in answers.paths(place))

    return {each.path for each in uses if may_be_one(each)}


async def _uses_among(
    files: Files, index: Index, budget: Budget, left_out: Sequence[Occurrence], touched: Touched
) -> dict[Occurrence, str]:
    """For the places on lines that a compiler has left out."""
    roles = await index.roles(left_out, budget.half())
    uses = [each for each in left_out if not (roles[each].text or roles[each].declaration)]
    return dict.fromkeys(await may_be_uses(files, index, {each: roles[each] for each in uses}, touched), _INACTIVE)


async def may_be_uses(
    files: Files, index: Index, roles: Mapping[Occurrence, Role], touched: Touched
) -> list[Occurrence]:
    """Those places of altered names that the syntax does not rule out. No server can be asked about them."""
    uses = await in_thread(lambda _: [each for each in roles if not each.local_declaration()])
    subjects = {}
    for name, language in {each.name: each.document.language for each in uses}.items():
        own = tuple(each for each in touched.altered[name] if each.name == name)
        subjects[name] = await with_its_surroundings(files, index, Subject(name, language, own, resolves=False), ())
    return [each for each in uses if not rule_against(subjects[each.name], PlaceFacts(each, role=roles[each]))]


def _with_doubtful_imports(places: Sequence[Occurrence], outcomes: Sequence[Outcome]) -> set[Document]:
    """Those with an older error at an import, or in which such an error would not be reported."""
    lines = lines_with_problems(each for one in outcomes for each in one.older)
    faulty = {path for path, _ in lines}
    rules_off = (each for one in outcomes if not one.server.is_checker for each in one.checked.rules_off.items())
    silent = {path for path, rules in rules_off if any(rule.sees == "imports" for rule in rules)}

    def has_one(document: Document) -> bool:
        imports = document.facts.imports
        return any((document.path, document.grid.position(each.offset).line) in lines for each in imports)

    return {each for each in by_document(places) if each.path in silent or (each.path in faulty and has_one(each))}


async def _unseen(
    inquiry: Inquiry, places: Sequence[Occurrence], doubtful: Collection[Document], touched: Touched
) -> dict[Occurrence, str]:
    """The uses that the server cannot resolve, or does not check, each with the cause."""
    budget, importers = inquiry.budget.half(), {each.document for each in touched.importers}
    places = [
        each for each in places if each.document in doubtful or each.document.language.blind_spots.conditions_hide_code
    ]
    roles = await inquiry.index.roles(places, budget)

    def suspicion(place: Occurrence, role: Role) -> str | None:
        if role.text or role.declaration:
            return None
        if role.in_template and role.called and _hides_templates(place.document):
            return _TEMPLATE
        if role.conditional and place.document.language.blind_spots.conditions_hide_code:
            return _INACTIVE
        if place.document in doubtful and (role.imported or place.document in importers):
            return _UNRESOLVED
        return None

    suspects = {place: why for place in places if (why := suspicion(place, roles[place]))}
    asked = [place for place, why in suspects.items() if why != _TEMPLATE]
    answers = await inquiry.servers.definitions(asked, budget)
    if len(roles) < len(set(places)) or len(answers) < len(set(asked)):
        inquiry.remarks.warn(f"there was no time to see whether the check reached every use; {inquiry.terms.again}")

    def is_unseen(place: Occurrence) -> bool:
        return suspects[place] == _TEMPLATE or (place in answers and not resolves(answers, place))

    return await in_thread(lambda _: {place: suspects[place] for place in filter(is_unseen, suspects)})


def _hides_templates(document: Document) -> bool:
    return document.path.lower().endswith(document.language.blind_spots.templates_unchecked_in)


async def _changes_left_out(index: Index, budget: Budget, edit: Edit, seen: Seen) -> list[Occurrence]:
    """The new lines of code that a compiler has left out."""
    if not (edit.new and seen.inactive.get(edit.path)):
        return []
    places = list(filter(seen.is_inactive, _first_names_of_new_lines(edit.old, edit.new)))[:_MAX_LINES]
    roles = await index.roles(places, budget.half())
    return [each for each in places if roles[each].text != "a comment"]


async def _change_in_a_template(index: Index, budget: Budget, edit: Edit) -> Occurrence | None:
    if not (edit.old and edit.new and _hides_templates(edit.new)):
        return None
    places = list(_first_names_of_new_lines(edit.old, edit.new))[:_MAX_LINES]
    roles = await index.roles(places, budget.half())
    return next((place for place in places if roles[place].in_template and not roles[place].text), None)


def _first_names_of_new_lines(old: Document | None, new: Document) -> Iterator[Occurrence]:
    for number in sorted(new_lines(old, new)):
        if name := next(name_spans(new.text, *new.grid.span(number)), None):
            yield Occurrence(new, *name)
