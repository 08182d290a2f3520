"""The subagents of a session that are at work."""

import time

from dsh_lsp.model.sessions import MAIN_AGENT, HookEvent, Moment

_SILENCE_SECONDS = 600  # one that is interrupted gets no end


class Team:
    def __init__(self) -> None:
        self._heard_at: dict[str, float] = {}
        self._delegations: set[str] = set()

    def named(self, event: HookEvent) -> HookEvent:
        """With its agent, where the program names none. Of several subagents at once, each call counts as its own."""
        self._note(event)
        if event.moment not in (Moment.START_OF_CALL, Moment.END_OF_CALL) or not self._delegations:
            return event
        first, *others = self._delegations
        return event._replace(agent=event.call if others else first)

    def is_at_work(self, agent: str) -> bool:
        return agent in self._heard_at and time.monotonic() - self._heard_at[agent] < _SILENCE_SECONDS

    def leave(self, agent: str) -> None:
        self._heard_at.pop(agent, None)

    def _note(self, event: HookEvent) -> None:
        if event.moment is Moment.START_OF_DELEGATION:
            self._delegations.add(event.call)
        elif event.moment is Moment.END_OF_DELEGATION:
            self._delegations.discard(event.call)
        elif event.agent != MAIN_AGENT:
            if event.moment is Moment.START_OF_TURN or event.agent in self._heard_at:
                self._heard_at[event.agent] = time.monotonic()
        elif event.moment not in (Moment.START_OF_CALL, Moment.END_OF_CALL):
            self._delegations.clear()
