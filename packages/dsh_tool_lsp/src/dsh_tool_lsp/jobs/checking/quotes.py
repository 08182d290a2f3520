"""A checker's message can quote a value from another file, as the type `"sk-…"` of a constant.

If that is a file which git ignores or which is made for secrets, the value is left out.
"""

import os
import re
from collections.abc import Collection, Iterable, Sequence

from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.index.index import EVERYTHING, Index
from dsh_tool_lsp.code.project.files import Files

_QUOTES = "\"'`"
_QUOTED = re.compile(rf"(?<=[{_QUOTES}])[^\s{_QUOTES}][^{_QUOTES}]{{3,}}(?=[{_QUOTES}]|\Z)")
_SHORTEST_PIECE, _LONGEST_PIECE = 10, 120
_WORD = re.compile(r"\w+")
# Secrets are written by hand, into small files near the top. Built output is neither.
_MAX_FILES, _MAX_FILE_BYTES, _MAX_BYTES = 2000, 256 << 10, 8 << 20


async def private_values(files: Files, index: Index, messages: Iterable[tuple[str, str]]) -> list[str]:
    """Those that some messages quote, the longest first. Each message comes with the path of its file."""

    def is_foreign(path: str, value: str) -> bool:
        return holds_secrets(path) or _as_written(value) not in files.document(path).text

    def foreign(_: object) -> set[str]:
        return {each for path, message in set(messages) for each in _QUOTED.findall(message) if is_foreign(path, each)}

    values = await in_thread(foreign)
    if not values:
        return []
    listed = await files.all()

    def is_private(path: str) -> bool:
        return holds_secrets(path) or (path not in listed and files.is_code(path))

    private = await (await files.feed()).files(is_private)
    found = await in_thread(lambda _: _strings_of(private, values))
    return sorted([each for each in found if not await _is_public(index, each)], key=len, reverse=True)


def without_values(message: str, values: Sequence[str]) -> str:
    for value in values:
        message = message.replace(value, "…")
    return message


def _as_written(value: str) -> str:
    """A checker cuts a long value short, and escapes it in its own way."""
    return value.removesuffix("...").removesuffix("…").partition("\\")[0] or value


def _strings_of(paths: Collection[str], values: Collection[str]) -> set[str]:
    """Those values with which a string of one of the files begins, or the value of a variable."""
    texts, size = [], 0
    for path in sorted(paths, key=lambda path: path.count(os.sep))[:_MAX_FILES]:
        texts.append(peek(path, _MAX_FILE_BYTES) or "")
        if (size := size + len(texts[-1])) > _MAX_BYTES:
            break
    text = "\n".join(texts)
    return {each for each in values if _as_written(each)[:_SHORTEST_PIECE] in text and _is_in(text, each)}


def _is_in(text: str, value: str) -> bool:
    """The source may have put a long one together from several strings."""
    written = _as_written(value)
    if any(sign + written in text for sign in f"{_QUOTES}="):
        return True
    beginnings = (written[:length] for length in range(_SHORTEST_PIECE, min(len(written), _LONGEST_PIECE)))
    quotes = [quote for quote in _QUOTES if quote + written[:_SHORTEST_PIECE] in text]
    return any(f"{quote}{each}{quote}" in text for each in beginnings for quote in quotes)


async def _is_public(index: Index, value: str) -> bool:
    """Whether one of the project's own files has it too, as it has a name from generated code."""
    if not (words := _WORD.findall(value)):
        return False
    documents = (await index.aside().writing([max(words, key=len)], EVERYTHING)).items
    return any(value in each.text and not holds_secrets(each.path) for each in documents)
