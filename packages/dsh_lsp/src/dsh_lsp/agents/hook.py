"""`dsh-lsp hook`: from an agent program's event to the daemon, and back.

It runs twice for every edit, so it imports little. It always ends with 0, since another status would block the agent.
"""

import gc
import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress

from dsh_lsp.agents.events import Unconfigured, event_from, setup_of_event
from dsh_lsp.agents.failures import is_news, log_failure
from dsh_lsp.daemon.address import Setup, Unavailable, attach, link_of, name_of, sockets_folder
from dsh_lsp.daemon.client import end_frozen, replies, siblings

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from typing import Any

# The daemon is given a little less than this process, which leaves room for its own start within five seconds.
_DAEMON_SECONDS, _OWN_SECONDS = 4.4, 4.7
_TRIES = 3
_HEARD_BY_THE_MODEL = ("start_of_turn", "end_of_call", "end_of_delegation")


class _OutOfTime(BaseException):
    """No handler of errors on the way may take it."""


def run_hook(program: str, setup: Setup = ("", None, True)) -> int:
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
        log_failure(program, "there was no answer in time")
    except Exception as error:
        log_failure(program, repr(error))
    if output:
        print(json.dumps(output), flush=True)
    gc.freeze()  # spares the exit its search for cycles
    return 0


def _output_for(program: str, named: Setup, until: float) -> "dict[str, Any]":
    given = json.loads(sys.stdin.buffer.read())
    event = event_from(program, given)
    if event is None:
        return {}
    try:
        setup = setup_of_event(given, event, named)
        reply = _ask(setup, {"event": event, "until": until}) if setup else {}
    except Unconfigured as error:
        reply = {"err": str(error)}
    except (Unavailable, OSError) as error:
        reply = {"err": f"no daemon can be used: {error}"}
    if cause := " ".join(reply.get("err", "").split())[:400]:
        log_failure(program, cause)
        reply = _told_of_a_failure(event, cause)
    output: dict[str, Any] = {"systemMessage": reply["to_user"]} if reply.get("to_user") else {}
    if text := reply.get("to_model"):
        if event["moment"] in _HEARD_BY_THE_MODEL:
            output["hookSpecificOutput"] = {"hookEventName": given["hook_event_name"], "additionalContext": text}
        else:
            output |= {"decision": "block", "reason": text}
    return output


def _told_of_a_failure(event: "dict[str, Any]", cause: str) -> dict[str, str]:
    """The model hears of it after a call, and the user at any other time but before one."""
    if event["moment"] == "start_of_call":
        return {}
    listener = "to_model" if event["moment"] == "end_of_call" else "to_user"
    is_first = is_news(f"{event['session']} {listener}", cause)
    if is_first is None:
        is_first = event["moment"] in ("start", "resumption")
    return {listener: f"dsh-lsp: warning: edits are not checked: {cause}"} if is_first else {}


def _ask(setup: Setup, message: "dict[str, Any]") -> "dict[str, Any]":
    """A daemon may retire, die or freeze as it is asked."""
    folder, link = sockets_folder(create=True), link_of(setup, message["event"]["session"])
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
