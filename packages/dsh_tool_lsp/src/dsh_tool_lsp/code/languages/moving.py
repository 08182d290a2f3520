"""How a language's files are named by others, and what must follow when one moves."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet


class Moving:
    """All of it blocks, and may raise `Unmovable`. As it stands, this is for files that only a path can name."""

    is_known = False
    """Whether we know all the ways in which its code names a file. Else a file that has a grammar does not move."""
    imports_are_paths = False
    """Whether an import is a path like any other in a string, so that `follow` need not look at it."""
    implied_extensions: Sequence[str] = ()
    """Those that a path to one of its files may leave out."""

    def module_of(self, importer: str, target: str, like: str, premises: Premises) -> str:
        """How one file would write an import of another. Neither need exist.

        It is in the manner of `like`, a module as some import of the project spells it, or else in the usual one.
        """
        raise NotImplementedError

    def companions(self, old: str, new: str, listed: Collection[str]) -> Mapping[str, str]:
        """The files and folders that must go along with a file or a folder, each with its new path."""
        return {}

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        """Refuse what its files among those that move cannot be, and create the files that they need."""

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        """Beside the names of what moves: those of which a file that must follow writes one."""
        return ()

    def also_concerned(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        """The files that may have to follow, though they write none of the `words`."""
        return ()

    def dotted_names(self, paths: Sequence[str], move: Relocation) -> Iterable[DottedName]:
        """How a string would name what moves."""
        return ()

    def bases(self, path: str, premises: Premises) -> Sequence[str]:
        """For a file of its settings: the folders from which its paths lead, before its own."""
        return ()

    def follow(self, sheet: Sheet, move: Relocation) -> Iterable[Respelling]:
        """What one of its files must say afterwards, whether it moves or not."""
        return ()
