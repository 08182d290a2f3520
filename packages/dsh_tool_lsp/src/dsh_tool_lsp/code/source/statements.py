"""A file's statements, as a refactoring reads them. docs/languages.md lists the captures. All of it blocks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tree_sitter import Node

from dsh_tool_lsp.code.languages.statements import Taken, Taking
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.facts import windows
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.tree import span_of

Match = dict[str, Span]


class ImportItem(NamedTuple):
    taken: Taken
    span: Span
    bound: str
    """The name that it gives to the file. Empty if it gives none."""
    name_span: Span
    """Of the name that it takes, else of its module."""


class ImportStatement(NamedTuple):
    """Where the language has one statement for many modules in brackets, each module is one of these."""

    span: Span
    module: str
    module_span: Span
    items: Sequence[ImportItem]
    """None for an import that only loads its module."""
    is_at_top: bool
    """Whether it stands in no block."""
    is_for_types: bool
    is_passed_on: bool
    is_by_call: bool
    guard: str
    """The condition that makes it one for type checkers alone, if it stands under one."""


class Listed(NamedTuple):
    """An entry of a list of what the file offers."""

    name: str
    alias: str
    span: Span
    name_span: Span


class StatementMarks:
    """The matches of `statements.scm` in one text. It holds no tree, as it lasts as long as its document."""

    def __init__(self, document: Document) -> None:
        found: dict[tuple[tuple[str, Span], ...], None] = {}
        self.imports: list[ImportStatement] | None = None
        self.tops: list[Span] = []
        """The statements at the top of the file, without comments."""
        if document.has_syntax:
            tree = document.tree()
            self.tops = [span_of(each) for each in tree.root.named_children if not each.is_extra]
            for window in windows(0, len(document.text)):
                for captures in tree.matches(window, "statements.scm"):
                    if not _is_a_comment(captures.get("part")):
                        found[tuple((name, span_of(nodes[0])) for name, nodes in captures.items())] = None
        self._spans: dict[str, list[Span]] = {}
        self._matches = defaultdict[str, list[Match]](list)
        for match in map(dict, found):
            for name in match:
                self._matches[name].append(match)

    def having(self, capture: str) -> Sequence[Match]:
        return self._matches.get(capture, ())

    def spans(self, capture: str) -> list[Span]:
        if capture not in self._spans:
            self._spans[capture] = sorted({each[capture] for each in self.having(capture)})
        return self._spans[capture]

    @property
    def head(self) -> list[Span]:
        """The statements that must stay before the imports."""
        return [*self.spans("preamble"), *self.spans("opening")]

    def around(self, capture: str, offset: int) -> list[Span]:
        """The outermost first."""
        return [each for each in self.spans(capture) if each[0] <= offset < each[1]]

    def top_around(self, offset: int) -> Span | None:
        return next((each for each in self.tops if each[0] <= offset < each[1]), None)


def _is_a_comment(nodes: Sequence[Node] | None) -> bool:
    return bool(nodes and nodes[0].is_extra)


_MARKS = WeakKeyDictionary[Document, StatementMarks]()


def marks_of(document: Document) -> StatementMarks:
    if document not in _MARKS:
        _MARKS[document] = StatementMarks(document)
    return _MARKS[document]


def import_statements(document: Document) -> list[ImportStatement]:
    """In their order, at any depth."""
    marks = marks_of(document)
    if marks.imports is None:
        marks.imports = _import_statements(document, marks)
    return marks.imports


def import_items(document: Document) -> list[ImportItem]:
    """Those of all its imports."""
    return [item for each in import_statements(document) for item in each.items]


def _import_statements(document: Document, marks: StatementMarks) -> list[ImportStatement]:
    modules: dict[Span, Span] = {}
    for match in marks.having("import"):
        modules[match["import"]] = min(match["module"], modules.get(match["import"], match["module"]))
    takings = {match[how.value]: (how, match) for how in Taking for match in _fullest_last(marks.having(how.value))}
    for_types, passed_on, by_call = (set(marks.spans(each)) for each in ("for.types", "passed.on", "by.call"))
    statements = []
    for span, module in sorted(modules.items()):
        guard = next((each["guard"] for each in marks.having("guard") if lies_in(span, each["guarded"])), None)
        is_for_types, items = span in for_types or guard is not None, []
        for at in sorted(each for each in takings if lies_in(each, span)):
            how, match = takings[at]
            name, alias = (_text(document, match.get(each)) for each in ("name", "alias"))
            own = match.get("module", module)
            taken = Taken(_text(document, own), name, alias, how, is_for_types or at in for_types, span in passed_on)
            bound = "" if taken.is_passed_on else document.language.statements.bound_by(taken)
            items.append(ImportItem(taken, at, bound, match.get("name", own)))
        statements.append(
            ImportStatement(
                span=span,
                module=_text(document, module),
                module_span=module,
                items=items,
                is_at_top=block_around(document, span[0]) is None,
                is_for_types=is_for_types,
                is_passed_on=span in passed_on,
                is_by_call=span in by_call,
                guard=_text(document, guard),
            )
        )
    return statements


def _fullest_last(matches: Sequence[Match]) -> list[Match]:
    return sorted(matches, key=len)


def block_around(document: Document, offset: int) -> Span | None:
    """The innermost one."""
    marks = marks_of(document)
    return max((span for each in ("block", "function.body") for span in marks.around(each, offset)), default=None)


def listed_exports(document: Document) -> list[Listed]:
    entries = {match["listed"]: match for match in _fullest_last(marks_of(document).having("listed"))}
    return [
        Listed(_text(document, match["name"]), _text(document, match.get("alias")), span, match["name"])
        for span, match in sorted(entries.items())
    ]


def _text(document: Document, span: Span | None) -> str:
    return document.text[slice(*span)] if span else ""
