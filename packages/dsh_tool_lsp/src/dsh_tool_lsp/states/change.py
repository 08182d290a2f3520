"""What a refactoring makes. It only describes: `state.with_change` shows its result, and `patch` prints it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from attrs import Factory, frozen


class TextEdit(NamedTuple):
    """The offsets index a file's text, as its `Document` has it."""

    start: int
    end: int
    text: str


class Stretch(NamedTuple):
    """A part of a file, before an edit and after it."""

    old: str
    new: str


class Carried(NamedTuple):
    """Text of today that a change writes again at another place. It is the same code there."""

    old_path: str
    old_start: int
    length: int
    new_path: str
    """As `Change.edited` or `Change.created` has it."""
    new_start: int


@frozen
class Change:
    """By absolute paths. A file that moves is edited under its old one. One that contradicts itself cannot be made."""

    edited: Mapping[str, Sequence[TextEdit]] = Factory(dict)
    """Edits that begin at one offset apply in the order given."""
    created: Mapping[str, str] = Factory(dict)
    moved: Mapping[str, str] = Factory(dict)
    deleted: Collection[str] = ()
    carried: Sequence[Carried] = ()

    def __attrs_post_init__(self) -> None:
        old, new = self.old_paths, [*self.created, *self.moved.values()]
        for path in self.deleted:
            if path in self.edited or path in self.moved:
                raise ValueError(f"{path} is both deleted and changed")
        if len(set(new)) < len(new) or not old.isdisjoint(new):
            raise ValueError("two files would have one path")
        for path, edits in self.edited.items():
            if any(one.end > other.start for one, other in pairwise(_in_order(edits))):
                raise ValueError(f"two edits of {path} overlap")

    @property
    def old_paths(self) -> set[str]:
        """The files that must be there before it."""
        return {*self.edited, *self.moved, *self.deleted}

    def stretches(self, path: str, text: str) -> Iterator[Stretch]:
        """A file's whole text in order: what stays, and each edit."""
        done = 0
        for start, end, new in _in_order(self.edited.get(path, ())):
            yield Stretch(text[done:start], text[done:start])
            yield Stretch(text[start:end], new)
            done = end
        yield Stretch(text[done:], text[done:])


def _in_order(edits: Sequence[TextEdit]) -> list[TextEdit]:
    return sorted(edits, key=lambda each: (each.start, each.end))
