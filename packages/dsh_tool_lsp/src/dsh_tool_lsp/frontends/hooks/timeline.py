"""A session's states of the files: a base, and the steps that have led from the last check to now."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from dsh_lsp import Lsp
from dsh_lsp.internal.repositories import repository_of
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.frontends.hooks.commits import Commits
from dsh_tool_lsp.frontends.hooks.journal import OTHERS, Author, FileWrite, Journal
from dsh_tool_lsp.frontends.hooks.noticing import Noticing
from dsh_tool_lsp.frontends.hooks.shelf import Shelf
from dsh_tool_lsp.frontends.hooks.steps import SetAside, Step, as_one
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.states.earlier import earlier_state, snapshot_after, take_snapshot
from dsh_tool_lsp.states.reflog import Moves
from dsh_tool_lsp.states.snapshot import Snapshot

_SAVED_AS = "timeline"
_SNAPSHOT_SECONDS, _RENEWAL_SECONDS = 256, 600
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
        self._workspace, self._service, self._journal, self._shelf = lsp.workspace, service, journal, shelf
        self._latest: Snapshot | None = None
        self._commits, self._moves = Commits(), Moves()
        self._set_aside: list[SetAside] = []
        self._saving = asyncio.Lock()
        self._listed: frozenset[str] | None = None
        """The project's files at the latest snapshot. None if that was another process's."""
        self._unwatched_since: int | None = None
        self._looked_at, self._renewed_at = 0, 0.0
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
        """What a session has in the cache stays for as long as it goes on."""
        if time.time() - self._renewed_at > _RENEWAL_SECONDS:
            for snapshot in self._snapshots():
                await asyncio.to_thread(snapshot.renew)
            self._renewed_at = time.time()

    async def _begin(self) -> None:
        self.base = self._latest = await self._whole_snapshot()
        self._listed, self.is_base_outdated = await self.noticing.listed(), False

    async def _notice_the_unwatched(self, since: int) -> None:
        """What changed while no daemon ran. The workspace stands for what no snapshot shows, such as packages."""
        paths, latest = [str(self._workspace)], self._latest
        is_whole = latest is not None and await in_thread(lambda _: latest.is_whole())
        if latest and is_whole:
            earlier = await self._service.perform(
                lambda job: earlier_state(job.files, latest, job.terms), _SNAPSHOT_SECONDS
            )
            paths += earlier.state.versions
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
        for number, (author, own) in enumerate(paths.items(), 1):
            steps.append(Step(state, author, moves))
            if number == len(paths) and not self._can_build_on_the_latest(authors, moves):
                state = await self._whole_snapshot()
            else:
                state = await self._snapshot_after(state, own)
        self._latest, self._listed = state, await self.noticing.listed()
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

    def _can_build_on_the_latest(self, changed: Mapping[str, Author], moves: Moves) -> bool:
        """Else files may have joined the project unnoticed, or very many differ from the latest one's commit."""
        is_all_watched = repository_of(self._workspace) in (None, self._workspace) and self._listed is not None
        has_new_rules = any(os.path.basename(path) == ".gitignore" for path in changed)
        return is_all_watched and not has_new_rules and not moves.has_brought_files

    async def _whole_snapshot(self) -> Snapshot:
        snapshot = await self._service.perform(
            lambda job: take_snapshot(job.files, job.index, job.budget), _SNAPSHOT_SECONDS
        )
        await asyncio.to_thread(self._commits.follow, [each.top for each in snapshot.commits])
        return snapshot

    async def _snapshot_after(self, earlier: Snapshot, changed: Collection[str]) -> Snapshot:
        """Of the files that are gone, it leaves out those that git ignored."""
        listed = changed if self._listed is None else self._listed
        paths = [each for each in changed if _is_file(each) or each in earlier.files or each in listed]
        return await self._service.perform(
            lambda job: snapshot_after(job.files, job.index, job.budget, earlier, paths), _SNAPSHOT_SECONDS
        )

    def _snapshots(self) -> list[Snapshot]:
        holders: list[Step | SetAside] = [*self.steps, *self._set_aside]
        kept = filter(None, [self.base, self._latest, *(each for one in holders for each in one.snapshots())])
        return list({each.began: each for each in kept}.values())

    def _path_of(self, began: int) -> Path:
        return self._shelf.folder / f"{began}.json.gz"

    async def _save(self) -> None:
        async with self._saving:
            times = [each and each.began for each in (self.base, self._latest)]
            steps, set_aside = [each.as_json() for each in self.steps], [each.as_json() for each in self._set_aside]
            saved = [*times, steps, set_aside, self._commits.as_json(), self._looked_at, self.is_base_outdated]
            await asyncio.to_thread(self._save_snapshots, self._snapshots())
            self._shelf.save(_SAVED_AS, saved)

    def _save_snapshots(self, snapshots: Sequence[Snapshot]) -> None:
        wanted = {self._path_of(each.began): each for each in snapshots}
        with suppress(OSError), self._shelf.opened():  # only a later daemon needs them
            saved = set(self._shelf.folder.glob("*.json.gz"))
            for path in wanted.keys() - saved:
                wanted[path].save(path)
            for path in saved - wanted.keys():
                path.unlink()

    def _take_json(self, saved: Any) -> None:
        base, latest, steps, set_aside, commits, looked_at, self.is_base_outdated = saved
        load = cache(lambda began: Snapshot.saved_at(self._path_of(began)))
        self.steps = [Step.from_json(each, load) for each in steps]
        self._set_aside = [SetAside.from_json(each, load) for each in set_aside]
        self._commits.take_json(commits)
        self.base, self._latest, self._unwatched_since = load(base), load(latest), looked_at


def _rank(author: Author) -> tuple[bool, bool, Author]:
    """Of the changes between two looks, an agent's count as the last."""
    return bool(author.agents), author.is_sure, author


def _is_file(path: str) -> bool:
    return os.path.isfile(path) or os.path.islink(path)
