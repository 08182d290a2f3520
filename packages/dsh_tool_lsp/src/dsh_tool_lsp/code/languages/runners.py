"""How a project runs its test files."""

from collections.abc import Sequence
from pathlib import Path


class Runners:
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        """The words that run some test files, which are named from the root. None if the runner is not known."""
        return ()
