"""`dsh-lsp init`: write an entry for each language with a server that really starts, and for the project's checkers."""

import json
import os
import re
from argparse import ArgumentParser, Namespace
from itertools import product
from pathlib import Path
from typing import Any

from attrs import evolve

from dsh_lsp import ErrorCode, LspError, Server
from dsh_lsp.commands import CHECKER_HOST, Command, load_config, project_file, read_config_file, user_file
from dsh_lsp.internal.trust import parts_of, trust_in, trust_project
from dsh_lsp.kit.files import peek, replace_text
from dsh_lsp.kit.routing import extension_of
from dsh_lsp.kit.text import printable, split_lines
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp_stdio.commands.checkers import lacking_checkers
from dsh_lsp_stdio.commands.survey import PROJECT_BINS, handshake, project_files, without_server
from dsh_lsp_stdio.entry.launch import prepare, read_options
from dsh_lsp_stdio.servers.catalogue import cure_for, languages
from dsh_lsp_stdio.servers.record import FileTypes, Record


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--user", action="store_true", help="write the user's file, for every server installed")


def _say(text: str) -> None:
    print(printable(text), flush=True)


async def _run(arguments: Namespace) -> int:
    workspace = find_workspace(arguments.workspace)
    path = Path(arguments.config or (user_file() if arguments.user else project_file(workspace)))
    path = Path(os.path.abspath(path.expanduser()))
    is_projects = path == project_file(workspace)
    if is_projects and not arguments.config:
        _refuse_a_way_out(path, workspace)
    document = read_config_file(path) or {}
    servers = document.setdefault("servers", {})
    if not isinstance(servers, dict):
        raise LspError(ErrorCode.CONFIG_INVALID, f'{path}: "servers" must be an object')
    own = load_config(workspace, project_config=False, on_error=lambda _: None)
    trust = trust_in(workspace)
    accepted = list(filter(trust.accepts, parts_of(document))) if is_projects else []
    # What the user's file serves needs no second entry.
    entries = servers if arguments.config or arguments.user else own.entries | servers

    files, lacking = await project_files(workspace), False
    added: dict[str, Any] = {}
    checkers = [] if arguments.user else await lacking_checkers(workspace, files, entries)
    for language, records in sorted(languages(), key=lambda each: not each[1][0].offered_for):
        used = {extension for file in files if (extension := extension_of(file, language.extensions))}
        if records[0].needs_configuring and (arguments.user or not _is_configured(records[0], files)):
            continue
        if records[0].is_linter:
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
        configured = [] if arguments.user else [each for each in records if _is_configured(each, files)]
        if any(each.command and each.kind.language is language for each in checkers):
            configured = [each for each in configured if each.is_quick]  # the verdict is not the server's
        choices = [sorted(configured, key=lambda each: not each.is_quick), records]
        if entry := await _choose(
            language._replace(extensions=free), choices, workspace, path, not arguments.user, own.requires_trust
        ):
            name = language.name
            while name in entries:
                name += "-2"
            added[name] = entry
        else:
            lacking = True

    for checker in checkers:
        if checker.command is None:
            cure = f"run `{checker.kind.install}`, then init again"
            _say(f"checker: the project runs `{checker.line}`, which is not installed; {cure}")
        else:
            _say(f"checker: {checker.line}")
            added[checker.kind.name] = checker.entry
    if not arguments.user:
        for line in without_server(files, lambda file: _is_served(file, entries | added)):
            _say(line)
    if added:
        servers |= added
        _write(path, document)
        _say(f"Wrote {path}. Check it with `dsh-lsp doctor`.")
    elif entries or lacking:
        _say("Nothing was written.")
    else:
        _say(f"{workspace} has no files of a language that init knows; write an entry in {path}.")
    if not added and not entries:
        return 1
    if not arguments.user:
        _trust(workspace, [*accepted, *(added.values() if is_projects else ())], is_new=not trust.project)
    return 0


def _refuse_a_way_out(path: Path, workspace: Path) -> None:
    """A cloned symlink must not choose the file that is written."""
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(workspace) or ".git" in target.relative_to(workspace).parts:
        cure = "remove the symlink, or name that file with --config"
        raise LspError(ErrorCode.CONFIG_INVALID, f"{path} leads to {target}, outside the project's files; {cure}")


