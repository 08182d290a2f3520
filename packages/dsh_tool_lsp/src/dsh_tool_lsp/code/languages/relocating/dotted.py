"""Dotted names in strings, settings and manuals, for which there is no grammar: `shop.cart.RATE`, `shop.cart:total`."""

import mimetypes
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from dsh_tool_lsp.code.languages.relocating.sheets import Sheet, Snippet, line_after, line_before
from dsh_tool_lsp.code.languages.relocating.surroundings import (
    Certainty,
    Surrounding,
    WrittenPath,
    is_quoted_whole,
    surrounding_of,
)

_DOT = r"\\{0,2}\."
"""A test may write the name in a regular expression."""
_START = r"(?:(?<![\w./\\@$-])|(?<=\\[nt])|(?<=mypy-))"
_REST = re.compile(r"(?:(?:\\*\.|::?|#|\\+)[^\W\d]\w*)*")
_LOADER = re.compile(
    r"(?:(?:import_?\w*|__import__|patch(?:\.\w+)?|(?:set|del)attr|[gG]etLogger|find_spec|run_module|resolve_name|"
    r"locate|include|files|get_data|forName|loadClass|reload)\(\s*|require\s*,\s*|"
    r"(?:modules|loaded|preload)(?:\[|\.\w+\()|(?:logger|_MODULE|URLCONF|pytest_plugins|__name__)\W{1,8})\w?[\"']\Z"
    r"|-m[\"', ]+\Z"
)
_REFERENCE = re.compile(
    r"(?::\w+:`(?:[^`<]*<)?[~!]?|\.\. [\w:]*(?:module|auto\w+)::\s+|(?<!\S):::\s+|"
    r"\]\[|@(?:link|see|throws)\w*[\s*]+|-m\s+)\Z"
)
_GOES_ON = re.compile(r"\\+\.(?!\w)|\.[{%*]")
"""With a name that a pattern or a format supplies."""
_PROMPT = re.compile(r"\s*(>>>|\.\.\.) ")
_IMPORT = re.compile(r"(?:^|[\"'`;>]|\\n)\s*(from|import)\s+\Z")
_LISTS_MODULES = re.compile(r"(?i)packages?\b|modules?\b|source|cov\b|party")
_NAMES_THE_PROJECT = re.compile(r"(^\s*name|\b(group|groupId|artifactId|applicationId))\W+\Z")
_TAKEN = r"from +{parent} +import +(?P<items>\w+(?: +as +\w+)?(?: *, *\w+(?: +as +\w+)?)*)"
_OF_SETTINGS = (".toml", ".yaml", ".yml")
_NEAR, _ENOUGH_PARTS = 120, 3


class DottedName(NamedTuple):
    """The parts may also be joined by backslashes."""

    old: str
    new: str
    members: Collection[str] | None = None
    """For a module, the names that lie in it. None for a declaration, which a colon may part from its module."""
    extension: str = ""
    """That of its file, if `mimetypes` lacks it. With that it is a path, and no dotted name."""

    @property
    def sign(self) -> str:
        return "\\" if "\\" in self.old + self.new else "."


def dotted_names_in(sheet: Sheet, file_name: str, name: DottedName) -> Iterator[WrittenPath]:
    """But for those in code. `file_name` is the file's path in the workspace."""
    if name.old.rpartition(name.sign)[2] not in sheet.text:
        return
    *first, last = map(re.escape, name.old.split(name.sign))
    joint = r"\\\\?" if name.sign == "\\" else _DOT
    last_joint = f"{_DOT}|:" if name.members is None and name.sign == "." else joint
    written = f"{joint.join(first)}(?P<joint>{last_joint}){last}" if first else f"(?P<joint>){last}"
    start = r"(?<!\w)(?<!\w\\)(?<!\w\\\\)" if name.sign == "\\" else _START
    for match in re.finditer(rf"{start}{written}(?![\w/]|-\w)", sheet.text):
        snippet = Snippet(*match.span(), match[0])
        if certainty := _certainty(sheet, snippet, name, surrounding_of(sheet, snippet, file_name)):
            yield WrittenPath(snippet, _spelled(name, match["joint"]), certainty)
    if first and name.sign == ".":
        yield from _taken_from_its_parent(sheet, file_name, name)


