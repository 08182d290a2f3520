"""A stopped server's memory is freed at once. A full collection comes too rarely, and never in an idle process."""

import pytest

from tests.stdio.test_faults import DEATHS, HOVER, RIGHT, hover

ENDINGS = DEATHS | {"after a bad frame": {HOVER: [["write", "Content-Length: 1\r\n\r\n{"]]}}


@pytest.mark.parametrize("ending", ENDINGS)
async def test_a_failed_server_is_freed(project, fake, alive, ending):
    fake.scripts = [{"on": ENDINGS[ending]}] * 2 + [{}]
    async with project.mounted(fake.entry()) as ask:
        while await hover(ask) != RIGHT:
            assert len(fake.lives) < 3
        assert alive() == ["Client", "Process", "Tree"]


async def test_a_server_that_was_replaced_or_shut_down_is_freed(project, fake, alive):
    async with project.mounted(fake.entry(keepOpen=2)) as ask:
        assert await hover(ask) == RIGHT
        project.write({f"{number}.fake": "" for number in range(501)})
        assert await hover(ask) == RIGHT
        assert len(fake.lives) == 2
        assert alive() == ["Client", "Process", "Tree"]
    assert alive() == []
