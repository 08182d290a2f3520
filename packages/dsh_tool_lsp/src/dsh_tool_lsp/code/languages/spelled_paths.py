"""The paths that a text spells, in one string or in pieces that it joins. The syntax says which are in strings."""

import re
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from functools import lru_cache
from typing import NamedTuple

from dsh_tool_lsp.code.languages.lines import line_start
from dsh_tool_lsp.code.languages.words import words_in

_HOLE = r"[$#]?\{[^{}\n]{0,80}\}|\$\w+|%(?:\(\w+\))?[\d.]*[sdv]|<\w+>"
_CONTENT = r"(?![ ,:+=?\]])(?:\{[^{}\n]{0,80}\}|[\w./*@~#%$:?\\ =+<>\[\]-]){1,250}+"
_PIECE = rf"""(?:"{_CONTENT}"|'{_CONTENT}'|`{_CONTENT}`)"""
_VALUE = r"[\w$][\w$.]*+(?:\([\w$., ]*\)|\[\w+\])?"
_JOINT = rf"\)?\s*[/+,]\s*(?:{_VALUE}\s*[/+,]\s*)?|\)\s*\.(?:join|joinpath|resolve)\("
_CHAIN = re.compile(rf"{_PIECE}(?:(?:{_JOINT})[rf]?{_PIECE})*+")
_STEP = re.compile(rf"(?P<joint>{_JOINT})??[rf]?(?P<piece>{_PIECE})")
_UNQUOTED = re.compile(r"(?<=url\()[\w./-]+|(?<![\w$./{}\"'-])[\w$.{}*-]*[/.][\w$./{}*-]*[\w*/]")
_AROUND_A_PATH = re.compile(r"\A(?:classpath\*?|file|sqlite|all):|\A--?[\w-]+=|[?#][\w=&/$-]*\Z")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_JOINING_CALL = re.compile(r"(?i)(join\w*|path\w*|resolve|paths\.get|path\.of|combine|new file)\s*\([^([{]*\Z")
_TAKES_A_PATH = re.compile(
    r"(?i)(join|path|resolve|dir|directory|folder|glob|walk|loader|resource|files|copytree|fs)(s|Sync|AsStream)?"
    r"!?\s*\(([^([{]*,)?\s*[rf]?\Z|(dir|directory|folder|path|root)s?\s*(:?=|:)\s*[rf]?\Z|/\s*[rf]?\Z"
)
_OWN_PLACE = re.compile(r"__dirname|__DIR__|__dir__|__file__|__FILE__|import\.meta|include\w*!|MANIFEST_DIR")
_IN_A_SCRATCH_FOLDER = re.compile(r"(?i)\b(te?mp(?!l)|out_?dir)\w*(\(\))?\)?\s*(/|,|\.join\w*\()\s*[rf]?\Z")
_LEADING_HOLES = re.compile(rf"(?:{_HOLE})+(?![\"'`])")
_LOOKS_UP = re.compile(r"[\w)\]]\[\Z|\.get\(\Z|[=!]= \Z|\bassert \Z")
_QUOTED_NAME = re.compile(r"""["'](?:[\w.]*[./])?(\w\w+?)(?:[.:][A-Z]\w*|:\w+)?["'](?!:)""")
_LOADS_BY_NAME = re.compile(
    r"""(?:import_module|__import__|require|import|forName)\((?!\s*["'`][^"'`{$%]*["'`]\s*[,)])|entry_points\("""
)
_BEFORE_A_VALUE = re.compile(r"(?m)(url\(|[:=>]|^[ \t]*-\w?|include|extends|import)[ \t]*\Z")
_GOES_ON = re.compile(r"\s*\+\s*[\w$]")
_WALKS = re.compile(r"(?i)glob\w*\(|(list|iter|scan|read_?|open)dir|walk|copy_?tree|cpSync|DirFS|listFiles")
_OF_TESTS = re.compile(
    r"(?i)[._]*(tests?([-_]\w+|data|files|cases|suite)?|specs?|e2e|(\w*[-_])?fixtures?|snapshots|goldens?)_*"
)
_SNAPSHOT = re.compile(r"(?i)(.*[-._])?(snap(shot)?s?|ambr|goldens?|approved|verified)(__)?(\.\w+)?")
_FOR_PEOPLE = re.compile(
    r"(?i)(docs?|\.(github|vscode|idea|changeset))/.*|.*\.(md|markdown|rst|adoc|png|jpe?g|gif|svg|ico|log|pyc)"
    r"|(.*/)?((readme|licen[sc]e|copying|notice|authors|change(s|log)|news)(-\w+)?(\.txt)?|\.git\w+|\.editorconfig)"
)
_NEAR = 160


