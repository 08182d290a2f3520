"""`dsh-lsp connect` and `dsh-lsp hook`."""

import os
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dsh_lsp.config.merge import load_config
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.workspace import find_workspace, is_too_wide

if TYPE_CHECKING:
    from dsh_lsp.agents.programs import Program

_WITH_HOOKS = ("claude", "codex", "gemini", "opencode")
_NO_HOOKS = "The hooks are left out, since they need the daemon, and Windows has none. Have the agent call diagnostics."


def connect_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "programs", nargs="*", metavar="PROGRAM", help=f"{', '.join(_WITH_HOOKS)} or deepseek; default: all installed"
    )
    parser.add_argument("--print", action="store_true", help="show what would be done, and do nothing")
    parser.add_argument("--remove", action="store_true", help="undo it")


def hook_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("program", choices=_WITH_HOOKS)


async def hook(arguments: Namespace) -> int:
    from dsh_lsp.agents.hook import run_hook
    from dsh_lsp.daemon.address import setup_for

    workspace, config, project_config = setup_for(arguments.workspace, arguments.config, arguments.project_config)
    return run_hook(arguments.program, (workspace if arguments.workspace else "", config, project_config))


async def connect(arguments: Namespace) -> int:
    """A program whose settings cannot be changed does not keep the others from being connected."""
    status, workspace = 0, find_workspace(arguments.workspace)
    for program in _chosen(arguments.programs, workspace, removes=arguments.remove):
        try:
            _connect(program, workspace, removes=arguments.remove, only_prints=arguments.print)
        except LspError as error:
            print(printable(f"{program.title}: {error}"), file=sys.stderr)
            status = 1
    if not arguments.remove and not status:
        _offer_init(workspace, only_prints=arguments.print)
    return status


def _chosen(names: Sequence[str], workspace: Path, *, removes: bool) -> "list[Program]":
    from dsh_lsp.agents.programs import PROGRAMS

    if unknown := [name for name in names if name not in PROGRAMS]:
        raise LspError(ErrorCode.INVALID_ARGUMENT, f'connect takes {", ".join(PROGRAMS)}, not "{unknown[0][:80]}"')
    if names:
        return [PROGRAMS[name] for name in dict.fromkeys(names)]
    if found := [each for each in PROGRAMS.values() if each.is_installed or (removes and each.state(workspace))]:
        return found
    commands = ", ".join(each.command for each in PROGRAMS.values())
    raise LspError(ErrorCode.EXECUTABLE_NOT_FOUND, f"no agent program is on PATH; looked for {commands}")


def _connect(program: "Program", workspace: Path, *, removes: bool, only_prints: bool) -> None:
    """No file is changed unless all of them can be."""
    has_hooks, wiring = os.name != "nt", program.wiring(workspace)
    if removes:
        steps = [step for part in reversed(wiring.parts) for step in part.removing()]
    else:
        steps = [step for part in wiring.parts if has_hooks or not part.is_hook for step in part.adding()]
    for step in steps:
        step.rehearse()
    for step in steps:
        if not only_prints:
            step.take()
        _say(f"{program.title}: {'would ' if only_prints else ''}{step}")
    if removes and (left := [each for part in wiring.parts for each in part.by_the_user()]):
        _say(f"{program.title} still runs dsh-lsp through what you wrote yourself, which stays: {'; '.join(left)}.")
    elif not removes and (complaints := wiring.complaints()):
        _say(f"{program.title}: warning: {' and '.join(complaints)}. That setting is left as it is.")
    elif not steps:
        _say(f"{program.title} is {'not' if removes else 'already'} connected.")
    elif not only_prints:
        _say(f"{program.title} is {'no longer ' if removes else ''}connected, from its next start.")
    if not removes:
        for line in filter(None, [program.remark, program.remark_on_hooks if has_hooks else _NO_HOOKS]):
            _say(f"  {line}")


def _offer_init(workspace: Path, *, only_prints: bool) -> None:
    from dsh_lsp.agents.programs import own_command

    config = load_config(workspace, on_error=lambda _: None)
    if config.servers or config.waiting:
        return
    if is_too_wide(workspace):
        _say("There is no tool without a language server. Run `dsh-lsp init` in a project, or `dsh-lsp init --user`.")
        return
    _say(f"{workspace} has no language server yet, and so no tool. `dsh-lsp init` finds one, and trusts the project.")
    if sys.stdin.isatty() and sys.stdout.isatty() and not only_prints:
        print("Run it now? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            subprocess.run([*own_command(), "init", "--workspace", str(workspace)], check=False)


def _say(text: str) -> None:
    print(printable(text), flush=True)
