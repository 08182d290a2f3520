"""Whether a string that holds a name may be a use of it. Programs look names up and evaluate expressions."""

import mimetypes
import re

from dsh_tool_lsp.code.languages.values import Passage

_LONGEST = 300
_OPERATOR_WORDS = re.compile(r"\b(?:and|or|not|in|of|is|as|if|else|let|new|typeof|await|asc|desc)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`""")
_TWO_WORDS = re.compile(r"[\w.!?] +[^\W\d]|\w[,:] +\w+ +\w")
_ENDS_AS_PROSE = re.compile(r"(?:\w[.!?]|[:=]|\s)\Z|\A\s")
_A_LABEL = re.compile(r"\s*[:=]\s*(?:%|\{|\$\{)")
_IN_A_FILE_NAME = re.compile(r"(?:/|\w-)\Z"), re.compile(r"/|-\w")
_EXTENSION = re.compile(r"\.\w+\Z")


def is_expression(passage: Passage) -> bool:
    """`"total"`, `"-total"`, `"cart.total"` and `"total() > 0"` are. A sentence, a label and a file's name are not."""
    if passage.end - passage.start > _LONGEST:
        return False
    before, after = passage.before, passage.text[passage.name_end : passage.end]
    whole = passage.text[passage.start : passage.end]
    if whole[0] in "'\"" and whole[-1] == whole[0]:  # some grammars give a string with its quotes
        before, after, whole = before[1:], after[:-1], whole[1:-1]
    if "\n" in whole or _ENDS_AS_PROSE.search(whole) or _A_LABEL.match(after):
        return False
    if _IN_A_FILE_NAME[0].search(before) or _IN_A_FILE_NAME[1].match(after):
        return False
    if _EXTENSION.fullmatch(after) and after.lower() in mimetypes.types_map:
        return False
    return not _TWO_WORDS.search(_OPERATOR_WORDS.sub("+", _QUOTED.sub("+", f"{before}name{after}")))
