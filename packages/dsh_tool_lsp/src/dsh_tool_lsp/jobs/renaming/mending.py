"""Proving a plan, and mending it by what the proof finds. What cannot be mended is refused, with its place."""

from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp import LspError
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.renaming.claim import claim_of
from dsh_tool_lsp.jobs.renaming.plan import Plan, conflicts_of, draw_up
from dsh_tool_lsp.jobs.renaming.shapes import variable_with_key
from dsh_tool_lsp.jobs.renaming.unseen import add_what_is_unseen
from dsh_tool_lsp.meaning.account.verdicts import Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.interfaces import is_interface
from dsh_tool_lsp.meaning.proof.faults import error_in_words, more_faults, shift_in_words
from dsh_tool_lsp.meaning.proof.patched import EDITED
from dsh_tool_lsp.meaning.proof.proof import Complaint, Proof, Shift
from dsh_tool_lsp.meaning.proof.prover import Prover

_MAX_ROUNDS, _MAX_SUSPECTS = 6, 8
_ERR_ELSEWHERE = (Reason.MACRO, Reason.TEMPLATE, Reason.KEY)
"""A possible use of these kinds breaks where it is expanded or used, and not where it is written."""


class Proved(NamedTuple):
    plan: Plan
    proof: Proof


class Mender:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._files = inquiry, inquiry.files
        self._prover = Prover(inquiry)

    async def proved(self, plan: Plan) -> Proved:
        """The proof has no fault, though it may be lacking."""
        best = await self._tried(plan)
        if best.proof.faults or best.proof.lacks:
            await conflicts_of(self._inquiry, plan).refuse_unproved()
        for _ in range(_MAX_ROUNDS):
            if not best.proof.faults:
                return await self._without_warnings(best)
            better = await self._by_what_shows(best) or await self._by_suspects(best)
            if better is None or (better.proof.lacks and not best.proof.lacks):
                break
            best = better
        if best.proof.faults:
            raise await in_thread(lambda _: _refusal(self._files, best))
        return best

    async def _tried(self, plan: Plan) -> Proved:
        claim = await claim_of(self._inquiry, plan)
        return Proved(plan, await self._prover.prove(claim, self._inquiry.budget.most()))

    async def _without_warnings(self, sound: Proved) -> Proved:
        """Take in the possible uses at which it has a new one, if that helps: the string of `T = TypeVar("T")`."""
        plan, proof = sound

        def warned_of(_: object) -> list[Occurrence]:
            chosen, left = plan.chosen(self._files), plan.left(self._files)
            places = (place for each in proof.warnings for place in _at_the_error(each, plan, chosen))
            return [each for each in places if each in left and can_be_patched(self._files, each)]

        if not (proof.warnings and (places := await in_thread(warned_of))):
            return sound
        tried = await self._tried(plan.with_places(places))
        is_better = not (tried.proof.faults or tried.proof.lacks) and len(tried.proof.warnings) < len(proof.warnings)
        return tried if is_better else sound

    async def _by_what_shows(self, failed: Proved) -> Proved | None:
        """Take in the places that the faults point at. A declaration brings its family and its uses."""
        plan = failed.plan
        places = await in_thread(lambda _: set(self._pointed_at(failed)) - plan.chosen(self._files))
        places = {each for each in places if can_be_patched(self._files, each)}
        if not places:
            return None
        declared = (each.role.declaration for each in sorted(places, key=lambda each: (each.path, each.start)))
        if linked := [each for each in declared if each and _may_join(each, plan.own)]:
            wider = await draw_up(self._inquiry, plan.own, plan.name, [*plan.linked, *linked])
            await add_what_is_unseen(self._inquiry, wider)
            plan = wider.with_places(plan.added)
        return await self._tried(plan.with_places(places))

    def _pointed_at(self, failed: Proved) -> Iterator[Occurrence]:
        """It blocks."""
        plan, chosen = failed.plan, failed.plan.chosen(self._files)
        for shift in failed.proof.shifts:
            if shift.place in chosen:
                yield from self._lost_by(shift, plan.own)
            elif shift.place.name == plan.own.name and EDITED in shift.before:
                yield shift.place
        for error in failed.proof.errors:
            yield from _at_the_error(error, plan, chosen) or _named_by(error, plan) or _in_its_value(error, plan)

    def _lost_by(self, shift: Shift, own: Declaration) -> list[Occurrence]:
        """A call on a `Cat | Dog` means two methods, and one through an interface means that. All must be renamed."""
        landings = (self._files.occurrence_at(each, own.name) for each in self._prover.definitions_of(shift.place))
        return [each for each in landings if each and (EDITED in shift.before or is_interface(each))]

    async def _by_suspects(self, failed: Proved) -> Proved | None:
        """Try the possible uses of one declaration at a time, and keep those with which there are fewer errors."""
        best = failed
        for places in await in_thread(lambda _: _suspects(self._files, failed)):
            tried = await self._tried(best.plan.with_places(places))
            if tried.proof.shifts:  # a key has uses of its own
                tried = await self._by_what_shows(tried) or tried
            if tried.proof.lacks and not failed.proof.lacks:
                break
            if tried.proof.faults < best.proof.faults:
                best = tried
            if not best.proof.faults:
                break
        return None if best is failed else best


