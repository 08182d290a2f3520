"""The guarded reader: no server sees a file that it refuses."""

import errno
import os
from pathlib import Path

from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.workspace import is_inside, owner
from dsh_lsp.model.values import Source


def read_source(workspace: Path, name: str, language_id: str, limit: int, *, outside: bool = False) -> Source:
    """Read a file, named absolutely or relative to a resolved workspace."""

    def rejected(cause: str) -> LspError:
        return LspError(ErrorCode.SOURCE_REJECTED, f"cannot read {name}: {cause}")

    try:
        path = real_path(os.path.join(workspace, name), known=str(workspace))
        inside = is_inside(path, str(workspace))
        if not inside and not outside:
            raise rejected(f"it resolves to {path}, outside the workspace {workspace}")
        text = read_bytes(path, limit).decode("utf-8-sig")
    except FileNotFoundError:
        raise rejected(f"it does not exist; relative paths start at the workspace {workspace}") from None
    except OSError as error:
        cure = "; raise maxDocumentBytes in lsp.json" if error.errno == errno.EFBIG else ""
        raise rejected(f"{error.strerror}{cure}") from None
    except UnicodeDecodeError as error:
        line = len(split_lines(error.object[: error.start].decode()))
        byte = error.object[error.start]
        raise rejected(f"it is not UTF-8 (byte 0x{byte:02x} on line {line}); save it as UTF-8") from None
    except ValueError:
        raise rejected("the name holds a character that no path can") from None
    if "\0" in text[:4]:  # UTF-16 without a byte order mark decodes as UTF-8, every other character a NUL
        raise rejected("it is not UTF-8 text (it starts with a NUL byte, as UTF-16 does); save it as UTF-8")
    return Source(
        workspace=owner(workspace, path) if inside else workspace, path=Path(path), text=text, language_id=language_id
    )
