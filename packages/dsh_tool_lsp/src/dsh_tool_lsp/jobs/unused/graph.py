"""Which candidates are alive, from who uses whom. It does no I/O."""

from collections.abc import Collection, Iterable
from enum import Enum

from attrs import Factory, define

from dsh_lsp import Position
from dsh_tool_lsp.code.languages.values import Declaration


class Doubt(Enum):
    """Why a candidate with no sure use is not called dead. The value completes a count."""

    POSSIBLE_USE = "with a possible use"
    ENTRY_POINT = "that may be an entry point"
    TEST = "of tests"
    DECORATED = "that a decorator takes"
    CALLBACK = "that a library or the language may call"
    COMPUTED_NAME = "whose name code may compute"
    DATA = "of fields and values that may be read unnamed"
    GAP = "where something could not be seen"


@define(eq=False)
class Candidate:
    """A symbol that may be dead. A user that is `None` is code which is not in question, such as a file's top level."""

    declarations: list[Declaration]
    holder: "Candidate | None" = None
    """Its class. It is alive only if that is."""
    users: "set[Candidate | None]" = Factory(set)
    possible_users: "set[Candidate | None]" = Factory(set)
    doubt: Doubt | None = None
    """One that holds whoever uses it."""
    doubted_at: tuple[str, Position] | None = None
    """The file and the position that give the ground for it."""
    is_settled: bool = False
    """Whether all its users are known."""
    importers: set[str] = Factory(set)
    is_in_list_of_exports: bool = False

    @property
    def first(self) -> Declaration:
        return self.declarations[0]


_KEEP_THEIR_CLASS = (Doubt.ENTRY_POINT, Doubt.TEST, Doubt.DECORATED)


def alive_among(candidates: Iterable[Candidate]) -> set[Candidate]:
    """Those that are used or may be, by code that is alive."""
    used_by: dict[Candidate | None, list[Candidate]] = {}
    members: dict[Candidate, list[Candidate]] = {}
    for candidate in candidates:
        for user in {*candidate.users, *candidate.possible_users, *([None] if candidate.doubt else [])}:
            used_by.setdefault(user, []).append(candidate)
        if candidate.holder:
            members.setdefault(candidate.holder, []).append(candidate)
            if candidate.doubt in _KEEP_THEIR_CLASS:
                candidate.holder.doubt = candidate.holder.doubt or candidate.doubt
                used_by[None].append(candidate.holder)
    alive, used, waiting = set[Candidate](), set[Candidate](), list(used_by.get(None, ()))
    while waiting:
        candidate = waiting.pop()
        used.add(candidate)
        if candidate not in alive and (candidate.holder is None or candidate.holder in alive):
            alive.add(candidate)
            waiting += [*used_by.get(candidate, ()), *(each for each in members.get(candidate, ()) if each in used)]
    return alive


def dead_among(candidates: Collection[Candidate], alive: Collection[Candidate]) -> set[Candidate]:
    """Those of which it is known. One whose user is still in question is left out."""
    dead = {each for each in candidates if each not in alive}

    def is_proved(candidate: Candidate) -> bool:
        has_only_dead_users = candidate.is_settled and candidate.users | candidate.possible_users <= dead
        return candidate.holder in dead or (has_only_dead_users and not candidate.doubt)

    while unproved := {each for each in dead if not is_proved(each)}:
        dead -= unproved
    return dead


def doubt_of(candidate: Candidate, alive: Collection[Candidate]) -> Doubt | None:
    """For one that is alive. None if it has a sure use."""
    if any(user is None or (user in alive and user is not candidate) for user in candidate.users):
        return None
    return candidate.doubt or Doubt.POSSIBLE_USE
