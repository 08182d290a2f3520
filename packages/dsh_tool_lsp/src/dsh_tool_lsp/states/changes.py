"""The working tree's changes, with the old text of each source file."""

import os
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.internal.git import GitFailed, run_git
from dsh_lsp.internal.repositories import repository_of
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.catalogue import last_extension
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.states.checked_files import CheckedFiles
from dsh_tool_lsp.states.git import Commit, Differences, differences
from dsh_tool_lsp.states.snapshot import Snapshot
from dsh_tool_lsp.states.texts import KeptTexts

T = TypeVar("T")

_MAX_COMPARED = 200
_IMPORTS_SECONDS = 1
_READ_BY_NO_CHECKER = (".md", ".rst", ".adoc", ".png", ".jpg", ".svg", ".log", ".pyc")


class Edit(NamedTuple):
    """A new file has no `old`, and a deleted one no `new`."""

    path: str
    old: Document | None
    new: Document | None


class Earlier(NamedTuple):
    """The state that the working tree is compared with: a commit, or a snapshot."""

    top: Path
    """Of the repository, else of the workspace."""
    repositories: list[Differences]
    snapshot: Snapshot | None
    began: int
    """The earliest time, in nanoseconds, at which a change can have been made."""

    @property
    def identity(self) -> str:
        commits = (f"{each.commit.top} {each.commit.id}" for each in self.repositories)
        return " ".join([*commits, *([f"{self.top} {self.began}"] if self.snapshot else [])])


class Changes(NamedTuple):
    """Those of the whole repository, though the workspace be only a part of it."""

    since: Earlier
    edits: dict[str, Edit]
    """Of source files."""
    others: list[str]
    """Any other file that a checker may read, and a source whose earlier text is not at hand."""
    moved_from: dict[str, Document]
    """For a new file that is much like a deleted one, that one."""

    @property
    def paths(self) -> list[str]:
        return [*self.edits, *self.others]


async def changes_since(job: Job, since: str | Snapshot) -> Changes:
    """`since` is a snapshot, or what git takes for a commit."""
    files, listed = job.files, await job.files.all()
    present = await present_files(job) if isinstance(since, Snapshot) and not since.commits else listed
    listing = (await files.feed()).listing

    def work(check: Checkpoint) -> Changes:
        earlier = _earlier(job, since, check)
        kept = earlier.snapshot.files if earlier.snapshot else {}
        paths, texts = list[str](), dict[str, str]()
        for commit, blobs, _ in earlier.repositories:
            own = [path for path in blobs if path not in kept and _counts(job, path, bool(blobs[path]), listed)]
            old = {path: blob for path in own if (blob := blobs[path]) and _is_source(job, path)}
            texts |= zip(old, commit.texts(list(old.values())) if old else (), strict=True)
            paths += own
        store, unknown = KeptTexts(), set[str]()
        for path in earlier.snapshot.differing(earlier.top, present, check) if earlier.snapshot else ():
            if _counts(job, path, path in kept, present):
                paths.append(path)
                if path in kept and kept[path].stamp and _is_source(job, path):
                    if (text := store.read(kept[path].digest)) is not None:
                        texts[path] = text.decode("utf-8-sig", "replace")
                    elif files.checkers_of(path):
                        unknown.add(path)
        paths += sorted(listing.recased.difference(paths)) if listing and not earlier.snapshot else ()
        edits = {}
        for path in (each for each in paths if _is_source(job, each) and each not in unknown):
            check()
            before = files.as_it_was(path, texts[path]) if path in texts else None
            edits[path] = Edit(path, before, files.document(path) if os.path.isfile(path) else None)
        return Changes(earlier, edits, sorted(set(paths) - edits.keys()), _moves(list(edits.values())))

    return await _with_git(work)


