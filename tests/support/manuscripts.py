"""Changes that a test writes itself, right or wrong, and what `finish` says of them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from dsh_lsp import LspError
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.jobs.reshaping.finish import Reshaping, finish
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.states.manuscript import Excerpt, Manuscript, Rewrite


class Draft(NamedTuple):
    """Files are named from the workspace, and pieces of them by their text."""

    moved: Mapping = MappingProxyType({})
    carried: tuple = ()
    """Each is a file, a piece that is cut from it, and the file at whose end that is put."""
    replaced: tuple = ()
    """Each is a file, a piece of it, and what takes its place. An empty piece is the file's beginning."""
    names: tuple = ()
    """Wherever they are written, these must keep their meaning."""

    def manuscript(self, files):
        manuscript = Manuscript(files)

        def path_of(name):
            path = str(files.workspace / name)
            if not (files.workspace / name).exists() and not manuscript.is_new(path):
                manuscript.create(path)
            return path

        def find(name, piece):
            start = manuscript.document(path_of(name)).text.index(piece)
            return Excerpt(path_of(name), start, start + len(piece))

        for name, piece, target in self.carried:
            cut, end = find(name, piece), len(manuscript.document(path_of(target)).text)
            manuscript.rewrite({cut.path: [Rewrite(cut.start, cut.end)], path_of(target): [Rewrite(end, end, [cut])]})
        for name, piece, text in self.replaced:
            path, start, end = find(name, piece)
            manuscript.rewrite({path: [Rewrite(start, end, [text])]})
        for old, new in self.moved.items():
            manuscript.move(path_of(old), str(files.workspace / new))
        return manuscript


async def perform(lsp, work):
    return await Service(lsp, Options(timeout_ms=240_000)).perform(work, 240)


async def verdict_on(lsp, draft):
    """The summary with its warnings, or the refusal."""

    async def work(job):
        documents = [job.files.document(path) for path in sorted(await job.files.all()) if job.files.server_for(path)]
        names = [place for each in documents for name in draft.names for place in each.occurrences(name)]
        listing = await finish(job, Reshaping("it moves", draft.manuscript(job.files), 1, names, documents))
        return "\n".join([listing.head[0], *(f"warning: {each}" for each in job.remarks.warnings)])

    try:
        return await perform(lsp, work)
    except LspError as error:
        return f"refused: {error.message}"
