"""Lines, UTF-16 columns and words, counted the same way by every distribution."""

import re
from collections.abc import Iterator
from itertools import groupby

LINE_BREAK = re.compile(r"\r\n?|\n")
# Control characters but the tab, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def line_of(text: str, number: int) -> str:
    """One line, counted from zero, without splitting what follows it. Past the end it is empty."""
    lines = split_lines(text) if "\r" in text else text.split("\n", number + 1)
    return lines[number] if number < len(lines) else ""


def split_lines(text: str) -> list[str]:
    """Split where LSP does; `str.splitlines` also splits at form feeds and more."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def index_of(line: str, character: int) -> int:
    """The index of the code point that holds a UTF-16 column, or the line's length past its end."""
    if line.isascii():
        return min(character, len(line))
    units = line[:character].encode("utf-16-le", "replace")[: 2 * character]
    return len(units.decode("utf-16-le", "ignore"))


def is_word(character: str) -> bool:
    r"""Whether a character can be part of an identifier. Unlike `\w`, this takes combining marks and `$`."""
    return character == "$" or (character != "" and f"a{character}".isidentifier())


def words(line: str) -> Iterator[tuple[int, str]]:
    """Each identifier of a line, after its index."""
    index = 0
    for in_word, characters in groupby(line, is_word):
        run = "".join(characters)
        if in_word and not run[0].isdigit():
            yield index, run
        index += len(run)


def word_at(line: str, character: int) -> str:
    """The identifier under a UTF-16 column, or the empty string."""
    start = index_of(line, character)
    if line[start : start + 1] == "#":  # a private member of JavaScript
        start += 1
    end = start
    while is_word(line[end : end + 1]):
        end += 1
    while 0 < start < end and is_word(line[start - 1]):
        start -= 1
    return "" if line[start : start + 1].isdigit() else line[start:end]


def find_word(text: str, word: str) -> Iterator[int]:
    """The indexes at which `word` stands whole. An empty one stands nowhere."""
    if not word:
        return
    bounded_left, bounded_right = is_word(word[0]), is_word(word[-1])
    index = text.find(word)
    while index >= 0:
        end = index + len(word)
        joined_left = bounded_left and index > 0 and is_word(text[index - 1])
        if not joined_left and not (bounded_right and is_word(text[end : end + 1])):
            yield index
        index = text.find(word, index + 1)


def printable(text: str) -> str:
    """Escape whatever could end a line, drive a terminal or fail to encode."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
