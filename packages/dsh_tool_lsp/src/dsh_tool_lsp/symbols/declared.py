"""A declaration as the tool shows it, from a server's symbol or from the syntax alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_lsp import Position, Symbol
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import find_word
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.syntax.grammars import CPP, grammar_of
from dsh_tool_lsp.syntax.roles import Role, role_at

_FUNCTIONS = ("function", "method", "constructor", "operator")
_TYPES = ("class", "interface", "struct", "enum")
_IMPL = re.compile(r"(?:unsafe )?impl\b(?:.* for )?")
_BRACKETED = re.compile(r"<[^<>]*>|\[[^][]*\]|(?<=[\w>\]])\s*\([^()]*\)")
_PART = re.compile(r"operator\b.*|[#~]?[\w$]+(?:-\w+)*[?!]?")
_SELF = ("self.", "this.", "cls.")
_MAX_PARSED_CHARACTERS = 2 << 20


class Declared(NamedTuple):
    """`lines` count from zero."""

    path: str
    position: Position
    name: str
    containers: tuple[str, ...]
    kind: str
    lines: tuple[int, int]
    role: Role

    @property
    def qualified(self) -> str:
        return ".".join((*self.containers, self.name))

    @property
    def key(self) -> tuple[str, int, int]:
        return self.path, self.position.line, self.position.character

    def place(self, job: Job) -> Place:
        first, last = self.lines[0] + 1, self.lines[1] + 1
        fields = ("kind", self.kind), ("name", self.qualified), ("start_line", first), ("end_line", last)
        text = f"{self.kind} {self.qualified[:300]} (lines {first}-{last})"
        return Place(
            job.namer.of_path(self.path), self.position.line + 1, self.position.character + 1, text=text, fields=fields
        )


class Document:
    """One file's text, positions and syntax. Making and using one block."""

    def __init__(self, job: Job, path: str, text: str, language: str) -> None:
        self.path, self.text, self.grid = path, text, Grid(text)
        grammar = grammar_of(language, path) if len(text) <= _MAX_PARSED_CHARACTERS else None
        self.tree = job.trees.of(text, grammar) if grammar else None

    def role(self, start: int, end: int) -> Role:
        return role_at(self.tree, start, end) if self.tree else Role()

    def written(
        self, names: re.Pattern[str], *, imports: bool = False, span: tuple[int, int] | None = None
    ) -> Iterator[Declared]:
        """The declarations that the syntax shows among the matches of a pattern."""
        for match in names.finditer(self.text, *span or ()) if self.tree else ():
            role = self.role(*match.span())
            containers = role.containers
            if role.owner and role.accessed and self.text.endswith(_SELF, 0, match.start()):
                containers = (
                    (*containers[: containers.index(role.owner.name)], role.owner.name) if role.owner.name else ()
                )
            elif not (imports and role.imported) and (
                not role.declares or (role.is_local and role.declares in ("variable", "parameter"))
            ):
                continue
            member = {"function": "method", "type": "class"}.get(role.declares, "field")
            kind = member if role.owner or role.declares == "type" else role.declares or "import"
            at = self.grid.position(match.start())
            yield Declared(self.path, at, match[0], containers, kind, role.lines or (at.line, at.line), role)

    def outline(self, symbols: Sequence[Symbol]) -> list[Declared]:
        """A server's symbols in file order, each on its name, without locals, imports and what has no name."""
        found: dict[tuple[str, int, int], Declared] = {}
        latest: dict[tuple[str, ...], tuple[Symbol, tuple[str, ...]]] = {}
        for symbol in symbols:
            parent, above = latest.get(tuple(symbol.containers), (None, ()))
            is_c = self.tree is not None and self.tree.grammar is CPP
            parts = [] if is_c and symbol.kind == "null" else _parts(symbol.name)  # clangd's use of a macro
            start = self._name_in(symbol, parts[-1]) if parts else None
            if parent is None:
                above = tuple(part for name in symbol.containers for part in _parts(name))
            latest[*symbol.containers, symbol.name] = entry = symbol, above if start is None else (*above, *parts)
            if symbol.extent == symbol.location.range and symbol.name not in symbol.containers:
                latest[symbol.name,] = entry  # a flat list names only the innermost container
            if start is None or _IMPL.match(symbol.name):
                continue
            role = self.role(start, start + len(parts[-1]))
            if role.imported or role.reserved or _is_local(symbol, parent, role):
                continue
            first, last = symbol.extent.start.line, symbol.extent.end.line
            last -= last > first and not symbol.extent.end.character
            containers = (*above, *parts[:-1])
            if symbol.extent == symbol.location.range and role.lines:  # a flat list gives less than the syntax
                (first, last), containers = role.lines, role.containers if role.declares else containers
            kind = "macro" if is_c and symbol.kind == "string" else symbol.kind  # LSP has no such kind
            declared = Declared(self.path, self.grid.position(start), parts[-1], containers, kind, (first, last), role)
            found.setdefault(declared.key, declared)
        return [found[key] for key in sorted(found)]

    def _name_in(self, symbol: Symbol, name: str) -> int | None:
        for span in (symbol.location.range, symbol.extent):
            start = self.grid.offset(span.start)
            piece = self.text[start : max(self.grid.offset(span.end), start + len(name))][:5000]
            offsets = [start + offset for offset in find_word(piece, name)][:8] or [start] * piece.startswith(
                "operator"
            )
            if offsets:
                return next((at for at in offsets if self.role(at, at + len(name)).declares), offsets[0])
        return None


def _parts(name: str) -> list[str]:
    """`(*Cart).Total`, `Cart::total`, `total(int)` and `impl Shape for Cart<T>`, as their names."""
    if name.endswith(" callback") or name.startswith(("<", "(anonymous", "[")):
        return []
    head, operator, symbol = (
        _IMPL.sub("", name).partition("operator") if re.search(r"\boperator\W", name) else (_IMPL.sub("", name), "", "")
    )
    removed = 1
    while removed:
        head, removed = _BRACKETED.subn("", head)
    parts = _PART.findall(re.sub(r"^(get|set|&(mut )?) |^\((get|set)\) ", "", head).partition(" : ")[0])
    return [*parts, operator + symbol] if operator else parts


def _is_local(symbol: Symbol, parent: Symbol | None, role: Role) -> bool:
    if symbol.kind in _TYPES or (symbol.kind in _FUNCTIONS and not (role.is_local and role.declares == "variable")):
        return False
    if parent and parent.kind in _TYPES:
        return False
    return (
        bool(role.scope and not role.owner)
        or role.declares == "parameter"
        or bool(parent and parent.kind in _FUNCTIONS)
    )
