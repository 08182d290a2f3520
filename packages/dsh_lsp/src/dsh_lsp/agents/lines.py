"""Appending lines to a text, so that taking them out again gives back every byte."""


def is_blank(text: str) -> bool:
    return not text.strip("\ufeff \t\r\n")


def line_break_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def with_lines(text: str, lines: str) -> str:
    """A text whose last line has no line break still ends without one."""
    newline = line_break_of(text)
    lines = lines.replace("\n", newline)
    return text + lines if not text or text.endswith("\n") else text + newline + lines.removesuffix(newline)


def without_lines(text: str, start: int, end: int) -> str:
    """`start` is at the start of a line, and `end` at the start of another or at the end of the text."""
    before = text[:start]
    if not text.endswith("\n", 0, end):
        before = before.removesuffix(line_break_of(text))
    return before + text[end:]
