"""Each error that the last check found, with its author. An error keeps that for as long as it lasts."""

import asyncio
import itertools
import os
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dsh_tool_lsp.frontends.hooks.blame import Blame
from dsh_tool_lsp.frontends.hooks.entries import LedgerEntry, by_its_code, by_its_message, by_its_surroundings, pair
from dsh_tool_lsp.frontends.hooks.gone import Gone
from dsh_tool_lsp.frontends.hooks.journal import OTHERS, Author
from dsh_tool_lsp.frontends.hooks.shelf import Shelf
from dsh_tool_lsp.frontends.hooks.steps import Step, as_one, begin_in_the_dark
from dsh_tool_lsp.jobs.checking.findings import Age, Fault, Findings, Marks

_SAVED_AS = "ledger"


class Ledger:
    """It is saved."""

    def __init__(self, workspace: Path, shelf: Shelf) -> None:
        self.entries: list[LedgerEntry] = []
        self.gone = Gone()
        self._workspace, self._shelf = workspace, shelf
        self._unseen: dict[str, Step] = {}
        """For each server that could not see all at the last check, the steps since it last could."""
        self._base, self._has_a_check = 0, False
        self._ids = itertools.count(time.time_ns() // 1000)  # above those of an earlier daemon
        shelf.load(_SAVED_AS, self._take_json)

    @property
    def ids(self) -> set[int]:
        """Of the errors that are there, or may come back."""
        return {each.id for each in (*self.entries, *(loss.entry for loss in self.gone.losses))}

    @property
    def unseen_agents(self) -> set[str]:
        """Those whose errors a server may yet find, as it could not see all of their steps."""
        return {name for each in self._unseen.values() for name in each.agents}

    def begin_anew(self, steps: Sequence[Step]) -> None:
        """For a new base, at which no error is an agent's. `steps` have led there from the last check."""
        self.gone = self.gone.after(as_one(steps), self.entries, ()).under_a_new_base()
        self.entries, self._has_a_check = [], False

    def take_base(self, began: int) -> None:
        """A new one has all the errors that are there, and none of those that have gone."""
        if began != self._base:
            self._base, self.gone = began, self.gone.under_a_new_base()
            self.entries = [each._replace(is_older=True) for each in self.entries]

    def may_be_an_agent_s(self, steps: Sequence[Step]) -> Callable[[Marks], bool]:
        """For an error that the base has too."""
        is_any, mended = begin_in_the_dark(steps), self.gone.of_the_base
        codes = {each.marks.code for each in self.entries if each.author.agents}
        return lambda marks: is_any or marks.code in codes or by_its_message(marks) in mended

    async def judged(self, findings: Findings, blame: Blame) -> dict[Fault, LedgerEntry]:
        """The entry of each error. Nothing is changed until those are given to `enter`."""
        same, came, left = await asyncio.to_thread(pair, list(findings.errors), self.entries)
        left_code = {by_its_code(each.marks) for each in left}
        judged = {fault: _going_on(entry, fault, left_code, blame.steps) for fault, entry in same.items()}
        taken = set[int]()
        for fault, forerunner in came.items():
            entry = await self._entry_for(fault, forerunner, findings, blame, taken)
            taken.add(entry.id)
            judged[fault] = entry._replace(marks=fault.marks, is_older=fault.age is not Age.NEW)
        staying = [*judged.values(), *(each for each in left if self._may_be_hidden(each, findings))]
        foreign = {by_its_surroundings(each.marks): each.marks.file for each in staying if each.author == OTHERS}
        return judged | {fault: judged[fault]._replace(is_copy=_is_a_copy(judged[fault], foreign)) for fault in came}

    def enter(self, judged: Iterable[LedgerEntry], findings: Findings, steps: Sequence[Step]) -> None:
        """An error is gone only if a finished check would have seen it."""
        entries, whole, lost = {each.id: each for each in judged}, as_one(steps), list[LedgerEntry]()
        for entry in [each for each in self.entries if each.id not in entries]:
            if findings.is_finished and not self._may_be_hidden(entry, findings):
                lost.append(entry)
            else:
                entries[entry.id] = entry
        self.entries, self.gone = list(entries.values()), self.gone.after(whole, lost, entries)
        if findings.is_finished:
            whole = Step(None, whole.author, whole.moves)
            unseen = {name: self._unseen.get(name, whole) for name in findings.blind}
            self._unseen = {name: each.then(whole) if steps else each for name, each in unseen.items()}
            self._has_a_check = True
        self.save()

    def save(self) -> None:
        unseen = {name: each.as_json() for name, each in self._unseen.items()}
        self._shelf.save(_SAVED_AS, [self.entries, self.gone.losses, unseen, self._base, self._has_a_check])

    async def _entry_for(
        self, fault: Fault, forerunner: LedgerEntry | None, findings: Findings, blame: Blame, taken: Collection[int]
    ) -> LedgerEntry:
        """For an error that the last check did not have in this form."""
        if forerunner and not _may_be_heir(fault, forerunner, blame.steps):
            forerunner = None
        step = await self._step_of(fault, forerunner, blame)
        if step is None:
            return forerunner or self._new_entry(fault, OTHERS)
        if forerunner and forerunner.author == step.author and forerunner.marks.file != fault.marks.file:
            return forerunner
        if back := self.gone.brought_back(fault.marks, step, taken):
            return back
        unseen = None if fault.marks.server in findings.blind else self._unseen.get(fault.marks.server)
        return self._new_entry(fault, await blame.author_of(fault, step, unseen))

    async def _step_of(self, fault: Fault, forerunner: LedgerEntry | None, blame: Blame) -> Step | None:
        """None if it is only an earlier error, in a new form or newly seen."""
        if fault.age is not Age.OLDER:
            # A forerunner that the base has too would have excused it there, so no other state need be checked.
            recent = forerunner if forerunner and not (forerunner.is_older and fault.age is Age.NEW) else None
            return await blame.step_of(fault, lambda author: recent is not None and recent.author != author)
        has_git = any(each.agents and each.moves.has_brought_files for each in blame.steps)
        if forerunner and len(blame.steps) < 2 and not has_git:
            return None
        if not forerunner and self._may_have_come(fault, blame.steps):
            return await blame.step_of(fault, needs_proof=lambda _: False)
        if fault.is_rewritten:  # the error that excuses it may have gone in another step
            return await blame.step_of(fault, needs_proof=lambda author: forerunner is not None or author != OTHERS)
        return None

    def _may_have_come(self, older: Fault, steps: Sequence[Step]) -> bool:
        """The base may stand in for one that is lost. Or the error that excuses this one was seen to go."""
        return self._has_a_check if begin_in_the_dark(steps) else by_its_message(older.marks) in self.gone.of_the_base

    def _may_be_hidden(self, entry: LedgerEntry, findings: Findings) -> bool:
        """A check passes over the files that no change can reach, which then have what the base has."""
        marks = entry.marks
        is_passed_over = entry.is_older and (marks.server, marks.file) not in findings.seen
        return (is_passed_over or marks.server in findings.blind) and os.path.exists(self._workspace / marks.file)

    def _new_entry(self, fault: Fault, author: Author) -> LedgerEntry:
        return LedgerEntry(next(self._ids), fault.marks, author, is_older=fault.age is not Age.NEW)

    def _take_json(self, saved: Any) -> None:
        entries, gone, unseen, self._base, self._has_a_check = saved
        self.entries, self.gone = list(map(LedgerEntry.from_json, entries)), Gone.from_json(gone)
        self._unseen = {name: Step.from_json(each, lambda _: None) for name, each in unseen.items()}


def _is_a_copy(entry: LedgerEntry, foreign: Mapping[Hashable, str]) -> bool:
    """`foreign` has the file of each error that is no agent's. A linter may not have looked at the original."""
    is_elsewhere = foreign.get(by_its_surroundings(entry.marks), entry.marks.file) != entry.marks.file
    return bool(entry.author.agents and entry.marks.above and is_elsewhere)


def _may_be_heir(fault: Fault, forerunner: LedgerEntry, steps: Sequence[Step]) -> bool:
    """What others or git put in the place of an agent's faulty line is not the agent's, however like it."""
    if forerunner.author == OTHERS or forerunner.marks.line == fault.marks.line:
        return True
    return all(each.author == forerunner.author and not each.moves.has_brought_files for each in steps)


def _going_on(entry: LedgerEntry, fault: Fault, left_code: Collection[Hashable], steps: Sequence[Step]) -> LedgerEntry:
    """An error that an agent seemed to bring is not its own, once the move of its code is complete."""
    has_moved = (entry.is_copy and by_its_code(entry.marks) in left_code) or (
        fault.age is Age.OLDER and not entry.is_older
    )
    is_cleared = has_moved and any(step.author.agents == entry.author.agents for step in steps)
    author = OTHERS if is_cleared else entry.author
    return entry._replace(marks=fault.marks, author=author, is_older=fault.age is not Age.NEW)
