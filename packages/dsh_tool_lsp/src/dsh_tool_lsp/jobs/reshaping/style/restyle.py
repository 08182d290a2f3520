"""Bringing a manuscript into the project's style. No formatter is run, and only what lies at a seam is touched."""

from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.states.manuscript import Manuscript


def restyle(files: Files, manuscript: Manuscript) -> None:
    """It blocks."""
