"""Running a command of the user's toolchain, to learn something from its output."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.programs import installed_program
from dsh_lsp_stdio.wire.process import Process

_SECONDS = 5
_MAX_BYTES = 256 << 20


class Ran(NamedTuple):
    """`status` is None if it could not be run, or did not end by itself."""

    status: int | None
    out: str
    err: str


async def run(command: Sequence[str], folder: Path, environment: Mapping[str, str], seconds: float | None) -> Ran:
    """It is killed after `seconds`, or when the caller is cancelled."""
    program = command[0] if os.path.isabs(command[0]) else installed_program(command[0], environment)
    if program is None:
        return Ran(None, "", f"{command[0]} is not on PATH")
    output = bytearray()
    ended = asyncio.Event()
    process = Process(lambda data: output.extend(data[: _MAX_BYTES - len(output)]), lambda _: ended.set(), _MAX_BYTES)
    try:
        await process.start([program, *command[1:]], folder, environment)
        process.close_input()
        async with asyncio.timeout(seconds):
            await ended.wait()
    except OSError as error:  # TimeoutError is one
        cause = f"cannot be run: {error.strerror}" if error.strerror else "did not end in time"
        return Ran(None, output.decode("utf-8", "replace"), f"{command[0]} {cause}")
    finally:
        await process.kill()
    return Ran(process.status, output.decode("utf-8", "replace"), process.stderr)


async def output_of(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> str:
    """For a short command. It is empty if that cannot be run."""
    return (await run(command, folder, environment, _SECONDS)).out.strip()
