"""Seeded moves and changes of signature for a real project."""

import random
import re
from enum import Enum
from pathlib import PurePosixPath
from typing import NamedTuple

from benchmarks.tested_projects import TestedProject

_HEAD = r"(?m)^(?:def|func|(?:export )?function) ({name})\b[^(\n]*\(([^)]*)\)"
_TWO_PLAIN_PARAMETERS = re.compile(r"(\w+):? [\w.*\[\]]+, (\w+):? [\w.*\[\]]+")
_ADDED = {".py": "extra: int", ".ts": "extra: number", ".go": "extra int"}


class Kind(Enum):
    FILE = "file moves"
    FUNCTION = "function moves"
    SWAP = "swaps"
    ADDITION = "added parameters"


class Task(NamedTuple):
    kind: Kind
    path: str
    to: str = ""
    function: str = ""
    offset: int = 0
    """Of the function's name."""
    parameters: tuple[str, ...] = ()
    """Its new list."""

    @property
    def arguments(self) -> dict[str, object]:
        """For our tool."""
        target = {"file_path": self.path} | ({"symbol": self.function} if self.function else {})
        if self.to:
            return {"operation": "planMove", "to": self.to, **target}
        values = {"values": ["extra=0"]} if self.kind is Kind.ADDITION else {}
        return {"operation": "planSignature", "parameters": self.parameters, **target, **values}

    def is_done(self, project: TestedProject) -> bool:
        """A tool that changes nothing breaks nothing."""
        if self.kind is Kind.FILE:
            return (project.root / self.to).exists() and not (project.root / self.path).exists()
        if self.kind is Kind.FUNCTION:
            return self._list_in(project, self.to) is not None and self._list_in(project, self.path) is None
        written = [re.findall(r"\w+", each)[:1] for each in (self._list_in(project, self.path) or "").split(",")]
        return list(filter(None, written)) == [re.findall(r"\w+", each)[:1] for each in self.parameters]

    def _list_in(self, project: TestedProject, path: str) -> str | None:
        file = project.root / path
        head = re.search(_HEAD.format(name=self.function), file.read_text()) if file.exists() else None
        return head[2] if head else None


def tasks_for(project: TestedProject, count: int, chance: random.Random) -> list[Task]:
    """That many of each kind, as far as the project has functions of two plain parameters."""
    paths = [each for each in project.sources() if not PurePosixPath(each).name.startswith(("__", "index."))]
    units = paths
    if project.extension == ".go":  # a file cannot leave its package alone
        units = sorted({str(PurePosixPath(each).parent) for each in paths} - {"."})
    chosen = map(PurePosixPath, chance.sample(units, min(count, len(units))))
    tasks = [Task(Kind.FILE, str(each), str(each.parent / "moved" / each.name)) for each in chosen]
    functions = [
        (path, head, pair)
        for path in paths
        for head in re.finditer(_HEAD.format(name=r"\w+"), (project.root / path).read_text())
        if (pair := _TWO_PLAIN_PARAMETERS.fullmatch(head[2]))
    ]
    for path, head, pair in chance.sample(functions, min(count, len(functions))):
        task, (first, second) = Task(Kind.SWAP, path, function=head[1], offset=head.start(1)), pair.groups()
        new_file = PurePosixPath(path).with_name(f"moved{project.extension}")
        tasks.append(task._replace(kind=Kind.FUNCTION, to=str(new_file)))
        tasks.append(task._replace(parameters=(second, first)))
        tasks.append(task._replace(kind=Kind.ADDITION, parameters=(first, _ADDED[project.extension], second)))
    return tasks
