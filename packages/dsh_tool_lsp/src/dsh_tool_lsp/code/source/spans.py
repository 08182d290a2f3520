"""Whether one place of a text lies in another."""

from collections.abc import Iterable

from dsh_tool_lsp.code.languages.values import Span


def lies_in(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def is_in_any(offset: int, spans: Iterable[Span]) -> bool:
    return any(start <= offset < end for start, end in spans)
