"""An agent's side of a session, given to the tool as the hooks would give it."""

import itertools
from contextlib import asynccontextmanager

from dsh_lsp.model.sessions import HookEvent, Moment
from tests.support.fake import PATIENCE

_CALLS = itertools.count()


class Actor:
    """The main agent of a session, or one of its subagents. `heard` has all that its model was told."""

    def __init__(self, ask, project, session="one", agent=""):
        self.ask, self.project, self.session, self.agent, self.heard = ask, project, session, agent, []

    def __repr__(self):
        return f"session {self.session} {self.agent}".strip()

    def subagent(self, name):
        return Actor(self.ask, self.project, self.session, name)

    async def send(self, moment, seconds=PATIENCE, **more):
        told = await self.ask.tool.follow(HookEvent(self.session, moment, self.agent, **more), seconds)
        self.heard += filter(None, [told.to_model])
        return told

    async def start(self):
        await self.send(Moment.START)
        return self

    async def begin_turn(self):
        return (await self.send(Moment.START_OF_TURN)).to_model

    async def end_turn(self):
        return (await self.send(Moment.END_OF_TURN)).to_model

    async def begin_call(self, names=None):
        """With no names it is a shell command."""
        call = {"call": str(next(_CALLS)), "files": names and [str(self.project / each) for each in names]}
        await self.send(Moment.START_OF_CALL, **call)
        return call

    async def end_call(self, call, **more):
        return (await self.send(Moment.END_OF_CALL, **call | more)).to_model

    @asynccontextmanager
    async def calling(self, names=None):
        call = await self.begin_call(names)
        yield
        await self.end_call(call)

    async def edit(self, files, **more):
        call = await self.begin_call(list(files))
        self.project.write(files)
        return await self.end_call(call, **more)

    async def shell(self, command=lambda: None):
        call = await self.begin_call()
        command()
        return await self.end_call(call)

    async def git(self, *lines):
        return await self.shell(lambda: [self.project.git(*each.split()) for each in lines])

    async def checked(self):
        """Wait for the check in the background."""
        if running := self.ask.tool._watches._watches[self.session]._checks.go_on():
            await running


def places_in(message):
    """Each error's file and line."""
    return [":".join(row.split(":")[:2]) for row in message.split("\n") if ": error: " in row]
