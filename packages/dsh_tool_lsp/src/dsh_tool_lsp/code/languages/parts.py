"""The parts of a language, one for each job. A folder supplies those that it has. Every default rules nothing out."""

import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import contains
from typing import ClassVar, Literal, NamedTuple

from dsh_lsp.kit.text import find_word, is_word
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.values import (
    Annotated,
    Declaration,
    Passage,
    Probe,
    Region,
    Sort,
    Span,
    TextKind,
)
from dsh_tool_lsp.code.languages.words import spaced, words_in

_RENAMED = re.compile(r"\s+as\s|\s*:\s*[\w$]+\s*[,}=]")
_ASSIGNED = re.compile(r"[=:]\s*[\w$.:]*\Z")
_ARGUMENTS = re.compile(r"\s*(\(|::|\$)")
_DECORATING = re.compile(r"(?m)(?:^[ \t]*#?\[|(?:^|[\s(])@)")
_IMPORTING = re.compile(r"(?m)(?:\b(?:import|require)\b|^[ \t]*(?:from|use)\b)[^;=:]*\Z")
_LOADING = re.compile(r"\b(import|require|include|use)\w*\b")
_LONGEST_LEAD = _LONGEST_IMPORT = 2000


class Syntax:
    """How its files are parsed."""

    grammar = ""
    """The function that loads its tree-sitter grammar, as `module:name`."""
    more_uses = ""
    """A file that adds to `uses.scm`, for the nodes that only this dialect has."""
    name_nodes: Sequence[str] = ("identifier",)
    inner_names: ClassVar[Mapping[str, str]] = {}
    """For a node that holds names, where they are: in a field, or in its `first`, `last` or `all` children."""
    qualifier_fields: ClassVar[Mapping[str, str]] = {}
    """For a node that is a qualified name, the field that holds the qualifier."""
    detached_nodes: Sequence[str] = ()
    """Those that belong to the node before them, as a body to its declaration or arguments to their function."""
    errors_are_local = False
    """Whether valid code often fails to parse, so that an error casts doubt only on what it covers."""
    member_signs: tuple[str, ...] = ()
    """The signs that only a member can follow."""

    def regions(self, text: str) -> Sequence[Region] | None:
        """The code of a file that is otherwise text, in order. None if it is all code."""
        return None

    def is_tag(self, text: str, start: int) -> bool:
        """Whether a name in a template opens an element, which calls the component of that name."""
        return False

    def readable(self, text: str) -> str:
        """The text with what would mislead the grammar blanked out, and nothing moved."""
        return text

    def is_code(self, passage: Passage) -> bool:
        """Whether a name in a comment or a string is code all the same."""
        return False

    def is_doc_test(self, line_before: str) -> bool:
        """Whether a name in a document, after this start of its line, is code that a tool runs."""
        return False

    def text_in_macro(self, before: str) -> TextKind:
        """For a macro whose body the grammar leaves whole: what is open at the end of this start of the body."""
        return ""

    def is_only_a_name(self, token: str) -> bool:
        """For a macro's body that the grammar leaves whole."""
        return False

    def opens_arguments(self, text: str, end: int) -> bool:
        """Whether a name that ends here may be called. That shows in a macro too."""
        return bool(_ARGUMENTS.match(text, end))

    def is_bundle(self, path: str, text: str) -> bool:
        """Whether a program made this file out of others, or minified it."""
        return False

    def may_declare(self, text: str, start: int, end: int) -> bool:
        """By the text alone, whether a name may be declared here. It saves parsing a large project."""
        return True

    def may_rename(self, text: str, start: int, end: int) -> bool:
        """The same for whether the name is given another one here."""
        if text.startswith("(", end):
            return False
        return bool(_RENAMED.match(text, end) or _ASSIGNED.search(text, max(start - 200, 0), start))

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        """Whether what is declared inside a function stays there."""
        return "global" not in marks


