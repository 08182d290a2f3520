"""The tool's view of a workspace, for the tests of what lies below a job."""

from contextlib import asynccontextmanager

from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.project.memory import Memory
from tests.support.stub import ENTRY, Stub


@asynccontextmanager
async def views_of(project):
    """A function that gives the files as a new call would see them."""
    async with project.mounted(ENTRY, [Stub()]) as ask:
        root = ask.lsp.workspace
        yield lambda: Files(ask.lsp, Memory(), root, root, follows_dependencies=False)
