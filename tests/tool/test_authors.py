"""Seeded runs of a folder that a user, two sessions and their subagents share. Each error has a known author."""

import asyncio
import itertools
import random
import re
import shutil
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from dsh_lsp import Problem, Problems
from dsh_lsp.internal.cache import cache_folder
from dsh_lsp.model.sessions import Moment
from dsh_tool_lsp.frontends.hooks.checks import Checks
from tests.support import lacking, servers
from tests.support.checking import PYTHON, Checking
from tests.support.project import Project
from tests.support.session import Actor, places_in
from tests.support.stub import at

pytestmark = [lacking.HOOKS, lacking.GIT]

NAMES = ["a.py", "b.py", "c.py"]
FUNCTIONS = [f"f{number}" for number in range(12)]
USER, COLLEAGUE = "the user", "a colleague"


def errors_in(path):
    """By line, the name of each: a variable with a wrong type, or a function that `lib.py` has lost."""
    library, found = (path.parent / "lib.py").read_text(), {}
    for number, line in enumerate(path.read_text().split("\n"), 1):
        name = re.match(r"(e\d+): int = ''|from lib import (f\d+)", line)
        if name and (name[1] or f"def {name[2]}(" not in library):
            found[number] = name[1] or name[2]
    return found


class Checker(Checking):
    """It finds what ty would, with one message for all. While `may_answer` is clear, no check ends."""

    def __init__(self):
        super().__init__()
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    async def answer(self, request, context):
        await self.may_answer.wait()
        return await super().answer(request, context)

    def problems(self, path):
        return Problems([Problem(at(path, number, 1), "error", "no") for number in errors_in(path)])