def _trust(workspace: Path, parts: list[object], *, is_new: bool) -> None:
    trust_project(workspace, parts)
    config = load_config(workspace, on_error=lambda _: None)
    if is_new and config.requires_trust:
        _say("Trusted this project, so servers may run its build scripts. `dsh-lsp trust --remove` takes that back.")
    for waiting in config.waiting:
        _say(str(waiting))


def _is_served(file: str, entries: dict[str, Any]) -> bool:
    written = (entry.get("extensionToLanguage") for entry in entries.values() if _answers_everything(entry))
    return any(isinstance(each, dict) and extension_of(file, _extensions(each)) for each in written)


def _answers_everything(entry: Any) -> bool:
    return isinstance(entry, dict) and entry.get("operations") != ["diagnostics"] and entry.get("host") != CHECKER_HOST


def _extensions(written: dict[str, Any]) -> set[str]:
    return {f".{key.strip().lower().removeprefix('.')}" for key in written}


def _is_configured(record: Record, files: list[str]) -> bool:
    return any(
        re.fullmatch(pattern, os.path.basename(file)) and re.search(words, peek(file) or "")
        for file in files
        for pattern, words in record.configured_by.items()
    )


def _claimed_by_linter(entries: dict[str, Any], linter: Record, language: FileTypes) -> dict[str, str]:
    for name, entry in entries.items():
        command = str(entry.get("command")) if isinstance(entry, dict) else ""
        if name == language.name or (Path(command).stem in linter.programs and not _takes_other_files(entry, language)):
            return dict.fromkeys(language.extensions, name)
    return {}


def _takes_other_files(entry: dict[str, Any], language: FileTypes) -> bool:
    written = entry.get("extensionToLanguage")
    return isinstance(written, dict) and _extensions(written).isdisjoint(language.extensions)


def _claimed(entries: dict[str, Any], language: FileTypes) -> dict[str, str]:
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
    language: FileTypes,
    choices: list[list[Record]],
    workspace: Path,
    origin: Path,
    in_project: bool,
    requires_trust: bool,
) -> dict[str, Any] | None:
    """The entry of the first server that starts. Of each list of choices, those on PATH go before the project's own."""
    tried, failures = set(), list[tuple[str, str]]()
    for records, folder in product(choices, ("", *(PROJECT_BINS if in_project else ()))):
        for record, line in ((each, line) for each in records for line in each.commands):
            command = f"{folder}/{line}" if folder else line
            if command in tried:
                continue
            tried.add(command)
            entry: dict[str, Any] = evolve(record, language=language).entry(command)
            options = {key: value for key, value in entry.items() if key != "extensionToLanguage"}
            try:
                server = Server(
                    language.name,
                    "stdio",
                    language.extensions,
                    options,
                    origin,
                    workspace,
                    requires_trust=requires_trust,
                )
                launch = prepare(server, read_options(server))
                if fault := (await handshake(launch)).profile.fault():
                    _say_failures(language, [*failures, (line, fault)])
                    return None
            except LspError as error:
                if error.code is not ErrorCode.EXECUTABLE_NOT_FOUND:
                    cause = cure_for(error.message) or split_lines(error.message)[-1]
                    failures.append((line, f"{entry['command']} does not start: {cause}"))
            else:
                _say_failures(language, [each for each in failures if each[0] != line])  # as an older one on PATH
                _say(f"{language.name}: {command}")
                return entry
    _say_failures(language, failures)
    install = next(iter((choices[0] or choices[-1])[0].commands.values()))
    _say(f"{language.name}: no working server; install one with `{install}`, then run init again")
    return None


def _say_failures(language: FileTypes, failures: list[tuple[str, str]]) -> None:
    """Each is a server's command line, and what went wrong."""
    for _, text in failures:
        _say(f"{language.name}: {text}")


def _write(path: Path, document: dict[str, Any]) -> None:
    try:
        replace_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
    except OSError as error:
        raise LspError(ErrorCode.CONFIG_INVALID, f"{path} cannot be written: {error.strerror}") from None


COMMAND = Command("write .dsh/lsp.json for this project's languages and the servers installed", _run, _add_arguments)
