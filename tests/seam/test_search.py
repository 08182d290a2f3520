"""The search of a workspace's files, and the positions in one."""

import asyncio
import re
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp.disk import Disk
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import LINE_BREAK


async def holding(feed, word):
    await feed.take()
    return set(await feed.candidates([word], await feed.project_files()))


async def indexed(feed):
    """The first searches only scan."""
    for _ in range(3):
        await holding(feed, "anything")
    return feed


async def test_a_search_over_the_index_sees_an_edit(project):
    project.write({"a.txt": "apple", "b.txt": "pear"})
    with closing(await indexed(Disk().subscribe(project.root))) as feed:
        assert await holding(feed, "apple") == {str(project / "a.txt")}
        project.write({"a.txt": "plum", "b.txt": "apple"})
        assert await holding(feed, "apple") == {str(project / "b.txt")}


async def test_what_is_known_already_takes_no_thread(project, monkeypatch):
    project.write({"a.txt": "apple"})
    with closing(await indexed(Disk().subscribe(project.root))) as feed, monkeypatch.context() as patch:
        await feed.project_files("none", lambda _: False)
        patch.setattr(asyncio.get_running_loop(), "run_in_executor", None)
        assert await feed.project_files("none", lambda _: False) == frozenset()
        assert set(await feed.candidates(["apple"], await feed.project_files())) == {str(project / "a.txt")}


@given(st.text("a\n\r\U0001f600"))
def test_a_grid_has_the_lines_that_its_pattern_gives(text):
    quick, by_pattern = Grid(text), Grid(text, re.compile(f"(?:{LINE_BREAK.pattern})"))
    assert all(quick.span(line) == by_pattern.span(line) for line in range(len(text) + 2))
