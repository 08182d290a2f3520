"""The user's and the project's `lsp.json`, merged into what is to be mounted."""

import os
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from attrs import Factory, field, frozen

from dsh_lsp.config.expand import expand
from dsh_lsp.config.file import read_config_file
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.options import ENTRY_KEYS, at_least, keys_of, parse_options, warn_of_unknown_keys
from dsh_lsp.model.values import Server


@frozen
class _File:
    servers: dict[str, Any] = Factory(dict)
    tool: dict[str, Any] = Factory(dict)
    max_document_bytes: int = field(default=16 << 20, validator=at_least(1))


@frozen
class _Entry:
    extension_to_language: dict[str, str]
    enabled: bool = True
    host: str = "stdio"


class Config(NamedTuple):
    """`files` are those that were read, the user's first. `entries` are all servers, as written."""

    workspace: Path
    files: list[Path]
    entries: dict[str, Any]
    servers: list[Server]
    routes: dict[str, Server]
    tool: dict[str, Any]
    max_document_bytes: int


def user_file() -> Path:
    home = os.environ.get("OMDSH_HOME") or os.environ.get("DSH_HOME") or "~/.dsh"
    return Path(os.path.abspath(os.path.expanduser(home)), "lsp.json")


def project_file(workspace: Path) -> Path:
    return workspace / ".dsh" / "lsp.json"


def _fail(error: LspError) -> None:
    raise error


def load_config(
    workspace: Path,
    file: str | PathLike[str] | None = None,
    project_config: bool = True,
    on_error: Callable[[LspError], None] = _fail,
) -> Config:
    """Read `file` alone, or the usual two. If `on_error` returns, the faulty part is left out."""
    if file is not None:
        paths = [Path(os.path.abspath(os.path.expanduser(file)))]
    else:
        paths = list(dict.fromkeys([user_file(), *([project_file(workspace)] if project_config else [])]))

    files: list[Path] = []
    origins: dict[str, Path] = {}
    entries: dict[str, Any] = {}
    tool: dict[str, Any] = {}
    limit = _File().max_document_bytes
    for path in paths:
        try:
            document = read_config_file(path)
            if document is None:
                if file is not None:
                    raise LspError(ErrorCode.CONFIG_INVALID, f"{path}: the file does not exist")
                continue
            files.append(path)
            warn_of_unknown_keys(document, keys_of(_File), str(path))
            parsed = parse_options(_File, document, str(path))
        except LspError as error:
            on_error(error)
            continue
        entries |= parsed.servers
        origins |= dict.fromkeys(parsed.servers, path)
        tool |= expand(parsed.tool, os.environ)
        limit = parsed.max_document_bytes if "maxDocumentBytes" in document else limit

    servers = []
    for name, entry in entries.items():
        try:
            if server := _server(name, entry, origins[name], workspace):
                servers.append(server)
        except LspError as error:
            on_error(error)
    servers.sort(key=lambda server: files.index(server.origin))
    return Config(workspace, files, entries, servers, _routes(servers, on_error), tool, limit)


def _server(name: str, entry: Any, origin: Path, workspace: Path) -> Server | None:
    place = f'{origin}: server "{name}"'
    if not isinstance(entry, dict):
        raise LspError(ErrorCode.CONFIG_INVALID, f'{place} must be an object, such as {{"command": ...}}')
    if entry.get("enabled") is False:
        return None
    entry = expand(entry, os.environ)
    options = {key: value for key, value in entry.items() if key not in ENTRY_KEYS}
    if "extensionToLanguage" not in entry:
        misspelt = [key for key in options if key.lower().startswith("ext")]
        warn_of_unknown_keys(misspelt, ENTRY_KEYS, place)
    parsed = parse_options(_Entry, entry, place)
    languages = _languages(parsed.extension_to_language, place)
    return Server(name, parsed.host, languages, options, origin, workspace)


def _languages(written: Mapping[str, str], place: str) -> dict[str, str]:
    def invalid(cause: str) -> LspError:
        return LspError(ErrorCode.CONFIG_INVALID, f'{place}: "extensionToLanguage" {cause}')

    languages: dict[str, str] = {}
    for key, language in written.items():
        stem = key.strip().lower().removeprefix(".")
        if not stem or not language.strip() or any(character in stem for character in "*/\\, "):
            raise invalid(f'has "{key}": "{language}"; write one extension and its language, as ".py": "python"')
        if languages.setdefault(f".{stem}", language) != language:
            raise invalid(f"gives .{stem} two languages; extensions are the same in upper and lower case")
    if not languages:
        raise invalid('is empty; give it at least one extension, as ".py": "python"')
    return languages


def _routes(servers: list[Server], on_error: Callable[[LspError], None]) -> dict[str, Server]:
    """The server for each extension. The project's servers come last, and so win over the user's."""
    routes: dict[str, Server] = {}
    for server in servers:
        for extension in server.extension_to_language:
            rival = routes.get(extension)
            if rival and rival.origin == server.origin:
                message = (
                    f'{server.origin}: servers "{rival.name}" and "{server.name}" both claim {extension}; '
                    'take it from one of them, or give one "enabled": false'
                )
                on_error(LspError(ErrorCode.CONFLICT, message))
            routes[extension] = server
    return routes
