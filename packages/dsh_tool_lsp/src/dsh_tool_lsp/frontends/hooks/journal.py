"""Who wrote a file, as far as the times of the tool calls say. The sessions of a workspace read each other's."""

import os
import time
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.cache import DAY, Life, area_name
from dsh_lsp.model.sessions import HookEvent
from dsh_tool_lsp.frontends.hooks.shelf import Shelf

_SECOND = 10**9
_EARLY = 10 * _SECOND
"""What is written later in a command may as well be the user's, who works on while the tests run."""
_TICK = _SECOND // 20  # the clock that stamps files lags behind ours
_HOOK_S_USUAL_START, _HOOK_S_SLOWEST_START = _SECOND // 2, 2 * _SECOND
_MAX_CALLS = 200


class Author(NamedTuple):
    """The agents of this session that may have done something. If it is sure, there is one."""

    agents: tuple[str, ...] = ()
    is_sure: bool = False

    def or_else(self, other: "Author") -> "Author":
        return self if self == other else Author(tuple(sorted({*self.agents, *other.agents})))

    @property
    def doubted(self) -> "Author":
        return Author(self.agents)

    @classmethod
    def from_json(cls, row: tuple[list[str], bool]) -> "Author":
        return cls(tuple(row[0]), row[1])


OTHERS = Author()
"""The user, another session, or git."""


class FileWrite(NamedTuple):
    """A file has changed between two times. All times here are in nanoseconds."""

    path: str
    since: int
    until: int


class _Claim(IntEnum):
    NONE = auto()
    POSSIBLE = auto()
    EARLY = auto()
    """A command had only just begun."""
    ANNOUNCED = auto()
    """An edit of that file is under way."""
    EDITED = auto()


class _Call(NamedTuple):
    agent: str
    id: str
    files: Sequence[str] | None
    began: int
    ended: int | None = None
    is_timed: bool = True
    """False if we have not heard of its start, or will not hear of its end."""
    seldom_writes: bool = False

    def is_young(self, now: int) -> bool:
        return self.ended is None and self.is_timed and now - self.began < _EARLY

    def without_its_wait(self, ran_since: int) -> list["_Call"]:
        """For the user's permission. `ran_since` is too late by as much as our hook took to start."""
        earliest, likely = ran_since - _HOOK_S_SLOWEST_START, ran_since - _HOOK_S_USUAL_START
        if earliest <= self.began or self.files is not None:
            return [self._replace(began=max(self.began, earliest))]
        return [self._replace(began=earliest, ended=likely, is_timed=False), self._replace(began=likely)]

    def claim_to(self, write: FileWrite, now: int) -> _Claim:
        if self.began > write.until or (self.ended or now) < write.since:
            return _Claim.NONE
        if self.files is None:
            is_early = self.is_timed and write.since < self.began + _EARLY
            return _Claim.EARLY if is_early and not self.seldom_writes else _Claim.POSSIBLE
        if write.path not in self.files:
            return _Claim.NONE
        if self.ended:
            return _Claim.EDITED
        return _Claim.ANNOUNCED if self.is_young(now) else _Claim.POSSIBLE


class Journal:
    """One session's. A call that is denied or interrupted gets no end from any program."""

    def __init__(self, workspace: Path, session: str) -> None:
        self._shelf = Shelf("calls", workspace, Life(DAY, of_each_file=True))
        self._name = area_name("of", ascii(session))
        self._own = self._saved_as(self._name)

    def begin(self, event: HookEvent) -> None:
        others = [each for each in self._own if each.ended or each.id != event.call]
        call = _Call(event.agent, event.call, event.files, time.time_ns(), seldom_writes=event.seldom_writes)
        self._keep([*others, call])

    def end(self, event: HookEvent) -> str:
        """It gives the agent that began the call."""
        now, unheard = time.time_ns(), _Call(event.agent, event.call, event.files, began=0, is_timed=False)
        call = next((each for each in self._own if each.id == event.call and not each.ended), unheard)
        ended = [call._replace(ended=now, files=event.files)]
        if event.ran_since is not None and call.is_timed:
            ended = ended[0].without_its_wait(int(event.ran_since * _SECOND))
        running = [_Call(call.agent, "", None, now, is_timed=False)] if event.goes_on else []
        self._keep([*(each for each in self._own if each is not call), *ended, *running])
        return call.agent

    def abandon(self, agents: Iterable[str]) -> None:
        """Their turns are over. An edit that has not ended was not made, and a command may have done a part."""
        now, agents = time.time_ns(), set(agents)
        if left := [each for each in self._own if each.agent in agents and not each.ended]:
            commands = (each._replace(ended=now, is_timed=False) for each in left if each.files is None)
            self._keep([*(each for each in self._own if each not in left), *commands])

    @property
    def agents(self) -> set[str]:
        return {each.agent for each in self._own}

    def authors_of(self, writes: Sequence[FileWrite]) -> dict[str, Author] | None:
        """By path. None while a call that is about to end may have made one. It blocks."""
        now, own, since = time.time_ns(), self._own, min(each.since for each in writes)
        names = [name for name in self._shelf.names() if name != self._name]
        foreign = [each for name in names for each in self._saved_as(name) if (each.ended or now) >= since]
        own = [each for each in own if (each.ended or now) >= since]
        authors: dict[str, Author] = {}
        for write in writes:
            author = _author_of(_narrowed(write), own, foreign, now) if own else OTHERS
            if author is None:
                return None
            authors[write.path] = authors.get(write.path, author).or_else(author)
        return authors

    def _keep(self, calls: list[_Call]) -> None:
        self._own = calls[-_MAX_CALLS:]
        self._shelf.save(self._name, self._own)

    def _saved_as(self, name: str) -> list[_Call]:
        calls: list[_Call] = []
        self._shelf.load(name, lambda rows: calls.extend(_Call(*each) for each in rows))
        return calls


def _author_of(write: FileWrite, own: Sequence[_Call], foreign: Sequence[_Call], now: int) -> Author | None:
    best = max(each.claim_to(write, now) for each in (*own, *foreign))
    ours = [each for each in own if each.claim_to(write, now) is best]
    if best is _Claim.NONE or not ours:
        return OTHERS
    agents = tuple(sorted({each.agent for each in ours}))
    has_a_rival = len(agents) > 1 or any(each.claim_to(write, now) is best for each in foreign)
    has_ended = any(each.ended and each.is_timed for each in ours)
    if not has_ended and any(each.is_young(now) for each in ours):
        return None
    return Author(agents, is_sure=has_ended and not has_a_rival and best is not _Claim.POSSIBLE)


def _narrowed(write: FileWrite) -> FileWrite:
    """To the file's own time, unless that says nothing: it moved with its folder, or its disk has another clock."""
    path = write.path
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    try:
        stamped = os.lstat(path).st_ctime_ns
    except OSError:
        return write
    if not write.since - _TICK <= stamped <= write.until:
        return write
    until = min(stamped + _TICK, write.until)
    if path != write.path:  # it is gone, and its folder may have changed again since
        return write._replace(until=until)
    return write._replace(since=max(stamped, write.since), until=until)