class Names:
    """How a name is written, and what makes two declarations one symbol."""

    sigils = ""
    """Characters that stand before or after a name, and are no part of it."""
    ignores_case = False
    lookup_sign = ""
    """What joins several names into one keyword, which a library takes apart."""
    path_roots: Sequence[str] = ()
    """The words that may begin a qualified name, and name no module."""
    no_names: Sequence[str] = ()
    """The words that stand where a new name does, and are none."""
    own_receivers: Sequence[str] = ("self", "this")
    """The receivers that mean another thing in each class."""
    base_receivers: Sequence[str] = ("super",)
    """Those that mean a base of the class."""
    overloads = False
    """Whether functions of one name with other parameters are other functions."""
    homes_tell_apart = False
    """Whether two declarations with another `home` or qualified name are surely two symbols, with no server asked."""

    def bare(self, word: str) -> str:
        return word.strip(self.sigils) or word

    def spellings(self, name: str) -> Sequence[str]:
        """The other words, beside the name itself, of which a file must hold one for `find` to find anything."""
        return [name.lower()] if self.ignores_case else []

    def find(self, text: str, name: str) -> Iterator[Span]:
        """Each place where the name is written whole, in order."""
        if not self.sigils and not self.ignores_case:
            return ((start, start + len(name)) for start in find_word(text, name))
        matches = re.finditer(re.escape(name), text, re.IGNORECASE if self.ignores_case else 0)
        return (match.span() for match in matches if self._stands_whole(text, *match.span()))

    def _stands_whole(self, text: str, start: int, end: int) -> bool:
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        return all(each in self.sigils or not is_word(each) for each in neighbours)

    def spokesman(self, text: str, start: int, end: int) -> int:
        """Where a server is to be asked about a name. For a closing tag, that is at an opening one."""
        return start

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        """Within what a qualified name means one thing."""
        return package or path

    def may_define(self, of_body: Sequence[str], of_prototype: Sequence[str]) -> bool:
        """By their parameters, whether a function may be the body of a prototype of its name."""
        return True

    def stub_of(self, path: str) -> str | None:
        """For a file that only describes another, that one's path without its extension."""
        return None

    def may_ask_for(self, asked: Sequence[str], types: Sequence[str]) -> bool:
        """Whether the parameters in a caller's `symbol` fit an overload. They may have been copied with their names."""
        readings = [(spaced(each), spaced(self.without_its_name(each))) for each in asked]
        return len(asked) == len(types) and all(map(contains, readings, types))

    def without_its_name(self, asked: str) -> str:
        return re.sub(r"\w+\s*\Z", "", asked.partition("=")[0])


class Visibility:
    """Where a name cannot mean a declaration. The rules of the account read this."""

    bare_members = True
    """Whether a member can be named with no receiver outside its class."""
    locals_keep_to_blocks = False
    """Whether two variables of one name in one function may be two, so that only a server can tell if they collide."""
    members_lie_outside = True
    """Whether a member can be declared in another file than its class."""
    methods_need_calls = False
    """Whether, after a dot, a method is always called and a field never is."""
    types_apart = False
    """Whether a function can never be named where a type stands."""
    keys_name_methods = True
    """Whether `x["name"]` can mean a method or a function."""
    closed_types = False
    """Whether a method that implements no interface is named only through its own type."""
    namesakes_share_imports = False
    """Whether one import brings in both a function and a type of its name."""

    def other_names_of_type(self, text: str, name: str) -> Iterable[str]:
        """With `closed_types`: every name that a file may give to a type."""
        return ()

    def is_hidden(self, declaration: Declaration, path: str) -> bool:
        """Whether the language forbids another file to name a declaration."""
        return False

    def may_name_foreign(self, text: str, start: int) -> bool:
        """Whether a name in plain code may be the symbol of another language that lists this one in `named_in`."""
        return True

    def injects(self, declaration: Declaration, parameter: Declaration) -> bool:
        """Whether a framework passes a function's result to a parameter of the same name."""
        return False


class Inheritance:
    """How its types come to be kin."""

    overriding_is_marked = False
    """Whether a member overrides another only if one of the two has the mark `virtual`."""
    keys_of_type = ""
    """The word before a type's name that makes the names of its members the keys of another type."""
    implicit_interfaces = False
    """Whether only the server can tell which interfaces a type satisfies."""
    classes_are_annotated = False
    """Whether it has no classes of its own, so that only comments say what derives from what."""

    def may_be_left_out(self, path: str, text: str) -> bool:
        """Whether a whole file may be for another build, so that the server's silence about it proves nothing."""
        return True

    def takes_keys_of(self, text: str, types: Iterable[str]) -> bool:
        """With `keys_of_type`: whether a file may take the keys of one of some types."""
        names = "|".join(map(re.escape, types))
        return bool(re.search(rf"{self.keys_of_type}\s+(?:typeof\s+)?(?:\w+\.)*(?:{names})\b", text))

    def annotated_classes(self, text: str) -> Iterable[Annotated]:
        """With `classes_are_annotated`: those of a file. Their names are the same in all files."""
        return ()


