"""Where `doctor` asks, in a language that it may not know."""

import re
from collections.abc import Iterator
from itertools import islice

from dsh_lsp import Lsp, LspError, Position, Source
from dsh_lsp.kit.grid import positions_of

_NOT_CODE = re.compile(
    r'(?s:""".*?"""|\'\'\'.*?\'\'\'|`[^`]*`|/\*.*?\*/|\[\[.*?\]\])|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|(?:#|//|--|;;).*'
    r"|(?m:^[ \t]*(?:package|import|using|namespace)\b.*)"
)
_DECLARED_OR_CALLED = re.compile(
    r"\b(?:def|class|func|fn|function|struct|const|let|var|type)[ \t]+(?=[A-Za-z_])"
    r"|\b(?=(?!(?:if|for|while|switch|return|sizeof|func|import|pub|derive)\b)[A-Za-z_]\w*\()"
)
_ANY_NAME = re.compile(r"\b(?=[^\W\d]\w)")
_MAX_FILES, _MAX_CHARACTERS = 5, 50_000


def questions(lsp: Lsp, files: list[str]) -> Iterator[tuple[Source, Position, bool]]:
    """Each with whether it is on a name in code. The likeliest come first, and any file gives at least one."""
    ranked = sorted(files, key=lambda path: (bool(re.search("test|bench|example|setup|config", path)), len(path)))
    sources = list(islice(_readable(lsp, ranked), 10 * _MAX_FILES))
    for pattern, each in ((_DECLARED_OR_CALLED, 1), (_ANY_NAME, 6)):
        asked = 0
        for source in sources:
            code = _NOT_CODE.sub(lambda match: " " * len(match[0]), source.text[:_MAX_CHARACTERS])
            offsets = [match.end() for match in islice(pattern.finditer(code), each)]
            yield from ((source, at, True) for at in positions_of(source.text, offsets))
            asked += bool(offsets)
            if asked == _MAX_FILES:
                break
    yield from ((source, Position(0, 0), False) for source in sources[:1])


def _readable(lsp: Lsp, files: list[str]) -> Iterator[Source]:
    for path in files:
        try:
            yield lsp.read(path)
        except LspError:
            continue