def _may_join(other: Declaration, own: Declaration) -> bool:
    if own.sort is Sort.PARAMETER:
        return other.sort is Sort.PARAMETER
    return other.is_member == own.is_member and not other.scope


def _at_the_error(error: Complaint, plan: Plan, chosen: set[Occurrence]) -> list[Occurrence]:
    """The place of the old name at which it begins, else the only one in its range or on its line."""
    at, left = error.place, plan.places.possible
    written = [*at.document.occurrences(plan.own.name), *(each for each in left if each.document is at.document)]
    open_ones = [each for each in dict.fromkeys(written) if each not in chosen]
    in_code = [each for each in open_ones if each in left or not (each.role.text or _is_another_local(each, plan.own))]
    on_its_line = [each for each in in_code if each in left and each.line == at.line]
    inside = [each for each in in_code if at.start <= each.start <= at.end and (each in left or each.role.declaration)]
    for some in ([each for each in in_code if at.start <= each.start <= at.start + 1], inside, on_its_line):
        if len(some) == 1:
            return some
    return []


def _is_another_local(place: Occurrence, own: Declaration) -> bool:
    """An error may begin at one because of its type. It is no member all the same."""
    return own.is_member and not place.role.shorthand and place.local_declaration() is not None


def _named_by(error: Complaint, plan: Plan) -> list[Occurrence]:
    """The members of the old name in the types that its message names, which had to fit the renamed one.

    A type of the error's own file, or one of ours, is not taken for its namesakes in other files.
    """
    said = set(words_in(error.problem.message))
    if not plan.own.is_member or said.isdisjoint([plan.own.name, plan.name]):
        return []
    home = error.place.document
    nearer = {name for each in plan.family.members for name in each.containers[-1:]}
    nearer.update(each.name for each in home.facts.declarations if each.sort is Sort.TYPE)

    def is_named(place: Occurrence) -> bool:
        member = place.role.declaration
        if not (member and member.is_member and member.containers) or (member.owner and not member.owner.name):
            return False
        return member.containers[-1] in (said if place.document is home else said - nearer)

    return list(filter(is_named, (*plan.places.of_others, *plan.places.possible)))


def _in_its_value(error: Complaint, plan: Plan) -> list[Occurrence]:
    """The key of the old name in the literal that a variable holds, if the error is at a use of that variable."""
    at = error.place
    if not plan.own.is_member or {plan.own.name, plan.name}.isdisjoint(words_in(error.problem.message)):
        return []
    local = at.local_declaration()
    variables = [local] if local else at.document.declared(at.name)
    keys = (each for each in (*plan.places.of_others, *plan.places.possible) if each.path == at.path)
    return [each for each in keys if (holder := variable_with_key(each)) and holder in variables]


def _suspects(files: Files, failed: Proved) -> list[list[Occurrence]]:
    """Those in a file with an error come first. It blocks."""
    if not failed.proof.errors:
        return []
    faulty, lines = {each.place.path for each in failed.proof.errors}, {each.place.line for each in failed.proof.errors}
    groups: dict[object, list[Occurrence]] = {}
    for place, why in failed.plan.left(files).items():
        errs_elsewhere = why.reason in _ERR_ELSEWHERE or (why.reason is Reason.OVERRIDE and place.role.declaration)
        if can_be_patched(files, place) and (errs_elsewhere or place.line in lines):
            groups.setdefault(place if place.line in lines else (place.path, place.role.inside), []).append(place)
    return sorted(groups.values(), key=lambda some: (some[0].path not in faulty, some[0].path, some[0].start))[
        :_MAX_SUSPECTS
    ]


def _refusal(files: Files, failed: Proved) -> LspError:
    """It blocks."""
    plan, proof = failed
    shifts = sorted(proof.shifts, key=lambda each: (each.place.name != plan.name, each.place.path, each.place.start))
    cause = _shift_in_words(files, shifts[0], plan) if shifts else error_in_words(files, proof.errors[0])
    more = more_faults(files, [*(each.place for each in shifts), *(each.place for each in proof.errors)][1:])
    return invalid(f'as "{plan.name}", {plan.own.qualified} would break the code: {cause}{more}')


def _shift_in_words(files: Files, shift: Shift, plan: Plan) -> str:
    if shift.place.name == plan.name and EDITED in shift.after:
        return f"the name at {files.place(shift.place)} already means something else, which this would hide"
    return shift_in_words(files, shift)
