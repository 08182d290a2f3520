"""The arguments `within` and `exclude`: folders, files or globs that narrow a list."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from dsh_lsp.internal.paths import real_path, relative
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.arguments import invalid

Matcher = Callable[[str], bool]


class Selection:
    """For absolute paths."""

    def __init__(self, within: Sequence[str], exclude: Sequence[str], base: Path) -> None:
        self._within = [matcher(each, base, "within") for each in within]
        self._excluded = [matcher(each, base, "exclude") for each in exclude]

    def wants(self, path: str) -> bool:
        return all(wanted(path) for _, wanted in self.filters())

    def excludes(self, path: str) -> bool:
        return any(matches(path) for matches in self._excluded)

    def filters(self) -> Iterator[tuple[str, Matcher]]:
        if self._within:
            yield "within", lambda path: any(matches(path) for matches in self._within)
        if self._excluded:
            yield "exclude", lambda path: not self.excludes(path)


def is_glob(text: str) -> bool:
    return any(character in text for character in "*?[{")


def named_among(paths: Iterable[str], written: str, base: Path, is_served: Callable[[str], object] = bool) -> list[str]:
    """The files that a folder or a glob means. It is an error if there is none."""
    if found := sorted(filter(is_served, filter(matcher(written, base, "file_path"), paths))):
        return found
    raise invalid(f"{written[:200]} holds no file of the workspace that a server is given")


def matcher(written: str, base: Path, argument: str) -> Matcher:
    """A name that exists is taken as it is, though it may hold `[` or `*`. So is a glob's leading folder."""
    named = real_path(os.path.join(base, written))
    if os.path.exists(named):
        return lambda path: path == named or is_inside(path, named)
    if "," in written and "{" not in written:  # a list that came as one text
        several = [matcher(each.strip(), base, argument) for each in written.split(",") if each.strip()]
        return lambda path: any(matches(path) for matches in several)
    if argument == "exclude" and not is_glob(written) and not re.search(r"[/\\].", written):
        return _glob(f"**/{written}", base, argument)  # a name such as `tests`, at any depth
    if not is_glob(written):
        raise invalid(
            f"{argument} names {written[:200]}, which does not exist; it takes a folder or a glob such as src/**/*.py"
        )
    parts = written.replace(os.sep, "/").removeprefix("./").split("/")
    folders = ((count, os.path.join(base, "/".join(parts[:count]), "")) for count in range(len(parts) - 1, 0, -1))
    count, folder = next((each for each in folders if os.path.isdir(each[1])), (0, ""))
    if not count:
        return _glob("/".join(parts), base, argument)
    top = real_path(folder)
    below = _glob("/".join(parts[count:]), Path(top), argument, anchored=True)
    return lambda path: is_inside(path, top) and below(path)


def _glob(pattern: str, base: Path, argument: str, *, anchored: bool = False) -> Matcher:
    """Unless it is `anchored`, a pattern with no `/` matches at any depth."""
    from wcmatch import glob  # slow to import

    pattern = pattern.rstrip("/")
    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | (0 if anchored else glob.MATCHBASE)
    try:
        compiled = glob.compile([pattern, f"{pattern}/**"], flags=flags)
    except Exception as error:  # wcmatch has no public class for a pattern that expands too far
        raise invalid(f"{argument} is no usable glob: {error}") from None
    return cache(lambda path: bool(compiled.match(relative(path, base))))