class World:
    def __init__(self, project, seed, entry, is_late):
        self.project, self.chance, self.entry, self.is_late = project, random.Random(seed), entry, is_late
        self.checker, self.mount = Checker(), AsyncExitStack()
        self.numbers, self.functions = itertools.count(), list(FUNCTIONS)
        self.authors, self.news, self.reminded = {}, Counter(), set()
        self.lost = set()
        """What lay on another branch, maybe unchecked, when the cache was deleted."""
        self.sessions = [Actor(None, project, name) for name in ("one", "two")]

    async def open(self):
        await self.mount.aclose()
        plugins = [self.checker] if self.entry is PYTHON else []
        ask = await self.mount.enter_async_context(self.project.mounted(self.entry, plugins))
        for each in self.sessions:
            each.ask = ask

    def present(self):
        return {name for path in self.project.root.glob("*.py") for name in errors_in(path).values()}

    def listen(self, actor):
        """Each place is read at once, while the files are as the message saw them."""
        for message in actor.heard:
            print(actor, "hears", message)
            for place in places_in(message):
                file, line = place.split(":")
                name = errors_in(self.project / file)[int(line)]
                assert self.authors[name] is actor, name
                if "came and stayed" in message:
                    self.reminded.add(name)
                else:
                    self.news[name] += 1
                    assert (self.news[name], name in self.reminded) == (1, False), name
        actor.heard.clear()

    def change(self, author, name, project=None):
        """It brings an error, mends one, or only shifts some lines."""
        project, kind = project or self.project, self.chance.choice(["bring", "bring", "mend", "shift"])
        lines = project.read(name).splitlines()
        wrong = [each for each in lines if each.endswith("''")]
        if name == "lib.py":
            lost = self.functions.pop()
            self.authors[lost] = author
            lines = [each for each in lines if not each.startswith(f"def {lost}(")]
        elif kind == "mend" and wrong:
            lines.remove(self.chance.choice(wrong))
        else:
            variable = f"e{next(self.numbers)}"
            self.authors[variable] = author
            line = f"{variable}: int = {0 if kind == 'shift' else repr('')}"
            at = self.chance.randrange(len(lines) + 1)
            lines[at:at] = [f"# above {variable}", line]
        project.write({name: "\n".join([*lines, ""])})
        print(author, "edits", name, "and leaves", sorted(self.present()))

    def some_file(self, but=None):
        return self.chance.choice([each for each in NAMES * 2 + ["lib.py"] * bool(self.functions) if each != but])

    def git(self, line):
        print(f"git {line}")
        self.project.git(*line.split())

    def commit(self):
        self.git("commit -a --allow-empty -m work")

    def switch(self):
        self.commit()
        self.git(f"checkout {'side' if 'main' in self.project.git('branch', '--show-current') else 'main'}")

    async def user_edits(self, agent):
        self.change(USER, self.some_file())

    async def edits(self, agent):
        name = self.some_file()
        async with agent.calling([name]):
            self.change(agent, name)

    async def edits_by_a_command(self, agent):
        async with agent.calling():
            self.change(agent, self.some_file())
            if self.chance.random() < 0.5:
                self.commit()

    async def edits_beside_the_user(self, agent):
        name = self.some_file()
        async with agent.calling([name]):
            self.change(agent, name)
            self.change(USER, self.some_file(but=name))

    async def reads_while_another_session_edits(self, agent):
        [other] = [each for each in self.sessions if each.session != agent.session]
        async with agent.calling():
            await self.edits(other)
            self.listen(other)

    async def delegates(self, agent):
        writer, reader = (agent.subagent(f"{role} {next(self.numbers)}") for role in ("writer", "reader"))
        for each in (writer, reader):
            await each.begin_turn()
        async with reader.calling():
            await self.edits(writer)
            self.listen(writer)
        await reader.shell()
        for each in (reader, writer):
            await self.end_turn(each)

    async def moves_an_error(self, agent):
        source, target = self.chance.sample(NAMES, 2)
        if moved := re.search(r"# above (e\d+)\n\1: int = ''\n", self.project.read(source)):
            print(f"moves {moved[1]} from {source} to {target}")
            texts = {source: self.project.read(source).replace(moved[0], "")}
            texts[target] = self.project.read(target) + moved[0]
            await agent.edit(texts)

    async def switches(self, agent):
        await agent.shell(self.switch)

    async def stashes(self, agent):
        if self.project.git("diff", "HEAD"):
            await agent.shell(lambda: self.git("stash"))
            self.listen(agent)
            await agent.shell(lambda: self.git("stash pop"))

    async def pulls(self, agent):
        """The colleague works from the last commit, and the agent may have a commit of its own on top."""
        await agent.shell(self.commit)
        self.listen(agent)
        clone = Project(self.project.root.parent / f"clone-{next(self.numbers)}")
        clone.git("clone", str(self.project.root), ".")
        name = self.chance.choice(NAMES)
        self.change(COLLEAGUE, name, clone)
        clone.git("commit", "-am", "theirs")
        async with agent.calling():
            if self.chance.random() < 0.5:
                self.change(agent, self.some_file(but=name))
                self.commit()
            self.git(f"pull {self.chance.choice(['--rebase', '--no-rebase'])} --no-edit {clone.root}")

    async def end_turn(self, agent):
        self.checker.may_answer.set()
        if await agent.end_turn():
            self.listen(agent)
            await agent.send(Moment.END_OF_OVERTIME)
        own = {name for name in self.present() if self.authors[name] is agent}
        assert own - self.heard_of() - self.lost == set()

    def heard_of(self):
        return self.news.keys() | self.reminded

    async def turn(self, agent):
        print(f"a turn of {agent.session}")
        await agent.begin_turn()
        self.listen(agent)
        actions = [self.user_edits, self.edits, self.edits_by_a_command, self.edits_beside_the_user, self.delegates]
        actions += [self.reads_while_another_session_edits, self.moves_an_error]
        actions += [self.switches, self.stashes, self.pulls]
        for action in self.chance.choices(actions, k=self.chance.randrange(4)):
            if self.is_late:
                self.checker.may_answer.clear()
            print(action.__name__)
            await action(agent)
            self.listen(agent)
        await self.end_turn(agent)

    async def between_turns(self):
        kind = self.chance.choice(["nothing", "edit", "edit", "commit", "resume", "lose the cache"])
        print(f"between turns: {kind}")
        if kind == "commit":
            self.commit()
        elif kind == "lose the cache":
            for each in self.sessions:
                await self.end_turn(each)
                await each.checked()
            shutil.rmtree(cache_folder())
            self.lost |= self.authors.keys() - self.present()
        elif kind != "nothing":
            self.change(USER, self.some_file())
        if kind == "resume":
            await self.open()
            for each in self.sessions:
                await each.send(Moment.RESUMPTION)
                own = [name for name, by in self.authors.items() if getattr(by, "session", "") == each.session]
                self.authors |= dict.fromkeys(own, each)  # its subagents are gone

    async def run(self, turns):
        imports = {name: [f"from lib import {each}\n" for each in FUNCTIONS[at::3]] for at, name in enumerate(NAMES)}
        self.project.write({name: "".join(lines) for name, lines in imports.items()} | {".gitignore": ".dsh\n"})
        self.project.write({"lib.py": "".join(f"def {each}(): ...\n" for each in FUNCTIONS)})
        self.change(COLLEAGUE, "a.py")
        self.project.commit()
        self.git("checkout -b side")
        self.change(COLLEAGUE, "b.py")
        self.switch()
        self.change(USER, "c.py")
        async with self.mount:
            await self.open()
            for each in self.sessions:
                await each.start()
            for _ in range(turns):
                await self.between_turns()
                await self.turn(self.chance.choice(self.sessions))
        return self


