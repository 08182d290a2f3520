"""Why a place is listed as possible, and the one warning that says so."""

from collections import Counter
from collections.abc import Collection
from enum import Enum

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.occurrences.scan import Occurrence


class Doubt(Enum):
    FAMILY = "an override, what it overrides or implements, or a use of one (they change together)"
    TWIN = "the same name declared for another build or in a stub, or a use of that (they change together)"
    NAMESAKE = "a function and a type that share this name and their imports"
    ALIAS = "a use of another name or member that is assigned it"
    UNTYPED = "a receiver of unknown type (annotate it, or install the package that it comes from)"
    INACTIVE = "code that this build leaves out (turn its flag, tag or feature on for the server)"
    MACRO = "a macro's body, which has no meaning until it is expanded"
    IMPORT = "an import that does not resolve (install the package, or mend the path)"
    UNRESOLVED = "a name that does not resolve: inactive code, a file outside the build, or a syntax error"
    UNSURE = "the name asked about does not resolve, so the server can rule nothing out"
    ENCODING = "a file that is not UTF-8 (save it as UTF-8)"
    TIME = "not checked in time (narrow the call with within, or raise possibleUsesMs in lsp.json)"


def unresolved(occurrence: Occurrence) -> Doubt:
    role, grammar = occurrence.role, occurrence.file.grammar
    if role.in_macro:
        return Doubt.MACRO
    if role.conditional and grammar and grammar.twins != "file":
        return Doubt.INACTIVE
    if role.imported:
        return Doubt.IMPORT
    dynamic = occurrence.file.language.startswith(("python", "javascript", "typescript", "php", "lua", "dart"))
    return Doubt.UNTYPED if role.accessed and dynamic else Doubt.UNRESOLVED


def warning_of(word: str, doubts: Collection[Doubt]) -> str:
    one = len(doubts) == 1
    counts = Counter(doubts).most_common()
    why = "; ".join(doubt.value if len(counts) == 1 else f"{count}: {doubt.value}" for doubt, count in counts[:4])
    return (
        f'{counted(len(doubts), "more place")} write{"s" * one} "{word}" and the server cannot tell whose it is. '
        f"Check {'it' if one else 'them'} before you rename or delete. Why: {why}"
    )
