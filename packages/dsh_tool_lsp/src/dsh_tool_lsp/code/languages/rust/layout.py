"""Rust as rustfmt lays it out."""

import re
from collections.abc import Sequence

from dsh_tool_lsp.code.languages.layout import FormatterSettings, ListedName, Rank, Sortable, Sorter, Styling
from dsh_tool_lsp.code.languages.preferences import folders_with_settings, preferred, toml_preferences
from dsh_tool_lsp.code.languages.premises import Premises

_FIRST = ("self", "super", "crate")
_LAST = ("*", "{")


class _Rustfmt(Sorter):
    """Before the edition of 2024, modules came before types, and those before constants."""

    def __init__(self, *, by_case: bool) -> None:
        self._by_case = by_case

    def rank(self, statement: Sortable) -> Rank:
        return tuple(map(self._rank_of_part, re.findall(r"\w+|[*{]", statement.module)))

    def rank_of_name(self, listed: ListedName) -> Rank:
        return self.rank(Sortable(listed.text, (), ""))

    def _rank_of_part(self, part: str) -> Rank:
        if part in _FIRST:
            return 0, _FIRST.index(part)
        if part in _LAST:
            return 2, _LAST.index(part)
        return 1, part[0].isupper() + part.isupper() if self._by_case else 0, part


class RustLayout(Styling):
    def formatter(self, path: str, premises: Premises) -> FormatterSettings:
        texts = (premises.read(each, "*rustfmt.toml") for each in folders_with_settings(path, premises))
        text = next(filter(None, texts), "")
        settings = toml_preferences(text)
        width, tab_width = preferred(settings, "max_width", 100), preferred(settings, "tab_spaces", 4)
        is_wide = preferred(settings, "use_small_heuristics", "").lower() in ("max", "off")
        return FormatterSettings(
            width,
            is_set=bool(text),
            indent="\t" if settings.get("hard_tabs") else " " * tab_width,
            tab_width=tab_width,
            narrow_width=preferred(settings, "fn_call_width", width if is_wide else max(width, 100) * 6 // 10),
        )

    def sorters(self, path: str, premises: Premises, arriving: Sequence[str]) -> Sequence[Sorter]:
        return _Rustfmt(by_case=True), _Rustfmt(by_case=False)
