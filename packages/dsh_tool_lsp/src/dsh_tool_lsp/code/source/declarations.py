"""From drafts to declarations: what each lies in, whose member it is, and how far its name reaches."""

from collections.abc import Hashable, Iterator

from dsh_lsp.kit.grid import Grid
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort, Span
from dsh_tool_lsp.code.source.drafts import SORTS, Draft, Drafts
from dsh_tool_lsp.code.source.tree import ParseTree

_CODE = (Sort.FUNCTION, Sort.SCOPE)
_HOLDERS = (Sort.TYPE, Sort.BLOCK)
_NO_MARKS = frozenset[str]()
_BODIES = ("class", "struct", "enum", "object", "shape")


def ancestors(declaration: Declaration | None) -> Iterator[Declaration]:
    """It, and all that it is written in."""
    while declaration:
        yield declaration
        declaration = declaration.parent


class Declarations:
    """Those of a file that touch one span, with all that they lie in."""

    def __init__(self, tree: ParseTree, span: Span, path: str, grid: Grid) -> None:
        self._tree, self._path, self._grid = tree, path, grid
        self._language = tree.language
        self._drafts = Drafts(tree, tree.declaring(span))
        self._conditions = self._drafts.spans["condition"] - self._drafts.spans["unconditional"]
        self.aliases = self._drafts.aliases
        self.all: list[Declaration] = []
        """The outermost first."""
        around: list[Declaration] = []
        for draft in self._drafts.outermost_first():
            while around and around[-1].extent[1] < draft.extent[1]:
                around.pop()
            parent = next((each for each in reversed(around) if _can_hold(each, draft)), None)
            if not _is_part_of(parent, draft):
                self.all.append(self._declaration(draft, parent))
                if is_listed(self.all[-1]) or self.all[-1].sort is Sort.SCOPE:
                    around.append(self.all[-1])

    def is_conditional(self, offset: int, scope: Span | None = None) -> bool:
        """For a local, only a condition inside its function counts."""
        after = scope[0] if scope else -1
        return any(after < start <= offset < end for start, end in self._conditions)

    def is_sound(self, offset: int) -> bool:
        if self._language.syntax.errors_are_local:
            return not self._lies_in("misread", offset)
        return not self._tree.root.has_error

    def _lies_in(self, capture: str, offset: int) -> bool:
        return any(start <= offset < end for start, end in self._drafts.spans[capture])

    def _declaration(self, draft: Draft, parent: Declaration | None) -> Declaration:
        language, (name, offset, qualifiers) = self._language, draft.name
        written = self._drafts.marks_of(draft)
        sort = Sort.FUNCTION if "function" in written else SORTS[draft.kind]
        parent = _true_parent(draft.kind, written, parent)
        owner = parent if parent and parent.sort in _HOLDERS and sort not in (Sort.SCOPE, Sort.PARAMETER) else None
        is_member = bool(name) and bool(owner or qualifiers) and sort is not Sort.NAMESPACE
        containers = (*_path_of(parent), *qualifiers)
        marks = self._marks(draft, sort, containers, is_member)
        scope = None
        if not is_member and language.syntax.is_local(sort, marks):
            scope = next((each.extent for each in ancestors(parent) if each.sort in _CODE), None)
        start, end = draft.extent
        declaration = Declaration(
            path=self._path,
            offset=offset,
            name=name,
            position=self._grid.position(offset),
            sort=sort,
            kind=_word_for(draft.kind, sort, marks, is_member),
            extent=draft.extent,
            lines=(self._grid.position(start).line, self._grid.position(max(end - 1, start)).line),
            containers=containers,
            parent=parent,
            owner=owner,
            is_member=is_member,
            scope=scope,
            bases=tuple(self._drafts.bases[draft.node].values()) if sort in _HOLDERS else (),
            parameters=self._drafts.parameters.get(offset) if name else None,
            marks=marks,
            conditional=self.is_conditional(offset, scope),
            sound=self.is_sound(offset) and "doubtful" not in marks,
            taker="" if name else self._drafts.takers.get(draft.node, ""),
        )
        return identified(declaration, language, self._tree.package)

    def _marks(self, draft: Draft, sort: Sort, containers: tuple[str, ...], is_member: bool) -> frozenset[str]:
        language, name, marks = self._language, draft.name.text, set(self._drafts.marks_of(draft))
        if is_member:
            marks.discard("private")
        if self._lies_in("private", draft.name.offset):
            marks.add("private")
        if draft.kind == "shape":
            marks.add("structural")
        bears_class_name = language.calling.constructors_bear_class_name and containers[-1:] == (name,)
        if is_member and sort is Sort.FUNCTION and (bears_class_name or name in language.calling.constructors):
            marks.add("constructor")
        return frozenset(sorted(marks)) if marks else _NO_MARKS


