"""The tools that move code and change signatures: ours, rope, and the TypeScript server."""

import json
import re
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Protocol

from benchmarks.cases import TOOLS
from benchmarks.clients import Ours
from benchmarks.reshaping_tasks import Kind, Task
from benchmarks.tested_projects import TestedProject

_ROPE = "rope==1.16.0"


class Said(Enum):
    DONE = auto()
    WARNED = auto()
    REFUSED = auto()


class Reshaper(Protocol):
    name: str
    kinds: Collection[Kind]

    def apply(self, task: Task) -> tuple[Said, str]:
        """It changes the files, and gives its own words too."""


class OurTool:
    name = "dsh-lsp"
    kinds: Collection[Kind] = tuple(Kind)

    def __init__(self, client: Ours) -> None:
        self._client = client

    def apply(self, task: Task) -> tuple[Said, str]:
        answer = self._client.text_of(**task.arguments)
        command = re.search(r"To apply it: (.*)", answer)
        if command is None:
            return Said.REFUSED, answer
        subprocess.run(command[1], shell=True, cwd=self._client.root, check=True)
        return Said.WARNED if "\nwarning: " in answer else Said.DONE, answer


class Rope:
    """It moves only into what exists, so it is given the new package or the empty file."""

    name = "rope"
    kinds: Collection[Kind] = tuple(Kind)

    def __init__(self, root: Path) -> None:
        folder = TOOLS / _ROPE.replace("==", "-")
        if not folder.exists():
            subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", folder, _ROPE], check=True)
        sys.path.append(str(folder))
        self._root = root

    def apply(self, task: Task) -> tuple[Said, str]:
        if task.to:
            made = self._root / task.to
            made.parent.mkdir(exist_ok=True)
            (made.with_name("__init__.py") if task.kind is Kind.FILE else made).touch()
        project = import_module("rope.base.project").Project(str(self._root), ropefolder=None)
        try:
            project.do(self._changes(project, task))
        except import_module("rope.base.exceptions").RopeError as error:
            return Said.REFUSED, str(error)
        finally:
            project.close()
        return Said.DONE, ""

    def _changes(self, project: Any, task: Task) -> Any:
        moves, signatures = import_module("rope.refactor.move"), import_module("rope.refactor.change_signature")
        file = project.get_file(task.path)
        if task.kind is Kind.FILE:
            return moves.create_move(project, file).get_changes(project.get_file(task.to).parent)
        if task.kind is Kind.FUNCTION:
            return moves.create_move(project, file, task.offset).get_changes(project.get_file(task.to))
        swap, addition = signatures.ArgumentReorderer([1, 0]), signatures.ArgumentAdder(1, "extra", None, "0")
        changer = swap if task.kind is Kind.SWAP else addition
        return signatures.ChangeSignature(project, file, task.offset).get_changes([changer])


class Tsserver:
    """The requests behind an editor's `willRenameFiles` and "Move to file". It has none for a signature."""

    name = "tsserver"
    kinds: Collection[Kind] = (Kind.FILE, Kind.FUNCTION)

    def __init__(self, root: Path, requests: IO[str], replies: IO[str]) -> None:
        self._root, self._requests, self._replies = root, requests, replies

    def apply(self, task: Task) -> tuple[Said, str]:
        old, new = self._root / task.path, self._root / task.to
        self._ask("reloadProjects")
        self._ask("updateOpen", openFiles=[{"file": str(old)}])
        if task.kind is Kind.FILE:
            reply = self._ask("getEditsForFileRename", oldFilePath=str(old), newFilePath=str(new))
            edits = reply.get("body")
        else:
            reply = self._move_function(old, new, task)
            edits = reply.get("body", {}).get("edits")
        self._ask("updateOpen", closedFiles=[str(old)])
        if edits is None or not (edits or task.kind is Kind.FILE):
            return Said.REFUSED, json.dumps(reply)
        for each in edits:
            _edit(Path(each["fileName"]), each["textChanges"])
        if task.kind is Kind.FILE:
            new.parent.mkdir(exist_ok=True)
            old.rename(new)
        return Said.DONE, ""

    def _move_function(self, old: Path, new: Path, task: Task) -> Any:
        *above, before = old.read_text()[: task.offset].split("\n")
        line, column = len(above) + 1, len(before) + 1
        name = {"startLine": line, "startOffset": column, "endLine": line, "endOffset": column + len(task.function)}
        refactor = {"refactor": "Move to file", "action": "Move to file"}
        target = {"interactiveRefactorArguments": {"targetFile": str(new)}}
        return self._ask("getEditsForRefactor", file=str(old), **name, **refactor, **target)

    def _ask(self, command: str, **arguments: object) -> Any:
        self._requests.write(
            json.dumps({"seq": 1, "type": "request", "command": command, "arguments": arguments}) + "\n"
        )
        self._requests.flush()
        messages = (json.loads(line) for line in self._replies if line.startswith("{"))
        return next(each for each in messages if each["type"] == "response")


def _edit(file: Path, changes: list[Any]) -> None:
    text = file.read_text() if file.exists() else ""
    lines = text.split("\n")

    def index_of(at: dict[str, int]) -> int:
        return max(sum(len(each) + 1 for each in lines[: max(at["line"] - 1, 0)]) + at["offset"] - 1, 0)

    pieces, done = list[str](), 0
    for each in sorted(changes, key=lambda each: index_of(each["start"])):
        pieces += [text[done : index_of(each["start"])], each["newText"]]
        done = max(done, index_of(each["end"]))
    file.write_text("".join([*pieces, text[done:]]))


@contextmanager
def peer_for(project: TestedProject) -> Iterator[Reshaper | None]:
    if project.extension != ".ts":
        yield Rope(project.root) if project.extension == ".py" else None
        return
    command = ["tsserver", "--disableAutomaticTypingAcquisition"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
        assert server.stdin
        assert server.stdout
        try:
            yield Tsserver(project.root, server.stdin, server.stdout)
        finally:
            server.kill()
