"""What `tests` says of how to run some files, with no server to find them."""

import sys

from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.project.memory import Memory
from dsh_tool_lsp.jobs.tests.command import note_commands


async def notes_for(project, names, base=None):
    remarks = Remarks()
    async with project.mounted({"command": sys.executable, "extensionToLanguage": {".none": "none"}}) as ask:
        files = Files(ask.lsp, Memory(), project.root, base or project.root, follows_dependencies=False)
        note_commands(files, remarks, [str(project / each) for each in names])
    return remarks.notes


async def command_for(project, names, base=None):
    """None unless it is said to run them all."""
    notes = await notes_for(project, names, base)
    return next((each.partition(": ")[2] for each in notes if each.startswith("to run the first")), None)
