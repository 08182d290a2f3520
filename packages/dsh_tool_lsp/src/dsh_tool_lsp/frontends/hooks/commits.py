"""What git has done in a session's repositories."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from dsh_tool_lsp.states.git import Commit
from dsh_tool_lsp.states.reflog import Moves, Standing, log_stamps, moves_since


class Commits:
    """It blocks."""

    def __init__(self) -> None:
        self._standings: dict[str, Standing] = {}
        """That of the workspace's own repository comes first, and then those within it."""

    @property
    def has_news(self) -> bool:
        """It runs no git."""
        return any(log_stamps(Path(top)) != each.stamps for top, each in self._standings.items())

    def follow(self, tops: Iterable[Path]) -> None:
        self._standings = {str(top): self._standings.get(str(top)) or moves_since(top, None)[1] for top in tops}

    def take_moves(self, changed: Collection[str] = ()) -> Moves:
        """Of what has arrived in an inner repository, only the outer one's commit can say anything."""
        found: list[Moves] = []
        for top, earlier in self._standings.items():
            if not found or log_stamps(Path(top)) != earlier.stamps:
                moves, self._standings[top] = moves_since(Path(top), earlier, changed)
                found.append(moves)
        own, *inner = found or [Moves()]
        if any(each.has_brought_files for each in inner):
            head = next(iter(self._standings.values())).head
            own = own.then(Moves(arrived=(head,) if head else (), is_unclear=True))
        return own

    def lead_to(self, commit: str, revisions: Iterable[str]) -> bool:
        return any(Commit(Path(top), commit).leads_to(each) for top in list(self._standings)[:1] for each in revisions)

    def as_json(self) -> object:
        return self._standings

    def take_json(self, saved: Any) -> None:
        self._standings = {top: Standing(*each) for top, each in saved.items()}