class SpelledPath(NamedTuple):
    offset: int
    """Of its first character that is not computed."""
    parts: tuple[str, ...]
    """With `*` for what is computed, and without the dots and the computed folders that it begins with."""
    ups: int | None = None
    """If it begins with dots: how many folders it climbs."""
    is_from_here: bool = False
    """Whether it shows that it is taken from where its own file lies."""
    is_a_path: bool = True
    """False for a word that may mean anything."""

    @property
    def is_a_pattern(self) -> bool:
        return any("*" in each for each in self.parts)


def paths_spelled(text: str, words: AbstractSet[str], ends: AbstractSet[str]) -> Iterator[SpelledPath]:
    """Those in quotes that hold one of some words, and are patterns or have one of some last parts."""
    for chain in _CHAIN.finditer(text):
        if not words.isdisjoint(words_in(chain[0])):
            for start, end, written in _joined(text, chain):
                for each in _paths_in(written):
                    spelled = spelled_path(start, each)
                    if spelled.parts and (spelled.parts[-1] in ends or spelled.is_a_pattern):
                        yield from _in_code(text, end, spelled)


def unquoted_paths(text: str, words: AbstractSet[str], *, is_script: bool) -> Iterator[SpelledPath]:
    """Those that hold one of some words: anywhere in a script, and in data where a value stands."""
    for match in _UNQUOTED.finditer(text):
        start = match.start()
        if words.isdisjoint(words_in(match[0])):
            continue
        if is_script or _BEFORE_A_VALUE.search(text, max(start - _NEAR, 0), start):
            yield spelled_path(start, match[0])


def spelled_path(offset: int, written: str) -> SpelledPath:
    plain = _AROUND_A_PATH.sub("", re.sub(_HOLE, "*", written.replace("\\\\", "/").replace("\\", "/")))
    parts = [each for each in plain.split("/") if each]
    leading = []
    while parts and parts[0] in (".", "..", "*", "**", "@", "~"):
        leading.append(parts.pop(0))
    ups = leading.count("..") if plain.startswith(("./", "../")) else None
    is_a_path = "/" in plain or "." in plain
    return SpelledPath(offset, tuple(each for each in parts if each != "."), ups, is_a_path=is_a_path)


def _joined(text: str, chain: re.Match[str]) -> Iterator[tuple[int, int, str]]:
    """Each path of a row of strings: where it begins and ends, and all of it."""
    start, end, written = chain.start(), chain.start(), ""
    commas_join = "," in chain[0] and bool(_JOINING_CALL.search(_open_before(text, start)))
    for step in _STEP.finditer(text, *chain.span()):
        joint, piece = (step["joint"] or "").strip(") \t\r\n"), step["piece"][1:-1]
        if not joint or ("," in joint and not commas_join):
            if written:
                yield start, end, written
            start, written = step.start("piece"), piece
        else:
            first, last = ("" if each == "+" else "/" for each in (joint[0], joint[-1]))
            written += (f"{first}*{last}" if len(joint) > 1 and joint[-1] != "(" else first) + piece
        end = step.end()
    yield start, end, written + "*" * bool(_GOES_ON.match(text, end))


