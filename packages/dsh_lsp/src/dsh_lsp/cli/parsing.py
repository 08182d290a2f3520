"""The program's options and commands."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from importlib.metadata import entry_points, version
from typing import NoReturn

from dsh_lsp.cli.builtin import COMMANDS, dump_config, print_schema
from dsh_lsp.commands import Command
from dsh_lsp.kit.text import printable
from dsh_lsp.runtime.plugins import blaming


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def _common_options() -> _Parser:
    """They go before or after the command. With no default, neither place overwrites the other."""
    parser = _Parser(prog="dsh-lsp", add_help=False, argument_default=SUPPRESS, allow_abbrev=False)
    add = parser.add_argument_group("common options").add_argument
    add("--workspace", metavar="DIR", help="default: the nearest repository upward, else folder with .dsh")
    add("--config", metavar="FILE", help="read this lsp.json alone")
    add("--no-project-config", dest="project_config", action="store_false", help="skip .dsh/lsp.json")
    add("--daemon", action="store_true", help="ask a background process that keeps the servers warm")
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


def command_words(words: Sequence[str]) -> list[str]:
    """Those that are no common option."""
    return _common_options().parse_known_args(words)[1]


def parser_for(wanted: Sequence[str]) -> ArgumentParser:
    common = _common_options()
    description = "Definitions, references, symbols, calls and diagnostics from your own language servers."
    parser = _Parser(prog="dsh-lsp", description=description, parents=[common], allow_abbrev=False)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--dump-config", action="store_true", help="print the plugins and servers as JSON")
    parser.add_argument("--schema", action="store_true", help="print the JSON Schema of lsp.json")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in _commands(wanted).items():
        subparser = subparsers.add_parser(
            name, help=command.summary, description=command.summary, parents=[common], allow_abbrev=False
        )
        subparser.set_defaults(run=command.run, answer=command.answer)
        if command.add_arguments:
            command.add_arguments(subparser)
    return parser


def parse(words: Sequence[str], parser: ArgumentParser) -> Namespace:
    defaults = Namespace(
        daemon=False, answer=None, workspace=None, config=None, project_config=True, verbose=False, run=None
    )
    arguments = parser.parse_args(words, defaults)
    if arguments.version:
        print(f"dsh-lsp {version('dsh-lsp')}")
        parser.exit()
    if arguments.dump_config + arguments.schema + bool(arguments.run) != 1:
        parser.error("give one command, or --dump-config; --help lists them")
    arguments.run = arguments.run or (print_schema if arguments.schema else dump_config)
    return arguments
