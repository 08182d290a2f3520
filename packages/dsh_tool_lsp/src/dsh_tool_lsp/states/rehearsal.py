"""An export of the working tree with a change made, in which a server finds files that move or are new."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.cache import Area, Life
from dsh_lsp.internal.exports import PURPOSE, Export
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.states.checked_files import CheckedFiles
from dsh_tool_lsp.states.earlier import Earlier, earlier_state, is_read_by_no_checker, present_files, take_snapshot
from dsh_tool_lsp.states.export import export_to
from dsh_tool_lsp.states.layout import Borrowed, Content, Layout, Symlink, Written, layout_of
from dsh_tool_lsp.states.room import MAX_FILE_BYTES
from dsh_tool_lsp.states.snapshot import Kept
from dsh_tool_lsp.states.state import OnDisk, State, Version

_LIFE = Life(600)
"""It is only left for a call that follows one whose time has run out."""


class Rehearsal(NamedTuple):
    export: Export
    area: Path
    """Of the cache. Whoever is done with the export removes this."""


async def rehearsal_of(
    files: Files, index: Index, terms: Terms, budget: Budget, state: State, held: ExitStack
) -> Rehearsal:
    """It lasts until `held` is closed, and may raise `OSError` or `GitFailed`."""
    snapshot, versions = await take_snapshot(files, index, budget), state.versions
    today = await earlier_state(files, snapshot, terms)
    without = today._replace(snapshot=snapshot._replace(files=snapshot.files | dict.fromkeys(versions, Kept())))
    environments = await (await files.feed()).environments()
    present = () if today.repositories else await present_files(files)
    layout = await in_thread(lambda _: _layout_with(files, without, versions))
    area = held.enter_context(closing(Area(PURPOSE, f"{today.top} rehearsal {layout.identity}", _LIFE)))
    moved = await in_thread(lambda _: _moves_in(files, state))
    export = await in_thread(lambda _: export_to(area, without, layout, environments, present, moved=moved))
    return Rehearsal(export, area.path)


def _moves_in(files: Files, state: State) -> dict[str, str]:
    """A build's settings name folders, so those count only if the change edits some file that may hold settings."""
    moves = {old: new for new, old in state.moved.items()}
    written = (path for path, version in state.versions.items() if isinstance(version, str))
    if all(files.is_code(path) or is_read_by_no_checker(path) for path in written):
        return moves
    for old, new in list(moves.items()):
        while old != new and os.path.basename(old) == os.path.basename(new):
            old, new = os.path.dirname(old), os.path.dirname(new)
            moves.setdefault(old, new)
    return moves


def _layout_with(files: Files, without: Earlier, versions: Mapping[str, Version]) -> Layout:
    checked, contents = CheckedFiles(files, *files.all_servers), dict[str, Content]()
    for path, version in versions.items():
        if isinstance(version, str):
            contents[path] = Written(version.encode())
        elif isinstance(version, OnDisk) and os.path.lexists(version.path):
            contents[path] = _content_of(version.path, checked)
    return layout_of(without, versions, checked).with_contents(contents)


def _content_of(path: str, checked: CheckedFiles) -> Content:
    if os.path.islink(path):
        return Symlink(os.readlink(path))
    if checked.may_be_read(path) and not holds_secrets(path):
        return Written(read_bytes(path, MAX_FILE_BYTES))
    return Borrowed(path)
