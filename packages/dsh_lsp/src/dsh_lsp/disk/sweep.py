"""The way that works everywhere: look at every file."""

from collections.abc import Iterator

from dsh_lsp.disk.tree import DiskChange, Tree


class Sweep:
    """A detector. `changes` may block; `is_quiet` must not, and is true only if `changes` would find none."""

    def __init__(self, root: str) -> None:
        self.tree = Tree(root)
        self.suspects: set[str] = set()
        """Folders to look at again, though no event came for them."""

    def take_suspects(self) -> set[str]:
        suspects, self.suspects = self.suspects, set()
        return suspects

    @property
    def has_events(self) -> bool:
        """Whether it is told of changes, so that a look costs little."""
        return False

    def suspected_changes(self) -> Iterator[DiskChange]:
        for folder in sorted(self.take_suspects()):
            yield from self.tree.revisit(folder, deep=False)

    def is_quiet(self) -> bool:
        return False

    def changes(self) -> Iterator[DiskChange]:
        self.take_suspects()
        return self.tree.sweep()

    def close(self) -> None:
        """Nothing is held."""
