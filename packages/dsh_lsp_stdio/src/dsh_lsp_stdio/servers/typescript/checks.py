"""What TypeScript's servers check, and what they do not."""

import re
from collections.abc import Iterable

from dsh_lsp import Source
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile

WHY_UNCHECKED = 'See `// @ts-nocheck` in the file, and "noCheck" in tsconfig.json'
RULES_OF_BREAKS = (
    *(Rule(code, "calls") for code in ("2554", "2555", "2349", "2351")),
    *(Rule(code, "members") for code in ("2339", "2551", "2305", "2724", "2614", "2459", "1192")),
    Rule("2307", "imports"),
    *(Rule(code, "names") for code in ("2304", "2552", "1002", "1005", "1109", "1128", "1161")),
)
_UNDEFINED_NAME = "dshLspUndefinedName();"
_ONLY_SYNTAX = "in {}, only the syntax is checked unless {}"


class TypeScriptChecks(Profile):
    def with_an_error(self, source: Source) -> str | None:
        text, has_types = source.text, not _only_syntax(source)
        if not source.path.name.endswith(".vue"):
            return f"{text}\n{_UNDEFINED_NAME}\n" if has_types else super().with_an_error(source)
        error = _UNDEFINED_NAME if has_types else self.traits.planted_error
        before, end_tag, after = text.rpartition("</script>")
        return f"{before}\n{error}\n{end_tag}{after}" if end_tag else f"{text}\n<script>\n{error}\n</script>\n"

    def remark_on_checks(self, exchange: Exchange, config: str | None, faults: Iterable[str]) -> None:
        """`faults` are those of the project's configuration. With one, the file is checked under other options."""
        if limit := _only_syntax(exchange.request.source):
            exchange.notes.append(limit)
        self.warn_of_faults(exchange, config, faults)

    def warn_of_faults(self, exchange: Exchange, config: str | None, faults: Iterable[str]) -> None:
        if fault := next(iter(faults), None):
            name = exchange.listed([config]) if config else "the project's configuration"
            text = f"{name} does not load as it is written, so problems may be missing: {' '.join(fault.split())[:300]}"
            self.faults_of_settings.add(text)
            exchange.warnings.append(text)


def _only_syntax(source: Source) -> str:
    path = source.path.name
    is_untyped_component = path.endswith(".vue") and not re.search(r"""\blang=["']?ts""", source.text)
    if is_untyped_component or path.endswith((".js", ".jsx", ".mjs", ".cjs")):
        return _ONLY_SYNTAX.format("JavaScript", '"checkJs" or `// @ts-check` is set')
    if path.endswith((".d.ts", ".d.mts", ".d.cts")):
        return _ONLY_SYNTAX.format("a declaration file", '"skipLibCheck" is off')
    return ""