def _open_before(text: str, start: int) -> str:
    """What stands before an offset, without the brackets that are closed."""
    return _BRACKETED.sub("", _BRACKETED.sub("", _BRACKETED.sub("", text[max(start - _NEAR, 0) : start])))


def _paths_in(written: str) -> list[str]:
    """A string may be a command line or a sentence too. An address is no path."""
    if "://" in written and not written.startswith(("file:", "sqlite:")):
        return []
    words = written.split() if " " in written else []
    return [written, *(each for each in words if "/" in each or ("." in each and " -" in written))]


def _in_code(text: str, end: int, spelled: SpelledPath) -> Iterator[SpelledPath]:
    """With what the code around its quotes says of it. One into a temporary folder is none of the project's."""
    start = spelled.offset
    line = text[max(line_start(text, start), start - _NEAR) : start]
    is_a_path = spelled.is_a_path or bool(_TAKES_A_PATH.search(_open_before(text, start)))
    is_a_key = not is_a_path and (text.startswith(":", end) or _LOOKS_UP.search(line))
    if not is_a_key and not _IN_A_SCRATCH_FOLDER.search(line):
        holes = _LEADING_HOLES.match(text, start + 1)
        offset = holes.end() if holes else start + 1
        yield spelled._replace(offset=offset, is_from_here=bool(_OWN_PLACE.search(line)), is_a_path=is_a_path)


@lru_cache(maxsize=256)
def _pattern_of(parts: tuple[str, ...]) -> re.Pattern[str]:
    def of(part: str) -> str:
        return "(?:[^/]+/)*" if part == "**" else "[^/]*".join(map(re.escape, re.split(r"\*+", part))) + "/"

    return re.compile("(?:^|/)" + "".join(map(of, parts)) + r"\Z")


def ends_like(name: str, parts: tuple[str, ...]) -> bool:
    """Whether a pattern takes in the last parts of a path, which has `/` between them."""
    return bool(_pattern_of(parts).search(name + "/"))


def quoted_names(text: str) -> dict[str, int]:
    """The last name of each string such as "mail" or "shop.plugins.mail", with the offset of one place."""
    return {each[1]: each.start(1) for each in _QUOTED_NAME.finditer(text)}


def may_load_by_name(text: str) -> bool:
    """Whether it may load a module whose name it computes."""
    return bool(_LOADS_BY_NAME.search(text))


def may_walk_a_folder(text: str) -> bool:
    return bool(_WALKS.search(text))


def are_of_tests(folders: Sequence[str]) -> bool:
    """Whether one of them has a name that projects give to a folder of tests or of their data."""
    return any(map(_OF_TESTS.fullmatch, folders))


def is_for_people(parts: Sequence[str]) -> bool:
    """By the parts of its path: whether it is a document, a picture, or a setting of git or of an editor."""
    return bool(_FOR_PEOPLE.fullmatch("/".join(parts)))


def is_a_snapshot(parts: Sequence[str]) -> bool:
    """By the parts of its path: whether it records what a test's result must be."""
    return any(map(_SNAPSHOT.fullmatch, parts))


def names_borne(parts: Sequence[str]) -> set[str]:
    """Those that it may have got from a test or its file, as in `cart.test.js.snap` and `shop__cart__sum-2.snap`."""
    names = set[str]()
    for part in parts:
        names.update(part[: end.start()] for end in re.finditer(r"[.\[-]|\Z", part))
        pieces = re.split(r"__|[.\[]|-\d+", part)
        names.update(pieces[:-1], (f"test_{each}" for each in pieces[1:-1]))
    return names - {""}


def fixture_labels(folder: str) -> set[str]:
    """The words by which a test may ask for a folder: its name, and the `basic` of `test-basic`."""
    return {folder, folder.removeprefix("test-")}
