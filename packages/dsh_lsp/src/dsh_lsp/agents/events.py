"""What an agent program's event says, as the fields of a `HookEvent`. It imports as little as `hook` does."""

import json
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from dsh_lsp.agents.shell import seldom_writes
from dsh_lsp.daemon.address import Setup, Unavailable, link_of, sockets_folder
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.workspace import is_inside, is_too_wide, is_worktree, project_above, project_file, user_folder

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from typing import Any

_MOMENTS = {
    "SessionStart": "start",
    "UserPromptSubmit": "start_of_turn",
    "BeforeAgent": "start_of_turn",
    "SubagentStart": "start_of_turn",
    "PreToolUse": "start_of_call",
    "BeforeTool": "start_of_call",
    "PostToolUse": "end_of_call",
    "PostToolUseFailure": "end_of_call",
    "AfterTool": "end_of_call",
    "Stop": "end_of_turn",
    "AfterAgent": "end_of_turn",
    "SubagentStop": "end_of_turn",
}
_STARTS = {"resume": "resumption", "compact": "continuation"}
_DELEGATIONS = {"start_of_call": "start_of_delegation", "end_of_call": "end_of_delegation"}
_OUR_TOOL = ("mcp__lsp__lsp", "mcp_lsp_lsp")
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit", "replace", "write_file", "edit", "multiedit", "write")
_SHELLS = ("Bash", "bash", "run_shell_command")
_PATCHERS = ("apply_patch", "patch")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class Unconfigured(Exception):
    """An agent whose edits were checked has gone where they are not. The text is the cause."""


def event_from(program: str, given: "dict[str, Any]") -> "dict[str, Any] | None":
    """None for one that is of no concern to us."""
    moment, tool = _moment_of(given), given.get("tool_name")
    if moment is None or tool in _OUR_TOOL:
        return None
    arguments, response = _object(given.get("tool_input")), _object(given.get("tool_response"))
    # Gemini CLI gives a call no id.
    call = given.get("tool_use_id") or zlib.crc32(json.dumps([tool, arguments], sort_keys=True).encode())
    milliseconds = given.get("duration_ms")
    return {
        "session": f"{program} {given.get('session_id')}",
        "moment": moment,
        "agent": str(given.get("agent_id") or ""),
        "call": str(call),
        "files": _files_written(given, arguments) if moment == "end_of_call" else _files_of(given, arguments),
        "ran_since": time.time() - milliseconds / 1000 if isinstance(milliseconds, int | float) else None,
        "seldom_writes": tool in _SHELLS and seldom_writes(str(arguments.get("command", ""))),
        "goes_on": bool(response.get("backgroundTaskId") or arguments.get("is_background")),
    }


def _moment_of(given: "dict[str, Any]") -> str | None:
    moment = _MOMENTS.get(given["hook_event_name"])
    if moment == "start":
        return _STARTS.get(given.get("source", ""), moment)
    if moment == "end_of_turn" and given.get("stop_hook_active"):
        return "end_of_overtime"
    if moment in _DELEGATIONS and given.get("tool_name") == "invoke_agent":
        return _DELEGATIONS[moment]
    return moment


def _object(value: object) -> "dict[str, Any]":
    return value if isinstance(value, dict) else {}


def _files_of(given: "dict[str, Any]", arguments: "dict[str, Any]") -> list[str] | None:
    names = []
    if given.get("tool_name") in _EDITORS:
        names = [str(arguments[key]) for key in ("file_path", "filePath", "notebook_path") if key in arguments]
    elif given.get("tool_name") in _PATCHERS:
        lines = map(str.strip, str(arguments.get("command") or arguments.get("patchText")).split("\n"))
        names = [line.removeprefix(head) for line in lines for head in _PATCH_HEADS if line.startswith(head)]
    return [real_path(os.path.join(given.get("cwd") or ".", name)) for name in names] or None


def _files_written(given: "dict[str, Any]", arguments: "dict[str, Any]") -> list[str] | None:
    """An edit may fail because the user has changed its file. One whose file is not there has found another."""
    named = _files_of(given, arguments)
    if named is None or given["tool_name"] in _PATCHERS:
        return named
    if given["hook_event_name"] == "PostToolUseFailure" or _object(given.get("tool_response")).get("error"):
        return []
    return named if any(map(os.path.lexists, named)) else None


def setup_of_event(given: "dict[str, Any]", event: "dict[str, Any]", named: Setup) -> Setup | None:
    """None where there can be no server. `named` has no workspace, unless the command line gives one."""
    workspace = Path(named[0] or _workspace_of(given, event, named))
    is_configured = named[1] or os.path.exists(user_folder() / "lsp.json") or os.path.exists(project_file(workspace))
    if not is_configured and is_worktree(workspace) and os.path.exists(project_file(_first_project())):
        raise Unconfigured("this git worktree has no .dsh/lsp.json; the user can commit the project's")
    return (str(workspace), *named[1:]) if is_configured and not is_too_wide(workspace) else None


def _first_project() -> Path:
    """The one that the session began in. Codex names that folder in no variable, and runs its hooks there."""
    began_in = Path(real_path(os.environ.get("GEMINI_PROJECT_DIR") or os.environ.get("CLAUDE_PROJECT_DIR") or "."))
    return project_above(began_in) or began_in


def _workspace_of(given: "dict[str, Any]", event: "dict[str, Any]", named: Setup) -> Path:
    """A session stays with its first project, while the agent works anywhere within that."""
    home = _first_project()
    edited = [os.path.dirname(path) for path in event["files"] or () if is_inside(path, str(home))]
    folder = edited[0] if edited and not is_too_wide(home) else real_path(given.get("cwd") or ".")
    around = list(_projects_around(Path(folder)))
    followed = (each for each in around if len(around) > 1 and _is_followed_in(each, event["session"], named))
    return next(followed, home if home in around or not around else around[0])


def _projects_around(folder: Path) -> Iterator[Path]:
    """The nearest comes first. A worktree is no part of the project in whose folder it lies."""
    project = project_above(folder)
    while project:
        yield project
        project = None if is_worktree(project) or project == project.parent else project_above(project.parent)


def _is_followed_in(project: Path, session: str, named: Setup) -> bool:
    try:
        return os.path.lexists(os.path.join(sockets_folder(), link_of((str(project), *named[1:]), session)))
    except Unavailable:
        return False
