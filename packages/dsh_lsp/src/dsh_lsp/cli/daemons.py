"""`dsh-lsp daemon status` and `dsh-lsp daemon stop`."""

import os
from argparse import Namespace
from contextlib import suppress
from typing import Any

from dsh_lsp.daemon.address import LOG, Unavailable, attach, prefix_of, setup_for, sockets_folder
from dsh_lsp.daemon.client import replies
from dsh_lsp.daemon.processes import Running, running_in
from dsh_lsp.kit.text import printable


def control(arguments: Namespace) -> None:
    workspace = None
    if not arguments.all:
        workspace = setup_for(arguments.workspace, arguments.config, arguments.project_config)[0]
    lines, log = [], ""
    with suppress(Unavailable):
        folder = sockets_folder()
        lines = _each_daemon(folder, workspace, arguments.action)
        log = os.path.join(folder, LOG)
    if not lines:
        lines.append(f"no daemon is running for {workspace}" if workspace else "no daemon is running")
    if arguments.action == "status" and os.path.isfile(log) and os.path.getsize(log):
        lines.append(f"log of exceptions: {log}")
    print("\n".join(map(printable, lines)))


def _each_daemon(folder: str, workspace: str | None, action: str) -> list[str]:
    """One in another sandbox shows only as a socket, and one that is finishing its queries only as a process."""
    running = [each for each in running_in(folder) if workspace in (None, each.workspace)]
    prefix, lines = prefix_of(workspace) if workspace else "", []
    for name in sorted(os.listdir(folder)):
        if name.startswith(prefix) and name.endswith(".sock"):
            found = next((each for each in running if os.path.basename(each.socket) == name), None)
            if found:
                running.remove(found)
            lines += _control(folder, name, found, action)
    for found in running:
        if action == "stop":
            found.kill()
        lines.append(_heading(action, found.process.pid, found.workspace) + " (it was ending)")
    return lines


def _control(folder: str, name: str, found: Running | None, action: str) -> list[str]:
    memory = [f"  memory: {found.resident_bytes() >> 20} MB, with its servers"] if found else []
    answers: list[dict[str, Any]] = []
    with suppress(OSError), attach(folder, name) as channel:
        answers.extend(replies(channel, {"control": action}, os.path.join(folder, name)))
    if answers:
        reply = answers[0]
        pid, workspace = (found.process.pid, found.workspace) if found else (reply["pid"], reply.get("workspace"))
        config = [f"  config: {reply['config']}"] if reply["config"] else []
        return [_heading(action, pid, workspace), *config, *memory, *_servers(reply["servers"])]
    if found is None:
        return []
    if action == "stop":
        found.kill()
        with suppress(OSError):
            os.unlink(found.socket)
    return [_heading(action, found.process.pid, found.workspace) + " (it does not answer)", *memory]


def _heading(action: str, pid: int, workspace: str | None) -> str:
    return f"stopped pid {pid} for {workspace}" if action == "stop" else f"pid {pid} for {workspace}"


def _servers(process_ids: dict[str, list[int]]) -> list[str]:
    lines = []
    for server, ids in process_ids.items():
        listed = ", ".join(f"pid {each}" for each in ids)
        lines.append(f'  server "{server}": {listed or "not running"}')
    return lines
