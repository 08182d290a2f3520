"""The client's side of LSP: the handshake, and what the server asks and tells. Profiles work through it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from dsh_lsp.disk import DiskChange
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.routing import language_of
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.protocol.decode import SYMBOL_KINDS
from dsh_lsp_stdio.protocol.documents import Documents
from dsh_lsp_stdio.protocol.progress import Progress
from dsh_lsp_stdio.protocol.published import Published, Push
from dsh_lsp_stdio.protocol.registrations import WATCHED_FILES, Registrations
from dsh_lsp_stdio.protocol.settings import merged, section
from dsh_lsp_stdio.wire.connection import Connection, ConnectionLost, ResponseError

_GREETING_CHARACTERS = 1000
_ERROR = 1  # of LSP's MessageType
_KINDS = {"valueSet": list(SYMBOL_KINDS)}

_CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "window": {"workDoneProgress": True},
    "workspace": {
        "applyEdit": False,
        "configuration": True,
        "workspaceFolders": True,
        "fileOperations": {"willRename": True},
        "symbol": {"symbolKind": _KINDS},
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True},
    },
    "textDocument": {
        "definition": {"linkSupport": True},
        "implementation": {"linkSupport": True},
        "typeDefinition": {"linkSupport": True},
        "callHierarchy": {},
        "typeHierarchy": {},
        "references": {},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True, "symbolKind": _KINDS},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "publishDiagnostics": {"versionSupport": True},
    },
    "experimental": {"serverStatusNotification": True},
}


class Client:
    def __init__(self, launch: Launch, root: Path, write: Callable[[bytes], None]) -> None:
        self.launch = launch
        self.root = root
        self.registrations = Registrations(root)
        self.server_info: dict[str, Any] = {}
        self.greeting = ""
        """The first lines that it logged, in which a server without `serverInfo` names itself."""
        self.last_error = ""
        """The latest message that it logged or showed as an error."""
        self._capabilities: dict[str, Any] = {}
        self._settings: dict[str, Any] = {}
        self._folders: list[dict[str, str]] = []
        self.handlers: dict[str, Callable[[Any], Any]] = {}
        self.connection = Connection(write, self.handlers, launch.options.max_message_bytes, launch.server.name)
        self.progress = Progress(self.connection.wake)
        self.published = Published()
        self.handlers |= {
            "textDocument/publishDiagnostics": self.published.receive,
            "workspace/configuration": self._configuration,
            "workspace/workspaceFolders": lambda _: self._folders,
            "workspace/applyEdit": lambda _: {"applied": False, "failureReason": "this client is read-only"},
            "client/registerCapability": self.registrations.register,
            "client/unregisterCapability": self.registrations.unregister,
            "window/showMessage": self._note_error,
            "window/showMessageRequest": self._note_error,
            "window/workDoneProgress/create": self.progress.create,
            "window/logMessage": self._log_message,
            "$/progress": self.progress.update,
        }
        self.documents = Documents(self.connection.notify, launch.options.keep_open)

    async def initialize(
        self, options: Any, settings: dict[str, Any], folders: Sequence[Path], more: Mapping[str, Any]
    ) -> None:
        """`more` is laid over the capabilities that every server is offered."""
        self._settings = settings
        self._folders = [{"uri": folder.as_uri(), "name": folder.name or "/"} for folder in folders]
        params = {
            "processId": os.getpid(),
            "clientInfo": {"name": "dsh-lsp"},
            "rootUri": self.root.as_uri(),
            "rootPath": str(self.root),
            "workspaceFolders": self._folders,
            "capabilities": merged(_CAPABILITIES, more),
        } | ({"initializationOptions": options} if options else {})
        try:
            result = await self.connection.request("initialize", params, cancellable=False)
        except ResponseError as error:
            raise ConnectionLost(f"refused to initialize: {error}") from None
        if not isinstance(result, dict) or not isinstance(result.get("capabilities"), dict):
            raise ConnectionLost(f"answered initialize with no capabilities: {result!r:.200}", malformed=True)
        self._capabilities = result["capabilities"]
        if (encoding := self._capabilities.get("positionEncoding") or "utf-16") != "utf-16":
            raise ConnectionLost(f"chose {encoding!s:.40} positions, which were not offered", malformed=True)
        if isinstance(result.get("serverInfo"), dict):
            self.server_info = result["serverInfo"]
        sync = self._capabilities.get("textDocumentSync")
        self.documents.announced = (sync.get("openClose") if isinstance(sync, dict) else sync) not in (0, False)
        self.connection.notify("initialized", {})

    def supports(self, capability: str | None, method: str) -> bool:
        if capability is None:  # LSP has none for pushed diagnostics
            return True
        declared: Any = self._capabilities
        for key in capability.split("."):
            declared = declared.get(key) if isinstance(declared, dict) else None
        return declared not in (None, False) or method in self.registrations

    def capability(self, name: str) -> Any:
        return self._capabilities.get(name)

    def language_of(self, path: str) -> str | None:
        return language_of(self.launch.server, path)

    def opened(self, path: str, language: str) -> AbstractContextManager[int]:
        """Hold a file open with its text on disk, which is empty if it is gone."""
        return self.documents.opened(path, peek(path) or "", self.language_of(path) or language)

    def touch(self, path: str, language: str) -> None:
        """Open and close a file, which makes most servers read it again."""
        with self.opened(path, language):
            pass

    def send_events(self, changes: Iterable[DiskChange]) -> None:
        if events := [{"uri": Path(change.path).as_uri(), "type": change.kind} for change in changes]:
            self.connection.notify(WATCHED_FILES, {"changes": events})

    async def round_trip(self, method: str, params: Any = None) -> Any:
        """A request of our own, which is left to finish if its caller is cancelled. It may raise `ResponseError`."""
        return await self.connection.request(method, params, cancellable=False)

    async def barrier(self, method: str, params: Any = None) -> None:
        """Wait until the server has come this far, which an error shows as well as a result."""
        with suppress(ResponseError):
            await self.round_trip(method, params)

    async def command(self, name: str, *arguments: object) -> Any:
        """None if the server refuses it."""
        with suppress(ResponseError):
            return await self.round_trip("workspace/executeCommand", {"command": name, "arguments": arguments})

    async def checked(self, pushes: list[Push], version: int) -> list[Any]:
        """Wait for the diagnostics of one version of a document."""
        await self.connection.until(lambda: any(push.version == version for push in pushes))
        return [push.items for push in pushes if push.version == version][-1]

    async def until_idle(self) -> None:
        await self.connection.until(lambda: not self.progress)

    def close(self) -> None:
        self.connection.lose(ConnectionLost("was stopped"))
        self.progress.close()
        self.handlers.clear()

    def _configuration(self, params: Any) -> list[Any]:
        user = self.launch.options.configuration
        return [section(self._settings, user, item.get("section")) for item in params["items"]]

    def _note_error(self, params: Any) -> None:
        if isinstance(params, dict) and params.get("type") == _ERROR:
            self.last_error = f"{params.get('message')!s:.2000}"

    def _log_message(self, params: Any) -> None:
        self._note_error(params)
        if len(self.greeting) < _GREETING_CHARACTERS:
            self.greeting += f"{params['message']!s:.200}\n"