def _spelled(name: DottedName, joint: str) -> str:
    if joint == ":":
        return ":".join(name.new.rsplit(".", 1))
    return name.new.replace(name.sign, joint or name.sign)


def _certainty(sheet: Sheet, snippet: Snippet, name: DottedName, around: Surrounding) -> Certainty | None:
    rest = _REST.match(sheet.text, snippet.end)
    assert rest
    further, before = re.findall(r"\w+", rest[0]), line_before(sheet, snippet)[-_NEAR:]
    is_member = name.members is None or bool(further and further[0] in name.members)
    extensions = {*mimetypes.types_map, *_OF_SETTINGS, name.extension}
    is_a_file = len(further) == 1 and rest[0].lower().lstrip("\\") in extensions
    if around is Surrounding.CODE or (is_a_file and not is_member):
        return None
    parts = len(re.findall(r"\w+", snippet.text))
    is_qualified = parts > 1 or is_member
    is_evident = is_member and (
        parts + len(further) >= _ENOUGH_PARTS or name.sign != "." or ":" in snippet.text + rest[0]
    )
    importing = _IMPORT.search(before)
    is_imported = importing and (
        importing[1] == "import" or line_after(sheet, snippet)[len(rest[0]) :][:7] == " import"
    )
    if around is Surrounding.RECORD:
        return Certainty.MENTION if is_qualified else None
    if around in (Surrounding.COMMENT, Surrounding.MANUAL):
        is_raised = not before.strip() and sheet.text.startswith(": ", rest.end())  # as a doc test expects it
        is_run = _PROMPT.match(before) or is_raised or around is Surrounding.MANUAL
        is_referred_to = _REFERENCE.search(sheet.text, max(snippet.start - _NEAR, 0), snippet.start)
        if is_referred_to or (is_run and (is_evident or is_imported)):
            return Certainty.SURE
        return Certainty.MENTION if is_qualified else None
    is_loaded = _LOADER.search(sheet.text, max(snippet.start - _NEAR, 0), snippet.start)
    if is_evident or is_imported or (is_loaded and (is_qualified or not further)):
        return Certainty.SURE
    if around is Surrounding.SETTING and _NAMES_THE_PROJECT.search(before):
        return None
    if around is Surrounding.SETTING and is_qualified:
        return Certainty.SURE if is_member or not further else Certainty.POSSIBLE
    is_whole = is_quoted_whole(sheet.text, snippet.start, rest.end())
    if parts > 1:
        return Certainty.SURE if _GOES_ON.match(sheet.text, snippet.end) else Certainty.POSSIBLE
    if is_qualified:
        return Certainty.POSSIBLE if is_whole or around is Surrounding.UNKNOWN else Certainty.MENTION
    is_an_item = is_whole and not before[:-1].strip() and line_after(sheet, snippet)[1:].strip() in ("", ",")
    is_listed = is_an_item or (around is Surrounding.SETTING and _LISTS_MODULES.search(before))
    return Certainty.POSSIBLE if is_listed and not further else None


def _taken_from_its_parent(sheet: Sheet, file_name: str, name: DottedName) -> Iterator[WrittenPath]:
    """`from shop import cart`, in a doc test, a manual, a notebook or a string that is run."""
    (parent, _, last), (new_parent, _, new_last) = name.old.rpartition("."), name.new.rpartition(".")
    for match in re.finditer(_TAKEN.format(parent=re.escape(parent)), sheet.text):
        snippet, items = Snippet(*match.span(), match[0]), [each.split() for each in match["items"].split(",")]
        own = next((each for each in items if each[0] == last), None)
        around = surrounding_of(sheet, snippet._replace(end=snippet.start + len("from")), file_name)
        if own is None or around is Surrounding.CODE:
            continue
        item = new_last if own[-1] == new_last else f"{new_last} as {own[-1]}"
        new = f"from {new_parent} import {item}" if new_parent else f"import {item}"
        if others := ", ".join(" ".join(each) for each in items if each is not own):
            new = f"from {parent} import {others}; {new}"
        is_idle = around is Surrounding.COMMENT and not _PROMPT.match(line_before(sheet, snippet))
        yield WrittenPath(
            snippet, new, Certainty.MENTION if is_idle or around is Surrounding.RECORD else Certainty.SURE
        )
