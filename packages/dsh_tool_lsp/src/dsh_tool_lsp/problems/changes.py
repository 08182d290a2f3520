"""The working tree's changes, with the old text of each source file."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp import LspError
from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.arguments import invalid
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.problems.git import Git
from dsh_tool_lsp.source.document import Document

_MAX_COMPARED = 200


class Edit(NamedTuple):
    """A new file has no `old`, and a deleted one no `new`."""

    path: str
    old: Document | None
    new: Document | None


class Changes(NamedTuple):
    commit: str
    edits: list[Edit]
    """Of source files."""
    others: list[str]
    created: set[str]
    """The files of either kind that the commit lacks."""
    moved_from: dict[str, Document]
    """For a new file that is much like a deleted one, that one."""
    submodules: list[str]


async def changes_since(job: Job, revision: str) -> Changes:
    files, listed = job.files, await job.files.all()

    def work(check: Check) -> Changes:
        git = Git(files.workspace, job.budget.part(0.5).seconds_left)
        commit = _commit(job, git, revision)
        blobs, submodules = git.differences(commit)
        own = os.path.join(files.workspace, ".dsh", "")
        paths = sorted(path for path, blob in blobs.items() if (blob or path in listed) and not path.startswith(own))
        sources = [path for path in paths if files.is_code(path) or files.checkers_of(path)]
        old = {path: blob for path in sources if (blob := blobs[path])}
        texts, edits = dict(zip(old, git.texts(list(old.values())), strict=True)), []
        for path in sources:
            check()
            before = files.as_it_was(path, texts[path]) if path in texts else None
            after = files.document(path) if os.path.isfile(path) else None
            if _lines(before) != _lines(after):
                edits.append(Edit(path, before, after))
        others, created = sorted(set(paths).difference(sources)), {path for path in paths if not blobs[path]}
        return Changes(commit, edits, others, created, _moves(edits), submodules)

    return await in_thread(work)


def _commit(job: Job, git: Git, revision: str) -> str:
    def refusal(cause: str) -> LspError:
        instead = "run `dsh-lsp diagnostics .`" if job.terms.of_command_line else 'give "." as file_path'
        return invalid(f"{cause}, so new problems cannot be told from old; {instead}, or any folder, for all of them")

    if obstacle := git.obstacle():
        raise refusal(obstacle)
    if commit := git.commit(revision):
        return commit
    if git.commit("HEAD") is None:
        raise refusal("the repository has no commit yet")
    raise invalid(f'{job.terms.argument("since")} takes a commit, a branch or a tag; git knows no "{revision[:200]}"')


def _lines(document: Document | None) -> list[str] | None:
    """git may have changed the line endings when it checked the file out."""
    return None if document is None else split_lines(document.text)


def _moves(edits: Sequence[Edit]) -> dict[str, Document]:
    """As git does, it takes half of the lines in common for a move. Among many, only files of one name are compared."""
    gone = {each.old: set(split_lines(each.old.text)) for each in edits if each.old and not each.new}
    by_name: dict[str, list[Document]] = {}
    for document in gone:
        by_name.setdefault(os.path.basename(document.path), []).append(document)
    moves = {}
    for new in (each.new for each in edits if each.new and not each.old):
        lines, named = set(split_lines(new.text)), by_name.get(os.path.basename(new.path), [])
        candidates = [each for each in (gone if len(gone) <= _MAX_COMPARED else named) if each in gone]
        likeness = {each: len(lines & gone[each]) / max(len(lines), len(gone[each])) for each in candidates}
        best = max(candidates, key=lambda each: (likeness[each], each in named), default=None)
        if best and likeness[best] >= 0.5:
            moves[new.path] = best
            del gone[best]
    return moves
