"""What the user has trusted. Each record is one small file in `lsp-trusted`, named by the path that it is about.

Format 1 is the digest of a project's `lsp.json`, and trusts the project with all of that file while it is the same.
Format 2 is JSON. It trusts a project with some parts of its file, or all that lies below a folder.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.internal.repositories import in_main_worktree
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.files import peek, read_bytes, replace_text
from dsh_lsp.kit.workspace import project_file, user_folder

_MAX_FILE_BYTES = 1 << 20


class Trust(NamedTuple):
    """What one project has been given."""

    project: bool = False
    """Whether its own code may run."""
    whole_file: bool = False
    parts: frozenset[str] = frozenset()
    """The digests of the accepted parts of its `lsp.json`."""

    def accepts(self, part: object) -> bool:
        """`part` is a server's entry, or a key of `tool` with its value, as it is written."""
        return self.whole_file or _digest_of_part(part) in self.parts


FULL_TRUST = Trust(project=True, whole_file=True)


def parts_of(document: Mapping[str, Any]) -> Iterator[object]:
    """All that can be accepted of a project's file."""
    servers, tool = document.get("servers"), document.get("tool")
    yield from servers.values() if isinstance(servers, dict) else ()
    yield from tool.items() if isinstance(tool, dict) else ()


def trust_in(workspace: Path) -> Trust:
    names = _names_of(workspace)
    digests = list(filter(None, (peek(_file_record(name)) for name in names)))
    if trusted_folder_above(workspace) or (digests and digest_of(project_file(workspace)) in digests):
        return FULL_TRUST
    record = _read(_project_record(names[-1]))
    return Trust() if record is None else Trust(project=True, parts=frozenset(record["accepted"]))


def trusted_folder_above(workspace: Path) -> Path | None:
    folders = (folder for name in _names_of(workspace) for folder in (name, *name.parents))
    return next((folder for folder in folders if _read(_folder_record(folder)) is not None), None)


def trust_project(workspace: Path, parts: Iterable[object]) -> None:
    """What was accepted before stays so, since another worktree may have it."""
    name = _names_of(workspace)[-1]
    earlier = _read(_project_record(name)) or {"accepted": []}
    _write(_project_record(name), name, sorted({*earlier["accepted"], *map(_digest_of_part, parts)}))


def trust_folder(folder: Path) -> None:
    _write(_folder_record(folder), folder, [])


def remove_project(workspace: Path) -> bool:
    """Return whether there was a record."""
    return _remove(record for name in _names_of(workspace) for record in (_file_record(name), _project_record(name)))


def remove_folder(folder: Path) -> bool:
    return _remove([_folder_record(folder)])


def digest_of(path: Path) -> str | None:
    """None for a file that is there and cannot be read."""
    try:
        return hashlib.sha256(read_bytes(path, _MAX_FILE_BYTES)).hexdigest()
    except OSError:
        return None if os.path.lexists(path) else "absent"


def _names_of(workspace: Path) -> list[Path]:
    """The last is the one that a repository's worktrees share."""
    return list(dict.fromkeys([workspace, in_main_worktree(workspace)]))


def _digest_of_part(part: object) -> str:
    return hashlib.sha256(json.dumps(part, sort_keys=True).encode()).hexdigest()


def _record(path: Path, ending: str) -> Path:
    return user_folder() / "lsp-trusted" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()}{ending}"


def _file_record(workspace: Path) -> Path:
    return _record(project_file(workspace), "")


def _project_record(workspace: Path) -> Path:
    return _record(workspace, ".project.json")


def _folder_record(folder: Path) -> Path:
    return _record(folder, ".folder.json")


def _read(record: Path) -> dict[str, Any] | None:
    """A damaged record trusts nothing."""
    try:
        content = json.loads(read_bytes(record, 16 * _MAX_FILE_BYTES))
        return dict(content) if all(isinstance(each, str) for each in content["accepted"]) else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _write(record: Path, about: Path, accepted: list[str]) -> None:
    try:
        replace_text(record, json.dumps({"format": 2, "path": str(about), "accepted": accepted}, indent=2))
    except OSError as error:
        raise LspError(ErrorCode.CONFIG_INVALID, f"{record} cannot be written: {error.strerror}") from None


def _remove(records: Iterable[Path]) -> bool:
    found = [record for record in records if record.exists()]
    for record in found:
        try:
            record.unlink()
        except OSError as error:
            raise LspError(ErrorCode.CONFIG_INVALID, f"{record} cannot be removed: {error.strerror}") from None
    return bool(found)