class HalfTypedWorld(World):
    """The user's syntax error stops mypy now and then. What it hid may be told as of unknown author, and to anyone."""

    def __init__(self, project, seed):
        super().__init__(project, seed, servers.checker("mypy", "."), is_late=False)
        self.doubted = set()

    async def user_edits(self, agent):
        self.type_on()
        await super().user_edits(agent)

    async def between_turns(self):
        if self.chance.random() < 0.5:
            self.type_on()
        if self.chance.random() < 0.3:
            self.change(USER, self.some_file())

    def git(self, line):
        """An error that no check could see before it was committed passes for one of that commit."""
        if line.startswith(("checkout", "pull")):
            self.lost |= self.present()
        super().git(line)

    def type_on(self):
        was_stopped = self.is_stopped()
        print("the user", "mends" if was_stopped else "makes", "a syntax error")
        self.project.write({"draft.pyi": "" if was_stopped else "def half(:\n"})

    def is_stopped(self):
        return (self.project / "draft.pyi").exists() and bool(self.project.read("draft.pyi"))

    def listen(self, actor):
        parts = [each.partition("of unknown author") for each in actor.heard]
        places = (each.split(":") for _, _, rest in parts for each in places_in(rest))
        self.doubted |= {errors_in(self.project / file)[int(line)] for file, line in places}
        actor.heard[:] = [sure for sure, _, _ in parts]
        super().listen(actor)

    async def end_turn(self, agent):
        if await agent.end_turn():
            self.listen(agent)
            await agent.send(Moment.END_OF_OVERTIME)

    async def run(self, turns):
        await super().run(turns)
        self.project.write({"draft.pyi": ""})
        async with self.mount:
            await self.open()
            for each in self.sessions:
                await each.begin_turn()
                await self.end_turn(each)
                await each.begin_turn()
                self.listen(each)
        return self


@pytest.mark.parametrize("pace", ["at once", "while the agent goes on", "at the end of the turn"])
@pytest.mark.parametrize("seed", [1, 6, 10, 21, 27, 41, 60, 72])
async def test_each_error_is_told_to_its_author_once_and_to_no_one_else(project, monkeypatch, seed, pace):
    if pace != "at once":
        monkeypatch.setattr(Checks, "usual_seconds", float("inf"))
    world = await World(project, seed, PYTHON, is_late=pace == "at the end of the turn").run(turns=10)
    assert world.news or world.reminded


@pytest.mark.parametrize("seed", range(2))
async def test_that_holds_with_a_real_server(project, seed):
    assert (await World(project, seed, servers.entry("ty"), is_late=False).run(turns=8)).news


@pytest.mark.parametrize("seed", [0, 3, 15, 20])
async def test_a_syntax_error_of_the_user_s_blames_no_one_falsely_and_hides_nothing_for_good(project, seed):
    world = await HalfTypedWorld(project, seed).run(turns=6)
    own = {name for name in world.present() if world.authors[name] in world.sessions}
    assert own - world.heard_of() - world.doubted - world.lost == set()
