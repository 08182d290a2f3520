"""Bringing a manuscript into the project's style. No formatter is run, and only what lies at a seam is touched."""

from collections.abc import Callable, Iterable
from functools import cache

from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.reshaping.style.blanks import settle_blank_lines
from dsh_tool_lsp.jobs.reshaping.style.columns import align_cells, follow_brackets
from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.jobs.reshaping.style.lines import break_lines
from dsh_tool_lsp.jobs.reshaping.style.manner import match_manner
from dsh_tool_lsp.jobs.reshaping.style.names import merge_imports, order_names, split_imports
from dsh_tool_lsp.jobs.reshaping.style.operators import space_operators
from dsh_tool_lsp.jobs.reshaping.style.order import order_imports
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite

_PASSES: tuple[Callable[[Desk], Iterable[Rewrite]], ...] = (
    match_manner,
    split_imports,
    merge_imports,
    order_names,
    settle_blank_lines,
    order_imports,
    follow_brackets,
    break_lines,
    break_lines,  # for the statements inside those that the first has indented anew
    space_operators,
    align_cells,
)


def restyle(files: Files, manuscript: Manuscript) -> None:
    """It blocks."""
    for path in manuscript.paths:
        document = manuscript.document(path)
        if not (document.has_syntax and document.is_all_code):
            continue
        galley_of = cache(Galley)
        desk = Desk(files, manuscript, path, galley_of)
        for restyle_once in _PASSES if desk.galley.marked("block") else ():
            if rewrites := list(restyle_once(desk)):
                manuscript.rewrite({path: rewrites})
                desk = Desk(files, manuscript, path, galley_of)
