"""The projects' files that the user has accepted. Each is one small file in the user's folder, named by its path."""

import hashlib
import os
from pathlib import Path

from dsh_lsp.config.file import MAX_BYTES, read_config_file
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.files import peek, read_bytes
from dsh_lsp.kit.workspace import user_folder


def requires_trust(user_file: Path) -> bool:
    """`doctor` goes on after a faulty file, and must not then run what the user meant to guard against."""
    try:
        return (read_config_file(user_file) or {}).get("requireTrust", False) is not False
    except LspError:
        return "requireTrust" in (peek(user_file) or "").replace("\0", "")


def digest_of(path: Path) -> str | None:
    """A project with no file can be trusted too, for `init`. One whose file cannot be read cannot."""
    try:
        return hashlib.sha256(read_bytes(path, MAX_BYTES)).hexdigest()
    except OSError:
        return None if os.path.lexists(path) else "absent"


def is_trusted(path: Path) -> bool:
    digest = digest_of(path)
    return digest is not None and peek(_record(path)) == digest


def record_trust(path: Path, digest: str) -> None:
    try:
        _record(path).parent.mkdir(parents=True, exist_ok=True)
        _record(path).write_text(digest)
    except OSError as error:
        raise LspError(ErrorCode.CONFIG_INVALID, f"{_record(path)} cannot be written: {error.strerror}") from None


def _record(path: Path) -> Path:
    return user_folder() / "lsp-trusted" / hashlib.sha256(os.fsencode(path)).hexdigest()
