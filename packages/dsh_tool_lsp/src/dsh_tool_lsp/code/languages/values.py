"""What the syntax says of a name, in words that hold for every language."""

from collections.abc import Hashable
from enum import Enum, auto
from typing import Literal, NamedTuple

from attrs import field, frozen

from dsh_lsp import Position

Span = tuple[int, int]


class Sort(Enum):
    TYPE = auto()
    FUNCTION = auto()
    VARIABLE = auto()
    PARAMETER = auto()
    NAMESPACE = auto()
    BLOCK = auto()
    """It holds members and declares no name: an object literal, or a block that adds methods to a type."""
    SCOPE = auto()
    """It only keeps variables to itself."""


class Base(NamedTuple):
    """A type that a class names in its head. `written` has its qualifiers and type arguments too."""

    name: str
    offset: int
    written: str


@frozen(order=True)
class Declaration:
    """Offsets index the file's text, and lines count from zero. Two compare by where they are written."""

    path: str
    offset: int
    name: str
    """Empty for a function or a class that has none."""
    position: Position = field(eq=False)
    sort: Sort = field(eq=False)
    kind: str = field(eq=False)
    """The word that is printed for it."""
    extent: tuple[int, int] = field(eq=False)
    lines: tuple[int, int] = field(eq=False)
    containers: tuple[str, ...] = field(eq=False, default=())
    parent: "Declaration | None" = field(eq=False, default=None, repr=False)
    """The innermost declaration that it is written in."""
    owner: "Declaration | None" = field(eq=False, default=None, repr=False)
    """The class that it is a member of, if it is written inside that class."""
    is_member: bool = field(eq=False, default=False)
    scope: tuple[int, int] | None = field(eq=False, default=None)
    """For a local name, the offsets between which it can be written."""
    bases: tuple[Base, ...] = field(eq=False, default=())
    parameters: tuple[str, ...] | None = field(eq=False, default=None)
    """As they are written. In a language with overloads, only their types."""
    marks: frozenset[str] = field(eq=False, default=frozenset())
    """What the language's query says of it with `@is.MARK`."""
    conditional: bool = field(eq=False, default=False)
    sound: bool = field(eq=False, default=True)
    """Whether the code around it parsed."""
    identity: tuple[Hashable, ...] = field(eq=False, default=(), repr=False)
    """Equal for all the declarations of one qualified name: overloads, a stub, a prototype, one for each platform."""
    taker: str = field(eq=False, default="")
    """For a function with no name, the function that it is passed to."""
    table: str = field(eq=False, default="")
    """For a class that a comment declares, the variable that holds its members."""

    @property
    def qualified(self) -> str:
        return ".".join(filter(None, (*self.containers, self.name)))

    @property
    def is_constructor(self) -> bool:
        return "constructor" in self.marks

    def is_beside(self, other: "Declaration") -> bool:
        """Whether the two would be one qualified name, if they were called alike."""
        return self.identity[:2] == other.identity[:2]

    def holds(self, path: str, offset: int) -> bool:
        return path == self.path and self.extent[0] <= offset < self.extent[1]


class Head(NamedTuple):
    """All of a declaration but its bodies: what other code can rest on."""

    text: str = ""
    """Without comments and white space."""
    modifiers: frozenset[str] = frozenset()
    """What the language's query says of it with `@modifier.NAME`."""
    has_body: bool = False
    required: int = 0
    """How many of its parameters a call must give. Zero also where the language's query does not say."""


class Alias(NamedTuple):
    """A further name that is given to a symbol: by an import for one file or for all, or by an assignment."""

    name: str
    offset: int
    how: str


TextKind = Literal["", "a comment", "a string", "a document"]


class Role(NamedTuple):
    """The part that a name plays at one place. Unless it is `sound`, a false field means only "not known"."""

    sound: bool = False
    text: TextKind = ""
    """What it stands in, if that is not code."""
    embedded: bool = False
    """Whether it is code inside a comment or a string, as in a doc test."""
    key: Literal["", "name", "index"] = ""
    """For a string that is just the name: whether code takes it for a name, or looks it up in something."""
    in_expression: bool = False
    """For a string: whether it is the name, or holds it in an expression or a path, and is no sentence."""
    in_lookup: bool = False
    """Whether it is a part of a longer word that is taken apart, as `surname` of `reader__surname=`."""
    in_documentation: bool = False
    """For a string: whether it stands for a comment."""
    in_exports: bool = False
    """Whether it lies in a list of what its module offers."""
    guest: str = ""
    """In a file that mixes languages, the family of the language at this place, if that is known."""
    reserved: bool = False
    declaration: Declaration | None = None
    inside: Declaration | None = None
    """The innermost declaration around it."""
    member: bool = False
    """Whether it follows a receiver or a qualifier, or is the name of a field in a literal or a pattern."""
    dotted: bool = False
    """Whether one of the language's `member_signs` stands before it. That shows in a macro too."""
    called: bool = False
    constructed: bool = False
    """Whether it names a type of which a value is made, with no call written."""
    as_type: bool = False
    keyword: bool = False
    """Whether it is the name of an argument."""
    assigned: bool = False
    """Whether it is a member that is given a value."""
    in_typed_literal: bool = False
    """Whether it lies in a literal that must fit a type which is written elsewhere."""
    imported: bool = False
    shorthand: bool = False
    """Whether it is both a field and a variable."""
    alias: Alias | None = None
    conditional: bool = False
    in_macro: bool = False
    in_template: bool = False
    in_mock: bool = False
    """Whether it lies in what a test puts in place of a module."""


class Annotated(NamedTuple):
    """A class that a comment declares. `table` is the variable that holds its members, if one follows."""

    name: str
    offset: int
    bases: tuple[Base, ...]
    table: str


class Import(NamedTuple):
    """One module that a file imports, as it is written there."""

    module: str
    offset: int
    names: tuple[str, ...] = ()
    """Those that it takes from the module. They may be modules themselves."""
    name_offsets: tuple[int, ...] = ()
    alias: str = ""
    """The name that it gives to the module as a whole."""
    takes_all: bool = False
    """Whether the file may then write any name of the module with nothing before it."""
    takes_default: bool = False
    default_name: str = ""
    """The name that it gives to the module's default export, if any."""
    default_offset: int = 0
    is_eager: bool = False
    """Whether it runs whenever its file is loaded."""
    is_for_types: bool = False
    """Whether only a type checker takes it, and does not object if the code uses its names all the same."""


HERE = "\0"


class Probe(NamedTuple):
    """A text that a server is shown and no file has. `HERE` stands before each name to ask about."""

    path: str
    text: str


class Renaming(NamedTuple):
    """An import or an assignment gives one name another."""

    original: str
    given: str


class Region(NamedTuple):
    """Code in a file that is otherwise text. It is given to the grammar if it is `parsed`."""

    start: int
    end: int
    parsed: bool = False
    guest: str = ""


class Passage(NamedTuple):
    """A comment or a string that holds a name. All offsets index `text`, which is the whole file."""

    text: str
    kind: TextKind
    start: int
    end: int
    name_start: int
    name_end: int
    in_macro: bool

    @property
    def before(self) -> str:
        """The passage up to the name."""
        return self.text[self.start : self.name_start]

    @property
    def line_before(self) -> str:
        """The passage's part of the name's line, up to the name."""
        line_start = self.text.rfind("\n", self.start, self.name_start) + 1
        return self.text[max(line_start, self.start) : self.name_start]
