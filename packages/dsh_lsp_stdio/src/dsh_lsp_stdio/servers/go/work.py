"""A copy of `go.work`. Go writes `go.work.sum` beside the file that it is given."""

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from dsh_lsp.kit.files import peek

_RELATIVE = re.compile(r"""//.*|(?<![^\s(>])(?:"(\.\.?(?:/[^"]*)?)"|(\.\.?(?:/[^\s")]*)?)(?![^\s)]))""")
_BARE_USE = re.compile(r"""(?ms)^(\s*use\s*\(.*?\)|\s*use\s[^\n]*)""")
_BARE_FOLDER = re.compile(r"""//.*|"([^"]*)"|(?<![^\s(])(?!use\b)([^\s()"]+)""")


def copy_of_work_file(original: str, folder: str) -> str | None:
    """None if there is no such file, or if its modules are vendored, which needs no sums."""
    text, home = peek(original), os.path.dirname(original)
    if text is None or os.path.isdir(os.path.join(home, "vendor")):
        return None

    def absolute(match: re.Match[str]) -> str:
        path = match[1] or match[2]
        return json.dumps(os.path.normpath(os.path.join(home, path)), ensure_ascii=False) if path else match[0]

    # After `use` every word is a folder. After `=>` only one that begins with a dot is.
    text = _RELATIVE.sub(absolute, _BARE_USE.sub(lambda use: _BARE_FOLDER.sub(absolute, use[0]), text))
    copy = Path(folder, "go.work")
    copy.write_text(text, "utf-8")
    with suppress(OSError):
        shutil.copyfile(f"{original}.sum", f"{copy}.sum")
    return str(copy)
