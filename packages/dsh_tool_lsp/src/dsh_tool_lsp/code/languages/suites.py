"""What a runner reads for many tests at once, and how its settings name more of that."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import Premises, is_at_or_in

_COMMENT = re.compile(r"(?m)^[ \t]*(#|//|;).*")
_ITEM = re.compile(r"""(?<=["'`])[\w@<./$-][\w@<>./${}: -]*(?=["'`])""")
_YAML_LIST = r"(?:\n[ \t]+- .*)*"
_VALUE = rf"""["']?\s*[:=]\s*(?:"[^"\n]*"|\[[^]]*\]|\([^)]*\)|(?:[^\n,(]|\([^\n)]*\))*{_YAML_LIST})"""
_YAML_ITEM = re.compile(r"(?m)(?:^[ \t]+- |\A[^:=]*[:=][ \t]*)([\w@<./][\w@<>./ -]*?)[ \t\r]*$")


class Suite(NamedTuple):
    """The tests of a folder, and of those below it."""

    folder: str
    ends_at: str = ""
    """A file that takes its folder out of the suite. With `*`, no folder below is in it."""

    def holds(self, test: str, premises: Premises) -> bool:
        for folder in premises.own_folders_above(test):
            if folder == self.folder:
                return True
            if self.ends_at == "*" or (self.ends_at and premises.has(folder, self.ends_at)):
                return False
        return False


class SuiteFile(NamedTuple):
    """A kind of file that bears on each test of a suite."""

    pattern: str
    """For the end of its path. The suite's folder is what stands before that."""
    ends_at: str = ""
    holding: str = ""
    """Searched for in its text: what makes it such a file."""

    def folder_of(self, name: str) -> str | None:
        """For a path with `/` between its parts. None if it is of another kind."""
        match = re.search(rf"(?:^|(?<=/))(?:{self.pattern})\Z", name)
        return name[: match.start()].rstrip("/") if match else None

    def suite_of(self, path: str, premises: Premises, text: str) -> Suite | None:
        """A file above the workspace bears on all of that."""
        top = premises.top if is_inside(path, premises.top) else os.path.dirname(path)
        folder = self.folder_of("/".join(premises.parts_of(path, top)))
        if folder is None or not is_at_or_in(premises.top, top) or not re.search(self.holding, text):
            return None
        return Suite(os.path.normpath(os.path.join(premises.top, folder)), self.ends_at)


def any_kind_of(kinds: Iterable[SuiteFile]) -> Callable[[str], object]:
    """A quick test of a path, which is false only if it is of none of them."""
    pattern = re.compile(rf"/(?:{'|'.join(each.pattern for each in kinds)})\Z")
    return lambda path: pattern.search(path.replace(os.sep, "/"))


def without_comments(settings: str) -> str:
    return _COMMENT.sub("", settings)


def values_set(keys: str, settings: str) -> Iterator[str]:
    """The names and paths that some keys are set to, alone or in a list. `keys` is a pattern."""
    for match in re.finditer(rf"(?<![\w-])(?:{keys})({_VALUE})", settings):
        value = match[1].lstrip("\"'")
        yield from _ITEM.findall(value) or _YAML_ITEM.findall(value)


def options_given(options: str, settings: str) -> Iterator[str]:
    """The same for the options of a command line, which may be written as a list."""
    yield from re.findall(rf"""(?<![\w-])(?:{options})(?:[ =]+\\?["']?|["'],\s*["'])([\w@./:-]+)""", settings)


JVM_SETTINGS = (
    SuiteFile(r"pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.(properties|lockfile)|gradle/\w+\.versions\.toml"),
    SuiteFile(
        r"src/(main|test)/resources/((application|bootstrap|junit-platform|logback|log4j2?|testng)[\w-]*\.\w+"
        r"|(META-INF|mockito-extensions)/.+)"
    ),
)
