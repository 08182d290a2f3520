"""How a language's imports and declarations are written, for a refactoring that cuts them out and puts them in."""

from collections.abc import Collection, Sequence
from enum import Enum
from typing import NamedTuple

from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.premises import Premises

_LEGAL = r"(?is).*(copyright|\blicen[cs]e|spdx-).*"


class Taking(Enum):
    """What an import takes from its module, by its capture."""

    NAME = "takes.name"
    MODULE = "takes.module"
    DEFAULT = "takes.default"
    ALL = "takes.all"


class Taken(NamedTuple):
    """One thing that a file imports, wherever and however that is written."""

    module: str
    name: str = ""
    alias: str = ""
    how: Taking = Taking.NAME
    is_for_types: bool = False
    is_passed_on: bool = False
    """Whether the file only offers it to others, and cannot use it itself."""

    @property
    def spelling(self) -> str:
        """What the file writes to mean it."""
        return self.alias or self.name or self.module


class Manner(NamedTuple):
    """What a new import copies from one that the project has written."""

    quote: str = '"'
    ending: str = ";"
    padding: str = " "
    """Inside braces."""


class Statements:
    moves_declarations = False
    shares_names_in_folder = False
    """Whether the files of a folder see each other's names with no import."""
    imports_in_functions = False
    """Whether a function can import what it needs when it is called."""
    offers_its_imports = False
    """Whether another file can take from it whatever it has imported."""
    lists_names = False
    """Whether a name can be added to an import that stands."""
    guard = ""
    """The condition under which an import is only for type checkers, where an import cannot say so itself."""
    guard_needs: Taken | None = None
    lazy_types: Taken | None = None
    """The import after which no annotation is evaluated."""
    export_word = ""
    """What must stand before a declaration for other files to see it."""
    empty_module = ""
    """What keeps a file a module once it imports and exports nothing."""
    package_file = ""
    """The file that makes a folder a package."""
    filler = ""
    """What stands in a block that would be empty, and must not be."""
    gap = "\n"
    """Between two declarations at the top of a file."""
    file_comments = ""
    """A pattern for the comments that are about their whole file, and that a file which is split off it needs too."""
    own_place = ""
    """A pattern for the names whose value is the name or the path of the file that writes them."""

    def bound_by(self, taken: Taken) -> str:
        """The name that the file can then write. Empty if there is none."""
        return "" if taken.how is Taking.ALL else taken.spelling

    def is_offered(self, taken: Taken) -> bool:
        """Whether it is imported for the sake of others, or of its effect, so that it stays though nothing uses it."""
        return taken.is_passed_on

    def may_serve_unnamed(self, taken: Taken, code: str) -> bool:
        """Whether some code may need an import whose name it does not write."""
        return False

    def marks_type_imports(self, path: str, text: str, premises: Premises) -> bool:
        """Whether a file must say of an import that it takes only types, or is used to."""
        return False

    def is_builtin(self, name: str) -> bool:
        return False

    def is_of_the_file(self, comment: str) -> bool:
        return is_like(self.file_comments, comment) or is_like(_LEGAL, comment)

    def rebased(self, module: str, old: str, new: str, premises: Premises) -> str:
        """How the file `new` writes what the file `old` imports."""
        return module

    def item_text(self, taken: Taken) -> str:
        return f"{taken.name} as {taken.alias}" if taken.alias else taken.name

    def import_text(self, some: Sequence[Taken], manner: Manner) -> str:
        """One statement. Several come together only if the language `lists_names`, and they differ in nothing else."""
        return ""

    def under_guard(self, guard: str, imports: Sequence[str]) -> str:
        """With a `guard`: the block that holds some imports."""
        return ""

    def listed_text(self, name: str, alias: str, manner: Manner) -> str:
        """A statement that offers a name of the file under another."""
        return ""

    def whole_imports(self, module: str, like: Taken) -> Sequence[Taken]:
        """The ways to import a module so that its names are written after it, the nearest to `like` first."""
        return ()

    def full_name(self, path: str, premises: Premises) -> str:
        """How a string names a file, before the name of one of its declarations. Empty if none does."""
        return ""

    def star_takes(self, name: str, listed: Collection[str] | None) -> bool:
        """Whether an import of all names takes one, from a file that may have a list of what it offers."""
        return True

    def why_no_module(self, folder: str, parts: Sequence[str]) -> str:
        """Why no import could name a new file, by its path from a folder that exists, less its extension."""
        return ""

    def why_apart(self, path: str, text: str, other: str, other_text: str | None) -> str:
        """Why code of one file would not be built alike in another, which may be new. Empty if it would."""
        return ""
