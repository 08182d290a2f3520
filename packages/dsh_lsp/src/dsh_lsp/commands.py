"""What a command of `dsh-lsp` is, and what it needs in order to read and mount a configuration."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from dsh_lsp.config.file import read_config_file
from dsh_lsp.config.merge import Config, load_config, user_file
from dsh_lsp.kit.progress import Report, status_line
from dsh_lsp.kit.workspace import find_workspace, project_file
from dsh_lsp.model.values import CHECKER_HOST
from dsh_lsp.runtime.lsp import Lsp
from dsh_lsp.runtime.mount import mount_config

__all__ = [
    "CHECKER_HOST",
    "Asked",
    "Command",
    "Config",
    "Printed",
    "config_from",
    "load_config",
    "mount_config",
    "project_file",
    "query_command",
    "read_config_file",
    "user_file",
]


class Asked(NamedTuple):
    """What a query is given. `folder` is the caller's current one, and `kept` lasts as long as the mount."""

    arguments: Namespace
    config: Config
    lsp: Lsp
    folder: str
    report: Report | None
    kept: dict[object, Any]
    in_daemon: bool = False
    to_terminal: bool = False


class Printed(NamedTuple):
    out: str = ""
    err: str = ""
    status: int = 0


Answerer = Callable[[Asked], Awaitable[Printed]]


class Command(NamedTuple):
    """An entry point of the group `dsh_lsp_commands`.

    `run` returns the exit status. An `LspError` that escapes it counts as a failed start. A command with an
    `answer` is a query, which the daemon can run.
    """

    summary: str
    run: Callable[[Namespace], Awaitable[int]]
    add_arguments: Callable[[ArgumentParser], object] | None = None
    answer: Answerer | None = None


def config_from(arguments: Namespace) -> Config:
    """The configuration that the common options select."""
    return load_config(find_workspace(arguments.workspace), arguments.config, arguments.project_config)


def query_command(summary: str, answer: Answerer, add_arguments: Callable[[ArgumentParser], object]) -> Command:
    """A command that is answered in the same way by a mount of its own and by the daemon's."""

    async def run(arguments: Namespace) -> int:
        config = config_from(arguments)
        async with mount_config(config) as mounted:
            with status_line() as report:
                asked = Asked(arguments, config, mounted.lsp, os.getcwd(), report, {}, False, sys.stdout.isatty())
                printed = await answer(asked)
            # Flushed now, so that the answer does not wait for the servers to stop.
            print(printed.err, end="", file=sys.stderr)
            print(printed.out, end="", flush=True)
        return printed.status

    return Command(summary, run, add_arguments, answer)
