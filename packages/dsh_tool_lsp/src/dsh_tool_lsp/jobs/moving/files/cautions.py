"""What a move may break that no patch can mend. All of it blocks."""

import os
from collections import defaultdict
from collections.abc import Iterator

from dsh_lsp.internal.git import GitFailed, rows_of, run_git
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.languages.lines import line_end, line_start
from dsh_tool_lsp.code.languages.premises import is_at_or_in
from dsh_tool_lsp.code.languages.relocating.file_paths import rests_on_its_place
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.moving.files.destination import staying_behind
from dsh_tool_lsp.jobs.moving.paths import Followers


def remark_on_the_rest(files: Files, remarks: Remarks, move: Relocation, followers: Followers) -> None:
    places = defaultdict[str, list[Occurrence]](list)
    for (path, (start, end, _)), text in move.cautions.items():
        places[text].append(Occurrence(files.document(path), start, end))
    places["what moves depends on where its own file lies"] += _asking_where_they_lie(files, move, followers)
    for text, some in places.items():
        if some:
            remarks.warn(f"{text}; check {files.some_lines(some)}")
    if links := list(_broken_links(move)):
        remarks.warn(f"a symbolic link would lead nowhere; mend {files.some_of(links)}")
    if unread := [each for each in move.files if files.is_code(each) and _is_unread(files, each)]:
        remarks.warn(f"the imports of {files.some_of(unread)} could not be read, and are left as they are")
    if found := list(_found_by_their_paths(files, move, followers)):
        remarks.warn(f"nothing names {files.some_of(found)}, so a framework may find it by its place")
    if hidden := _ignored_afterwards(files, move):
        remarks.warn(f"git would ignore {files.some_of(hidden)}; mend its rules, or a commit will lack that")
    if staying := list(staying_behind(move)):
        remarks.note(f"git ignores {files.some_of(staying)}, so that stays where it is")
    followers.note_mentions(remarks)


def _ignored_afterwards(files: Files, move: Relocation) -> list[str]:
    names = "".join(f"{move.name_of(each)}\0" for each in (*move.files.values(), *move.created))
    try:
        ignored = rows_of(run_git(files.workspace, ["check-ignore", "-z", "--stdin"], given=os.fsencode(names)))
    except GitFailed:  # which is also how it says that there is none
        return []
    return [os.path.normpath(files.workspace / each) for each in ignored]


def _is_unread(files: Files, path: str) -> bool:
    return not files.document(path).text and not os.path.islink(path) and os.path.getsize(path) > len("\ufeff".encode())


def _asking_where_they_lie(files: Files, move: Relocation, followers: Followers) -> Iterator[Occurrence]:
    """But for the lines whose paths have followed."""
    for old in move.files:
        root = next(each for each in move.roots if is_at_or_in(old, each))
        if os.path.dirname(root) == os.path.dirname(move.after(root)):
            continue
        sheet, document = move.read(old), files.document(old)
        for snippet in sheet.captured("located"):
            line = Occurrence(document, line_start(sheet.text, snippet.start), line_end(sheet.text, snippet.end))
            if rests_on_its_place(line.name, is_alone=old == root) and not followers.is_settled(line):
                yield Occurrence(document, snippet.start, snippet.end)


def _broken_links(move: Relocation) -> Iterator[str]:
    for path in filter(os.path.islink, move.listed):
        written = os.readlink(path)
        before, after = (
            os.path.normpath(os.path.join(os.path.dirname(each), written)) for each in (path, move.after(path))
        )
        if os.path.exists(before) and after != move.after(before):
            yield path


def _found_by_their_paths(files: Files, move: Relocation, followers: Followers) -> Iterator[str]:
    if all(map(move.moves, followers.rewrites)):
        for path in move.files:
            if files.language(path).exposure.is_found_by_path(move.name_of(path)):
                yield path
