"""The states that there were: a commit, and a moment of a session. Each is read from git and from our cache."""

import os
import time
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.internal.cache import cache_folder
from dsh_lsp.internal.git import GitFailed, run_git
from dsh_lsp.internal.repositories import repository_of
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.catalogue import last_extension
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.states.checked_files import CheckedFiles
from dsh_tool_lsp.states.git import Commit, Uncommitted, uncommitted
from dsh_tool_lsp.states.snapshot import Snapshot
from dsh_tool_lsp.states.state import WORKING_TREE, State, Unkept, Version, is_source
from dsh_tool_lsp.states.texts import KeptTexts

T = TypeVar("T")

_IMPORTS_SECONDS = 1
_READ_BY_NO_CHECKER = (".md", ".rst", ".adoc", ".png", ".jpg", ".svg", ".log", ".pyc")


class Earlier(NamedTuple):
    """Such a state, with where an export can take its files from."""

    top: Path
    """Of the repository, else of the workspace."""
    repositories: list[Uncommitted]
    snapshot: Snapshot | None
    began: int
    """The earliest time, in nanoseconds, at which a change can have been made."""
    state: State = WORKING_TREE
    """It is read from the rest."""

    @property
    def identity(self) -> str:
        commits = (f"{each.commit.top} {each.commit.id}" for each in self.repositories)
        return " ".join([*commits, *([f"{self.top} {self.began}"] if self.snapshot else [])])


async def earlier_state(files: Files, since: str | Snapshot, terms: Terms) -> Earlier:
    """`since` is a snapshot, or what git takes for a commit."""
    listed = await files.all()
    present = await present_files(files) if isinstance(since, Snapshot) and not since.commits else listed
    listing = (await files.feed()).listing

    def work(check: Checkpoint) -> Earlier:
        earlier = _sources(files, since, terms, check)
        versions = _committed(files, earlier, listed)
        if earlier.snapshot:
            differing = earlier.snapshot.differing(earlier.top, present, check)
            versions |= _kept(files, earlier.snapshot, differing, present)
        elif listing:
            versions |= {path: _lacking(files, path) for path in sorted(listing.recased.difference(versions))}
        return earlier._replace(state=State(versions, {}))

    return await _with_git(work)


def _committed(files: Files, earlier: Earlier, listed: Collection[str]) -> dict[str, Version]:
    """The files that differ from its commits, unless its snapshot knows better."""
    kept, versions = earlier.snapshot.files if earlier.snapshot else {}, dict[str, Version]()
    for commit, blobs, _ in earlier.repositories:
        own = [path for path in blobs if path not in kept and _counts(files, path, bool(blobs[path]), listed)]
        versions |= {path: _lacking(files, path) for path in own}
        old = {path: blob for path in own if (blob := blobs[path]) and is_source(files, path)}
        versions |= zip(old, commit.texts(list(old.values())) if old else (), strict=True)
    return versions


def _kept(files: Files, snapshot: Snapshot, differing: Iterable[str], present: Collection[str]) -> dict[str, Version]:
    store, kept, versions = KeptTexts(), snapshot.files, dict[str, Version]()
    for path in (each for each in differing if _counts(files, each, each in kept, present)):
        versions[path] = _lacking(files, path)
        if path in kept and kept[path].stamp and is_source(files, path):
            if (text := store.read(kept[path].digest)) is not None:
                versions[path] = text.decode("utf-8-sig", "replace")
            elif files.checkers_of(path):
                versions[path] = Unkept.OTHERWISE
    return versions


def _lacking(files: Files, path: str) -> Unkept:
    """For a file of which the state has no text."""
    return Unkept.ABSENT if is_source(files, path) else Unkept.OTHERWISE


