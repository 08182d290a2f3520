"""What the tests are sought for: a symbol, a file, or all that has changed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.internal.paths import real_path, relative
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.tests import is_test
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.tests.harness import is_program
from dsh_tool_lsp.meaning.targets.declared import own_declarations
from dsh_tool_lsp.states.compare import Difference, compare
from dsh_tool_lsp.states.declarations import is_a_unit, units_of
from dsh_tool_lsp.states.earlier import earlier_state, is_read_by_no_checker
from dsh_tool_lsp.states.state import WORKING_TREE


class Start(NamedTuple):
    """In one file."""

    path: str
    declarations: Sequence[Declaration] = ()
    gone: frozenset[str] = frozenset()
    is_changed: bool = False
    is_whole: bool = True
    """False for a symbol, of which a path to its file says little."""


async def starts_of(job: Job) -> list[Start]:
    arguments, files = job.arguments, job.files
    if arguments.is_about_a_file:
        if path := _unserved_file(files, arguments.file_path):
            files.enter([arguments.file_path])
            if is_program(files, path):
                job.remarks.note(f"{files.name_of(path)} has no server, so its calls are not followed")
            return [Start(path)]
        document = files.of_source(files.read(arguments.file_path))
        return [Start(document.path, await in_thread(lambda _: list(units_of(document))))]
    await files.feed()
    if arguments.symbol or arguments.line:
        own = await own_declarations(job, arguments)
        return [Start(own[0].path, own, is_whole=False)]
    earlier = await earlier_state(files, arguments.since or "HEAD", job.terms)
    changes = await in_thread(partial(compare, files, earlier.state, WORKING_TREE))
    # A state leaves out what no checker reads, but a test may read any file.
    listed = (await files.all()).difference(earlier.state.versions)
    unchecked = (path for each in earlier.repositories for path in each.blobs if path in listed)
    others = sorted({*changes.others, *filter(is_read_by_no_checker, unchecked)})
    return [*await in_thread(partial(_starts_in, files, changes)), *(Start(each, is_changed=True) for each in others)]


def _unserved_file(files: Files, name: str) -> str | None:
    """One of the workspace for which there is no server."""
    if "\0" in name or not os.path.isfile(files.base / name):
        return None
    path = real_path(files.base / name)
    return path if is_inside(path, str(files.root)) and files.server_for(path) is None else None


def _starts_in(files: Files, changes: Difference, check: Checkpoint) -> list[Start]:
    displaced: defaultdict[str, list[Declaration]] = defaultdict(list)
    for each in filter(is_a_unit, changes.declarations(check).displaced):
        displaced[each.path].append(each)
    starts = []
    for path, edit in changes.edits.items():
        gone = _callable_names(files, edit.old, displaced[path]) if edit.old else frozenset()
        starts.append(Start(path, edit.rewritten(), gone, is_changed=True))
    return starts


def _callable_names(files: Files, old: Document, gone: Sequence[Declaration]) -> frozenset[str]:
    """Nothing calls a test or a local function, and the name of a class says more than those of its members."""
    outermost, file_name = {each.name for each in gone if not each.containers}, relative(old.path, files.workspace)
    own = (each for each in gone if each.scope is None and outermost.isdisjoint(each.containers))
    return frozenset(each.name for each in own if not is_test(each, old, file_name))
