"""Paths of files in strings, settings and manuals, for which there is no grammar."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.premises import folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable, dotted_path_to, path_from
from dsh_tool_lsp.code.languages.relocating.sheets import Sheet, Snippet, line_after, line_before
from dsh_tool_lsp.code.languages.relocating.surroundings import (
    Certainty,
    Surrounding,
    WrittenPath,
    is_quoted_whole,
    surrounding_of,
)

_TOKEN = re.compile(r"\w+://\S*|(?:\$\w+|(?<!\S)-I)?(?P<path>[\w.@+*/-]*(?:/\.\.(?!\.)|[\w*/])|(?<!\.)\.\.(?!\.))")
_OWN_FOLDER = re.compile(r"__dirname|__DIR__|__file__|__FILE__|import\.meta|dirname|BASH_SOURCE|include\w*!|#\[path")
_ONLY_A_NAME = re.compile(r"createRequire|[=!]=|basename\(|\.(name|stem)\b|getLogger|pytest\.main")
_CLIMBING = re.compile(r"parent\.parent|parents\[|dirname\W+(os\.path\.)?dirname|pardir|dirname\(__DIR__|with_name")
_ESCAPED_EXTENSION = re.compile(r"\\+(\.\w+)")
_AFTER_A_WORD = re.compile(r"(?i)\b(an?|the|or|and|in|of|see) ['`]?\Z")
_VARIABLE = re.compile(r"(?:\$\w+|[})>])\"?\Z|[\w)]\s*[.+]\s*[\"']\Z")
_LINK = re.compile(r"(\]\(|\]:\s+|(src|href)=[\"']|(include|image|figure)::\s*|--8<--\s+\")\Z")
_TAKES_A_FOLDER = re.compile(
    r"(?i)clude|files|path|dir|root|members|workspaces|sources?\b|\bcd\s|-I\Z|embed|COPY|graft|prune"
)
_BUILDS_A_PATH = re.compile(r"(?i)join\(|path\(|resolve\(|/\s*[\"']\Z|(dir|folder)\w*\W+\Z")
_IN_A_LIST = re.compile(r"(?<![\w\])])\[[^]]*\Z")
_IS_A_NAME = re.compile(r"(?i)\b(name|id|project|title|packages?|keywords)\W+\Z")
_MANIFESTS = str.split(
    "package.json pyproject.toml setup.py Cargo.toml go.mod composer.json pubspec.yaml pom.xml CMakeLists.txt Makefile"
)


class _Meant(NamedTuple):
    """What a path leads to from one folder. `ending` is what it leaves out of the file's name."""

    base: str
    path: str
    ending: str = ""


