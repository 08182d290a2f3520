"""The errors that have gone. One that comes back may still be its first author's."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from dsh_tool_lsp.frontends.hooks.entries import LedgerEntry, by_its_line, by_its_message
from dsh_tool_lsp.frontends.hooks.steps import Step
from dsh_tool_lsp.jobs.checking.findings import Marks

_MAX_KEPT = 5000


class _Loss(NamedTuple):
    entry: LedgerEntry
    was_put_aside: bool
    """By git, as with a stash or a switch of branch."""
    removers: Sequence[str]
    """The agents that may have taken it away in their present turns."""


class Gone:
    """It does not change."""

    def __init__(self, losses: Iterable[_Loss] = ()) -> None:
        self.losses = list(losses)[-_MAX_KEPT:]
        self._by_line: dict[Hashable, list[_Loss]] = defaultdict(list)
        for loss in reversed(self.losses):
            self._by_line[by_its_line(loss.entry.marks)].append(loss)
        self.of_the_base = {by_its_message(each.entry.marks) for each in self.losses if each.entry.is_older}
        """The base still has these, and so excuses any error that is like one."""

    @classmethod
    def from_json(cls, rows: Iterable[Sequence[Any]]) -> "Gone":
        return cls(_Loss(LedgerEntry.from_json(entry), *rest) for entry, *rest in rows)

    def after(self, step: Step, lost: Iterable[LedgerEntry], present: Collection[int]) -> "Gone":
        new = (_Loss(each, step.moves.has_brought_files, step.author.agents) for each in lost)
        return Gone(each for each in (*self.losses, *new) if each.entry.id not in present)

    def in_a_new_turn_of(self, agent: str) -> "Gone":
        return Gone(each._replace(removers=[one for one in each.removers if one != agent]) for each in self.losses)

    def under_a_new_base(self) -> "Gone":
        return Gone(each._replace(entry=each.entry._replace(is_older=False)) for each in self.losses)

    def brought_back(self, marks: Marks, step: Step, taken: Collection[int]) -> LedgerEntry | None:
        """One that git had put aside, or someone else's that an agent has cut and pasted, or undone its own fix of."""
        for entry, was_put_aside, removers in self._by_line.get(by_its_line(marks), ()):
            is_fetched = bool(step.moves.has_brought_files or step.author.agents)
            is_restored = was_put_aside and is_fetched and entry.marks.file == marks.file
            is_undone = entry.author != step.author and not set(removers).isdisjoint(step.author.agents)
            if entry.id not in taken and (is_restored or is_undone):
                return entry
        return None
