"""A server is shown texts that no file has, and keeps nothing of them."""

import asyncio
from contextlib import suppress

from attrs import evolve

from dsh_lsp import Position
from dsh_lsp.model.trying import Examined, Trial

OPEN, CLOSE, DEFINITION = "textDocument/didOpen", "textDocument/didClose", "textDocument/definition"
FILES = {"a.fake": "alpha\n", "b.fake": "beta alpha\n"}


def trial_of(lsp):
    """`alpha` moves down a line in its first file."""
    moved, user = evolve(lsp.read("a.fake"), text="\nalpha\n"), lsp.read("b.fake")
    return Trial(next(iter(lsp.servers)), lsp.workspace, [moved], [Examined(user, [Position(0, 5)])], 30)


async def test_another_file_sees_the_shown_text_and_the_next_question_does_not(project, fake):
    async with project.write(FILES).mounted(fake.entry()) as ask:
        assert (await ask.definition("b.fake:1:6")).sure == ["a.fake:1:1"]
        [found] = (await ask.lsp.ask(trial_of(ask.lsp))).definitions.values()
        assert [each.range.start for each in found.definitions[0]] == [Position(1, 0)]
        assert (await ask.definition("b.fake:1:6")).sure == ["a.fake:1:1"]
    assert len(fake.lives) == 1
    assert project.read("a.fake") == FILES["a.fake"]


async def test_a_trial_that_is_cancelled_leaves_no_text_behind(project, fake):
    fake.scripts = [{"once": {DEFINITION: [["await_release"], ["usual"]]}}]
    async with project.write(FILES).mounted(fake.entry()) as ask:
        trying = asyncio.create_task(ask.lsp.ask(trial_of(ask.lsp)))
        life = await fake.heard(DEFINITION)
        trying.cancel()
        with suppress(asyncio.CancelledError):
            await trying
        life.release()
        assert (await ask.definition("b.fake:1:6")).sure == ["a.fake:1:1"]
    assert len(life.params(OPEN)) == len(life.params(CLOSE))