class FilePaths:
    """Those of one file. `is_script` says that all its code is words, as the shell's is."""

    def __init__(
        self, sheet: Sheet, move: Relocation, implied: Collection[str], bases: Sequence[str], *, is_script: bool
    ) -> None:
        self._sheet, self._move, self._implied, self._is_script = sheet, move, implied, is_script
        self._folder, self._new_folder = os.path.dirname(sheet.path), os.path.dirname(move.after(sheet.path))
        above = [each for each in folders_above(self._folder) if is_at_or_in(each, move.premises.top)]
        tops = (each for each in above if any(move.premises.has(each, name) for name in _MANIFESTS))
        self._has_a_base = bool(bases)
        self._bases = list(dict.fromkeys([*bases, self._folder, *tops, move.premises.top]))

    def __iter__(self) -> Iterator[WrittenPath]:
        sheet, move = self._sheet, self._move
        telling = ["*.", *(os.path.basename(each).lstrip(".").partition(".")[0] for each in move.roots)]
        if move.moves(sheet.path):
            telling += [".", "/"] if sheet.path in move.roots else [".."]
        for match in _TOKEN.finditer(sheet.text):
            token = match["path"]
            if token and any(each in token for each in telling):
                snippet = Snippet(*match.span("path"), token)
                if found := self._judged(snippet):
                    yield found

    def _judged(self, snippet: Snippet) -> WrittenPath | None:
        fixed, glob = _fixed_part(snippet.text)
        meant = self._meant(fixed.lstrip("/"), snippet) if fixed.strip("/") or glob else None
        new = self._respelled(fixed, meant) + glob if meant else self._by_its_end(snippet.text)
        is_lost = bool(meant and glob and new == snippet.text and self._loses_a_file(meant.path, glob))
        if new == snippet.text and not is_lost:
            return None
        around = self._surrounding(snippet)
        if is_lost:
            if around is Surrounding.SETTING:
                self._move.caution(self._sheet, snippet, "a pattern no longer takes in what moves")
            return None
        if ".." in new and line_before(self._sheet, snippet).startswith("//go:embed"):
            raise Unmovable("a package embeds only what lies below it", (self._sheet.path, snippet))
        certainty = self._certainty(snippet, meant, around)
        return WrittenPath(snippet, new, certainty) if certainty else None

    def _surrounding(self, snippet: Snippet) -> Surrounding:
        around = surrounding_of(self._sheet, snippet, self._move.name_of(self._sheet.path))
        return Surrounding.SETTING if self._is_script and around is Surrounding.CODE else around

    def _meant(self, written: str, snippet: Snippet) -> _Meant | None:
        move, is_a_module = self._move, "/" in written.rstrip("/") or self._has_a_base
        endings = ("", *self._implied) if is_a_module else ("",)
        if escaped := _ESCAPED_EXTENSION.match(self._sheet.text, snippet.end):
            endings = (escaped[1],)
        paths = (_Meant(base, path_from(base, written), ending) for base in self._bases for ending in endings)
        return next(
            (each for each in paths if move.exists(each.path + each.ending) or each.path in move.products), None
        )

    def _respelled(self, written: str, meant: _Meant) -> str:
        move, (base, path, ending) = self._move, meant
        new = move.products[path].new if path in move.products else move.after(path + ending).removesuffix(ending)
        new_base = self._new_folder if base == self._folder else move.after(base)
        if path_from(new_base, written.lstrip("/")) == new or not (written or move.moves(path)):
            return written
        spelled = (
            dotted_path_to(new, new_base) if written.startswith(".") and "/" in written else relative(new, new_base)
        )
        return "/" * written.startswith("/") + spelled + "/" * (written.endswith("/") or not written)

    def _by_its_end(self, written: str) -> str:
        """For a file's name that leads nowhere, as a template's does: its new one, if it can only be one that moves."""
        move, tail = self._move, os.sep + os.path.normpath(written.lstrip("/"))
        moved = [each for each in move.roots if each.endswith(tail) and each in move.listed]
        if "/" in written:
            moved = [each for each in move.files if each.endswith(tail)]
        if "." not in written or not moved or sum(each.endswith(tail) for each in move.listed) > 1:
            return written
        new, base = move.files[moved[0]], move.after(moved[0].removesuffix(tail))
        return written if new == base + tail else "/" * written.startswith("/") + relative(new, base)

    def _loses_a_file(self, folder: str, glob: str) -> bool:
        if "." not in glob:
            return False
        pattern = re.compile(".*".join(map(re.escape, glob.split("**/"))).replace(r"\*", "[^/]*"))

        def takes(path: str, top: str) -> bool:
            return is_at_or_in(path, top) and bool(pattern.fullmatch(relative(path, top)))

        is_anywhere = folder == self._folder and "/" not in glob and os.path.basename(self._sheet.path)[0] == "."
        pairs = self._move.files.items()
        return not is_anywhere and any(
            takes(old, folder) and not takes(new, self._move.after(folder)) for old, new in pairs
        )

    def _certainty(self, snippet: Snippet, meant: _Meant | None, around: Surrounding) -> Certainty | None:
        move, written, before = self._move, snippet.text, line_before(self._sheet, snippet)
        is_a_word = "/" not in written and "." not in written
        is_of_a_move = meant is None or move.moves(meant.path + meant.ending) or meant.path in move.products
        if around is Surrounding.CODE:
            return None
        if around in (Surrounding.MANUAL, Surrounding.COMMENT, Surrounding.RECORD):
            if meant and around is Surrounding.MANUAL and _LINK.search(before):
                return Certainty.SURE
            return Certainty.MENTION if is_of_a_move and not is_a_word else None
        is_in_a_sentence = bool(_AFTER_A_WORD.search(before))
        if around is Surrounding.STRING and "/" not in written and not is_a_word and is_in_a_sentence:
            return Certainty.MENTION if is_of_a_move else None
        if meant is None:
            return Certainty.POSSIBLE
        if meant.path in move.products and not move.products[meant.path].is_sure:
            return Certainty.POSSIBLE
        if is_a_word and not (meant.ending and before.endswith('["')):
            return self._of_a_word(snippet, around) if is_of_a_move else None
        if around is Surrounding.STRING or self._is_script:
            return self._in_code(snippet, meant, is_of_a_move=is_of_a_move)
        is_a_key = self._sheet.path.endswith(".json") and line_after(self._sheet, snippet).startswith('":')
        if is_a_key and (meant.ending or not os.path.splitext(written)[1]):
            return None  # a name that a manifest gives to the file, which stays
        return Certainty.POSSIBLE if is_a_key or around is Surrounding.UNKNOWN else Certainty.SURE

    def _of_a_word(self, snippet: Snippet, around: Surrounding) -> Certainty | None:
        """Most words that a folder bears mean something else."""
        before = line_before(self._sheet, snippet)
        is_whole = is_quoted_whole(self._sheet.text, snippet.start, snippet.end)
        if around is Surrounding.STRING:
            is_beside = path_from(self._folder, snippet.text) in self._move.roots
            is_a_path = _BUILDS_A_PATH.search(before) or (is_beside and _IN_A_LIST.search(before))
            return Certainty.POSSIBLE if is_whole and is_a_path else None
        if (
            around is not Surrounding.SETTING
            or _IS_A_NAME.search(before)
            or line_after(self._sheet, snippet)[:2] == '":'
        ):
            return None
        if _TAKES_A_FOLDER.search(before):
            return Certainty.SURE
        return Certainty.POSSIBLE if is_whole else None

    def _in_code(self, snippet: Snippet, meant: _Meant, *, is_of_a_move: bool) -> Certainty | None:
        """A program may take a path from its own folder, from where it is run, or for no file at all."""
        written, before = snippet.text, line_before(self._sheet, snippet)
        line = before + line_after(self._sheet, snippet)
        is_from_here = meant.base == self._folder and bool(_OWN_FOLDER.search(line)) and not _CLIMBING.search(line)
        is_from_a_variable = written.startswith("/") and bool(_VARIABLE.search(before))
        if is_from_here or (is_from_a_variable and (self._is_script or is_of_a_move)):
            return Certainty.SURE
        is_dotted = written.startswith(("./", "../"))
        if not is_of_a_move:
            is_named = bool(written.strip("./"))
            return Certainty.POSSIBLE if is_dotted and is_named and self._folder != self._move.premises.top else None
        is_a_file = meant.path in self._move.listed
        if written.startswith("/") or not (is_dotted or is_a_file):
            is_likely = is_a_file or not (meant.ending or written.startswith("/"))
            return (Certainty.SURE if self._is_script else Certainty.POSSIBLE) if is_likely else None
        return Certainty.SURE if "/" in written or self._is_script else Certainty.POSSIBLE


def rests_on_its_place(line: str, *, is_alone: bool) -> bool:
    """For a line that asks where its file lies. Unless the file `is_alone`, all that lies beside it has moved too."""
    return not _ONLY_A_NAME.search(line) and (is_alone or bool(_CLIMBING.search(line)) or ".." in line)


def _fixed_part(written: str) -> tuple[str, str]:
    """The folders before a pattern, and the rest."""
    if "*" not in written:
        return written, ""
    end = written.rfind("/", 0, written.index("*")) + 1
    return written[:end], written[end:]
