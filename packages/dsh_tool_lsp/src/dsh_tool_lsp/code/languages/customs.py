"""The parts of a language that whole jobs need: what a name may be, what runs unnamed, and what a test is."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.values import Declaration, Sort


def head_of(declaration: Declaration, text: str, longest: int = 1000) -> str:
    """What stands before its name: its modifiers, and the rest of its first line."""
    start = min(declaration.extent[0], text.rfind("\n", 0, declaration.offset) + 1)
    return text[max(start, declaration.offset - longest) : declaration.offset]


def is_like(pattern: str, text: str) -> bool:
    return bool(pattern and re.fullmatch(pattern, text))


def holds(pattern: str, text: str) -> bool:
    return bool(pattern and re.search(pattern, text))


class NewNames:
    """What a rename must heed."""

    pattern = r"[^\W\d]\w*"
    reserved = ""
    """Its keywords, with spaces between them."""
    members_may_be_reserved = False
    functions_stand_apart = False
    """Whether a function may share its name with anything else."""

    def can_coexist(self, one: Declaration, other: Declaration) -> bool:
        """Whether the two may bear one name in one place, as a field and a method may in Java."""
        return self.functions_stand_apart and (one.sort is Sort.FUNCTION) != (other.sort is Sort.FUNCTION)

    def hides(self, name: str, declaration: Declaration, path: str, offset: int) -> bool:
        """Whether, under this name, the declaration could no longer be named at a place."""
        return False

    def moves(self, declaration: Declaration, name: str, text: str, files: Collection[str]) -> Mapping[str, str]:
        """The files whose names go with the declaration's, each with its new path."""
        return {}

    def is_documentation(self, text: str, offset: int) -> bool:
        """Whether a string stands for a comment."""
        return False


class Exposure:
    """How a declaration may be used with its name written nowhere. The patterns match whole names."""

    entry_points = "main"
    callbacks = ""
    """The methods that libraries call on whatever they are given."""
    interfaces_need_a_method = False
    """Whether an interface changes its meaning with its last abstract method: no lambda fits it, or every type does."""
    before_a_checked_type = ""
    """Searched for before a type's name: what has the running program test objects for its members."""
    plain_bases = ""
    """The bases from a library that neither call their heirs' own methods nor keep a list of their heirs."""
    dispatch_in_class = ""
    dispatch_in_file = ""
    """Searched for in the text: code that picks a member, or a name of its file, by a name that it has computed."""
    marks_exports = False
    """Whether a module says what it offers, so that an import of it need name nothing for that to be read."""
    exporting = ""
    """Searched for before a declaration's name: what offers it to other projects."""
    registering = ""
    """Searched for in a base's text: code that learns of each heir."""

    def is_entry_point(self, declaration: Declaration, text: str) -> bool:
        return not declaration.is_member and is_like(self.entry_points, declaration.name)

    def is_plain_value(self, declaration: Declaration, text: str) -> bool:
        """Whether only code that names a variable can tell that it is there."""
        return "(" not in text[declaration.offset : declaration.extent[1]]

    def is_private(self, declaration: Declaration, text: str) -> bool:
        """Whether a framework that loads its file would pass it over."""
        return True

    def is_exported(self, declaration: Declaration, text: str, importers: Collection[str]) -> bool:
        """Whether it is offered to other projects. `importers` are the files that import it by name."""
        return holds(self.exporting, head_of(declaration, text))

    def goes_with_its_class(self, member: Declaration, text: str) -> bool:
        """Whether a member is offered to other projects if its class is, with no mark of its own."""
        return False

    def only_exports(self, text: str, offset: int) -> bool:
        """Whether a name stands in a list of what its module offers."""
        return False


class Testing:
    """What a test is, and how it is run."""

    files = ""
    """Searched for in a path, with `/` between its parts."""
    functions = ""
    marks = ""
    """Searched for above a function: what makes it a test under any name, in any file."""
    calls = ""
    """Searched for in a file: what begins a test that is no function of its own."""
    shared_files: Sequence[str] = ()
    """Those that the runner loads for every test in their folder and below."""

    def is_test_file(self, path: str) -> bool:
        return holds(self.files, path)

    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        """The words that run some test files, which are named from the root. None if the runner is not known."""
        return ()
