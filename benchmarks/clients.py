"""The two contestants, each a child process that is asked one line of JSON at a time."""

import itertools
import json
import re
import shutil
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.cases import TOOLS, Case, Place, Workspace
from dsh_lsp.kit.uris import path_of

PROGRAM = str(Path(sys.executable).with_name("dsh-lsp"))
_LOCATION = re.compile(r"^(?!note: |warning: )(\S.*?:\d+:\d+)(?:: |$)", re.MULTILINE)
_POSSIBLE = re.compile(r"^note: possible use: (.*?:\d+:\d+)(?:: |$)", re.MULTILINE)
_PATIENCE_SECONDS = 90
_POLL_SECONDS = 0.05


class Reply(NamedTuple):
    places: list[Place]
    found_something: bool
    warned: bool = False
    error: str | None = None
    possible: Sequence[Place] = ()

    def is_exactly(self, expected: frozenset[Place]) -> bool:
        return sorted(self.places) == sorted(expected)


class Client(ABC):
    def __init__(self, command: list[str], workspace: Workspace) -> None:
        self.root = workspace.root
        self.process = subprocess.Popen(
            command, cwd=self.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.process.communicate(timeout=_PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def ask(self, operation: str, at: Place, **more: object) -> Reply:
        return self._call(
            {"operation": operation, "file_path": at.path, "line": at.line, "character": at.character} | more
        )

    def ask_until_complete(self, case: Case) -> None:
        """The peer gives no sign that it is ready, other than the right answer."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.ask("findReferences", case.use).is_exactly(case.references):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{type(self).__name__} never gave all references of {case.name}")
            time.sleep(_POLL_SECONDS)

    @abstractmethod
    def _call(self, arguments: dict[str, Any]) -> Reply: ...

    def _send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(message) + "\n")
        self.process.stdin.flush()

    def _receive(self) -> Any:
        assert self.process.stdout
        return json.loads(next(self.process.stdout))


class Ours(Client):
    """`dsh-lsp mcp`."""

    def __init__(self, workspace: Workspace) -> None:
        options = ["--config", str(workspace.config), "--workspace", str(workspace.root)]
        super().__init__([PROGRAM, "mcp", *options], workspace)
        self._ids = itertools.count(1)
        client = {"name": "benchmark", "version": "1"}
        self._request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self._send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def _request(self, method: str, params: dict[str, Any]) -> Any:
        self._send({"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params})
        return self._receive()["result"]

    def text_of(self, **arguments: object) -> str:
        return str(self._request("tools/call", {"name": "lsp", "arguments": arguments})["content"][0]["text"])

    def _call(self, arguments: dict[str, Any]) -> Reply:
        result = self._request("tools/call", {"name": "lsp", "arguments": arguments})
        text = result["content"][0]["text"]
        if result.get("isError"):
            return Reply([], False, error=text)
        places = [] if arguments["operation"] == "hover" else list(map(Place.parse, _LOCATION.findall(text)))
        possible = list(map(Place.parse, _POSSIBLE.findall(text)))
        doubted = text.count("\nwarning: ") > bool(possible)  # possible uses bring one warning of their own
        return Reply(places, not text.startswith(("No results.", "No hover information.")), doubted, None, possible)


class Peer(Client):
    """The TypeScript packages from npm, with no MCP in the way."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(["node", str(_installed_peer()), str(workspace.config), str(workspace.root)], workspace)
        self._receive()

    def _call(self, arguments: dict[str, Any]) -> Reply:
        self._send(arguments)
        answer = self._receive()
        places = [self._place(item["uri"], **item["range"]["start"]) for item in answer.get("locations", ())]
        return Reply(places, bool(places or answer.get("hover")), error=answer.get("error"))

    def _place(self, uri: str, line: int, character: int) -> Place:
        return Place((path_of(uri) or uri).removeprefix(f"{self.root}/"), line + 1, character + 1)


@cache
def _installed_peer() -> Path:
    folder = TOOLS / "peer"
    shutil.copytree(Path(__file__).with_name("peer"), folder, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--legacy-peer-deps"], cwd=folder, check=True)
    return folder / "driver.mjs"
