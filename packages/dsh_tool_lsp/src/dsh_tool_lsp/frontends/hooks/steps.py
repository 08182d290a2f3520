"""A step from one state of the files to the next."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from dsh_tool_lsp.frontends.hooks.journal import OTHERS, Author
from dsh_tool_lsp.states.reflog import Moves
from dsh_tool_lsp.states.snapshot import Snapshot


class Step(NamedTuple):
    """All that one author changed in a row."""

    before: Snapshot | None
    """None if that is lost."""
    author: Author
    moves: Moves
    restored: Sequence["SetAside"] = ()
    """What git has brought back with it."""

    @property
    def agents(self) -> set[str]:
        """All whose errors it may have brought, or brought back."""
        return {*self.author.agents, *(name for one in self.restored for each in one.steps for name in each.agents)}

    def then(self, later: "Step") -> "Step":
        author, moves = self.author.or_else(later.author), self.moves.then(later.moves)
        return Step(self.before, author, moves, (*self.restored, *later.restored))

    def snapshots(self) -> Iterator[Snapshot]:
        yield from filter(None, [self.before])
        yield from (each for one in self.restored for each in one.snapshots())

    def as_json(self) -> object:
        return self.before and self.before.began, self.author, self.moves, [each.as_json() for each in self.restored]

    @classmethod
    def from_json(cls, row: Sequence[Any], load: Callable[[int], Snapshot | None]) -> "Step":
        began, author, moves, restored = row
        earlier = tuple(SetAside.from_json(each, load) for each in restored)
        return cls(load(began) if began else None, Author.from_json(author), Moves.from_json(moves), earlier)


class SetAside(NamedTuple):
    """Steps that went into a commit or a stash, which git took out of the files before a check had seen them."""

    commit: str
    steps: Sequence[Step]

    def snapshots(self) -> Iterator[Snapshot]:
        return (each for step in self.steps for each in step.snapshots())

    def as_json(self) -> object:
        return self.commit, [each.as_json() for each in self.steps]

    @classmethod
    def from_json(cls, row: Sequence[Any], load: Callable[[int], Snapshot | None]) -> "SetAside":
        return cls(row[0], [Step.from_json(each, load) for each in row[1]])


def as_one(steps: Sequence[Step]) -> Step:
    return reduce(Step.then, steps) if steps else Step(None, OTHERS, Moves())


def begin_in_the_dark(steps: Sequence[Step]) -> bool:
    """Whether the base stands in for one that is lost. It then holds all that the first step has brought."""
    return bool(steps) and steps[0].before is None
