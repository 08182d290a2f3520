"""The parts of a language that whole jobs need: what a name may be, what runs unnamed, and what a test is."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.suites import Suite, SuiteFile
from dsh_tool_lsp.code.languages.values import Declaration, Head, Sort, Span

_QUALIFIERS, _NEAR = re.compile(r"(?:\w+\.)+\Z"), 40


class Sight(NamedTuple):
    """A declaration, with what its own file shows of it."""

    declaration: Declaration
    head: Head
    text: str
    package: tuple[str, ...]
    workspace: Path

    @property
    def folders(self) -> list[str]:
        """Those of the workspace that its file lies in. What the workspace itself is called must not matter."""
        return relative(self.declaration.path, self.workspace).split("/")[:-1]

    @property
    def after_its_name(self) -> str:
        return self.text[self.declaration.offset : self.declaration.extent[1]]


def is_like(pattern: str, text: str) -> bool:
    return bool(pattern and re.fullmatch(pattern, text))


def _holds(pattern: str, text: str) -> bool:
    return bool(pattern and re.search(pattern, text))


def _beginnings(pattern: str, text: str, span: Span) -> list[int]:
    return [each.start() for each in re.compile(pattern).finditer(text, *span)] if pattern else []


class NewNames:
    """What a rename must heed."""

    pattern = r"[^\W\d]\w*"
    reserved = ""
    """Its keywords, with spaces between them."""
    members_may_be_reserved = False
    files_are_modules = False
    """Whether a file that `moves` is found by its new name alone. Else that name is only a custom of the build."""
    functions_stand_apart = False
    """Whether a function may share its name with anything else."""
    special_functions = ""
    special_members = ""
    """The names that the language calls or reads by itself, at the top of a file and in a type."""

    def is_special(self, name: str, declaration: Declaration) -> bool:
        """Whether the language itself would use the declaration, if it bore this name."""
        if declaration.is_member:
            is_only_a_field = self.functions_stand_apart and declaration.sort is not Sort.FUNCTION
            return not is_only_a_field and is_like(self.special_members, name)
        return declaration.scope is None and is_like(self.special_functions, name)

    def is_hidden_from_libraries(self, name: str) -> bool:
        """Whether a member of this name is out of the reach of all code in other packages."""
        return False

    def can_coexist(self, one: Declaration, other: Declaration) -> bool:
        """Whether the two may bear one name in one place, as a field and a method may in Java."""
        return self.functions_stand_apart and (one.sort is Sort.FUNCTION) != (other.sort is Sort.FUNCTION)

    def hides(self, name: str, declaration: Declaration, path: str, offset: int) -> bool:
        """Whether, under this name, the declaration could no longer be named at a place."""
        return False

    def moves(self, sight: Sight, name: str, files: Collection[str]) -> Mapping[str, str]:
        """The files whose names go with the declaration's, each with its new path."""
        return {}


class Exposure:
    """How a declaration may be used with its name written nowhere. The patterns match whole names."""

    entry_points = "main"
    protocols = ""
    """The methods that the language or its own library looks for in any object, beyond its `implicit_methods`."""
    reflects = True
    """Whether a function can find the members of what it is given by their names."""
    open_parameters = ""
    """Searched for in a function's parameters: a type that any value has. Empty if any function may reflect."""
    plain_takers = ""
    """The functions that keep, compare or print what they are given, and use none of its members by name."""
    plain_libraries = ""
    """Searched for in a library file's path: those of containers, all of whose functions are such."""
    keepers = r"append|add|insert|extend|push|unshift|set|put"
    """Those of them that keep it in their receiver."""
    data_takers = ""
    """Those that use its fields, and none of its methods."""
    found_by_path = ""
    """Searched for in a path from the workspace: the files that no import can name, or that tools look for."""
    interfaces_need_a_method = False
    """Whether an interface changes its meaning with its last abstract method: no lambda fits it, or every type does."""
    plain_bases = ""
    """The bases from a library that neither call their heirs' own methods nor keep a list of their heirs."""
    dispatch_in_class = ""
    dispatch_in_file = ""
    dispatch_in_function = ""
    """Searched for in the text: code that picks a member, a name of its file or a local by a computed name."""
    marks_exports = False
    """Whether a module says what it offers, so that an import of it need name nothing for that to be read."""
    registering = ""
    """Searched for in a base's text: code that learns of each heir."""

    def is_entry_point(self, sight: Sight) -> bool:
        own = sight.declaration
        return "entry" in sight.head.modifiers or (not own.is_member and is_like(self.entry_points, own.name))

    def is_plain_value(self, sight: Sight) -> bool:
        """Whether only code that names a variable can tell that it is there."""
        return "active" not in sight.head.modifiers and "(" not in sight.after_its_name

    def is_private(self, sight: Sight) -> bool:
        """Whether a tool that loads its file would pass it over."""
        return True

    def is_open_to_libraries(self, member: Sight) -> bool:
        """Whether a library that is handed its object may find it by its name."""
        return "private" not in member.head.modifiers

    def is_hidden_from_examples(self, sight: Sight) -> bool:
        """Whether the code in a comment cannot use it, as that is built like another project's."""
        return False

    def names_a_field(self, own: Declaration) -> bool:
        """Whether a type that derives from this one gets a field of its name, which a serializer would write."""
        return False

    def may_look_inside(self, function: Declaration) -> bool:
        """Whether a library's function may use members of an argument that its parameters' types do not name."""
        if _holds(self.plain_libraries, function.path):
            return False
        if not self.open_parameters or function.parameters is None:
            return True
        return any(_holds(self.open_parameters, each) for each in function.parameters)

    def is_plain_taker(self, name: str) -> bool:
        return is_like(self.plain_takers, name)

    def is_found_by_path(self, path: str) -> bool:
        return _holds(self.found_by_path, f"/{path}")

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        """Whether it is offered to other projects. `importers` are the files that import it by name."""
        return "exported" in sight.head.modifiers

    def goes_with_its_class(self, member: Sight) -> bool:
        """Whether a member is offered to other projects if its class is, with no mark of its own."""
        return False

    def picking_members(self, text: str, span: Span) -> list[int]:
        """Where each match of `dispatch_in_class` begins, in a part of a text."""
        return _beginnings(self.dispatch_in_class, text, span)

    def picking_names(self, text: str) -> list[int]:
        return _beginnings(self.dispatch_in_file, text, (0, len(text)))

    def picking_locals(self, text: str, span: Span) -> list[int]:
        return _beginnings(self.dispatch_in_function, text, span)

    def registers_heirs(self, text: str) -> bool:
        return _holds(self.registering, text)

    def picks_from(self, text: str, variable: Span, receivers: Iterable[str]) -> bool:
        """Whether code picks a member of a variable as a class would of itself, with one of `receivers`."""
        start, end = variable
        before, after = _QUALIFIERS.sub("", text[max(start - _NEAR, 0) : start]), text[end : end + _NEAR]
        return any(_holds(self.dispatch_in_class, before + each + after) for each in receivers)


