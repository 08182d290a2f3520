"""How a language's formatters and import sorters lay code out, and what a project has told them."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from dsh_tool_lsp.code.languages.premises import Premises

Rank = tuple[Any, ...]
"""What is sorted by. Only the ranks of one sorter are compared."""


class FormatterSettings(NamedTuple):
    width: int
    is_set: bool = False
    """Whether the project's settings show that it is used. Otherwise a file must show that."""
    indent: str = "    "
    tab_width: int = 4
    commas: Literal["all", "literals", "none"] = "all"
    """Which lists end in a comma when each item has its own line."""
    comma_breaks: bool = False
    """Whether a comma after the last item keeps each item on its own line."""
    pads_braces: bool = True
    narrow_width: int = 1 << 16
    """How much a list that is marked as narrow may hold on one line."""
    quote: str = ""
    semicolons: bool | None = None


class ListedName(NamedTuple):
    """One of the names that an import lists."""

    name: str
    alias: str = ""
    text: str = ""


class Sortable(NamedTuple):
    """An import, as a sorter sees it. `module` has no quotes."""

    module: str
    names: Sequence[ListedName]
    text: str


class Sorter:
    """One order in which imports may stand. As it is, that of their modules, letter by letter."""

    parts_sections = False
    """Whether it puts one blank line between its sections and none inside. Otherwise the author makes the groups."""
    parts_comments = False
    """Whether it also puts one before an import that has a comment above it."""
    lines_after: int | None = None
    """The blank lines after the imports at the top of a file, if it is told."""

    def section(self, statement: Sortable) -> int:
        return 0

    def rank(self, statement: Sortable) -> Rank:
        return (statement.module,)

    def rank_of_name(self, listed: ListedName) -> Rank:
        return listed.name, listed.alias

    def company(self, statement: Sortable, listed: ListedName) -> Rank | None:
        """The names of one module that have the same company share a statement. None leaves a name where it is."""
        return None


class CaselessSorter(Sorter):
    def rank(self, statement: Sortable) -> Rank:
        return (statement.module.lower(),)

    def rank_of_name(self, listed: ListedName) -> Rank:
        return listed.name.lower(), listed.alias.lower()


class Styling:
    """As it stands, no formatter is known, and imports may be in the order of the alphabet."""

    blank_lines = 1
    """Around a definition at the top of a file, and the most that may stand anywhere."""
    aligns_columns = False
    """Whether its formatter puts the cells of neighbouring lines, and their comments, under each other."""
    orders_by_habit = True
    """Whether nearly all projects sort imports. If not, a few may stand in order by chance, and need that order."""

    def formatter(self, path: str, premises: Premises) -> FormatterSettings | None:
        return None

    def sorters(self, path: str, premises: Premises, arriving: Sequence[str]) -> Sequence[Sorter]:
        """Those that a file may keep to, the likeliest first. `arriving` are files that a patch is about to make."""
        return Sorter(), CaselessSorter()

    def orders_of_exports(self) -> Sequence[Sorter]:
        """The same for the names in a list of what a module offers."""
        return Sorter(), CaselessSorter()
