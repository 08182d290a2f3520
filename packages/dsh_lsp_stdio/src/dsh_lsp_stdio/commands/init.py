"""`dsh-lsp init`: write an entry for each of the project's languages that has a server which really starts."""

import json
import os
import re
import shutil
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from dsh_lsp import ErrorCode, LspError, Server
from dsh_lsp.commands import Command, load_config, project_file, read_config_file, user_file
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.routing import extension_of
from dsh_lsp.kit.text import printable, split_lines
from dsh_lsp.kit.workspace import find_workspace, is_inside
from dsh_lsp_stdio.commands.survey import handshake, project_files, without_server
from dsh_lsp_stdio.entry.launch import prepare, read_options
from dsh_lsp_stdio.servers.catalogue import cure_for, languages
from dsh_lsp_stdio.servers.record import Language, Record

_BIN = "Scripts" if os.name == "nt" else "bin"
_PROJECT_BINS = (f".venv/{_BIN}", f"venv/{_BIN}", "node_modules/.bin")


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--user", action="store_true", help="write the user's file, for every server installed")


def _say(text: str) -> None:
    print(printable(text), flush=True)


async def _run(arguments: Namespace) -> int:
    workspace = find_workspace(arguments.workspace)
    path = Path(arguments.config or (user_file() if arguments.user else project_file(workspace)))
    path = Path(os.path.abspath(path.expanduser()))
    document = read_config_file(path) or {}
    servers = document.setdefault("servers", {})
    if not isinstance(servers, dict):
        raise LspError(ErrorCode.CONFIG_INVALID, f'{path}: "servers" must be an object')
    own = load_config(workspace, project_config=False, on_error=lambda _: None)
    # What the user's file serves needs no second entry.
    entries = servers if arguments.config or arguments.user else own.entries | servers

    files, lacking = await project_files(workspace), False
    added: dict[str, Any] = {}
    for language, records in sorted(languages(), key=lambda each: not each[1][0].offered_for):
        used = {extension for file in files if (extension := extension_of(file, language.extensions))}
        if records[0].configured_by:
            if arguments.user or not used or not _is_configured(records[0], files):
                continue
            claimed = _claimed_by_linter(entries, records[0], language)
        elif records[0].offered_for and records[0].offered_for not in used:
            continue
        elif used or arguments.user:
            claimed = _claimed(entries | added, language)
        else:
            continue
        if claimed and used <= claimed.keys():
            _say(f'{language.name}: keeping server "{next(iter(claimed.values()))}"')
            continue
        free = {key: value for key, value in language.extensions.items() if key not in claimed}
        if entry := await _choose(
            language._replace(extensions=free), records, workspace, path, not arguments.user, own.trusted
        ):
            name = language.name
            while name in entries:
                name += "-2"
            added[name] = entry
        else:
            lacking = True

    if not arguments.user:
        for line in without_server(files, lambda file: _is_served(file, entries | added)):
            _say(line)
    if added:
        servers |= added
        _write(path, document)
        _say(f"Wrote {path}. Check it with `dsh-lsp doctor`.")
        if (
            path == project_file(workspace)
            and not load_config(workspace, project_config=False, on_error=lambda _: None).trusted
        ):
            _say("It counts once `dsh-lsp trust` has accepted it.")
    elif entries or lacking:
        _say("Nothing was written.")
    else:
        _say(f"{workspace} has no files of a language that init knows; write an entry in {path}.")
    return 0 if added or entries else 1


def _is_served(file: str, entries: dict[str, Any]) -> bool:
    written = (entry.get("extensionToLanguage") for entry in entries.values() if _answers_everything(entry))
    return any(isinstance(each, dict) and extension_of(file, _extensions(each)) for each in written)


def _answers_everything(entry: Any) -> bool:
    return isinstance(entry, dict) and entry.get("operations") != ["diagnostics"]


def _extensions(written: dict[str, Any]) -> set[str]:
    return {f".{key.strip().lower().removeprefix('.')}" for key in written}


def _is_configured(linter: Record, files: list[str]) -> bool:
    return any(
        re.fullmatch(pattern, os.path.basename(file)) and words in (peek(file) or "")
        for file in files
        for pattern, words in linter.configured_by.items()
    )


def _claimed_by_linter(entries: dict[str, Any], linter: Record, language: Language) -> dict[str, str]:
    for name, entry in entries.items():
        command = str(entry.get("command")) if isinstance(entry, dict) else ""
        if name == language.name or Path(command).stem in linter.programs:
            return dict.fromkeys(language.extensions, name)
    return {}


def _claimed(entries: dict[str, Any], language: Language) -> dict[str, str]:
    """The language's extensions that have an entry, with its name. One that is switched off is a choice too."""
    claimed: dict[str, str] = {}
    for name, entry in entries.items():
        written = entry.get("extensionToLanguage") if isinstance(entry, dict) else None
        if isinstance(written, dict):
            if _answers_everything(entry):
                claimed |= dict.fromkeys(_extensions(written) & language.extensions.keys(), name)
        elif name == language.name:
            claimed |= dict.fromkeys(language.extensions, name)
    return claimed


async def _choose(
    language: Language, records: list[Record], workspace: Path, origin: Path, in_project: bool, trusted: bool
) -> dict[str, Any] | None:
    """The entry of the first server that starts: of those on PATH, then of the project's own."""
    for folder in ("", *(_PROJECT_BINS if in_project else ())):
        for record, line in ((each, line) for each in records for line in each.commands):
            command = f"{folder}/{line}" if folder else line
            entry = evolve(record, language=language).entry(command)
            options = {key: value for key, value in entry.items() if key != "extensionToLanguage"}
            try:
                server = Server(
                    language.name, "stdio", language.extensions, options, origin, workspace, trusted=trusted
                )
                launch = prepare(server, read_options(server))
                if not trusted and (folder or is_inside(launch.program, str(workspace))):
                    _say(f"{language.name}: {entry['command']} is the project's own, and needs `dsh-lsp trust`")
                    continue
                if fault := (await handshake(launch)).profile.fault():
                    _say(f"{language.name}: {fault}")
                    return None
            except LspError as error:
                if error.code is not ErrorCode.EXECUTABLE_NOT_FOUND:
                    cause = cure_for(error.message) or split_lines(error.message)[-1]
                    _say(f"{language.name}: {entry['command']} does not start: {cause}")
            else:
                _say(f"{language.name}: {command}")
                return entry
    install = next(iter(records[0].commands.values()))
    _say(f"{language.name}: no working server; install one with `{install}`, then run init again")
    return None


def _write(path: Path, document: dict[str, Any]) -> None:
    """Replace the file in one step, through a symlink if it is one."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "x", encoding="utf-8", errors="backslashreplace") as file:
            if target.exists():
                shutil.copymode(target, draft)
            print(json.dumps(document, indent=2, ensure_ascii=False), file=file, flush=True)
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise LspError(ErrorCode.CONFIG_INVALID, f"{path} cannot be written: {error.strerror}") from None


COMMAND = Command("write .dsh/lsp.json for this project's languages and the servers installed", _run, _add_arguments)
