"""What git has done to a working tree between two looks at it. All of it blocks."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.disk import stamp_of
from dsh_lsp.internal.git import GitFailed, run_git
from dsh_lsp.internal.paths import relative
from dsh_lsp.internal.repositories import git_folder
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.states.committed import UNTRACKED
from dsh_tool_lsp.states.git import Commit, blob_id
from dsh_tool_lsp.states.room import MAX_FILE_BYTES

_MAX_ENTRIES, _TELLING_ENTRIES = 500, 3
_MAX_FILES, _MAX_BRANCHES = 20, 50
_STASH = "refs/stash"


class Moves(NamedTuple):
    """Each is a commit's id."""

    arrived: tuple[str, ...] = ()
    """They were there before, or were fetched, and the files have taken on their content."""
    merging: tuple[str, ...] = ()
    """The same for those that need not lead to `HEAD`: both sides of an unfinished merge, and a stash."""
    made: tuple[str, ...] = ()
    """From the files themselves."""
    is_unclear: bool = False
    """Whether more may have arrived than git has recorded."""

    @property
    def has_brought_files(self) -> bool:
        return bool(self.arrived or self.merging or self.is_unclear)

    @classmethod
    def from_json(cls, row: tuple[list[str], list[str], list[str], bool]) -> "Moves":
        return cls(tuple(row[0]), tuple(row[1]), tuple(row[2]), row[3])

    def then(self, later: "Moves") -> "Moves":
        joined = (tuple(dict.fromkeys(first + second)) for first, second in zip(self[:3], later[:3], strict=True))
        arrived, merging, made = joined
        return Moves(arrived, merging, made, self.is_unclear or later.is_unclear)


class Standing(NamedTuple):
    """Of one repository, at one look."""

    stamps: list[int | None]
    """Of the files that hold the log of `HEAD`."""
    head: str
    newest: list[str]
    """The first entries of that log, by which the next look finds this one."""
    merging: list[str]
    stashes: list[str]


def log_stamps(top: Path) -> list[int | None]:
    """They take no run of git."""
    return [stamp_of(str(git_folder(top) / name)) for name in ("logs/HEAD", "reftable/tables.list")]


def moves_since(top: Path, earlier: Standing | None, changed: Collection[str] = ()) -> tuple[Moves, Standing]:
    """`changed` are the files that may have come from a branch. A repository that git cannot read has no moves."""
    stamps = log_stamps(top)
    try:
        return _moves_since(top, earlier, changed, stamps)
    except GitFailed:
        return Moves(), Standing(stamps, "", [], [], [])


def _moves_since(
    top: Path, earlier: Standing | None, changed: Collection[str], stamps: list[int | None]
) -> tuple[Moves, Standing]:
    sides = ["MERGE_HEAD", "CHERRY_PICK_HEAD", *(["REBASE_HEAD"] if _is_rebasing(top) else [])]
    head, stash, *others = _resolved(top, ["HEAD", _STASH, *sides])
    log = _log(top, "HEAD", "%H %gd %gs") if head else []
    stashes = _log(top, _STASH, "%H") if stash else []
    merging = list(filter(None, [head, *others])) if any(others) else []
    now = Standing(stamps, head, log[:_TELLING_ENTRIES], merging, stashes)
    if earlier is None:
        return Moves(), now
    count = next((at for at in range(len(log) + 1) if log[at : at + _TELLING_ENTRIES] == earlier.newest), None)
    logged = _moves_in(top, log[:count][::-1], earlier.head) if count else Moves(is_unclear=head != earlier.head)
    popped = [each for each in earlier.stashes if each not in stashes]
    pushed = [each for each in stashes if each not in earlier.stashes]
    moves = logged.then(Moves((), (*earlier.merging, *merging, *popped), tuple(pushed)))
    if earlier.head and not moves.has_brought_files:
        sources = _sources_of(top, changed, earlier.head, stash, moves.made)
        applied = (stash,) if stash in sources else ()
        moves = moves.then(Moves(tuple(each for each in sources if each != stash), applied))
    return moves, now


def _moves_in(top: Path, entries: list[str], head: str) -> Moves:
    """The oldest comes first. A commit that follows from one which was made among them has not arrived."""
    arrived, made = list[str](), list[str]()
    for entry in entries:
        commit, _, said = entry.split(" ", 2)
        action, _, detail = said.partition(": ")
        is_in_place, head = commit == head, commit
        if action == "checkout" and is_in_place:
            continue  # it has only named a branch
        if action.startswith(("commit", "revert", "am")) or action.endswith("(continue)"):
            made.append(commit)
        elif action.endswith(")") and not action.endswith("(start)"):
            continue  # a rebase replays what was there before
        else:
            [source] = _resolved(top, [f"{commit}^2"]) if detail.startswith("Merge made") else [commit]
            if not _follows_from(top, source, made):
                arrived.append(source)
    return Moves(arrived=tuple(dict.fromkeys(filter(None, arrived))), made=tuple(made))


def _sources_of(top: Path, paths: Collection[str], head: str, stash: str, made: Sequence[str]) -> list[str]:
    """The branches from which files were taken with no move of `HEAD`, as by `checkout BRANCH -- FILE` or a squash.

    Each has a file just as it is now, and as `head` had it not.
    """
    blobs = {}
    for path in sorted(each for each in paths if is_inside(each, str(top)) and "\n" not in each)[:_MAX_FILES]:
        with suppress(OSError):
            blobs[relative(path, top)] = blob_id(read_bytes(path, MAX_FILE_BYTES), like=head)
    words = ["for-each-ref", "--sort=-committerdate", f"--count={_MAX_BRANCHES}", "--format=%(objectname)"]
    tips = run_git(top, [*words, "refs/heads", "refs/remotes", _STASH]).decode().split() if blobs else []
    others = [each for each in dict.fromkeys(tips) if each != head]
    trees = {each: [each, *([each + UNTRACKED] if each == stash else [])] for each in others}
    names = [f"{tree}:{name}" for name in blobs for tree in (head, *chain(*trees.values()))] if others else []
    found, sources = dict(zip(names, _resolved(top, names), strict=True)), list[str]()
    for name, blob in blobs.items():
        if found.get(f"{head}:{name}") != blob:
            holders = (each for each in others if any(found[f"{tree}:{name}"] == blob for tree in trees[each]))
            sources += islice((each for each in holders if not _follows_from(top, each, made)), 1)
    return sources


def _follows_from(top: Path, commit: str, others: Sequence[str]) -> bool:
    return any(Commit(top, each).leads_to(commit) for each in others)


def _is_rebasing(top: Path) -> bool:
    """git leaves `REBASE_HEAD` behind when it is done."""
    return any((git_folder(top) / name).exists() for name in ("rebase-merge", "rebase-apply"))


def _resolved(top: Path, names: list[str]) -> list[str]:
    """An empty text for each that names nothing."""
    asked = os.fsencode("".join(f"{each}\n" for each in names))
    rows = run_git(top, ["cat-file", "--batch-check=%(objectname)"], given=asked) if names else b""
    return ["" if b" " in row else row.decode() for row in rows.split(b"\n")[:-1]]


def _log(top: Path, name: str, layout: str) -> list[str]:
    """The newest entry comes first."""
    words = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", f"-{_MAX_ENTRIES}", f"--format={layout}"]
    return run_git(top, [*words, name, "--"]).decode(errors="replace").split("\n")[:-1]
