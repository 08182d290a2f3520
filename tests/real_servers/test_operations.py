"""The four operations, from a cold start, with each real server."""

import asyncio
import os
import signal
from contextlib import suppress

import psutil
import pytest

from tests.support import languages
from tests.support.fake import PATIENCE
from tests.support.mcp_pipe import McpPipe
from tests.support.servers import ALL, FIVE


@pytest.mark.parametrize("server", ALL)
async def test_each_operation_is_exact(project, server):
    code = languages.create(project, server)
    async with project.mounted(code.entry()) as ask:
        assert (await ask.references(code.use)).sure == code.expected()
        assert (await ask.definition(code.use)).sure == [code.definition]
        hover = await ask.hover(code.use)
        assert code.symbol in hover.text
        assert "Gives the size." in hover.text
        implementation = await ask("goToImplementation", code.interface)
        if server in ("basedpyright", "ty"):  # a Python base class is an implementation too
            assert set(implementation.sure) - {"shapes.py:2:9"} == set(code.implementations)
        else:
            assert implementation.sure == code.implementations


@pytest.mark.parametrize("server", FIVE)
async def test_the_first_definition_is_right(project, server):
    code = languages.create(project, server)
    async with project.mounted(code.entry()) as ask:
        assert (await ask.definition(code.use)).sure == [code.definition]


@pytest.mark.parametrize("server", ALL)
async def test_pointing_at_nothing_is_no_error(project, server):
    code = languages.create(project, server)
    file, line, _ = code.use.split(":")
    async with project.mounted(code.entry()) as ask:
        for operation in ("goToDefinition", "findReferences", "goToImplementation", "hover"):
            for target in (f"{file}:2:1", f"{file}:2:500", f"{file}:{line}:500", code.use):
                reply = await ask(operation, target)
                assert not reply.is_error or reply.text.startswith("LSP_UNSUPPORTED_OPERATION"), (operation, target)
        assert (await ask.definition(f"{file}:2:1")).text == "No results.\nnote: line 2 holds no identifier"


@pytest.mark.parametrize("server", FIVE)
async def test_a_server_that_was_killed_between_queries_comes_back(project, alive, server):
    code = languages.create(project, server)
    async with project.mounted(code.entry()) as ask:
        await ask.definition(code.use)
        [process] = psutil.Process().children()
        os.kill(process.pid, signal.SIGKILL)
        assert (await ask.references(code.use)).sure == code.expected()
    assert alive() == []


async def test_no_server_outlives_a_sigkill_of_the_product(project):
    codes = [languages.create(project, server, f"{server}/") for server in FIVE]
    project.configure(servers={code.server: code.entry() for code in codes})
    async with McpPipe(project) as client:
        for code in codes:
            assert f"{code.below}{code.definition}" in await client.ask("goToDefinition", code.below + code.use)
        family = psutil.Process(client.process.pid).children(recursive=True)
        assert len(family) >= 5
        client.process.kill()
    await asyncio.gather(*map(ended, family))


async def ended(process):
    """An orphan may stay a zombie for as long as nothing reaps it. It polls: some Python builds have no pidfd."""
    with suppress(psutil.NoSuchProcess):
        async with asyncio.timeout(PATIENCE):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                await asyncio.sleep(0.05)
