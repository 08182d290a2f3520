"""A session's states of the files: a base, and the steps that have led from the last check to now."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

from dsh_lsp import Lsp
from dsh_tool_lsp.frontends.hooks.commits import Commits
from dsh_tool_lsp.frontends.hooks.journal import OTHERS, Author, FileWrite, Journal
from dsh_tool_lsp.frontends.hooks.noticing import Noticing
from dsh_tool_lsp.frontends.hooks.shelf import Shelf
from dsh_tool_lsp.frontends.hooks.snapshots import Snapshots
from dsh_tool_lsp.frontends.hooks.steps import SetAside, Step, as_one
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.states.reflog import Moves
from dsh_tool_lsp.states.snapshot import Snapshot

_SAVED_AS = "timeline"
_MAX_STEPS, _MAX_SET_ASIDE = 16, 8


class Timeline:
    """It is saved. A failure to keep the files is an `LspError`, after which the next look begins again."""

    def __init__(self, lsp: Lsp, service: Service, journal: Journal, shelf: Shelf) -> None:
        self.base: Snapshot | None = None
        """What each check compares with. An error that it has too is older."""
        self.steps: list[Step] = []
        self.noticing = Noticing(lsp)
        self.is_base_outdated = False
        """Whether others or git have changed the files since."""
        self.edits = Counter[str]()
        """How many steps each agent may have made."""
        self._workspace, self._journal, self._shelf = lsp.workspace, journal, shelf
        self._snapshots = Snapshots(lsp.workspace, service, shelf)
        self._latest: Snapshot | None = None
        self._commits, self._moves = Commits(), Moves()
        self._set_aside: list[SetAside] = []
        self._saving = asyncio.Lock()
        self._unwatched_since: int | None = None
        self._looked_at = 0
        shelf.load(_SAVED_AS, self._take_json)

    @property
    def is_current(self) -> bool:
        """Whether the steps lead to the files as they were last noticed."""
        return self._latest is not None and not self.noticing.writes

    @property
    def agents(self) -> set[str]:
        """Those whose steps are still unchecked."""
        return {name for each in self.steps for name in each.agents}

    @property
    def is_saved(self) -> bool:
        return self._shelf.holds(_SAVED_AS)

    async def look(self) -> None:
        """Make steps of all that was noticed, unless a call may still be writing. One look is taken at a time."""
        if self._unwatched_since is not None:
            await self._notice_the_unwatched(self._unwatched_since)
        writes, looked_at = list(self.noticing.writes), self.noticing.noticed_at
        if self._latest is None and not self.steps:
            await self._begin()
        elif writes:
            authors = await asyncio.to_thread(self._journal.authors_of, writes)
            if authors is None:
                return
            await self._step_on(authors)
        elif not self.is_saved:
            await self._step_on({})
        elif self._commits.has_news:
            await self._note_commits()
        else:
            return
        del self.noticing.writes[: len(writes)]
        self._looked_at, self._moves = looked_at, Moves()
        await self._save()

    def renew_base(self) -> None:
        """Only while no step is an agent's. It is saved after the next check."""
        self.base, self.is_base_outdated = self._latest, False
        self.steps = [each._replace(before=self.base) for each in self.steps]
        self.noticing.version += 1

    async def forget_steps(self) -> None:
        """A check has seen where they led."""
        by_git = [each for each in self.steps if each.moves.has_brought_files]
        self._set_aside = [each for each in self._set_aside if not (by_git and each in by_git[-1].restored)]
        self.steps = []
        if self.is_saved:  # else the next look must see that the cache was deleted
            await self._save()

    async def renew_texts(self) -> None:
        await self._snapshots.renew(self._in_use())

    async def _begin(self) -> None:
        self.base = self._latest = await self._whole_snapshot()
        self._snapshots.listed, self.is_base_outdated = await self.noticing.listed(), False

    async def _notice_the_unwatched(self, since: int) -> None:
        """What changed while no daemon ran. The workspace stands for what no snapshot shows, such as packages."""
        paths = [str(self._workspace), *(await self._snapshots.changed_since(self._latest) if self._latest else ())]
        self.noticing.add([FileWrite(path, since, time.time_ns()) for path in paths])
        self._unwatched_since = None

    async def _step_on(self, authors: Mapping[str, Author]) -> None:
        """If the cache was deleted, the files as they are become the base, and all before is one lost step."""
        of_agents = [path for path, author in authors.items() if author.agents]
        moves = self._moves = self._moves.then(await asyncio.to_thread(self._commits.take_moves, of_agents))
        self.edits.update({agent for each in authors.values() for agent in each.agents})
        paths = {author: set[str]() for author in sorted(set(authors.values()), key=_rank)}
        for path, author in authors.items():
            paths[author].add(path)
        if self._latest is None or not await asyncio.to_thread(self._is_whole):
            lost = [*self.steps, *(Step(None, author, moves) for author in paths)]
            await self._begin()
            self.steps = [as_one(lost)._replace(before=None, restored=())] if lost else []
            self._set_aside = []
            self.noticing.version += 1
            return
        steps, state = [], self._latest
        is_taken_anew = moves.has_brought_files or not self._snapshots.can_follow_from_the_latest(authors)
        for number, (author, own) in enumerate(paths.items(), 1):
            steps.append(Step(state, author, moves))
            if number == len(paths) and is_taken_anew:
                state = await self._whole_snapshot()
            else:
                state = await self._snapshots.after(state, own)
        self._latest, self._snapshots.listed = state, await self.noticing.listed()
        restored = await asyncio.to_thread(self._restored_by, moves) if moves.has_brought_files else []
        for step in steps:
            self._add(step._replace(restored=restored))
        if moves.has_brought_files:
            self._set_aside = [*self._set_aside, *await asyncio.to_thread(self._newly_set_aside)][-_MAX_SET_ASIDE:]

    def _restored_by(self, moves: Moves) -> list[SetAside]:
        brought = [*moves.arrived, *moves.merging]
        return [each for each in self._set_aside if self._commits.lead_to(each.commit, brought)]

    def _newly_set_aside(self) -> list[SetAside]:
        """Each has the steps up to the one in which its commit was made."""
        steps, known = list(self.steps), {each.commit for each in self._set_aside}
        made = {each: steps[:count] for count, step in enumerate(steps, 1) for each in step.moves.made}
        gone = (each for each in made if each not in known and not self._commits.lead_to(each, ["HEAD"]))
        return [SetAside(each, made[each]) for each in gone if as_one(made[each]).author.agents]

    def _add(self, step: Step) -> None:
        """What git has done for an agent stays apart, since a commit that arrives may hold the step before."""
        self.is_base_outdated |= not step.author.is_sure or step.moves.has_brought_files
        joined = as_one([*self.steps[-1:], step])
        is_of_one_author = bool(self.steps) and self.steps[-1].author == step.author
        if is_of_one_author and (step.author == OTHERS or not joined.moves.has_brought_files):
            self.steps[-1] = joined
        else:
            self.steps.append(step)
        if len(self.steps) > _MAX_STEPS:
            self.steps[:2] = [self.steps[0].then(self.steps[1])]

    async def _note_commits(self) -> None:
        """They have changed no file."""
        made = (await asyncio.to_thread(self._commits.take_moves)).made
        if self.steps:
            self.steps[-1] = self.steps[-1]._replace(moves=self.steps[-1].moves.then(Moves(made=made)))

    def _is_whole(self) -> bool:
        return self.base is not None and all(each.is_whole() for each in (self.base, self._latest) if each)

    async def _whole_snapshot(self) -> Snapshot:
        snapshot = await self._snapshots.whole()
        await asyncio.to_thread(self._commits.follow, [each.top for each in snapshot.commits])
        return snapshot

    def _in_use(self) -> list[Snapshot]:
        holders: list[Step | SetAside] = [*self.steps, *self._set_aside]
        kept = filter(None, [self.base, self._latest, *(each for one in holders for each in one.snapshots())])
        return list({each.began: each for each in kept}.values())

    async def _save(self) -> None:
        async with self._saving:
            times = [each and each.began for each in (self.base, self._latest)]
            steps, set_aside = [each.as_json() for each in self.steps], [each.as_json() for each in self._set_aside]
            saved = [*times, steps, set_aside, self._commits.as_json(), self._looked_at, self.is_base_outdated]
            await asyncio.to_thread(self._snapshots.keep_only, self._in_use())
            self._shelf.save(_SAVED_AS, saved)

    def _take_json(self, saved: Any) -> None:
        base, latest, steps, set_aside, commits, looked_at, self.is_base_outdated = saved
        load = cache(self._snapshots.kept)
        self.steps = [Step.from_json(each, load) for each in steps]
        self._set_aside = [SetAside.from_json(each, load) for each in set_aside]
        self._commits.take_json(commits)
        self.base, self._latest, self._unwatched_since = load(base), load(latest), looked_at


def _rank(author: Author) -> tuple[bool, bool, Author]:
    """Of the changes between two looks, an agent's count as the last."""
    return bool(author.agents), author.is_sure, author