async def take_snapshot(files: Files, index: Index, budget: Budget) -> Snapshot:
    began, listed, top = time.time_ns(), await files.all(), repository_of(files.workspace)
    head = await in_thread(lambda _: Commit.named(top, "HEAD") if top else None)
    present = listed if head else await present_files(files)

    def find(check: Checkpoint) -> tuple[list[Commit], list[str]]:
        repositories = list(uncommitted(head, check)) if head else []
        blobs = {path: blob for each in repositories for path, blob in each.blobs.items()}
        paths = [path for path in (blobs if head else present) if _is_own(files, path, bool(blobs.get(path)), present)]
        return [each.commit for each in repositories], paths

    commits, paths = await _with_git(find)
    return await _snapshot_of(files, index, budget, Snapshot(began, commits, {}), paths)


async def snapshot_after(
    files: Files, index: Index, budget: Budget, earlier: Snapshot, changed: Collection[str]
) -> Snapshot:
    """An earlier one, with some files as they are now. One that is gone must have been among the project's."""
    began, listed = time.time_ns(), await files.all()
    paths = [path for path in changed if _is_own(files, path, not os.path.lexists(path), listed)]
    return await _snapshot_of(files, index, budget, earlier._replace(began=began), paths)


async def _snapshot_of(files: Files, index: Index, budget: Budget, rest: Snapshot, paths: Collection[str]) -> Snapshot:
    """`rest` has all other files."""
    checked = CheckedFiles(files, *files.all_servers)
    imported = await checked.imported_among(paths, index.aside(), budget.little(at_most=_IMPORTS_SECONDS))

    def is_copied(path: str) -> bool:
        return checked.is_copied(path) or (path in imported and not holds_secrets(path))

    try:
        return await in_thread(partial(rest.with_files, paths, is_copied))
    except OSError as error:
        cause = f"the sources could not be kept in {cache_folder()}: {error.strerror}"
        raise LspError(ErrorCode.UNAVAILABLE, cause) from None


async def present_files(files: Files) -> frozenset[str]:
    """The workspace's, with its symlinks."""
    return (await files.all()).union(await (await files.feed()).files(os.path.islink))


def is_read_by_no_checker(path: str) -> bool:
    """Unless a server is given it. That one is gone may matter all the same."""
    return last_extension(path) in _READ_BY_NO_CHECKER and os.path.exists(path)


async def _with_git(work: Callable[[Checkpoint], T]) -> T:
    try:
        return await in_thread(work)
    except GitFailed as failure:
        raise LspError(ErrorCode.UNAVAILABLE, str(failure)) from None


def _sources(files: Files, since: str | Snapshot, terms: Terms, check: Checkpoint) -> Earlier:
    if isinstance(since, str):
        commit = _commit(files, since, terms)
        return Earlier(commit.top, list(uncommitted(commit, check)), None, commit.began(is_head=since == "HEAD"))
    if not since.commits:
        return Earlier(files.workspace, [], since, since.began)
    commit = since.commits[0]
    return Earlier(commit.top, list(uncommitted(commit, check, since.commits)), since, since.began)


def _counts(files: Files, path: str, was_there: bool, listed: Collection[str]) -> bool:
    """Whether a change to it may bear on a check."""
    if is_read_by_no_checker(path) and not files.checkers_of(path):
        return False
    return _is_own(files, path, was_there, listed)


def _is_own(files: Files, path: str, was_there: bool, listed: Collection[str]) -> bool:
    """What the workspace's listing leaves out, such as an environment, is not the user's work."""
    workspace = str(files.workspace)
    if f"{os.sep}.dsh{os.sep}" in path[len(workspace) :]:
        return False
    return was_there or path in listed or os.path.islink(path) or not is_inside(path, workspace)


def _commit(files: Files, revision: str, terms: Terms) -> Commit:
    def refusal(cause: str) -> LspError:
        instead = "run `dsh-lsp diagnostics .`" if terms.of_command_line else 'give "." as file_path'
        return invalid(f"{cause}, so new problems cannot be told from old; {instead}, or any folder, for all of them")

    top = repository_of(files.workspace)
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
    raise invalid(f'{terms.argument("since")} takes a commit, a branch or a tag; git knows no "{revision[:200]}"')
