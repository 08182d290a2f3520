"""The `dsh-lsp` program. A hook, or a query that a daemon answers, never imports the rest of it."""

import errno
import io
import os
import sys

from dsh_lsp.daemon import wants_daemon

__all__ = ["main"]

_INTERRUPTED, _BROKEN_PIPE = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else list(words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if sys.platform == "win32" else None  # a pipe would get the ANSI code page
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
    try:
        if words[:1] == ["hook"] and len(words) == 2 and not words[1].startswith("-"):
            from dsh_lsp.agents.hook import run_hook

            return run_hook(words[1])
        if wants_daemon("--daemon" in words):
            from dsh_lsp.daemon.client import ask_if_running

            if (status := ask_if_running(words)) is not None:
                return status
        from dsh_lsp.cli.program import run_program

        return run_program(words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if not _is_broken_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the interpreter flushes once more
        return _BROKEN_PIPE


def _is_broken_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (
        os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    )
