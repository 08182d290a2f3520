"""`dsh-lsp doctor`: start each server, ask it something real, and report every problem with its cure."""

import asyncio
import logging
import re
import time
from argparse import Namespace
from itertools import islice

from dsh_lsp import ErrorCode, Hover, Lsp, LspError, Operation, Server
from dsh_lsp.agents.programs import PROGRAMS
from dsh_lsp.commands import Command, Config, load_config, mount_config
from dsh_lsp.internal.cache import cache_folder
from dsh_lsp.internal.programs import command_line
from dsh_lsp.internal.tidying import MAX_BYTES, size_of
from dsh_lsp.internal.trust import trust_in
from dsh_lsp.kit.progress import status_line
from dsh_lsp.kit.routing import language_of, no_server
from dsh_lsp.kit.text import counted, printable, split_lines
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp.model.checking import Check
from dsh_lsp.model.requests import Diagnostics
from dsh_lsp_stdio.commands.checkers import lacking_checkers
from dsh_lsp_stdio.commands.questions import questions
from dsh_lsp_stdio.commands.survey import handshake, project_files, without_server
from dsh_lsp_stdio.entry.launch import Launch, find_program, prepare, read_options
from dsh_lsp_stdio.lifecycle.answering import offered_by
from dsh_lsp_stdio.lifecycle.session import Session
from dsh_lsp_stdio.lifecycle.supervisor import SEE_DOCTOR
from dsh_lsp_stdio.plugin import CheckerProvider, StdioProvider
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.servers.catalogue import GENERIC, checker_for, cure_for, install_command, record_for, records
from dsh_lsp_stdio.servers.record import Record
from dsh_lsp_stdio.wire.toolchain import output_of

_MAX_QUESTIONS = 12
_CHECK_SECONDS = 600


class _Report(logging.Handler):
    """Prints findings as they come, the seam's warnings among them."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.problems = 0
        self.warnings = 0
        self._indent = ""

    def heading(self, text: str) -> None:
        print(f"\n{printable(text)}", flush=True)
        self._indent = "  "

    def fact(self, name: str, text: str) -> None:
        print(f"{self._indent}{name}: " + "\n    | ".join(map(printable, split_lines(text))), flush=True)

    def warn(self, text: str) -> None:
        self.warnings += 1
        self.fact("warning", text)

    def problem(self, text: str, cure: str | None = None) -> None:
        self.problems += 1
        self.fact("problem", text)
        if cure:
            self.fact("cure", cure)

    def fail(self, error: LspError, cure: str | None = None) -> None:
        message = error.message.replace(f"; {SEE_DOCTOR}", "")
        if error.code in (ErrorCode.SERVER_FAILED, ErrorCode.MALFORMED_RESPONSE):
            cure = cure or 'check "command" and "args": it must speak LSP on standard input and output'
        self.problem(f"{error.code}: {message}", cure_for(message) or cure)

    def emit(self, record: logging.LogRecord) -> None:
        self.warn(record.getMessage())


async def _run(arguments: Namespace) -> int:
    report, logger = _Report(), logging.getLogger("dsh_lsp")
    logger.addHandler(report)
    logger.propagate = arguments.verbose
    workspace = find_workspace(arguments.workspace)
    report.fact("workspace", str(workspace))
    config = load_config(workspace, arguments.config, arguments.project_config, on_error=report.fail)
    for path in config.files:
        report.fact("read", str(path))
    is_trusted = not config.requires_trust or trust_in(workspace).project
    report.fact("trusted", "yes" if is_trusted else "no, so its own code is not run; `dsh-lsp trust` changes that")
    cache = cache_folder()
    report.fact("cache", f"{cache} ({await asyncio.to_thread(size_of, cache) >> 20} MB, of {MAX_BYTES >> 30} GB)")
    states = [f"{each.title} ({state})" for each in PROGRAMS.values() if (state := each.state(workspace))]
    report.fact("agent programs", f"{'; '.join(states) or 'none was found'}. `dsh-lsp connect` connects them")
    for waiting in config.waiting:
        report.problem(str(waiting))
    config = config._replace(waiting=())
    files = await project_files(workspace)
    if not config.servers and not report.problems:
        report.problem(no_server(workspace))
    elif not report.problems:
        for line in without_server(files, config.server_for):
            report.fact("note", line)
    for checker in await lacking_checkers(workspace, files, config.entries) if config.servers else ():
        cure = "`dsh-lsp init`" if checker.command else f"`{checker.kind.install}`, then `dsh-lsp init`"
        report.warn(f"the project checks with `{checker.line}`, and diagnostics does not use that; run {cure}")
    if config.servers:
        await _check_tool(config, report)
    for server in config.servers:
        report.heading(f'{"checker" if server.is_checker else "server"} "{server.name}" ({server.origin})')
        await _examine(server, config, files, report)
    print(f"\n{counted(report.problems, 'problem')}, {counted(report.warnings, 'warning')}")
    return 1 if report.problems else 0


async def _check_tool(config: Config, report: _Report) -> None:
    """Load the plugins and the tool's options, with no server in the way."""
    try:
        async with mount_config(config._replace(servers=[]), always=True):
            pass
    except LspError as error:
        report.fail(error)


