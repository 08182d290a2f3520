"""Hover text: one Markdown text that is safe to print, cut to size."""

import re
from collections.abc import Iterable

from attrs import frozen

from dsh_lsp import HoverPart
from dsh_lsp.kit.text import split_lines
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.render.body import Body, Shown, Silence, quoted

_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")
_CUT = "… (cut at maxResultChars)"
_NO_HOVER = Silence("No hover information.", "No hover information was found in what could be seen.")


@frozen
class Markdown(Body):
    text: str

    def shown(self, offset: int, options: Options, room: int) -> Shown:
        text = _fit(self.text, room)
        return Shown([text], {"hover": text or None}, silence=None if text else _NO_HOVER)


def markdown_of(parts: Iterable[HoverPart]) -> str:
    blocks = []
    for part in parts:
        text = "\n".join(split_lines(part.text)).strip("\n").rstrip()
        if text and part.language is not None:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            language = re.sub(r"[\s`]", "", part.language)[:40]
            text = f"{fence}{language}\n{text}\n{fence}"
        if text:
            blocks.append(text)
    return "\n\n".join(blocks)


def _fit(markdown: str, room: int) -> str:
    """Hover text that is safe to print, fits in `room` characters, and leaves no code fence open."""
    text = "\n".join(map(quoted, markdown[: max(room, 0) + 1].split("\n")))
    if len(whole := text + _closing(text)) <= room:
        return whole
    end = room - len(_CUT) - 1
    while end > 0 and len(kept := text[:end].rstrip() + _closing(text[:end].rstrip())) > room - len(_CUT) - 1:
        end -= len(kept) - (room - len(_CUT) - 1)
    return f"{kept}\n{_CUT}" if end > 0 else _CUT if markdown else ""


def _closing(text: str) -> str:
    """The line that closes the fence that `text` leaves open, if it does."""
    fence = ""
    for match in filter(None, map(_FENCE.fullmatch, text.split("\n"))):
        if not fence:
            fence = match[1]
        elif match[1].startswith(fence) and not match[2].strip():
            fence = ""
    return fence and f"\n{fence}"
