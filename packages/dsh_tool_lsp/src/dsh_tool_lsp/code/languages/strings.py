"""What a string says, in any language. Programs look names up, evaluate expressions and paste names together."""

import mimetypes
import re
from typing import NamedTuple

from dsh_tool_lsp.code.languages.values import Passage

_LONGEST = 300
_OPERATOR_WORDS = re.compile(r"\b(?:and|or|not|in|of|is|as|if|else|let|new|typeof|await|asc|desc)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`""")
_TWO_WORDS = re.compile(r"(?:\w|[\w)][.!?]+) +[^\W\d]|\w[,:] +\w+ +\w")
_ENDS_AS_PROSE = re.compile(r"(?:\w[.!?]|[:=]|\s)\Z|\A\s")
_A_LABEL = re.compile(r"\s*[:=]\s*(?:%|\{|\$\{)")
_IN_A_FILE_NAME = re.compile(r"(?:/|\w-)\Z"), re.compile(r"/|-\w")
_EXTENSION = re.compile(r"\.\w+\Z")
_EARLIER_IN_A_PATH = re.compile(
    r"(?P<opening>\A|[^\w.:/\\#@-])(?:[\w./:\\@-]*?[./:\\@-])??(?P<qualifier>\w+)"
    r"(?:\.[a-z]{1,3}(?=[:#]))?(?:\.|::?|#|@|\\+)\Z"  # a file's extension may stand before a colon
)
_LATER_IN_A_PATH = re.compile(r"(?:(?:\.|::?|#|@)\w+)*(?:\(\))?(.?)", re.DOTALL)
_FURTHER_PART = re.compile(r"[./]+[^\W_]")
_LONGEST_PATH = 200
_FOLDERS = re.compile(r"[\w./-]*\Z")
_FILE_NAME = re.compile(r"""(?<=[/"'<])[^/"'<>*?\n]++(?=/?["'>*?])""")
# A piece of a name beside a hole or a joint: "visit_{", "on" +, "get%s", "do_$", and in a macro `visit_##`.
_JOINT = r"(?:\+|\.\.|\.(?=\s*\$))"
_FIRST_PIECE = re.compile(
    rf"""["'`.](\w{{2,}})(?:[{{$]|#\{{|%[s(]|["'`]\s*{_JOINT})|\b(\w{{2,}})(?:\s*##|\$[{{\w])|\[<\s*(\w+)"""
)
_LAST_PIECE = re.compile(r"""(?:\}|%s|[+.]\s*["'`])(\w{2,})["'`]|##\s*(\w{2,})""")


class DottedPath(NamedTuple):
    """Such as `pkg.mod.send` and `pkg.mod:send`. Its `qualifier` stands just before the name that is asked about."""

    qualifier: str
    is_a_whole_string: bool
    is_called: bool


def path_around(text: str, start: int, end: int) -> DottedPath | None:
    if not text.endswith((".", ":", "#", "@", "\\"), 0, start):
        return None
    before = _EARLIER_IN_A_PATH.search(text[max(start - _LONGEST_PATH, 0) : start])
    after = _LATER_IN_A_PATH.match(text, end, end + _LONGEST_PATH)
    if not before or not after:
        return None
    is_quoted = before["opening"] in ("'", '"') and after[1] == before["opening"]
    return DottedPath(before["qualifier"], is_quoted, after[1] == "(")


def goes_on_with_a_name(text: str, end: int) -> bool:
    """Whether a path has a further part that is written out, as after the `plugins` of `plugins/mail`."""
    return bool(_FURTHER_PART.match(text, end))


def folders_before(text: str, start: int) -> str:
    """The `shop/` of `../shop/audit.py` and `<root>/shop/audit.py`, from where the file's name begins."""
    written = _FOLDERS.search(text, max(start - _LONGEST_PATH, 0), start)
    return written[0].lstrip("./") if written else ""


def file_names_in(text: str) -> list[str]:
    """All that may be the last file or folder of a path in quotes, and more."""
    return _FILE_NAME.findall(text)


def first_pieces_in(text: str) -> dict[str, int]:
    """What code may put at the start of a name that it pastes together, each with an offset at which it does."""
    return {each[each.lastindex or 0]: each.start(each.lastindex or 0) for each in _FIRST_PIECE.finditer(text)}


def last_pieces_in(text: str) -> dict[str, int]:
    return {each[each.lastindex or 0]: each.start(each.lastindex or 0) for each in _LAST_PIECE.finditer(text)}


def is_expression(passage: Passage) -> bool:
    """`"total"`, `"-total"`, `"cart.total"` and `"total() > 0"` are. A sentence, a label and a file's name are not."""
    if passage.end - passage.start > _LONGEST:
        return False
    before, after = passage.before, passage.text[passage.name_end : passage.end]
    whole = passage.text[passage.start : passage.end]
    if whole[0] in "'\"" and whole[-1] == whole[0]:  # some grammars give a string with its quotes
        before, after, whole = before[1:], after[:-1], whole[1:-1]
    if passage.name_end - passage.name_start == 1 and before.endswith(("\\", "%")):  # as in "\n" and "%d"
        return False
    if "\n" in whole or _ENDS_AS_PROSE.search(whole) or _A_LABEL.match(after):
        return False
    if _IN_A_FILE_NAME[0].search(before) or _IN_A_FILE_NAME[1].match(after):
        return False
    if _EXTENSION.fullmatch(after) and after.lower() in mimetypes.types_map:
        return False
    return not _TWO_WORDS.search(_OPERATOR_WORDS.sub("+", _QUOTED.sub("+", f"{before}name{after}")))
