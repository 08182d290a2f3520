"""The `dsh-lsp` program. A query that a daemon answers never imports the rest of it."""

import io
import os
import sys

from dsh_lsp.daemon import wants_daemon

__all__ = ["main"]

_INTERRUPTED, _BROKEN_PIPE = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else list(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if wants_daemon("--daemon" in words):
            from dsh_lsp.daemon.client import ask_if_running

            if (status := ask_if_running(words)) is not None:
                return status
        from dsh_lsp.cli.program import run

        return run(words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the interpreter flushes once more
        return _BROKEN_PIPE
