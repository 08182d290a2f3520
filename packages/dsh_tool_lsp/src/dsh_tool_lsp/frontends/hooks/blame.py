"""Which step has brought an error, and whether it came with a commit."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from dsh_tool_lsp.frontends.hooks.journal import OTHERS, Author
from dsh_tool_lsp.frontends.hooks.steps import SetAside, Step, as_one
from dsh_tool_lsp.jobs.checking.findings import Age, Fault, Findings
from dsh_tool_lsp.states.committed import snapshot_of
from dsh_tool_lsp.states.git import Commit
from dsh_tool_lsp.states.snapshot import Snapshot

Dater = Callable[[Snapshot | str], Awaitable[Findings]]
"""It checks the files as they are, beside a snapshot or a commit."""
_HAD = (Age.OLDER, Age.DOUBTED)


class Undecided(Exception):
    """An earlier state was not checked in time, or the files have changed meanwhile."""


class Blame:
    """For one check. An earlier state is looked at only if an error's author hangs on it, and then once."""

    def __init__(self, steps: Sequence[Step], base: Snapshot, findings: Findings, dater: Dater) -> None:
        self.steps, self._base, self._dater = steps, base, dater
        self._found = {_key_of(base): _by_identity(findings)}
        self._snapshots: dict[str, Snapshot] = {}

    async def step_of(self, fault: Fault, needs_proof: Callable[[Author], bool]) -> Step | None:
        """None if it is older than all. Unless the first author needs proof, the last check shows that it is not."""
        return await self._among(self.steps, fault, needs_proof)

    async def author_of(self, fault: Fault, step: Step, unseen: Step | None) -> Author:
        """`unseen` are the earlier steps, if a syntax error or a failure has kept their errors from the check."""
        whole = step if unseen is None or await self._has_written(step, fault) else unseen.then(step)
        if whole.author == OTHERS:
            return await self._committer_of(fault, step.restored)
        ages = []
        for commit in (*whole.moves.arrived, *whole.moves.merging):
            state = await self._as_a_snapshot(commit) if commit in whole.moves.merging else commit
            ages.append((await self._beside(state, fault)).age)
            if ages[-1] in _HAD:
                return await self._committer_of(fault, step.restored)
        if whole.moves.is_unclear or Age.UNDATED in ages:
            return whole.author.doubted
        if step.moves.merging and step.author.is_sure:  # neither side has it, so it is of the resolution
            return step.author
        return whole.author.doubted if fault.age in (Age.DOUBTED, Age.UNDATED) else whole.author

    async def _has_written(self, step: Step, fault: Fault) -> bool:
        """Whether others wrote its line in that step. An agent's new line may only complete a half-typed one."""
        if step.author != OTHERS or step.before is None:
            return False
        return (await self._beside(step.before, fault)).is_rewritten

    async def _among(self, steps: Sequence[Step], fault: Fault, needs_proof: Callable[[Author], bool]) -> Step | None:
        """A line that git has put in the place of another is not that one rewritten, as it may be in an edit."""
        was_rewritten = False
        for count in range(len(steps), 0, -1):
            step, so_far = steps[count - 1], as_one(steps[:count])
            if (count == 1 or so_far.author == OTHERS) and not needs_proof(so_far.author):
                return so_far._replace(author=so_far.author if so_far.before else so_far.author.doubted)
            if step.before is None:
                break
            dated = await self._beside(step.before, fault)
            is_git_s = dated.is_rewritten and step.moves.has_brought_files and not was_rewritten
            if dated.age is Age.NEW or is_git_s:
                return step
            was_rewritten |= dated.is_rewritten
            if dated.age is not Age.OLDER:
                return so_far._replace(author=so_far.author.doubted)
        return None

    async def _committer_of(self, fault: Fault, restored: Sequence[SetAside]) -> Author:
        """For one that came with a commit. A commit hides nothing, even if no check saw it before git took it away."""
        for commit, steps in restored:
            dated = await self._beside(await self._as_a_snapshot(commit), fault)
            if dated.age in _HAD and not dated.is_rewritten:
                step = await self._among(steps, fault, needs_proof=lambda author: author != OTHERS)
                return await self.author_of(fault, step, None) if step else OTHERS
        return OTHERS

    async def _as_a_snapshot(self, commit: str) -> Snapshot | str:
        """Its files have been in the working tree, so its export may share that one's trust, as a snapshot's does."""
        if not self._base.commits:
            return commit
        began = self._base.began - 1  # a snapshot is known by its commit and its time, and this one is not the base
        if commit not in self._snapshots:
            own = Commit(self._base.commits[0].top, commit)
            self._snapshots[commit] = await asyncio.to_thread(snapshot_of, own, began)
        return self._snapshots[commit]

    async def _beside(self, state: Snapshot | str, fault: Fault) -> Fault:
        """The same error, with its age beside another state. One that is not even looked at then is older."""
        key = _key_of(state)
        if key not in self._found:
            findings = await self._dater(state)
            if not findings.is_finished:
                raise Undecided
            self._found[key] = _by_identity(findings)
        return self._found[key].get(fault.identity, fault._replace(age=Age.OLDER, is_rewritten=False))


def _by_identity(findings: Findings) -> dict[object, Fault]:
    return {each.identity: each for each in findings.errors}


def _key_of(state: Snapshot | str) -> object:
    return state if isinstance(state, str) else (state.began, *state.commits)
