"""What is known of the symbol, and of one place. Each fact has a value for "not known", which is its default."""

from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import NamedTuple

from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Role
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.servers import Failed


class Origin(Enum):
    """Where the name comes from whose places are judged."""

    OWN = auto()
    ALIAS = auto()
    """An import or an assignment gives it to the symbol, for any file."""
    LOCAL_ALIAS = auto()
    DEFAULT = auto()
    """An import gives it to a default export."""
    GENERATED = auto()
    """It is that of an accessor which the build makes."""
    REMOVED = auto()
    """A change has removed its declaration."""


class FormerModule(NamedTuple):
    """For a name that a change has removed from a module: how other files reach that module."""

    words: Collection[str] = ()
    """What stands before the name in a file that does not import the module. Empty if anything may."""
    importers: Collection[str] = ()
    with_their_own: Collection[str] = ()
    """The files that declare another symbol of the name, and do not import the module."""


class Subject(NamedTuple):
    """The symbol that is asked about."""

    name: str
    language: Language
    declarations: tuple[Declaration, ...] = ()
    """Empty unless the syntax shows every one."""
    resolves: bool = True
    """Whether the server has given references for it. If not, its definitions prove nothing either."""
    qualifiers: frozenset[str] | None = None
    """What may stand just before it in a path: its class, and the modules that declare or import it."""
    type_names: frozenset[str] | None = None
    """If it can be named only through its own type: every name of that type."""
    origin: Origin = Origin.OWN
    given: Collection[Occurrence] = ()
    """For another name than its own: the places that give it."""
    keyed_in: Callable[[Document], bool] = lambda _: True
    """Whether a file may have a type whose keys are the names of its class's members."""
    bound_in: Callable[[Document], bool] = lambda _: False
    """Whether the name is known to mean it at the top of a file."""
    former_module: FormerModule = FormerModule()
    unnamed_module: str = ""
    """Its file, if that must be imported and no other file names it. Only the search for dead code learns that."""


class Reach(Enum):
    """What a file is to the subject."""

    OWN = auto()
    """Code of its own language."""
    SIBLING = auto()
    """It holds code that can name the subject: a template, a notebook, another language on the same runtime."""
    FOREIGN = auto()
    """Code that cannot."""
    DOCUMENT = auto()


class Relation(Enum):
    """What a declaration is to the subject."""

    UNKNOWN = auto()
    SAME = auto()
    OVERRIDE = auto()
    OVERRIDDEN = auto()
    FAMILY = auto()
    """It may be either of the two, or is mixed in with the subject."""
    BUILT = auto()
    """One of the two is what the build has made of the other."""
    TWIN = auto()
    ALIAS = auto()
    NAMESAKE = auto()
    FIXTURE = auto()
    ITSELF = auto()
    """The definition of a place is that very place."""
    OWN_CLASS = auto()
    """The class whose constructor the subject is."""
    STRANGER = auto()
    OTHER_NAME = auto()
    """It declares another name, or lies where it cannot be read."""
    DEAD_END = auto()
    """No declaration: a server that cannot follow an import gives the import."""


class At(NamedTuple):
    """The server's definitions, each as its relation to the subject. With none, the name resolves to nothing."""

    relations: tuple[Relation, ...]


class Unasked(Enum):
    NOT_YET = auto()
    NO_SERVER = auto()


Resolution = At | Failed | Unasked


class PlaceFacts(NamedTuple):
    """Of a place that is not among the server's references."""

    occurrence: Occurrence
    reach: Reach = Reach.OWN
    role: Role = Role()
    resolution: Resolution = Unasked.NOT_YET
    relation: Relation = Relation.UNKNOWN
    """That of the declaration that stands here, if one does."""
