"""Writing a text anew from left to right, as rewrites of only those gaps that come out otherwise."""

from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.jobs.reshaping.style.measures import Ruler
from dsh_tool_lsp.states.manuscript import Rewrite


class Pen:
    def __init__(self, ruler: Ruler, start: int) -> None:
        self.rewrites: list[Rewrite] = []
        self._ruler, self._galley, self._formatter = ruler, ruler.galley, ruler.formatter
        self._done, self._waiting = start, ""
        self._column, self.indent = ruler.columns(self._galley.before(start)), self._galley.indent_at(start)
        self.base = self.indent
        """From which further lines are indented. It is deeper than the line's own after the `?` of a choice."""

    def fits(self, width: float) -> bool:
        return self._column + width <= self._formatter.width

    def sign(self, written: Span | None, otherwise: str) -> None:
        """A bracket or a comma, which the text may have already."""
        if written:
            self.keep(written)
        else:
            self.put(otherwise)

    def put(self, text: str) -> None:
        self._waiting += text
        self._column += len(text)

    def new_line(self, indent: str) -> None:
        self._waiting += f"\n{indent}"
        self._column, self.indent, self.base = self._ruler.columns(indent), indent, indent

    def keep(self, span: Span, old: str = "", new: str = "") -> None:
        """What was put since the last such span replaces what lies between the two. `old` and `new` are indents."""
        (start, end), text = span, self._galley.text
        if text[self._done : start].replace("\r\n", "\n") != self._waiting:
            self.rewrites.append(Rewrite(self._done, start, [self._waiting]))
        self._done, self._waiting = end, ""
        if text.find("\n", start, end) < 0:
            self._column += self._ruler.columns(text[start:end])
            return
        self._column = self._ruler.columns(self._galley.before(end))
        for line in self._galley.lines_in(start, end):
            self.indent = self._galley.indent_at(line)
            if old != new and self.indent.startswith(old) and text[line : self._galley.line_end(line)].strip():
                self.rewrites.append(Rewrite(line, line + len(old), [new]))
                self.indent = new + self.indent[len(old) :]
                if line == self._galley.line_start(end):
                    self._column += self._ruler.columns(new) - self._ruler.columns(old)
            self.base = self.indent
