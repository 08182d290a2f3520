"""The four verdicts. Each place gets exactly one."""

from enum import Enum
from typing import Literal, NamedTuple

from attrs import frozen

from dsh_tool_lsp.code.languages.values import TextKind


class Wording(NamedTuple):
    code: str
    """What JSON calls it."""
    text: str
    """`{within}` stands for that argument's name, and `{again}` for the way to go on."""


class Reason(Enum):
    """Why a place is possible, the surest first."""

    OVERRIDE = Wording("override", "it may override it or be overridden by it, or is a use of such a member")
    TWIN = Wording(
        "twin", "the same name declared for another build, a stub or a mock, or a use of that; they change together"
    )
    BUILT = Wording("built", "it meets the name only in built output, which git ignores")
    ALIAS = Wording("alias", "a use of another name or member that is assigned it")
    DEFAULT = Wording("default", "an import of its file, which takes it under another name or none")
    NAMESAKE = Wording("namesake", "a function and a type that share this name and their imports")
    FIXTURE = Wording("fixture", "a parameter that is given this fixture by its name, or a use of that parameter")
    GENERATED = Wording("generated", "a call of what may be an accessor that the build makes for it")
    CONSTRUCTION = Wording("construction", "a value of its class is made here")
    PASSED = Wording("passed", "a sure use that is no plain call: it may pass the function on to be called")
    UNPACKS = Wording("unpacks", "a call that unpacks its arguments, so their order is not written there")
    MISFIT = Wording("misfit", "a call whose arguments, as they are written, do not fit the parameters")
    PATH = Wording("path", "a string that is a path to it")
    PATCHED = Wording("patched", "it replaces a name in the old file, which the moved code will not see")
    EMBEDDED = Wording("embedded", "code inside a comment or a string")
    NAMED = Wording("named", "a string that the code takes for a name")
    LOOKUP = Wording("lookup", "a part of a keyword that a library takes apart")
    UNPATCHED = Wording(
        "unpatched", "a sure use in a file that is a library's, a bundle, not UTF-8, or made for secrets"
    )
    UNSERVED = Wording("unserved", "code in a file that no server is given")
    INACTIVE = Wording("inactive", "code that this build leaves out (turn its flag, tag or feature on for the server)")
    MACRO = Wording("macro", "a macro's body, which has no meaning until it is expanded")
    TEMPLATE = Wording("template", "its receiver depends on a template parameter, so it may be of any type")
    IMPORT = Wording("import", "an import that does not resolve (install the package, or mend the path)")
    UNTYPED = Wording("untyped", "a receiver of unknown type (annotate it, or install the package that it comes from)")
    INDIRECT = Wording("indirect", "a call through a variable, which may hold any function")
    UNRESOLVED = Wording(
        "unresolved", "a name that does not resolve (inactive code, a file outside the build, or a syntax error)"
    )
    KEY = Wording("key", "a key of a value whose type is not known, or is made from its class")
    PRINTED = Wording("printed", "a key in a test's text that spells the object out")
    STRING = Wording("string", "a string that is the name, or holds it in an expression")
    ENCODING = Wording("encoding", "a file that is not UTF-8 (save it as UTF-8)")
    MIXED_IN = Wording("mixed_in", "of another class, from which a subtype inherits it")
    SHAPE = Wording("shape", "it has the members of the interface, which it does not name")
    KINSHIP = Wording("kinship", "of a class whose relation to this one could not be established")
    UNSURE = Wording("unsure", "the server gave no references for the name asked about, so it can rule nothing out")
    FAILED = Wording("failed", "the server failed when it was asked")
    UNCHECKED = Wording("unchecked", "not checked in time ({again}, or narrow it with {within})")
    BUNDLE = Wording("bundle", "a minified or bundled file")


@frozen
class Linked:
    """It is this symbol, or surely changes with it."""

    kin: Literal["", "override", "overridden"] = ""


@frozen
class RuledOut:
    rule: str


@frozen
class Text:
    kind: TextKind


@frozen
class Possible:
    reason: Reason
    cause: str = ""


Verdict = Linked | RuledOut | Text | Possible
