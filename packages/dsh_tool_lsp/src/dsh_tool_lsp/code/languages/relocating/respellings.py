"""Putting lines into a sheet, and cutting parts out of it."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from dsh_tool_lsp.code.languages.lines import indent_at, line_end, line_start, next_line
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, line_after


def put_below(sheet: Sheet, statement: Snippet, lines: Iterable[str]) -> Respelling:
    """New lines after a statement's own, indented as that is."""
    indentation, end = indent_at(sheet.text, statement.start), line_end(sheet.text, statement.end)
    return Respelling(end, end, "".join(f"\n{indentation}{each}" for each in lines))


def cut_out(sheet: Sheet, start: int, end: int) -> Respelling:
    """With its whole lines, if it has them to itself."""
    text = sheet.text
    first, last = line_start(text, start), line_end(text, end)
    if text[first:start].strip() or text[end:last].strip():
        return Respelling(start, end + len(text[end:last]) - len(text[end:last].lstrip()), "")
    return Respelling(first, next_line(text, last), "")


def cut_from_list(sheet: Sheet, items: Sequence[Snippet], dropped: Collection[Snippet]) -> Iterator[Respelling]:
    """Some items with their commas. At least one must stay."""
    text, last_kept = sheet.text, max(each for each in items if each not in dropped)
    for item in (each for each in items if each in dropped):
        rest = line_after(sheet, item)
        if rest.lstrip().startswith(",") and (item < last_kept or rest.strip() == ","):
            cut = cut_out(sheet, item.start, item.end + rest.index(",") + 1)
            is_in_a_line = item > last_kept and not text.endswith("\n", 0, cut.start)
            if not is_in_a_line:
                yield cut
                continue
        earlier = items[items.index(item) - 1]
        if item is items[0] or text[earlier.end : item.start].strip() != ",":
            yield cut_out(sheet, item.start, item.end + (rest.index(",") + 1 if rest.lstrip().startswith(",") else 0))
        else:
            yield Respelling(earlier.end, item.end, "")
