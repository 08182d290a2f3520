"""Saving a patch, and the command that applies it and changes nothing else. All of it blocks.

`git apply` follows the user's settings for white space, writes each file anew, and converts it as a checkout would.
"""

import hashlib
import os
import stat
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.cache import DAY, Area, Life, draft_folder
from dsh_lsp.internal.git import GitFailed, rows_of, run_git
from dsh_lsp.internal.programs import command_line
from dsh_tool_lsp.states.patch import FilePatch, diff_of

_LIFE = Life(DAY)
_EXACTLY = ("--whitespace=nowarn", "--no-ignore-whitespace")
_CONVERSIONS = ("filter", "ident", "working-tree-encoding")
_TRUE = ("true", "yes", "on", "1", "")


class SavedPatch(NamedTuple):
    path: Path
    command: str
    is_plain: bool
    """Whether the command does no more than a pipe into `git apply` would."""


class _Restoring(NamedTuple):
    """A command that gives files back what they had."""

    program: str
    value: str


def save_patch(patches: Sequence[FilePatch], top: Path) -> SavedPatch:
    """It may raise `OSError`. No name of a file goes into the command."""
    text, restored = diff_of(patches, is_exact=True).encode(), defaultdict[_Restoring, list[str]](list)
    with draft_folder() as draft:
        (draft / "probe").touch()
        usual_mode = stat.S_IMODE((draft / "probe").stat().st_mode)
        for patch in (each for each in patches if not (each.is_created or each.deleted_mode)):
            for each in _restorings(top / patch.old_name, usual_mode):
                restored[each].append(f"./{patch.new_name}\0")
        lists = {f"{each.program}-{each.value}": os.fsencode("".join(names)) for each, names in restored.items()}
        with closing(Area("patch", hashlib.sha256(text + repr(lists).encode()).hexdigest(), _LIFE)) as area:
            for name, content in {"a.patch": text, **lists}.items():
                (draft / name).touch(0o600)
                (draft / name).write_bytes(content)
                os.replace(draft / name, area.path / name)
    is_converted = _would_git_convert(patches, top)
    # Given a folder that is no repository, git knows no attributes and none of the repository's settings.
    apart = [f"--git-dir={area.path}", "-c", "core.autocrlf=false"] if is_converted else []
    steps = [
        command_line(["cd", str(top)]),
        command_line(["git", *apart, "apply", *_EXACTLY, str(area.path / "a.patch")]),
    ]
    for each in sorted(restored, reverse=True):  # `chown` clears a set-user-ID bit, so it comes first
        listed = area.path / f"{each.program}-{each.value}"
        steps.append(f"{command_line(['xargs', '-0', *each])} <{command_line([str(listed)])}")
    return SavedPatch(area.path / "a.patch", " && ".join(steps), not (is_converted or restored))


def _restorings(path: Path, usual_mode: int) -> Iterator[_Restoring]:
    """The umask is the user's own word on whether the group may write, so that alone is left to it."""
    if sys.platform == "win32" or path.is_symlink():
        return
    status, is_root = path.stat(), os.geteuid() == 0
    owner = str(status.st_uid) if is_root and status.st_uid != 0 else ""
    is_usual_group = status.st_gid == os.getegid() == path.parent.stat().st_gid
    has_own_group = not is_usual_group and (is_root or status.st_gid in os.getgroups())
    if owner or has_own_group:
        yield _Restoring("chown", f"{owner}:{status.st_gid}")
    mode = stat.S_IMODE(status.st_mode)
    written = usual_mode | (usual_mode & 0o444) >> 2 if mode & stat.S_IXUSR else usual_mode
    is_kept = mode in (written, written | stat.S_IWGRP) and mode & stat.S_IROTH
    if owner or has_own_group or not is_kept:
        yield _Restoring("chmod", f"{mode:o}")


def _would_git_convert(patches: Sequence[FilePatch], top: Path) -> bool:
    """Whether git would take a file for another than it is, or write another."""
    settings, attributes = {}, defaultdict[str, dict[str, str]](dict)
    with suppress(GitFailed):  # with no repository, there are settings and no attributes
        rows = (row.partition("\n") for row in rows_of(run_git(top, ["config", "--list", "-z"])))
        settings = {key: value.lower() for key, _, value in rows}
        names = os.fsencode("".join(f"{each.old_name}\0{each.new_name}\0" for each in patches))
        found = rows_of(run_git(top, ["check-attr", "-z", "--stdin", "--all"], given=names))
        for name, attribute, value in zip(found[::3], found[1::3], found[2::3], strict=True):
            attributes[name][attribute] = value
    return any(
        _is_converted(each, top, settings, attributes[each.old_name] | attributes[each.new_name]) for each in patches
    )


def _is_converted(patch: FilePatch, top: Path, settings: Mapping[str, str], attributes: Mapping[str, str]) -> bool:
    if any(attributes.get(name, "unset") != "unset" for name in _CONVERSIONS):
        return True
    path = top / patch.old_name
    if patch.is_created or path.is_symlink():
        content, is_executable = b"", False
    else:
        content, is_executable = path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR)
    if os.name != "nt" and settings.get("core.filemode", "true") not in _TRUE and is_executable:
        return True
    if patch.binary and (b"\r" in content or settings.get("extensions.objectformat", "sha1") != "sha1"):
        return True
    by_default = "crlf" if os.name == "nt" else "lf"
    if settings.get("core.autocrlf", "false") in _TRUE:
        ending = "crlf"
    else:
        ending = settings.get("core.eol", by_default) if "text" in attributes else "lf"
    content += "".join(each.text for each in patch.lines if each.sign == "+").encode()
    return attributes.get("eol", ending) == "crlf" and b"\n" in content.replace(b"\r\n", b"")
