"""What TypeScript's servers check, and what they do not."""

from collections.abc import Iterable

from dsh_lsp import Source
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile

WHY_UNCHECKED = 'See `// @ts-nocheck` in the file, and "noCheck" in tsconfig.json'
_TYPED = (".ts", ".tsx", ".mts", ".cts")
_ONLY_SYNTAX = "in {}, only the syntax is checked unless {}"


class Checker(Profile):
    def planted_error(self, source: Source) -> str:
        if _only_syntax(str(source.path)) or not source.path.name.endswith(_TYPED):
            return super().planted_error(source)
        return "dshLspUndefinedName();"

    def remark_on_checks(self, exchange: Exchange, config: str | None, faults: Iterable[str]) -> None:
        """`faults` are those of the project's configuration. With one, the file is checked under other options."""
        if limit := _only_syntax(exchange.path):
            exchange.notes.append(limit)
        if fault := next(iter(faults), None):
            name = exchange.listed([config]) if config else "the project's configuration"
            exchange.warnings.append(
                f"{name} does not load as it is written, so problems may be missing: {' '.join(fault.split())[:300]}"
            )


def _only_syntax(path: str) -> str:
    if path.endswith((".js", ".jsx", ".mjs", ".cjs")):
        return _ONLY_SYNTAX.format("JavaScript", '"checkJs" or `// @ts-check` is set')
    if path.endswith((".d.ts", ".d.mts", ".d.cts")):
        return _ONLY_SYNTAX.format("a declaration file", '"skipLibCheck" is off')
    return ""
