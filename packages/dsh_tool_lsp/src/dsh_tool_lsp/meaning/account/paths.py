"""Strings that are a path to a symbol, such as "pkg.mod.send" and "pkg.mod:send"."""

import re

from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.known import Subject

_PROSE = (".md", ".markdown", ".rst", ".txt", ".adoc", ".org", ".tex", ".po", ".pot", ".log", ".html", ".htm")
_BEFORE = re.compile(
    r"(?P<opening>\A|[^\w.:/\\#@-])(?:[\w./:\\@-]*?[./:\\@-])??(?P<qualifier>\w+)"
    r"(?:\.[a-z]{1,3}(?=[:#]))?(?:\.|::?|#|@|\\+)\Z"  # a file's extension may stand before a colon
)
_AFTER = re.compile(r"(?:(?:\.|::?|#|@)\w+)*(?:\(\))?(.?)", re.DOTALL)
_LONGEST = 200


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE)


def is_path(subject: Subject, place: Occurrence, *, in_code: bool) -> bool:
    """In code and in prose the path must be a whole string. In configuration it needs no quotes."""
    if not place.document.text.endswith((".", ":", "#", "@", "\\"), 0, place.start):
        return False
    before, after = _BEFORE.search(place.before(_LONGEST)), _AFTER.match(place.after(_LONGEST))
    if not before or not after:
        return False
    if subject.qualifiers is not None and before["qualifier"] not in subject.qualifiers:
        return False
    is_quoted = before["opening"] in ("'", '"') and after[1] == before["opening"]
    return is_quoted or not (in_code or is_prose(place.path) or after[1] == "(")
