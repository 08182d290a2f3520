"""Running a short command of the user's toolchain, to learn something from its output."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from dsh_lsp.internal.programs import installed_program
from dsh_lsp_stdio.wire.process import Process

_SECONDS = 5
_MAX_BYTES = 4096


async def output_of(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> str:
    """The start of its standard output, which is empty if it cannot be run."""
    program = command[0] if os.path.isabs(command[0]) else installed_program(command[0], environment)
    if program is None:
        return ""
    output = bytearray()
    ended = asyncio.Event()
    process = Process(lambda data: output.extend(data[: _MAX_BYTES - len(output)]), lambda _: ended.set(), 1)
    try:
        await process.start([program, *command[1:]], folder, environment)
        process.close_input()
        async with asyncio.timeout(_SECONDS):
            await ended.wait()
    except OSError:  # TimeoutError is one
        pass
    finally:
        await process.kill()
    return output.decode("utf-8", "replace").strip()
