"""What moves and where to, as `mv` takes the two. All of it blocks."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import permutations

from dsh_lsp.disk import PACKAGE_FOLDERS
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.workspace import is_inside, owner
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.sheet import DocumentSheet

_GIT = ".git"
_MAX_NAME_BYTES = 255


def relocation_of(files: Files, listed: Collection[str], sources: Sequence[str], to: str) -> Relocation:
    """`sources` and `to` are as the caller wrote them. It refuses what no language could make right."""
    if len(sources) > 1 and not (to.endswith(("/", os.sep)) or os.path.isdir(files.base / to)):
        raise invalid(f"several files move into a folder; give one that exists, or write {to}/")
    roots = dict[str, str]()
    for old in (_source(files, listed, each) for each in sources):
        roots[old] = new = _destination(files, old, to)
        for rules in rules_of(files, [each for each in listed if is_at_or_in(each, old)]):
            roots |= rules.companions(old, new, listed)
    for (one, new), (other, other_new) in permutations(roots.items(), 2):
        if new == other_new or is_inside(other, one) or is_inside(other_new, one):
            raise invalid(f"the moves of {files.name_of(one)} and {files.name_of(other)} are in each other's way")
    for one, other in roots.items():
        _refuse_a_taken_place(files, one, other)
    return Relocation(roots, listed, files.premises, cache(lambda path: DocumentSheet(files.document(path))))


def rules_of(files: Files, paths: Collection[str]) -> dict[Moving, Sequence[str]]:
    """The files of each language among some."""
    grouped: dict[Moving, list[str]] = {}
    for path in sorted(paths):
        language = files.language(path)
        if language.syntax.grammar and not language.moving.is_known:
            cause = f"it is not known how {language.name} names a file"
            raise invalid(
                f"{files.name_of(path)} cannot be moved, as {cause}; move it yourself, and ask for diagnostics"
            )
        grouped.setdefault(language.moving, []).append(path)
    return dict(grouped)


def _path(files: Files, name: str) -> str:
    """A link at its end is not followed, as that is what `mv` would move."""
    if "\0" in name or any(len(os.fsencode(each)) > _MAX_NAME_BYTES for each in name.replace(os.sep, "/").split("/")):
        raise invalid(f"{name[:80]!r} is no name that a file can have")
    given = os.path.normpath(files.base / name)
    is_link = os.path.islink(given)
    path = os.path.join(real_path(os.path.dirname(given)), os.path.basename(given)) if is_link else real_path(given)
    top = str(files.workspace)
    if not is_at_or_in(path, top) or owner(files.workspace, path) != files.workspace:
        raise invalid(f"{name} lies outside the workspace, and a patch changes only that")
    parts = path[len(top) :].lower().split(os.sep)
    if _GIT in parts or not set(PACKAGE_FOLDERS).isdisjoint(parts):
        raise invalid(f"{name} lies in {'git' if _GIT in parts else 'a package manager'}'s own folder")
    return path


def _source(files: Files, listed: Collection[str], name: str) -> str:
    path = _path(files, name)
    if not os.path.lexists(path):
        raise invalid(f"{name} does not exist")
    if path == str(files.workspace):
        raise invalid("the workspace itself cannot be moved; give a file or a folder in it")
    if os.path.islink(path):
        raise invalid(f"{name} is a symbolic link; move the file that it leads to, or move the link yourself")
    own = [each for each in listed if is_at_or_in(each, path)]
    if not own:
        raise invalid(f"{name} is empty or ignored by git, so a patch has nothing to move")
    for folder in {each for file in own for each in folders_above(file) if is_inside(each, str(files.workspace))}:
        if os.path.lexists(os.path.join(folder, _GIT)):
            raise invalid(f"{files.name_of(folder)} is a repository of its own, which a patch cannot reach")
    return path


def _destination(files: Files, old: str, to: str) -> str:
    new = _path(files, to)
    if os.path.isdir(new) and new != old:
        new = _path(files, os.path.join(real_path(new), os.path.basename(old)))
    elif to.endswith(("/", os.sep)) and new != old:
        new = os.path.join(new, os.path.basename(old))
    if new == old:
        raise invalid(f"{files.name_of(old)} is there already")
    if is_inside(new, old):
        raise invalid(f"{files.name_of(old)} cannot be moved into itself")
    before, after = files.language(old), files.language(new)
    if os.path.isfile(old) and before.family != after.family and files.document(old).language is before:
        cure = "keep its extension, or end a folder's name with /"
        raise invalid(f"{to} is not of the language of {files.name_of(old)}; {cure}")
    return new


def _refuse_a_taken_place(files: Files, old: str, new: str) -> None:
    if os.path.lexists(new):
        raise invalid(f"{files.name_of(new)} exists already; {files.name_of(old)} would replace it")
    for folder in folders_above(new):
        if os.path.lexists(folder) and not os.path.isdir(folder):
            raise invalid(f"{files.name_of(folder)} is a file, so nothing can be moved into it")


def staying_behind(move: Relocation) -> Iterator[str]:
    """What lies in the folders that move, and is not listed. A folder stands for all that it holds."""
    for root in move.roots:
        for folder, folders, names in os.walk(root):
            paths = [os.path.join(folder, each) for each in (*folders, *names)]
            yield from (each for each in paths if not move.exists(each))
            folders[:] = [each for each in folders if os.path.join(folder, each) in move.folders]
