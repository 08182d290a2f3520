"""The user's and the project's `lsp.json`, merged into what is to be mounted."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from attrs import Factory, evolve, field, frozen

from dsh_lsp.config.expand import expand
from dsh_lsp.config.file import read_config_file
from dsh_lsp.config.trust import Waiting, requires_trust, why_entry_waits, why_tool_key_waits
from dsh_lsp.internal.trust import FULL_TRUST, Trust, digest_of, trust_in
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.options import ENTRY_KEYS, at_least, keys_of, parse_options, warn_of_unknown_keys
from dsh_lsp.kit.routing import extension_of, pattern_of
from dsh_lsp.kit.workspace import project_file, user_folder
from dsh_lsp.model.values import CHECKER_HOST, Server

_ONLY_DIAGNOSTICS = ["diagnostics"]


@frozen
class FileKeys:
    servers: dict[str, Any] = Factory(dict)
    tool: dict[str, Any] = Factory(dict)
    max_document_bytes: int = field(default=16 << 20, validator=at_least(1))
    require_trust: bool = True


@frozen
class EntryKeys:
    extension_to_language: dict[str, str]
    filename_to_language: dict[str, str] = Factory(dict)
    enabled: bool = True
    host: str = "stdio"
    operations: list[str] = Factory(list)


class Config(NamedTuple):
    """`files` are those that were read, the user's first. `entries` are all servers, as written.

    `routes` has the server for each extension, and `named` for each name or glob. `waiting` are the parts of the
    project's file that were skipped for lack of trust.
    """

    workspace: Path
    files: list[Path]
    entries: dict[str, Any]
    servers: list[Server]
    routes: dict[str, Server]
    tool: dict[str, Any]
    max_document_bytes: int
    named: Mapping[str, Server] = {}
    requires_trust: bool = True
    waiting: Sequence[Waiting] = ()

    def server_for(self, path: str) -> Server | None:
        """By an absolute path. A name beats an extension."""
        if self.named and (pattern := pattern_of(path, self.named, self.workspace)):
            return self.named[pattern]
        return self.routes.get(extension_of(path, self.routes) or "")


def user_file() -> Path:
    return user_folder() / "lsp.json"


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
    limit = FileKeys().max_document_bytes
    waiting: list[Waiting] = []
    guarded = requires_trust(user_file(), *(paths if file is not None else ()))
    digest = digest_of(project_file(workspace))
    trust = trust_in(workspace) if guarded else FULL_TRUST
    for path in paths:
        try:
            document = read_config_file(path)
            if document is None:
                if file is not None:
                    raise LspError(ErrorCode.CONFIG_INVALID, f"{path}: the file does not exist")
                continue
            files.append(path)
            warn_of_unknown_keys(document, [*keys_of(FileKeys), "$schema"], str(path))
            parsed = parse_options(FileKeys, document, str(path))
            if guarded and file is None and path != user_file():
                if digest_of(path) != digest:
                    raise LspError(ErrorCode.CONFIG_INVALID, f"{path} changed while it was read; start again")
                parsed, waiting = _trusted_parts(parsed, trust, workspace, on_error)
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
            if server := _server(name, expand(entry, os.environ), origins[name], workspace):
                servers.append(evolve(server, trusted=trust.project, requires_trust=guarded))
        except LspError as error:
            on_error(error)
    servers.sort(key=lambda server: files.index(server.origin))
    routed = [server for server in servers if not server.only_diagnostics]
    routes = _routes(routed, lambda server: server.extension_to_language, on_error)
    named = _routes(routed, lambda server: server.filename_to_language, on_error)
    return Config(workspace, files, entries, servers, routes, tool, limit, named, guarded, waiting)


def _trusted_parts(
    parsed: FileKeys, trust: Trust, workspace: Path, on_error: Callable[[LspError], None]
) -> tuple[FileKeys, list[Waiting]]:
    """A project's file without what waits for trust, and what that is."""
    servers, tool, waiting = {}, {}, []
    for name, entry in parsed.servers.items():
        try:
            written = None if trust.accepts(entry) else _server(name, entry, project_file(workspace), workspace)
            why = written and why_entry_waits(entry, written)
        except LspError as error:
            on_error(error)
            continue
        if written and why:
            kind = "checker" if written.is_checker else "server"
            part = f'{kind} "{name}"'
            waiting.append(Waiting(part, why, is_server=not written.is_checker, is_checker=written.is_checker))
        else:
            servers[name] = entry
    for key, value in parsed.tool.items():
        if not trust.accepts((key, value)) and (why := why_tool_key_waits(key, value)):
            waiting.append(Waiting(f'"{key}"', why))
        else:
            tool[key] = value
    return evolve(parsed, servers=servers, tool=tool), waiting


def _server(name: str, entry: Any, origin: Path, workspace: Path) -> Server | None:
    place = f'{origin}: server "{name}"'
    if not isinstance(entry, dict):
        raise LspError(ErrorCode.CONFIG_INVALID, f'{place} must be an object, such as {{"command": ...}}')
    if entry.get("enabled") is False:
        return None
    entry = dict(entry)
    options = {key: value for key, value in entry.items() if key not in ENTRY_KEYS}
    if entry.get("operations", _ONLY_DIAGNOSTICS) != _ONLY_DIAGNOSTICS:
        if entry.get("host", "stdio") == "stdio":
            cause = '"operations" takes only ["diagnostics"]; leave it out for a server that answers everything'
            raise LspError(ErrorCode.CONFIG_INVALID, f"{place}: {cause}")
        options["operations"] = entry.pop("operations")  # another host's own key
    if "filenameToLanguage" in entry:
        entry.setdefault("extensionToLanguage", {})
    elif "extensionToLanguage" not in entry:
        misspelt = [key for key in options if key.lower().startswith(("ext", "file"))]
        warn_of_unknown_keys(misspelt, ENTRY_KEYS, place)
    parsed = parse_options(EntryKeys, entry, place)
    names = parsed.filename_to_language
    if not all(pattern.strip("/ ") and language.strip() for pattern, language in names.items()):
        cause = '"filenameToLanguage" takes names or globs with their languages, as "bin/*": "shellscript"'
        raise LspError(ErrorCode.CONFIG_INVALID, f"{place}: {cause}")
    languages = _languages(parsed.extension_to_language, place) if parsed.extension_to_language or not names else {}
    only_diagnostics = bool(parsed.operations) or parsed.host == CHECKER_HOST
    return Server(name, parsed.host, languages, options, origin, workspace, names, only_diagnostics)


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


def _routes(
    servers: list[Server], claims: Callable[[Server], Iterable[str]], on_error: Callable[[LspError], None]
) -> dict[str, Server]:
    """The server for each extension or name. The project's servers come last, and so win over the user's."""
    routes: dict[str, Server] = {}
    for server in servers:
        for extension in claims(server):
            rival = routes.get(extension)
            if rival and rival.origin == server.origin:
                message = (
                    f'{server.origin}: servers "{rival.name}" and "{server.name}" both claim {extension}; '
                    'take it from one of them, give a linter "operations": ["diagnostics"], or give one '
                    '"enabled": false'
                )
                on_error(LspError(ErrorCode.CONFLICT, message))
            routes[extension] = server
    return routes
