"""What a language's folder may say. Every default rules nothing out."""

import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Literal

from dsh_lsp.kit.text import find_word, is_word
from dsh_tool_lsp.languages.values import Annotated, Declaration, DefaultImport, Passage, Region, Sort, TextKind

Span = tuple[int, int]

_RENAMED = re.compile(r"\s+as\s|\s*:\s*[\w$]+\s*[,}=]")
_ASSIGNED = re.compile(r"[=:]\s*[\w$.:]*\Z")


class Language:
    """As it stands, this is the language of a file about which nothing is known."""

    name = ""
    family = ""
    """Languages of one family share their symbols and their rules, as two dialects do."""
    ids: Sequence[str] = ()
    """LSP's names for it."""
    extensions: Sequence[str] = ()
    programs: Sequence[str] = ()
    """The interpreters that the first line of a script may name."""
    named_in: Sequence[str] = ()
    """The extensions of other files whose code can name its symbols."""

    grammar = ""
    """The function that loads its tree-sitter grammar, as `module:name`."""
    more_uses = ""
    """A file that adds to `uses.scm`, for the nodes that only this dialect has."""
    name_nodes: Sequence[str] = ("identifier",)
    inner_names: ClassVar[Mapping[str, str]] = {}
    """For a node that holds names, where they are: in a field, or in its `first`, `last` or `all` children."""
    qualifier_fields: ClassVar[Mapping[str, str]] = {}
    """For a node that is a qualified name, the field that holds the qualifier."""
    detached_bodies: Sequence[str] = ()
    """The nodes that are the body of the declaration before them."""
    errors_are_local = False
    """Whether valid code often fails to parse, so that an error casts doubt only on what it covers."""

    sigils = ""
    """Characters that stand before or after a name, and are no part of it."""
    ignores_case = False
    path_roots: Sequence[str] = ()
    """The words that may begin a qualified name, and name no module."""
    no_names: Sequence[str] = ()
    """The words that stand where a new name does, and are none."""
    unnamed_labels = ""
    """A pattern for what its servers call a block, or a function with no name."""
    constructors: Sequence[str] = ()
    """The methods that a call of their class runs."""
    constructors_bear_class_name = False
    implicit_methods = ""
    """A pattern for the methods that the language or its library calls without their names being written."""

    bare_members = True
    """Whether a member can be named with no receiver outside its class."""
    member_signs: tuple[str, ...] = ()
    """The signs that only a member can follow."""
    package_clause: re.Pattern[str] | None = None
    """Its one group is the package or namespace that a file declares, with dots or backslashes between the parts."""
    members_lie_outside = True
    """Whether a member can be declared in another file than its class."""
    own_receivers: Sequence[str] = ("self", "this")
    """The receivers that mean another thing in each class."""
    methods_need_calls = False
    """Whether, after a dot, a method is always called and a field never is."""
    types_apart = False
    """Whether a function can never be named where a type stands."""
    keys_name_methods = True
    """Whether `x["name"]` can mean a method or a function."""
    overloads = False
    """Whether functions of one name with other parameters are other functions."""
    closed_types = False
    """Whether a method that implements no interface is named only through its own type."""
    namesakes_share_imports = False
    """Whether one import brings in both a function and a type of its name."""
    implicit_interfaces = False
    """Whether only the server can tell which interfaces a type satisfies."""
    classes_are_annotated = False
    """Whether it has no classes of its own, so that only comments say what derives from what."""
    libraries_call_methods = False
    """Whether `may_serve_a_library` can be true."""
    calls_convert = False
    """Whether a call of a type only converts a value."""
    library_has_no_source = False
    """Whether most calls run programs or built-in commands, which have no definition."""
    macros_declare = False
    """Whether it is common for a macro to declare names, which only the server then knows."""
    conditions_hide_code = False
    """Whether a server sees nothing in a branch that is off."""
    untyped_receivers = False
    dependence: Literal["all", "imports", "names"] = "all"
    """What a file's problems depend on: any file, those that it imports, or those that declare a name it writes."""
    asset_words: Sequence[str] = ()
    """A file for which `assets` gives any holds one of these."""
    signatures_are_written = False
    """Whether a function's type never depends on its body, nor a class's interfaces on its methods."""
    stops_at_imports = False
    """Whether its servers give an import that does not resolve as the definition."""

    def for_path(self, path: str) -> "Language":
        """The dialect for one file."""
        return self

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

    def regions(self, text: str) -> Sequence[Region] | None:
        """The code of a file that is otherwise text, in order. None if it is all code."""
        return None

    def is_tag(self, text: str, start: int) -> bool:
        """Whether a name in a template opens an element, which calls the component of that name."""
        return False

    def spokesman(self, text: str, start: int, end: int) -> int:
        """Where a server is to be asked about a name. For a closing tag, that is at an opening one."""
        return start

    def component_name(self, path: str) -> str:
        """For a file that is itself a symbol: its name in lower case, without separators."""
        return ""

    def component_imports(self, text: str, file_name: str) -> Iterator[Span]:
        """The names under which a file imports such a file, or passes it on."""
        return iter(())

    def exports_as_default(self, text: str, start: int, end: int) -> bool:
        """Whether a name here is made its module's value, which others import without writing the name."""
        return False

    def default_imports(self, path: str, text: str, keys: Collection[str]) -> Iterable[DefaultImport]:
        """Where a file may take that value from the module whose `import_keys` these are."""
        return ()

    def readable(self, text: str) -> str:
        """The text with what would mislead the grammar blanked out, and nothing moved."""
        return text

    def is_code(self, passage: Passage) -> bool:
        """Whether a name in a comment or a string is code all the same."""
        return False

    def text_in_macro(self, before: str) -> TextKind:
        """For a macro whose body the grammar leaves whole: what is open at the end of this start of the body."""
        return ""

    def is_bundle(self, path: str, text: str) -> bool:
        """Whether a program made this file out of others."""
        return False

    def may_declare(self, text: str, start: int, end: int) -> bool:
        """By the text alone, whether a name may be declared here. It saves parsing a large project."""
        return True

    def may_derive(self, text: str, names: frozenset[str]) -> bool:
        """The same for whether a file may extend, or rename, one of these types."""
        return True

    def may_rename(self, text: str, start: int, end: int) -> bool:
        """The same for whether the name is given another one here."""
        if text.startswith("(", end):
            return False
        return bool(_RENAMED.match(text, end) or _ASSIGNED.search(text, max(start - 200, 0), start))

    def other_names_of_type(self, text: str, name: str) -> Iterable[str]:
        """With `closed_types`: every name that a file may give to a type."""
        return ()

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        """Whether what is declared inside a function stays there."""
        return "global" not in marks

    def package(self, text: str) -> tuple[str, ...]:
        """What a file says that all its names lie in."""
        match = self.package_clause.search(text) if self.package_clause else None
        return tuple(re.split(r"[.\\]", match[1])) if match else ()

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        """Within what a qualified name means one thing."""
        return path

    def stub_of(self, path: str) -> str | None:
        """For a file that only describes another, that one's path without its extension."""
        return None

    def parameter_type(self, parameter: str) -> str:
        """What tells overloads apart."""
        words = re.findall(r"\w+|\S", parameter.partition("=")[0])
        if len(words) > 1 and words[-1].isidentifier():
            words.pop()
        return " ".join(words)

    def is_hidden(self, declaration: Declaration, path: str) -> bool:
        """Whether the language forbids another file to name a declaration."""
        return False

    def may_name_foreign(self, text: str, start: int) -> bool:
        """Whether a name in plain code may be the symbol of another language that lists this one in `named_in`."""
        return True

    def may_be_left_out(self, path: str, text: str) -> bool:
        """Whether a whole file may be for another build, so that the server's silence about it proves nothing."""
        return True

    def imports(self, path: str, text: str) -> Collection[str]:
        """Where `dependence` is "imports": keys for all that a file takes from others."""
        return ()

    def import_keys(self, path: str) -> Collection[str]:
        """The keys by which another file's `imports` may mean this one."""
        return ()

    def assets(self, text: str, *, gone: bool) -> Iterable[str]:
        """Globs for the files, other than sources, whose content bears on a file's problems; or whose loss does."""
        return ()

    def affects_all(self, path: str, text: str) -> bool:
        """Whether other files see what this one declares, though they do not import it."""
        return False

    def lends_code(self, path: str) -> bool:
        """With `signatures_are_written`: whether a file's macros, templates or inferred types become part of others."""
        return True

    def infers_result(self, head: str) -> bool:
        """The same for whether a function's type comes from its body after all. `head` stands before its name."""
        return True

    def may_abstract(self, function: str, *, has_bases: bool) -> bool:
        """The same for whether adding or removing this text may make a class abstract that does not say so."""
        return True

    def emptied(self, text: str) -> str:
        """The least that a file can hold, to stand for one that does not exist."""
        return ""

    def annotated_classes(self, text: str) -> Iterable[Annotated]:
        """With `classes_are_annotated`: those of a file. Their names are the same in all files."""
        return ()

    def may_generate(self, text: str) -> bool:
        """Whether `generated_names` may give any for this file."""
        return False

    def generated_names(self, declaration: Declaration, text: str) -> Sequence[str]:
        """The methods that a tool of the build may make for a field, which no file declares."""
        return ()

    def injects(self, declaration: Declaration, parameter: Declaration) -> bool:
        """Whether a framework passes a function's result to a parameter of the same name."""
        return False

    def may_serve_a_library(self, declaration: Declaration) -> bool:
        """Whether a library may call this method through an interface that the project never names at a call."""
        return False


def stem_of(path: str) -> str:
    return os.path.splitext(path)[0]


def blank(match: re.Match[str]) -> str:
    """Spaces in place of a match, on the same lines."""
    return re.sub(r"[^\r\n]", " ", match[0])