async def _examine(server: Server, config: Config, files: list[str], report: _Report) -> None:
    launch = None
    try:
        async with mount_config(_with_only(server, config)) as mounted:
            provider: object = mounted.providers[server.name]
            if isinstance(provider, CheckerProvider):
                await _run_checker(mounted.lsp, server, files, report)
                return
            if isinstance(provider, StdioProvider):
                launch = provider.launch
                report.fact("command", command_line([launch.program, *launch.options.args]))
                await _describe(await handshake(launch), launch, report)
            else:
                report.fact("host", server.host)
            if server.only_diagnostics:
                await _ask_linter(mounted.lsp, [file for file in files if language_of(server, file)], report)
            else:
                await _ask(mounted.lsp, [file for file in files if config.server_for(file) is server], report)
    except LspError as error:
        install = install_command(str(server.options.get("command")))
        missing = error.code is ErrorCode.EXECUTABLE_NOT_FOUND
        report.fail(error, install and f"run `{install}`" if missing else launch and await _old_node(launch))


def _with_only(server: Server, config: Config) -> Config:
    alone = config._replace(servers=[server], tool={})
    return alone._replace(routes={}, named={}) if server.only_diagnostics else alone


async def _describe(session: Session, launch: Launch, report: _Report) -> None:
    client = session.client
    report.fact("version", await _version(session, launch))
    report.fact("profile", session.record.name)
    for name, text in session.profile.facts().items():
        report.fact(name, text)
    if fault := session.profile.fault():
        report.problem(fault)
    report.fact("operations", ", ".join(offered_by(client)) or "none")
    known = _introduced(client)
    if known and session.record is GENERIC and launch.options.profile is None:
        cause = f"this is {known.name} behind a wrapper, and with the generic profile its answers may be early or stale"
        report.problem(cause, f'add "profile": "{known.name}" to its entry')


def _introduced(client: Client) -> Record | None:
    """The server that it says it is."""
    words = f"{client.server_info.get('name', '')}\n{client.greeting}"
    return next((each for each in records() if each.introduction and re.search(each.introduction, words)), None)


async def _version(session: Session, launch: Launch) -> str:
    client = session.client
    name, version = str(client.server_info.get("name", "")), str(client.server_info.get("version") or "")
    pattern = (_introduced(client) or session.record).version_within
    if pattern and (found := re.search(pattern, version or client.greeting)):
        version = found[1]
    if version:
        return (version if name.lower() in version.lower() else f"{name} {version}")[:120]
    if session.record.runs_on_node:
        return await _version_of(launch.program, launch) or "unknown"
    return "unknown"


async def _version_of(program: str, launch: Launch) -> str:
    return (await output_of([program, "--version"], launch.server.workspace, launch.environment))[:120]


async def _old_node(launch: Launch) -> str | None:
    """A Node.js that is too old fails in words that do not say so."""
    node = find_program("node", launch.server.workspace, launch.environment)
    if node and record_for(launch.options).runs_on_node:
        return cure_for(f"Node.js {await _version_of(node, launch)}")
    return None


async def _run_checker(lsp: Lsp, server: Server, files: list[str], report: _Report) -> None:
    """Its first run is the slow one, and fills its cache for the next."""
    launch = prepare(server, read_options(server))
    report.fact("command", command_line([launch.program, *launch.options.args]))
    report.fact("profile", checker_for(launch.options).name)
    started, own = time.monotonic(), [file for file in files if language_of(server, file)]
    try:
        with status_line() as progress:
            request = Check(server.name, lsp.workspace, own, _CHECK_SECONDS)
            checked = await lsp.ask(request, timeout=_CHECK_SECONDS + 1, report=progress)
    except LspError as error:
        report.problem(f"{error.code}: {error.message}", 'mend it or its "args"; until then the servers check')
        return
    if checked.is_cut_short:
        report.warn(f"it has not finished in {_CHECK_SECONDS} s")
        return
    found = counted(sum(len(each.problems or ()) for each in checked.files.values()), "problem")
    reach = f"{found} in {counted(len(checked.files), 'file')}; it leaves out {len(checked.outside_build)}"
    report.fact("first check", f"{time.monotonic() - started:.1f} s ({reach})")


async def _ask_linter(lsp: Lsp, files: list[str], report: _Report) -> None:
    started, question = time.monotonic(), next(questions(lsp, files), None)
    if question is None:
        report.fact("first answer", "not asked: this workspace has no code for it")
        return
    answer, where = await lsp.ask(Diagnostics(question[0])), question[0].path.relative_to(lsp.workspace).as_posix()
    found = counted(len(answer.problems or ()), "result")
    report.fact("first answer", f"{time.monotonic() - started:.1f} s (diagnostics of {where}: {found})")
    for warning in answer.warnings:
        report.warn(warning)


async def _ask(lsp: Lsp, files: list[str], report: _Report) -> None:
    started, asked, expected = time.monotonic(), None, False
    for source, position, is_name in islice(questions(lsp, files), _MAX_QUESTIONS):
        with status_line() as progress:
            for operation in (Operation.REFERENCES, Operation.DEFINITION, Operation.HOVER):
                try:
                    answer = await lsp.query(operation, source, position, report=progress)
                    break
                except LspError as error:
                    if error.code is not ErrorCode.UNSUPPORTED_OPERATION or operation is Operation.HOVER:
                        raise
        count = len(answer.parts if isinstance(answer, Hover) else answer.locations)
        where = f"{source.path.relative_to(lsp.workspace).as_posix()}:{position.line + 1}:{position.character + 1}"
        if count or asked is None:
            asked = f"{time.monotonic() - started:.1f} s ({operation} at {where}: {counted(count, 'result')})"
        expected |= is_name
        if count:
            break
    if asked is None:
        report.fact("first answer", "not asked: this workspace has no code for it")
        return
    report.fact("first answer", asked)
    for warning in answer.warnings:
        report.warn(warning)
    if expected and not count:
        report.problem("it found nothing for any name that it was asked about", "--verbose shows what it says")


COMMAND = Command("start each server, ask it something real, and say what to mend", _run)
