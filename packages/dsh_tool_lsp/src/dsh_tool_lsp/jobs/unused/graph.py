"""Which candidates are alive, from who uses whom. It does no I/O."""

from collections.abc import Collection, Iterable
from enum import Enum
from typing import NamedTuple

from attrs import Factory, define

from dsh_lsp import Position
from dsh_tool_lsp.code.languages.values import Declaration


class Doubt(Enum):
    """Why a candidate with no sure use is not called dead, the weakest reason first. The value completes a count."""

    COMPUTED_NAME = "whose name code may compute"
    LOADED = "in a file that a tool may load"
    HANDED_OVER = "of what a library is handed whole"
    POSSIBLE_USE = "with a possible use"
    GAP = "where something could not be seen"
    DATA = "of fields and values that may be read unnamed"
    CALLBACK = "that a library may call"
    DECORATED = "that a decorator takes"
    ENTRY_POINT = "that may be an entry point"
    TEST = "of tests"
    IMPLICIT = "that the language calls"
    """That is a use, and is not shown."""


class Spot(NamedTuple):
    """What gives the ground for a doubt. It holds no document, as a survey may be kept for long."""

    path: str
    position: Position
    is_text: bool = False


@define(eq=False)
class Candidate:
    """A symbol that may be dead. A user that is `None` is code which is not in question, such as a file's top level."""

    declarations: list[Declaration]
    holder: "Candidate | None" = None
    """Its class. It is alive only if that is."""
    users: "set[Candidate | None]" = Factory(set)
    possible_users: "dict[Candidate | None, Spot]" = Factory(dict)
    doubt: Doubt | None = None
    """One that holds whoever uses it."""
    doubted_at: Spot | None = None
    has_all_users: bool = False
    is_settled: bool = False
    """Whether all its users are known, and every doubt has been looked for."""
    importers: set[str] = Factory(set)
    is_in_list_of_exports: bool = False

    @property
    def first(self) -> Declaration:
        return self.declarations[0]

    @property
    def all_users(self) -> "set[Candidate | None]":
        return self.users.union(self.possible_users)


KEEP_THEIR_CLASS = (Doubt.ENTRY_POINT, Doubt.TEST, Doubt.DECORATED)


def alive_among(candidates: Iterable[Candidate]) -> set[Candidate]:
    """Those that are used or may be, by code that is alive."""
    used_by: dict[Candidate | None, list[Candidate]] = {}
    members: dict[Candidate, list[Candidate]] = {}
    for candidate in candidates:
        for user in {*candidate.all_users, *([None] if candidate.doubt else [])}:
            used_by.setdefault(user, []).append(candidate)
        if candidate.holder:
            members.setdefault(candidate.holder, []).append(candidate)
            if candidate.doubt in KEEP_THEIR_CLASS:
                candidate.holder.doubt = candidate.holder.doubt or candidate.doubt
                candidate.holder.doubted_at = candidate.holder.doubted_at or Spot(
                    candidate.first.path, candidate.first.position
                )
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
        has_only_dead_users = candidate.is_settled and candidate.all_users <= dead
        return candidate.holder in dead or (has_only_dead_users and not candidate.doubt)

    while unproved := {each for each in dead if not is_proved(each)}:
        dead -= unproved
    return dead


def is_surely_used(candidate: Candidate, alive: Collection[Candidate]) -> bool:
    return any(user is None or (user in alive and user is not candidate) for user in candidate.users)


class Withheld(NamedTuple):
    candidate: Candidate
    doubt: Doubt
    spot: Spot | None

    @property
    def unlikeliness(self) -> tuple[int, bool]:
        """The lower, the likelier it is dead. A use in a string is the weakest of all grounds."""
        is_only_text = self.doubt is Doubt.POSSIBLE_USE and self.spot is not None and self.spot.is_text
        return -1 if is_only_text else list(Doubt).index(self.doubt), not self.candidate.first.name.startswith("_")


def withheld(candidate: Candidate, alive: Collection[Candidate]) -> Withheld | None:
    """For one that is alive. None if it has a sure use."""
    if is_surely_used(candidate, alive) or candidate.doubt is Doubt.IMPLICIT or candidate.first.is_constructor:
        return None
    if candidate.doubt:
        return Withheld(candidate, candidate.doubt, candidate.doubted_at)
    spots = (spot for user, spot in candidate.possible_users.items() if user is None or user in alive)
    strongest = min(spots, key=lambda each: (each.is_text, each.path, each.position.line), default=None)
    return Withheld(candidate, Doubt.POSSIBLE_USE, strongest)
