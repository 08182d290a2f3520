"""The `dsh-lsp` program: logging, signals and exit statuses."""

import asyncio
import gc
import logging
import signal
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from dsh_lsp.cli.builtin import Formatter, setup_of
from dsh_lsp.cli.parsing import command_words, parse, parser_for
from dsh_lsp.daemon import wants_daemon
from dsh_lsp.kit.errors import LspError
from dsh_lsp.kit.loops import new_loop

# At Python's default, looking for cycles takes half of the time of a huge answer. The library leaves this alone.
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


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


def run_program(words: Sequence[str]) -> int:
    try:
        try:
            gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
            arguments = parse(words, parser_for(command_words(words)))
            handler = logging.StreamHandler()
            handler.setFormatter(Formatter())
            logging.basicConfig(handlers=[handler])
            for package in ("dsh_lsp", "dsh_lsp_stdio", "dsh_tool_lsp"):
                logging.getLogger(package).setLevel(logging.DEBUG if arguments.verbose else logging.WARNING)
            if arguments.answer and not arguments.verbose and wants_daemon(arguments.daemon):
                from dsh_lsp.daemon.starter import ask_or_start

                if (status := ask_or_start(setup_of(arguments), words)) is not None:
                    return status
            with asyncio.Runner(loop_factory=new_loop) as runner:
                return runner.run(_until_signalled(arguments.run, arguments))
        finally:
            gc.freeze()  # spares the exit its search for cycles
            sys.stdout.flush()
    except LspError as error:
        print(error, file=sys.stderr)
        return 2
