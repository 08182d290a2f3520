"""The records of every family of servers and checkers, and looking one up."""

import pkgutil
import re
from functools import cache
from importlib import import_module
from typing import Any

from dsh_lsp_stdio import servers
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.servers.checker import Checker
from dsh_lsp_stdio.servers.record import FileTypes, Record

GENERIC = Record(
    "generic",
    may_push_later=True,
    checks_at_once=32,
    cures={
        r"env: .?node.?: No such file|node: (command )?not found": "it needs Node.js; install version 22 or newer",
        r"Node\.js v(1?\d|2[01])\.|(?i:requires? node|unsupported engine)": (
            "this Node.js is too old for it; install version 22 or newer"
        ),
        r"Connection input stream is not set|required option '--stdio'": 'add "args": ["--stdio"]',
    },
)
# A program's name may be followed by a version, a target or an extension: clangd-19, gopls.exe, pyright@1.1.
_SUFFIX = re.compile(r"[-_@.](\d.*|latest|x86_64.*|aarch64.*|exe|cmd|bat|[cm]?js)$")


def _listed(name: str) -> list[Any]:
    modules = (import_module(each.name) for each in pkgutil.walk_packages(servers.__path__, f"{servers.__name__}."))
    return [each for module in modules for each in getattr(module, name, ())]


@cache
def records() -> tuple[Record, ...]:
    return (*sorted(_listed("RECORDS"), key=lambda record: record.rank), GENERIC)


@cache
def checkers() -> tuple[type[Checker], ...]:
    return (*_listed("CHECKERS"), Checker)


def checker_for(options: Options) -> type[Checker]:
    """The kind that the entry names; else the one whose program it runs."""
    if options.profile is not None:
        return next(each for each in checkers() if each.name == options.profile)
    program = _SUFFIX.sub("", re.split(r"[/\\]", options.command.lower())[-1])
    return next((each for each in checkers() if each.is_run_by(program, options.args)), Checker)


def languages() -> list[tuple[FileTypes, list[Record]]]:
    """Each language that `init` knows, with its servers."""
    known = {record.language.name: record.language for record in records() if record.language}
    return [(language, [each for each in records() if each.language is language]) for language in known.values()]


def record_for(options: Options) -> Record:
    """The record that the entry names; else that of the first known program in its command line."""
    if options.profile is not None:
        return next(record for record in records() if record.name == options.profile)
    for word in (options.command, *options.args):
        parts = re.split(r"[/\\]", word.lower())
        packages = [parts[index + 1] for index, part in enumerate(parts[:-1]) if part == "node_modules"]
        for name in (parts[-1], *packages[-1:]):
            for record in records():
                if _SUFFIX.sub("", name) in record.programs:
                    return record
    return GENERIC


def cure_for(failure: str) -> str | None:
    """What mends a server that failed with these words."""
    cures = (cure for record in records() for pattern, cure in record.cures.items() if re.search(pattern, failure))
    return next(cures, None)


def install_command(program: str) -> str | None:
    """How to get the server that a missing program would be."""
    commands = ((line.split()[0], install) for record in records() for line, install in record.commands.items())
    return next((install for name, install in commands if name == program), None)
