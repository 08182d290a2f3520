"""A commit or a stash as a snapshot. It blocks."""

from contextlib import suppress

from dsh_lsp.internal.git import GitFailed
from dsh_tool_lsp.states.git import Commit
from dsh_tool_lsp.states.room import MAX_FILE_BYTES
from dsh_tool_lsp.states.snapshot import Kept, Snapshot
from dsh_tool_lsp.states.texts import KeptTexts, content_digest

UNTRACKED = "^3"
"""The parent in which `git stash --include-untracked` keeps those files."""
_NO_FILE_S_STAMP = 1


def snapshot_of(commit: Commit, began: int) -> Snapshot:
    """Of a stash's untracked files, it has those whose texts an earlier snapshot has kept."""
    files, store = dict[str, Kept](), KeptTexts()
    if untracked := Commit.named(commit.top, commit.id + UNTRACKED):
        with suppress(GitFailed):
            blobs = {name: entry.id for name, entry in untracked.files().items()}
            sizes = untracked.sizes(list(blobs.values()))
            small = {name: blob for name, blob in blobs.items() if sizes[blob] <= MAX_FILE_BYTES}
            for name, content in zip(small, untracked.contents(list(small.values())), strict=True):
                if store.size_of(digest := content_digest(content)) is not None:
                    files[commit.path_of(name)] = Kept(_NO_FILE_S_STAMP, digest)
    return Snapshot(began, [commit], files)
