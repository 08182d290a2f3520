"""The conditions under which a build takes some code in, and the machine that they are asked of."""

import platform
from collections.abc import Callable, Collection, Iterator
from itertools import combinations
from typing import Literal, NamedTuple

_MOST_SWITCHES = 3
SYSTEM = platform.system().lower()
PROCESSOR = {"amd64": "x86_64", "arm64": "aarch64"}.get(platform.machine().lower(), platform.machine().lower())


class BuildCondition(NamedTuple):
    kind: Literal["all", "any", "not", "name"]
    parts: tuple["BuildCondition", ...] = ()
    name: str = ""

    def holds(self, is_set: Callable[[str], bool]) -> bool:
        if self.kind == "name":
            return is_set(self.name)
        values = [each.holds(is_set) for each in self.parts]
        return {"all": all(values), "any": any(values), "not": not any(values)}[self.kind]

    def names(self) -> set[str]:
        return {self.name} if self.kind == "name" else {name for each in self.parts for name in each.names()}


def choices_among(switches: Collection[str]) -> Iterator[tuple[str, ...]]:
    """The sets of them that are worth trying, the smallest first."""
    for count in range(_MOST_SWITCHES + 1 if len(switches) < 16 else 2):
        yield from combinations(sorted(switches), count)
    yield tuple(sorted(switches))