class Calling:
    """What is called without being written as a call of its name."""

    constructors: Sequence[str] = ()
    """The methods that a call of their class runs."""
    constructors_bear_class_name = False
    implicit_methods = ""
    """A pattern for the methods that the language or its library calls without their names being written."""
    only_members_are_implicit = False
    """Whether such a name means nothing outside a class."""
    plain_decorators = ""
    """A pattern for the decorators that hand a function to nobody."""
    names_arguments = False
    """Whether a call may give an argument by its parameter's name."""
    calls_convert = False
    """Whether a call of a type only converts a value."""
    library_has_no_source = False
    """Whether most calls run programs or built-in commands, which have no definition."""

    def is_implicit(self, declaration: Declaration) -> bool:
        """Whether it is one of the `implicit_methods`."""
        if self.only_members_are_implicit and not declaration.is_member:
            return False
        return is_like(self.implicit_methods, declaration.name)

    def may_be_decorated(self, declaration: Declaration, text: str) -> bool:
        """By the text alone. It saves parsing."""
        return bool(_DECORATING.search(text[max(declaration.extent[0] - _LONGEST_LEAD, 0) : declaration.offset]))

    def is_plain_decorator(self, name: str) -> bool:
        return any(is_like(self.plain_decorators, word) for word in words_in(name)[-1:])

    def generated_names(self, declaration: Declaration, text: str) -> Sequence[str]:
        """The methods that a tool of the build may make for a field, which no file declares."""
        return ()

    def may_serve_a_library(self, declaration: Declaration) -> bool:
        """Whether a library may call this method through an interface that the project never names at a call."""
        return False


class Modules:
    """How its files import each other, and libraries."""

    needs_import = False
    """Whether a file of another package must import a module, to use one of its names."""
    declares_packages = False
    """Whether a file says which package it is of."""
    package_files: Sequence[str] = ()
    """Without their extensions: those that stand for their folder."""
    loading: Literal["", "in place", "first"] = ""
    """When a file's eager imports run: where they stand, and they take their names then; or before all its code."""
    used_without_import = ""
    """The users of a file that need no import of it, in words."""

    def component_name(self, path: str) -> str:
        """For a file that is itself a symbol: its name in lower case, without separators."""
        return ""

    def may_import(self, text: str, end: int) -> bool:
        """By the text alone, whether an import may be open at an offset. It saves parsing."""
        return bool(_IMPORTING.search(text, max(end - _LONGEST_IMPORT, 0), end))

    def may_load(self, line: str) -> bool:
        """For code whose syntax is not known: whether a line may load another file."""
        return bool(_LOADING.search(line))

    def may_export_as_default(self, text: str, start: int, end: int) -> bool:
        """By the text alone, whether a name may be made its module's value here. It saves parsing."""
        return False

    def word_of(self, path: str, premises: Premises) -> str:
        """By which another file would name this one."""
        folder, file = os.path.split(path)
        stem = file.partition(".")[0]
        return os.path.basename(folder) if stem in self.package_files and folder != premises.top else stem

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        """What a module may mean: paths, and names where the search path is not known. Only the resolver asks."""
        return ()

    def keys_of_taken(self, importer: str, module: str, name: str) -> Collection[str]:
        """The same for a name that is taken from it, where that may be a module too."""
        return ()

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        """Those that mean this file."""
        return ()

    def is_likely(self, key: str, path: str, module: str, premises: Premises) -> bool:
        """For a key that is a name: whether it means this file, rather than a library's or another of that name."""
        return True

    def may_come_first(self, key: str, path: str, importer: str, text: str, premises: Premises) -> bool:
        """For a file that is not likely: whether one importer, with its text, has a search path that finds it first."""
        return False

    def interfaces_of(self, path: str) -> Collection[str]:
        """For a file that nothing imports: the names of those that may declare what it defines."""
        return ()

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        """Code that uses a library's name, in each way that it may be meant. It is given a file of the project."""
        return None


class Intake(NamedTuple):
    """What its checkers read beside its sources. The patterns are for the names of files."""

    settings: str = ""
    taken_in: str = ""
    """Read where a source imports it, or where settings extend it."""
    by_any_string: bool = False
    """Whether any string may name such a file, and not only an import."""
    read_unnamed: str = ""
    """Read though nothing names it, and too large or too private to be copied."""


class BlindSpots(NamedTuple):
    """What its servers do not see, or name in their own way."""

    unnamed_labels: str = ""
    """A pattern for what its servers call a block, or a function with no name."""
    macros_declare: bool = False
    """Whether it is common for a macro to declare names, which only the server then knows."""
    conditions_hide_code: bool = False
    """Whether a server sees nothing in a branch that is off."""
    untyped_receivers: bool = False
    templates_unchecked_in: tuple[str, ...] = ()
    """Extensions of the files whose templates its servers do not instantiate."""
    bodies_are_linked: bool = False
    """Whether a call compiles with a prototype alone."""
    imports_built_output: bool = False
    """Whether a project's own code may import what its build makes of other code, in place of that."""
    stops_at_imports: bool = False
    """Whether its servers give an import that does not resolve as the definition."""
    names_one_of_a_union: bool = False
    """Whether its servers give one method as the definition of a call whose receiver has one of several types."""
