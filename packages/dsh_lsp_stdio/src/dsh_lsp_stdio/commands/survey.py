"""Looking at the project and at installed programs, for `init` and `doctor`."""

import asyncio
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.disk import Disk
from dsh_lsp.kit.text import counted
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.lifecycle.session import Session
from dsh_lsp_stdio.servers.catalogue import languages
from dsh_lsp_stdio.servers.untested import UNTESTED
from dsh_lsp_stdio.wire.connection import ConnectionLost, Refused

_BIN = "Scripts" if os.name == "nt" else "bin"
PROJECT_BINS = (f".venv/{_BIN}", f"venv/{_BIN}", "node_modules/.bin")
_NOT_OWN = re.compile(r"[/\\](vendor|third_party|dist|build|target|\.[^/\\]+)[/\\]")
_HANDSHAKE_SECONDS = 30
_OTHER_SOURCES = (
    *(".clj", ".cs", ".cu", ".elm", ".erl", ".ex", ".fs", ".groovy", ".hs", ".ipynb", ".jl", ".kt", ".m"),
    *(".mdx", ".ml", ".mm", ".nim", ".pl", ".pyx", ".r", ".rb", ".scala", ".swift", ".vb", ".zig"),
)


async def project_files(workspace: Path) -> list[str]:
    """The files that the project's people wrote, as far as their place tells."""
    feed = Disk().subscribe(workspace)
    try:
        await feed.take()
        return await feed.files(lambda path: not _NOT_OWN.search(path, len(str(workspace))))
    finally:
        feed.close()


def without_server(files: Sequence[str], is_served: Callable[[str], object]) -> Iterator[str]:
    """A line for each kind of source file that no server has."""
    usual = (language for language, records in languages() if not records[0].needs_configuring)
    known = {extension for language in usual for extension in language.extensions}
    by_extension: dict[str, list[str]] = {}
    for file in files:
        extension = os.path.splitext(file)[1].lower()
        if (extension in known or extension in _OTHER_SOURCES) and not is_served(file):
            by_extension.setdefault(extension, []).append(file)
    for extension, some in sorted(by_extension.items()):
        cure = (
            "`dsh-lsp init` adds one that is installed" if extension in known else "an entry in lsp.json can name one"
        )
        if untested := UNTESTED.get(extension):
            entry = f'"{untested.language}": {json.dumps(untested.entry(extension))}'
            cure = f'untested here, but its users run `{untested.install}` and add to "servers": {entry}'
        yield f"no server has {counted(len(some), f'{extension} file')}, such as {os.path.basename(some[0])}; {cure}"


async def handshake(launch: Launch) -> Session:
    """Start a server in the project, where it finds the project's toolchain, and stop it once it has said hello."""
    root = launch.server.workspace
    session = Session(launch, root, Disk(), {})
    try:
        async with asyncio.timeout(_HANDSHAKE_SECONDS):
            await session.initialize()
    except Refused as refusal:
        raise LspError(ErrorCode.UNAVAILABLE, f"{launch.label} {refusal.cause}") from None
    except ConnectionLost as lost:
        raise LspError(ErrorCode.SERVER_FAILED, f"{launch.label} {lost.cause}\n{session.stderr}".strip()) from None
    except TimeoutError:
        message = f"{launch.label} did not answer in {_HANDSHAKE_SECONDS} s\n{session.complaint}"
        raise LspError(ErrorCode.TIMEOUT, message.strip()) from None
    finally:
        await session.stop(politely=False)
    return session
