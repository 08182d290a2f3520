"""A source line as it is shown."""

from dsh_lsp.kit.text import index_of

WIDTH = 200


def excerpt(line: str, character: int) -> str:
    """The line without its indentation; of a long one, a window around a UTF-16 column."""
    if len(line) <= WIDTH or len(line.strip()) <= WIDTH:
        return line.strip()
    start = max(min(index_of(line, character) - WIDTH // 3, len(line) - WIDTH), 0)
    end = start + WIDTH
    return ("…" if line[:start].strip() else "") + line[start:end].strip() + ("…" if line[end:].strip() else "")
