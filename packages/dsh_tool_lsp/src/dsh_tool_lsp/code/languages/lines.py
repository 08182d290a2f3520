"""The lines around an offset of a text. Only a line feed ends one here."""


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    """Before its end of line."""
    end = text.find("\n", offset)
    if end < 0:
        return len(text)
    return end - 1 if end > offset and text[end - 1] == "\r" else end


def next_line(text: str, offset: int) -> int:
    """Where it starts, or the end of the text."""
    return text.find("\n", offset) + 1 or len(text)


def indent_at(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : line_end(text, offset)]
    return line[: len(line) - len(line.lstrip())]


def begins_its_line(text: str, offset: int) -> bool:
    return not text[line_start(text, offset) : offset].strip()


def comma_like(text: str, item: int) -> str:
    """What parts a new item of a list from the one at an offset, with a line break if that has its own line."""
    return f",\n{indent_at(text, item)}" if begins_its_line(text, item) else ", "


def blank_lines_before(text: str, start: int) -> int:
    """From the start of a line: where the blank ones before it start."""
    while start and not text[(earlier := line_start(text, start - 1)) : start].strip():
        start = earlier
    return start


def blank_lines_after(text: str, start: int) -> int:
    """From the start of a line: where the first one starts that is not blank."""
    while start < len(text) and not text[start : (later := next_line(text, start))].strip():
        start = later
    return start