def identified(declaration: Declaration, language: Language, package: tuple[str, ...]) -> Declaration:
    """Give a new declaration its identity. That is all of it which depends on where its file lies."""
    home = _home(declaration, language, package)
    identity = home, declaration.containers, declaration.name, declaration.sort is Sort.TYPE
    object.__setattr__(declaration, "identity", identity)  # a copy would take as long as making it did
    return declaration


def _home(declaration: Declaration, language: Language, package: tuple[str, ...]) -> Hashable:
    """What must be equal, beside the qualified name, for two declarations to be one symbol."""
    path, parent = declaration.path, declaration.parent
    if declaration.scope:
        return path, declaration.scope
    if unnamed := next((each for each in ancestors(parent) if not each.name), None):
        return path, unnamed.extent
    traits = tuple(base.written for base in parent.bases) if parent and parent.kind == "extension" else ()
    return language.family, language.names.home(path, package, declaration.sort, declaration.marks), traits


def is_listed(declaration: Declaration) -> bool:
    """Whether it is more than a parameter or a local variable."""
    if declaration.sort is Sort.VARIABLE:
        return declaration.scope is None or "holder" in declaration.marks
    return declaration.sort not in (Sort.PARAMETER, Sort.SCOPE)


def is_prominent(declaration: Declaration) -> bool:
    """Whether it has a name, and is more than a key of some value."""
    if not declaration.name or declaration.sort is Sort.BLOCK:
        return False
    owner = declaration.owner
    if declaration.sort is Sort.VARIABLE and owner and not owner.name:
        holder = owner.parent
        return bool(holder and "holder" in holder.marks and holder.scope is None)
    return True


def _can_hold(parent: Declaration, draft: Draft) -> bool:
    """A variable, or a name for a type, holds only what has no name of its own."""
    if parent.sort is Sort.VARIABLE:
        return not draft.name.text
    if parent.kind == "type" and SORTS[draft.kind] is Sort.TYPE:
        return not draft.name.text
    return not (draft.name.text and parent.name and parent.extent == draft.extent)


def _is_part_of(parent: Declaration | None, draft: Draft) -> bool:
    """Whether a node with no name is only the body of a type, or the parameters of a function."""
    if parent is None or draft.name.text:
        return False
    if draft.kind == "signature":
        return parent.sort is Sort.FUNCTION and "prototype" not in parent.marks
    is_body = parent.kind == "type" or (parent.sort is Sort.TYPE and parent.extent[1] == draft.extent[1])
    return is_body and draft.kind in _BODIES


def _true_parent(kind: str, marks: set[str], parent: Declaration | None) -> Declaration | None:
    if kind == "macro":
        return None
    if kind == "field":  # a constructor declares it
        return next((each for each in ancestors(parent) if each.sort in _HOLDERS), parent)
    if "global" in marks:
        return next((each for each in ancestors(parent) if each.sort not in _CODE), None)
    return parent


def _path_of(parent: Declaration | None) -> tuple[str, ...]:
    if parent is None:
        return ()
    return (*parent.containers, parent.name) if parent.name else parent.containers


def _word_for(kind: str, sort: Sort, marks: frozenset[str], is_member: bool) -> str:
    if "constructor" in marks:
        return "constructor"
    if sort is Sort.FUNCTION and kind != "macro":
        return "method" if is_member else "function"
    if sort is Sort.VARIABLE:
        return "field" if is_member else "variable"
    return kind
