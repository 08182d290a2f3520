"""The `dsh-lsp` program: options, signals and exit statuses."""

import asyncio
import gc
import io
import logging
import os
import signal
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from importlib.metadata import entry_points, version
from typing import NoReturn

from dsh_lsp.cli.builtin import COMMANDS, dump_config, print_schema
from dsh_lsp.commands import Command
from dsh_lsp.kit.errors import LspError
from dsh_lsp.kit.text import printable
from dsh_lsp.runtime.plugins import blaming

_BROKEN_PIPE = 141  # what a shell reports for SIGPIPE
# At Python's default, looking for cycles takes half of the time of a huge answer. The library leaves this alone.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(f"{record.levelname.lower()}: {record.getMessage()}")


def _common_options() -> _Parser:
    """They go before or after the command. With no default, neither place overwrites the other."""
    parser = _Parser(prog="dsh-lsp", add_help=False, argument_default=SUPPRESS, allow_abbrev=False)
    add = parser.add_argument_group("common options").add_argument
    add("--workspace", metavar="DIR", help="default: the nearest folder upward with .git, else with .dsh")
    add("--config", metavar="FILE", help="read this lsp.json alone")
    add("--no-project-config", dest="project_config", action="store_false", help="skip .dsh/lsp.json")
    add("--verbose", action="store_true", help="log the protocol to standard error")
    return parser


def _commands(wanted: Sequence[str]) -> dict[str, Command]:
    """The command that the first word names, so that no other is imported; else all of them."""
    if wanted and wanted[0] in COMMANDS:
        return COMMANDS
    if wanted in (["--dump-config"], ["--schema"], ["--version"]):
        return {}
    points = list(entry_points(group="dsh_lsp_commands"))
    commands = dict(COMMANDS)
    for point in [point for point in points if point.name in wanted[:1]] or points:
        with blaming(point.name):
            commands[point.name] = Command(*point.load())
    return commands


def _parse(words: Sequence[str] | None) -> Namespace:
    common = _common_options()
    description = "Definitions, references, symbols, calls and diagnostics from your own language servers."
    parser = _Parser(prog="dsh-lsp", description=description, parents=[common], allow_abbrev=False)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--dump-config", action="store_true", help="print the plugins and servers as JSON")
    parser.add_argument("--schema", action="store_true", help="print the JSON Schema of lsp.json")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in _commands(common.parse_known_args(words)[1]).items():
        subparser = subparsers.add_parser(
            name, help=command.summary, description=command.summary, parents=[common], allow_abbrev=False
        )
        subparser.set_defaults(run=command.run)
        if command.add_arguments:
            command.add_arguments(subparser)
    defaults = Namespace(workspace=None, config=None, project_config=True, verbose=False, run=None)
    arguments = parser.parse_args(words, defaults)
    if arguments.version:
        print(f"dsh-lsp {version('dsh-lsp')}")
        parser.exit()
    if arguments.dump_config + arguments.schema + bool(arguments.run) != 1:
        parser.error("give one command, or --dump-config; --help lists them")
    arguments.run = arguments.run or (print_schema if arguments.schema else dump_config)
    return arguments


async def _until_signalled(run: Callable[[Namespace], Awaitable[int]], arguments: Namespace) -> int:
    """A signal cancels the command, which stops its servers. A second one cuts that short, and kills them."""
    task = asyncio.ensure_future(run(arguments))
    status = 128 + signal.SIGINT

    def interrupt(number: int) -> None:
        nonlocal status
        status = 128 + number
        task.cancel()

    if sys.platform != "win32":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respect nohup
                asyncio.get_running_loop().add_signal_handler(number, interrupt, number)
    with suppress(asyncio.CancelledError):
        return await task
    return status


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
            arguments = _parse(words)
            handler = logging.StreamHandler()
            handler.setFormatter(_Formatter())
            logging.basicConfig(handlers=[handler])
            for package in ("dsh_lsp", "dsh_lsp_stdio", "dsh_tool_lsp"):
                logging.getLogger(package).setLevel(logging.DEBUG if arguments.verbose else logging.WARNING)
            return asyncio.run(_until_signalled(arguments.run, arguments))
        finally:
            gc.freeze()  # spares the exit its search for cycles
            sys.stdout.flush()
    except LspError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the interpreter flushes once more
        return _BROKEN_PIPE
