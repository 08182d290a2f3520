"""`dsh-lsp hook`: from an agent program's event to the daemon, and back.

It runs after every edit, so it imports little. It always ends with 0, since another status would block the agent.
"""

import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

from dsh_lsp.daemon.address import LOG, Setup, Unavailable, attach, link_of, name_of, sockets_folder
from dsh_lsp.daemon.client import end_frozen, replies, siblings
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.workspace import is_too_wide, project_above, project_file, user_folder

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from typing import Any

# The daemon is given a little less than this process, which leaves room for its own start within five seconds.
_DAEMON_SECONDS, _OWN_SECONDS = 4.4, 4.7
_TRIES = 3
_MOMENTS = {
    "SessionStart": "start",
    "PostToolUse": "edit",
    "PostToolUseFailure": "edit",
    "AfterTool": "edit",
    "Stop": "end_of_turn",
    "AfterAgent": "end_of_turn",
}


class _OutOfTime(BaseException):
    """No handler of errors on the way may take it."""


def run_hook(program: str, setup: Setup | None = None) -> int:
    if sys.platform == "win32":
        return 0

    def give_up(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, _OWN_SECONDS)
    output = {}
    try:
        try:
            output = _output_for(program, setup, time.time() + _DAEMON_SECONDS)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _OutOfTime:
        _log(program, "there was no answer in time")
    except Exception as error:
        _log(program, repr(error))
    if output:
        print(json.dumps(output), flush=True)
    return 0


def _output_for(program: str, setup: Setup | None, until: float) -> "dict[str, Any]":
    event = json.loads(sys.stdin.buffer.read())
    name = event["hook_event_name"]
    moment = _MOMENTS.get(name)
    if moment == "start" and event.get("source") == "compact":
        moment = "continuation"
    if moment == "end_of_turn" and event.get("stop_hook_active"):
        moment = "end_of_overtime"
    setup = _setup_for(event, setup or ("", None, True))
    if moment is None or setup is None:
        return {}
    try:
        reply = _ask(setup, {"session": f"{program} {event.get('session_id')}", "moment": moment, "until": until})
    except (Unavailable, OSError) as error:
        reply = {"err": f"no daemon can be used: {error}"}
    if cause := " ".join(reply.get("err", "").split())[:400]:
        _log(program, cause)
        failure = f"dsh-lsp: warning: edits are not checked: {cause}"
        reply = {"to_model": failure} if moment == "edit" else {"to_user": failure}
    output: dict[str, Any] = {"systemMessage": reply["to_user"]} if reply.get("to_user") else {}
    if text := reply.get("to_model"):
        if moment == "edit":
            output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": text}
        else:
            output |= {"decision": "block", "reason": text}
    return output


def _setup_for(event: "dict[str, Any]", given: Setup) -> Setup | None:
    """None where there can be no server. With no project above it, the agent may have left the folder it began in."""
    folder = Path(real_path(event.get("cwd") or "."))
    began_in = os.environ.get("CLAUDE_PROJECT_DIR") or os.environ.get("GEMINI_PROJECT_DIR") or folder
    workspace = Path(given[0] or project_above(folder) or real_path(began_in))
    is_configured = given[1] or os.path.exists(user_folder() / "lsp.json") or os.path.exists(project_file(workspace))
    return (str(workspace), *given[1:]) if is_configured and not is_too_wide(workspace) else None


def _ask(setup: Setup, message: "dict[str, Any]") -> "dict[str, Any]":
    """A daemon may retire, die or freeze as it is asked."""
    folder, link = sockets_folder(create=True), link_of(setup, message["session"])
    for _ in range(_TRIES):
        with _channel(folder, link, setup) as channel:
            path, asked_at = os.path.join(folder, os.readlink(os.path.join(folder, link))), time.time()
            try:
                for reply in replies(channel, message, path):
                    if "status" in reply:
                        return reply
            except TimeoutError:
                end_frozen(path, asked_at)
    raise Unavailable("it gave no answer")


def _channel(folder: str, link: str, setup: Setup) -> socket.socket:
    """A session stays with its first daemon, whatever variables a later event has."""
    with suppress(OSError):
        return attach(folder, link)
    from dsh_lsp.daemon.starter import connected

    alike = (each.name for each in siblings(folder, setup, ".sock") if not each.lacking)
    name = next(alike, name_of(setup))
    channel, draft = connected(folder, name, setup), os.path.join(folder, f"draft-{os.getpid()}")
    os.symlink(name, draft)
    os.replace(draft, os.path.join(folder, link))
    return channel


def _log(program: str, cause: str) -> None:
    line = f"{time.strftime('%Y-%m-%d %H:%M:%S')} hook {program!r}: {cause[:1000]!r}"
    print(f"dsh-lsp: {line}", file=sys.stderr)
    with suppress(Unavailable, OSError), open(os.path.join(sockets_folder(create=True), LOG), "a") as log:
        print(line, file=log)