class Example(NamedTuple):
    """Code from a comment or a string, as it can stand at the end of its file."""

    span: Span
    """Where it is written. `code` has the same length, with blanks for what is no code."""
    before: str
    code: str
    after: str


class Uncovering:
    """How a server is brought to see code that it passes over."""

    switch = ""
    """A word that each file writes which `switched_on` would change."""

    def switched_on(self, text: str) -> str:
        """The text with all its optional parts in the build, and nothing moved."""
        return text

    def example(self, path: str, text: str, passage: Span, premises: Premises) -> Example | None:
        """The one that a comment or a string is a part of, if a tool would run it."""
        return None


class Testing:
    """What a test is."""

    files = ""
    """Searched for in a path, with `/` between its parts."""
    functions = ""
    preparing = ""
    """Those of the `functions` that a runner calls around the tests."""
    apart = ""
    """Searched for in a path: code that is built apart from the product, which therefore cannot use it."""
    marks = ""
    """Searched for above a function: what makes it a test under any name, in any file."""
    calls = ""
    """Searched for in a file: what begins a test that is no function of its own."""
    shared_files: Sequence[SuiteFile] = ()
    """The code that a runner loads by its name, for every test of a suite."""
    settings: Sequence[SuiteFile] = ()
    """Those of the runner and of the build, with the lists of what is installed."""
    loads_by_name = True
    """Whether a test may have a file of code run by giving its name."""
    data_folder = ""
    """The name of one that belongs to the tests beside it."""
    embedding = ""
    """Searched for in a file: a comment that builds other files into the declaration below it, with their paths."""

    def is_shared(self, name: str) -> bool:
        """By its path alone."""
        return any(each.folder_of(name) is not None and not each.holding for each in self.shared_files)

    def loaded_by(self, path: str, text: str) -> Iterable[str]:
        """What a file of a suite has the runner load too, with no import: as paths, which may lack their ends."""
        return ()

    def widened(self, suite: Suite, text: str, premises: Premises) -> Suite:
        """For settings that say where their tests lie."""
        return suite

    def asking_for(self, path: str, premises: Premises) -> Callable[[str], object] | None:
        """For a file that a runner puts in place of a module: a test of whether another's text gets it."""
        return None

    def owner_written_in(self, snapshot: str) -> str:
        """The end of the path of the file whose test has made a snapshot, if its text says that."""
        return ""

    def embedded(self, text: str) -> Iterable[tuple[int, str]]:
        """Each path or pattern, with its offset."""
        for line in re.finditer(self.embedding, text) if self.embedding else ():
            for match in re.finditer(r'"[^"]+"|`[^`]+`|\S+', line[1]):
                yield line.start(1) + match.start(), match[0].strip('"`')

    def is_test_file(self, path: str) -> bool:
        return _holds(self.files, path)

    def is_apart(self, path: str) -> bool:
        return _holds(self.apart, path)

    def is_marked(self, above: str) -> bool:
        return _holds(self.marks, above)

    def beginnings(self, text: str) -> list[Span]:
        """Of the tests that are only calls."""
        return [match.span(1) for match in re.finditer(self.calls, text)] if self.calls else []

    def may_hold_examples(self, path: str, own: Declaration) -> bool:
        """Whether a file may have tests whose names must follow the declaration's."""
        return False

    def offset_in_example(self, example: str, own: Declaration) -> int | None:
        """Where the name of such a test writes the declaration's."""
        return None
