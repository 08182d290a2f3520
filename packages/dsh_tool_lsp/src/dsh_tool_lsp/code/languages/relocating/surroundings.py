"""What kind of text a path stands in. That says how far it can be trusted to mean a file."""

import os
import re
from enum import Enum, auto
from typing import NamedTuple

from dsh_tool_lsp.code.languages.relocating.sheets import Sheet, Snippet, line_before

_RECORD = re.compile(
    r"(?i)(^|/)(change(log|s)|history|news|release[-_ ]?notes|releases|whatsnew|\.changeset)([-.][^/]*)?(/|$)"
    r"|(\.lock|-lock\.\w+|\.sum|\.pot?|\.map|\.patch|\.diff|\.log|PKG-INFO|SOURCES\.txt)$"
)
_SETTINGS = re.compile(
    r".*\.(toml|cfg|ini|conf|jsonc?|json5|ya?ml|xml|properties|gradle|kts|cmake|mk|am|ac|in|bazel|bzl|gni?|build|mod|"
    r"work|rockspec|neon|dist|spec|service|env|html?|css|scss|less|ps1|bat|cmd|pro|nix|tf)"
    r"|(GNUm|[Mm])akefile|[Jj]ustfile|(Docker|Container|Proc|Jenkins)file.*|CMakeLists\.txt|compile_flags\.txt|BUILD|"
    r"CODEOWNERS|entry_points\.txt|\.[\w.-]+"
)
_PROSE = re.compile(
    r"(?i).*\.(md|markdown|mdx|rst|txt|adoc|org|tex)|(readme|contributing|licen[sc]e|notice|authors)(-\w+)?"
)
_DIRECTIVE = re.compile(r"\s*//go:")


class Surrounding(Enum):
    CODE = auto()
    STRING = auto()
    COMMENT = auto()
    SETTING = auto()
    MANUAL = auto()
    RECORD = auto()
    """A changelog or a lock file, which says what was."""
    UNKNOWN = auto()


class Certainty(Enum):
    SURE = auto()
    POSSIBLE = auto()
    MENTION = auto()
    """Nothing rests on it."""


class WrittenPath(NamedTuple):
    """A place that names what moves, and the text that would name it afterwards."""

    snippet: Snippet
    new: str
    certainty: Certainty


def surrounding_of(sheet: Sheet, snippet: Snippet, name: str) -> Surrounding:
    """`name` is the file's path in the workspace."""
    if sheet.has_syntax:
        role = sheet.role_of(snippet)
        if role.text == "a comment" or role.in_documentation:
            return Surrounding.SETTING if _DIRECTIVE.match(line_before(sheet, snippet)) else Surrounding.COMMENT
        if role.text == "a document":  # the markup of a component
            return Surrounding.MANUAL if _PROSE.fullmatch(name) else Surrounding.SETTING
        return Surrounding.STRING if role.text else Surrounding.CODE
    file = os.path.basename(name)
    if is_a_record(name):
        return Surrounding.RECORD
    if is_a_file_of_settings(file):
        is_comment = line_before(sheet, snippet).lstrip().startswith(("# ", "// ", "; ", "<!--"))
        return Surrounding.COMMENT if is_comment else Surrounding.SETTING
    return Surrounding.MANUAL if _PROSE.fullmatch(file) else Surrounding.UNKNOWN


def is_a_record(name: str) -> bool:
    """By its path in the workspace, for a file that is no code."""
    return bool(_RECORD.search(name))


def is_a_file_of_settings(path: str) -> bool:
    return bool(_SETTINGS.fullmatch(os.path.basename(path)))


def is_quoted_whole(text: str, start: int, end: int) -> bool:
    return text.endswith(("'", '"', "`"), 0, start) and text.startswith(text[start - 1], end)
