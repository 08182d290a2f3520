"""`planMove` for a file or a folder: a proved patch that moves it, with all that names it. Nothing is applied."""

import os
from collections.abc import Iterator, Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.sheets import module_snippet
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.moving.files.cautions import remark_on_the_rest
from dsh_tool_lsp.jobs.moving.files.destination import relocation_of, rules_of
from dsh_tool_lsp.jobs.moving.files.following import Rulebook, concerned, followers_of
from dsh_tool_lsp.jobs.moving.files.servers_edits import add_what_servers_find
from dsh_tool_lsp.jobs.moving.paths import Followers
from dsh_tool_lsp.jobs.reshaping.dropping import drop_unused_imports
from dsh_tool_lsp.jobs.reshaping.finish import Reshaping, finish, whole
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite


async def move_files(job: Job) -> Listing:
    files, arguments = job.files, job.arguments
    sources = [arguments.file_path, *arguments.also]
    files.enter(sources)
    listed = await files.all()
    try:
        move = await in_thread(lambda _: relocation_of(files, listed, sources, arguments.to))
        rules = await in_thread(lambda _: rules_of(files, move.files))
        await in_thread(lambda _: _prepare(move, rules))
        documents = await concerned(files, job.index, move, rules)
        followers = await followers_of(whole(job), move, rules, documents, takes_possible=arguments.possible)
    except Unmovable as error:
        raise invalid(_refusal(files, some_of(sources), error)) from None
    await add_what_servers_find(job, move, followers)
    await in_thread(lambda _: remark_on_the_rest(files, job.remarks, move, followers))
    old, new = map(files.name_of, next(iter(move.roots.items())))
    what = f"{some_of(sources)} go into {os.path.dirname(new) or '.'}" if arguments.also else f"{old} becomes {new}"
    return await finish(job, await in_thread(lambda _: _reshaping(files, what, move, documents, followers)))


def _prepare(move: Relocation, rules: Rulebook) -> None:
    for each, paths in rules.items():
        each.prepare(paths, move)


def _refusal(files: Files, source: str, error: Unmovable) -> str:
    if error.spot is None:
        return f"{source} cannot be moved there: {error}"
    path, (start, end, _) = error.spot
    return f"{source} cannot be moved there: {error} ({files.place(Occurrence(files.document(path), start, end))})"


def _reshaping(
    files: Files, what: str, move: Relocation, documents: Sequence[Document], followers: Followers
) -> Reshaping:
    """It blocks."""
    manuscript = Manuscript(files)
    for path, new_path in move.files.items():
        manuscript.move(path, new_path)
    for path in move.created:
        manuscript.create(path, like=next(iter(move.files)))
    manuscript.rewrite({path: [Rewrite(0, 0, [text])] for path, text in move.created.items()} | followers.rewrites)
    for path in sorted(move.thinned & followers.rewrites.keys()):
        drop_unused_imports(files, manuscript, path)
    names = {each for path, some in followers.rewrites.items() for each in _names_at(files.document(path), some)}
    return Reshaping(
        what=what,
        manuscript=manuscript,
        places=followers.places,
        names=names,
        also_checked=[each for each in documents if each.path in move.files or _may_import(each, move, followers)],
        possible=followers.possible,
        taken=followers.taken,
    )


def _may_import(document: Document, move: Relocation, followers: Followers) -> bool:
    """Whether it has a relative import that ends as what moves does, and that no rule could explain."""
    if not document.has_facts:  # the rules have parsed all that may
        return False
    stems = {os.path.basename(each).partition(".")[0] for each in move.roots}
    modules = (document.written(each.module, each.offset) for each in document.facts.imports)
    named = (each for each in modules if each.name.startswith(".") and not stems.isdisjoint(words_in(each.name)))
    return not all(map(followers.is_settled, named))


def _names_at(document: Document, rewrites: Sequence[Rewrite]) -> Iterator[Occurrence]:
    """Those that a rewritten import takes, and the first of each that follows a rewritten qualifier."""
    if not document.has_syntax:
        return
    starts = {each.start for each in rewrites}
    for written in document.facts.imports:
        if module_snippet(written).start in starts:
            yield from map(document.written, written.names, written.name_offsets)
    following = (
        each.end + len(sign) for each in rewrites for sign in (".", "::") if document.text.startswith(sign, each.end)
    )
    places = filter(None, map(document.name_at, following))
    yield from {each.name: each for each in places if not each.role.text and not each.role.imported}.values()