async def take_snapshot(job: Job, saved_at: Path) -> Snapshot:
    began, listed, top = time.time_ns(), await job.files.all(), repository_of(job.files.workspace)
    head = await in_thread(lambda _: Commit.named(top, "HEAD") if top else None)
    present = listed if head else await present_files(job)

    def find(check: Checkpoint) -> tuple[list[Commit], list[str]]:
        repositories = list(differences(head, check)) if head else []
        blobs = {path: blob for each in repositories for path, blob in each.blobs.items()}
        paths = [path for path in (blobs if head else present) if _is_own(job, path, bool(blobs.get(path)), present)]
        return [each.commit for each in repositories], paths

    commits, paths = await _with_git(find)
    checked = CheckedFiles(job.files, *job.files.all_servers)
    imported = await checked.imported_among(paths, job.index.aside(), job.budget.little(at_most=_IMPORTS_SECONDS))

    def is_copied(path: str) -> bool:
        return checked.is_copied(path) or (path in imported and not holds_secrets(path))

    def take(check: Checkpoint) -> Snapshot:
        snapshot = Snapshot.take(commits, paths, is_copied, began, check)
        snapshot.save(saved_at)
        return snapshot

    try:
        return await in_thread(take)
    except OSError as error:
        cause = f"the sources could not be kept as they were at the session's start: {error.strerror}"
        raise LspError(ErrorCode.UNAVAILABLE, cause) from None


async def present_files(job: Job) -> frozenset[str]:
    """The workspace's, with its symlinks."""
    return (await job.files.all()).union(await (await job.files.feed()).files(os.path.islink))


def is_read_by_no_checker(path: str) -> bool:
    """Unless a server is given it. That one is gone may matter all the same."""
    return last_extension(path) in _READ_BY_NO_CHECKER and os.path.exists(path)


async def _with_git(work: Callable[[Checkpoint], T]) -> T:
    try:
        return await in_thread(work)
    except GitFailed as failure:
        raise LspError(ErrorCode.UNAVAILABLE, str(failure)) from None


def _earlier(job: Job, since: str | Snapshot, check: Checkpoint) -> Earlier:
    if isinstance(since, str):
        commit = _commit(job, since)
        return Earlier(commit.top, list(differences(commit, check)), None, commit.began(is_head=since == "HEAD"))
    if not since.commits:
        return Earlier(job.files.workspace, [], since, since.began)
    commit = since.commits[0]
    return Earlier(commit.top, list(differences(commit, check, since.commits)), since, since.began)


def _counts(job: Job, path: str, was_there: bool, listed: Collection[str]) -> bool:
    """Whether a change to it may bear on a check."""
    if is_read_by_no_checker(path) and not job.files.checkers_of(path):
        return False
    return _is_own(job, path, was_there, listed)


def _is_own(job: Job, path: str, was_there: bool, listed: Collection[str]) -> bool:
    """What the workspace's listing leaves out, such as an environment, is not the user's work."""
    workspace = str(job.files.workspace)
    if f"{os.sep}.dsh{os.sep}" in path[len(workspace) :]:
        return False
    return was_there or path in listed or os.path.islink(path) or not is_inside(path, workspace)


def _is_source(job: Job, path: str) -> bool:
    return bool(job.files.is_code(path) or job.files.checkers_of(path)) and not os.path.islink(path)


def _commit(job: Job, revision: str) -> Commit:
    def refusal(cause: str) -> LspError:
        instead = "run `dsh-lsp diagnostics .`" if job.terms.of_command_line else 'give "." as file_path'
        return invalid(f"{cause}, so new problems cannot be told from old; {instead}, or any folder, for all of them")

    top = repository_of(job.files.workspace)
    if top is None:
        raise refusal("the workspace is in no git repository")
    if commit := Commit.named(top, revision):
        return commit
    try:
        run_git(top, ["rev-parse", "--is-inside-work-tree"])
    except GitFailed as failure:
        raise refusal(str(failure)) from None
    if Commit.named(top, "HEAD") is None:
        raise refusal("the repository has no commit yet")
    raise invalid(f'{job.terms.argument("since")} takes a commit, a branch or a tag; git knows no "{revision[:200]}"')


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
