"""The argument `within`: a folder, a file or a glob that narrows a list."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.arguments import invalid


def matcher(within: str, base: Path) -> Callable[[str], bool]:
    """For absolute paths. A name that exists is taken as it is, though it may hold `[` or `*`."""
    named = os.path.realpath(os.path.join(base, within))
    if os.path.exists(named):
        return lambda path: path == named or is_inside(path, named)
    if not any(character in within for character in "*?[{"):
        raise invalid(
            f"within names {within[:200]}, which does not exist; it takes a folder or a glob such as src/**/*.py"
        )
    from wcmatch import glob  # slow to import

    pattern = within.removeprefix("./").rstrip("/")
    try:
        compiled = glob.compile(
            [pattern, f"{pattern}/**"], flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE
        )
    except Exception as error:  # wcmatch has no public class for a pattern that expands too far
        raise invalid(f"within is no usable glob: {error}") from None
    return cache(lambda path: bool(compiled.match(path if os.path.isabs(pattern) else relative(path, base))))
