"""One session: what each of its events does, waits for and is told."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable

from dsh_lsp import Lsp
from dsh_lsp.internal.cache import DAY, Life
from dsh_lsp.kit.text import counted
from dsh_lsp.model.sessions import MAIN_AGENT, HookEvent, Moment, Told
from dsh_tool_lsp.frontends.hooks.checks import Checks
from dsh_tool_lsp.frontends.hooks.entries import LedgerEntry
from dsh_tool_lsp.frontends.hooks.journal import Journal
from dsh_tool_lsp.frontends.hooks.ledger import Ledger
from dsh_tool_lsp.frontends.hooks.shelf import Shelf
from dsh_tool_lsp.frontends.hooks.team import Team
from dsh_tool_lsp.frontends.hooks.telling import Telling, without_echoes
from dsh_tool_lsp.frontends.hooks.timeline import Timeline
from dsh_tool_lsp.service import Service

_START_SECONDS = 2
_LIFE = Life(30 * DAY)  # Claude Code keeps a conversation that long
_MISSED = "those made so far came before dsh-lsp began to follow this session; the lsp tool's diagnostics checks them"
_UNFINISHED = "dsh-lsp has not finished checking this turn's edits, so errors may still be reported."


class Watch:
    """Each event looks at the files while the agent stands still, so that a change falls between two of them."""

    def __init__(self, lsp: Lsp, service: Service, session: str, *, is_new: bool) -> None:
        self._shelf = Shelf("session", f"{lsp.workspace} {session!a}", _LIFE)
        if is_new:
            self._shelf.clear()
        self._journal, self._team = Journal(lsp.workspace, session), Team()
        self._timeline = Timeline(lsp, service, self._journal, self._shelf)
        self._ledger, self._telling = Ledger(lsp.workspace, self._shelf), Telling(self._shelf)
        self._checks = Checks(service, self._timeline, self._ledger)
        self._looks: set[asyncio.Task[None]] = set()
        self._looking = asyncio.Lock()
        self._edits_awaited = Counter[str]()
        self._just_reminded: set[str] = set()
        self._said_to_user: set[object] = set()
        self._has_missed_edits = False
        self._skipped_checkers = [str(each) for each in lsp.waiting if each.is_checker]

    def close(self) -> None:
        for task in self._looks:
            task.cancel()
        self._checks.close()
        self._timeline.noticing.close()

    async def follow(self, event: HookEvent, seconds: float) -> Told:
        event, now = self._team.named(event), asyncio.get_running_loop().time()
        match event.moment:
            case Moment.START_OF_CALL:
                await self._look(now + seconds, then=lambda: None)  # a check would only be in the way of the next
                self._journal.begin(event)
            case Moment.END_OF_CALL:
                return await self._after_call(self._journal.end(event), now + seconds, seconds)
            case Moment.START_OF_TURN:
                await self._begin_turn(event.agent, now + min(seconds, _START_SECONDS))
                return self._news_for(event.agent)
            case Moment.END_OF_TURN | Moment.END_OF_OVERTIME:
                return await self._end_turn(event.agent, now + seconds, may_prolong=event.moment is Moment.END_OF_TURN)
            case Moment.START | Moment.RESUMPTION:
                self._team = Team()
                self._telling.forget_reminders()
                await self._begin_turn(MAIN_AGENT, now + min(seconds, _START_SECONDS))
            case Moment.CONTINUATION:
                await self._look(now + min(seconds, _START_SECONDS))
        return Told()

    async def _begin_turn(self, agent: str, deadline: float) -> None:
        """Only the snapshot is waited for, and not the servers."""
        self._journal.abandon(filter(self._answered_for_by(agent), self._journal.agents))
        self._just_reminded.discard(agent)
        self._ledger.gone = self._ledger.gone.in_a_new_turn_of(agent)
        await self._look(deadline, then=self._renew_base_and_check if agent == MAIN_AGENT else None)

    async def _after_call(self, agent: str, deadline: float, seconds: float) -> Told:
        """Only an edit waits for its check, if that is mostly quick. Else it runs while the model thinks."""
        self._has_missed_edits |= self._timeline.base is None
        await self._look(deadline)
        has_edited = self._timeline.edits[agent] > self._edits_awaited[agent]
        self._edits_awaited[agent] = self._timeline.edits[agent]
        if has_edited and self._checks.usual_seconds < seconds / 2:
            await self._await_the_check(deadline)
        news = self._news_for(agent, has_called=True)
        if self._checks.result and self._checks.result.would_be_a_better_base:
            self._timeline.renew_base()
            self._checks.go_on()
        return news

    def _news_for(self, agent: str, *, has_called: bool = False) -> Told:
        result, failures = self._checks.result, list[str]()
        if result and has_called and (self._timeline.edits[agent] or not self._timeline.is_current):
            failures += (*result.failures, *self._skipped_checkers)
        if has_called and self._has_missed_edits and self._timeline.base:
            failures.append(_MISSED)
        errors = [each for each in result.errors if agent in each.entry.author.agents] if result else []
        return Told(self._telling.news(agent, errors, failures))

    async def _end_turn(self, agent: str, deadline: float, *, may_prolong: bool) -> Told:
        """Not every program says that a hook has prolonged the turn. So only news can prolong it twice in a row."""
        answers_for = self._answered_for_by(agent)

        def concerns_it(agents: Iterable[str]) -> bool:
            return any(map(answers_for, agents))

        self._journal.abandon(filter(answers_for, self._journal.agents))
        await self._look(deadline)
        is_open = any(concerns_it(each.author.agents) for each in self._ledger.entries if not self._is_done_with(each))
        if is_open or concerns_it(self._timeline.agents | self._ledger.unseen_agents):
            await self._await_the_check(deadline)
        result = self._checks.result
        errors = [each for each in result.errors if concerns_it(each.entry.author.agents)] if result else []
        own = [each for each in errors if each.entry.author.is_sure and not self._is_another_s(each.entry, agent)]
        is_untold = not all(self._telling.was_told(each.entry) for each in own)
        may_remind = may_prolong and (is_untold or agent not in self._just_reminded)
        reminder = self._telling.reminder(agent, own) if may_remind else ""
        if reminder:
            self._just_reminded.add(agent)
        else:
            self._just_reminded.discard(agent)
            self._team.leave(agent)
        if agent != MAIN_AGENT:
            return Told(reminder)
        untold = [each.entry for each in without_echoes(errors, self._telling.was_told)]
        return Told(reminder, self._word_to_the_user(untold, is_unchecked=concerns_it(self._timeline.agents)))

    def _word_to_the_user(self, untold: list[LedgerEntry], *, is_unchecked: bool) -> str:
        result, new = self._checks.result, [each for each in untold if each.id not in self._said_to_user]
        self._said_to_user.update(each.id for each in new)
        if own := [each for each in new if each.author.is_sure]:
            return f"dsh-lsp: the last edits have brought {counted(len(own), 'new error')}."
        if new:
            return f"dsh-lsp: {counted(len(new), 'new error')} since the last turn, of unknown author."
        if result and result.is_finished:
            failures = [each for each in result.failures if each not in self._said_to_user]
            if failures and (self._timeline.edits or not self._timeline.is_current):
                self._said_to_user.add(failures[0])
                return f"dsh-lsp could not check all of this turn's edits: {failures[0]}"
        elif is_unchecked:
            return _UNFINISHED
        return ""

    def _answered_for_by(self, agent: str) -> Callable[[str], bool]:
        """The main agent answers for each subagent that is no longer at work, since its own call began that."""
        return lambda other: other == agent or (agent == MAIN_AGENT and not self._team.is_at_work(other))

    def _is_another_s(self, entry: LedgerEntry, agent: str) -> bool:
        """A subagent that was reminded of its error has answered for it."""
        return agent not in entry.author.agents and self._telling.was_reminded_of(entry)

    def _is_done_with(self, entry: LedgerEntry) -> bool:
        return self._telling.was_reminded_of(entry) if entry.author.is_sure else self._telling.was_told(entry)

    async def _await_the_check(self, deadline: float) -> None:
        """If someone changes a file meanwhile, the check is made again."""
        while _left_until(deadline) and (running := self._checks.go_on()):
            await asyncio.wait([running], timeout=_left_until(deadline))
            if not self._timeline.is_current:
                await self._look(deadline)

    async def _look(self, deadline: float, then: Callable[[], object] | None = None) -> None:
        """It goes on past the deadline. `then` follows it, and by default starts the check."""
        task = asyncio.create_task(self._look_to_the_end(then or self._checks.go_on))
        self._looks.add(task)
        task.add_done_callback(self._looks.discard)
        await asyncio.wait([task], timeout=_left_until(deadline))

    async def _look_to_the_end(self, then: Callable[[], object]) -> None:
        async with self._looking:
            try:
                await self._timeline.noticing.notice()
                has_just_failed = self._checks.result and not self._timeline.is_current
                was_saved = self._timeline.is_saved
                if not has_just_failed:
                    await self._timeline.look()
                if not was_saved:
                    self._ledger.save()
                    self._telling.save()
            except Exception as error:
                self._checks.fail(error)
            then()

    def _renew_base_and_check(self) -> None:
        """A base that lies far behind makes each check slower and its ages less sure."""
        timeline, ledger = self._timeline, self._ledger
        is_owed = any(each.author.is_sure or not self._telling.was_told(each) for each in ledger.entries)
        is_free = timeline.is_current and not is_owed and not timeline.agents and not ledger.unseen_agents
        if is_free and (timeline.is_base_outdated or ledger.gone.of_the_base):
            ledger.begin_anew(timeline.steps)
            timeline.renew_base()
        self._telling.keep_only(ledger.ids)
        self._checks.go_on()


def _left_until(deadline: float) -> float:
    return max(0, deadline - asyncio.get_running_loop().time())
