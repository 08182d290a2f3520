"""Each agent program: where the user's own settings lie, and the parts that connect it."""

import json
import os
import shlex
import sys
import sysconfig
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.agents import codex, deepseek
from dsh_lsp.agents.parts import AS_A_MODULE, NAME, Hooks, Part, Registration, Script
from dsh_lsp.agents.switches import HOOKS, TOOL, Switch, is_false, is_true, lacking, listing
from dsh_lsp.internal.programs import installed_program, program_in
from dsh_lsp.kit.errors import LspError

_HOOK_SECONDS = 15
_TURNS = ("UserPromptSubmit", "Stop", "SubagentStart", "SubagentStop")


class Wiring(NamedTuple):
    """What connects a program, and what may turn that off."""

    parts: Sequence[Part]
    switches: Sequence[Switch] = ()

    def complaints(self) -> list[str]:
        return [complaint for each in self.switches if (complaint := each.complaint())]


class Program(NamedTuple):
    title: str
    command: str
    wiring_for: Callable[[Sequence[str], Path], Wiring]
    """From the words that run `dsh-lsp`, and the workspace, whose own settings may turn a part off."""
    remark: str = ""
    remark_on_hooks: str = ""
    """What the user should know, or has yet to accept."""

    @property
    def is_installed(self) -> bool:
        return installed_program(self.command, os.environ) is not None

    def wiring(self, workspace: Path) -> Wiring:
        return self.wiring_for(own_command(), workspace)

    def state(self, workspace: Path) -> str:
        """For `doctor`. Empty if it is neither installed nor connected."""
        try:
            wiring = self.wiring(workspace)
            there = [part for part in wiring.parts if part.removing() or part.by_the_user()]
            is_outdated = any(part.adding() for part in there)
        except LspError as error:
            return error.message
        if not there:
            return "not connected" if self.is_installed else ""
        if complaints := wiring.complaints():
            return " and ".join(complaints)
        if is_outdated:
            return "its connection is out of date, which `dsh-lsp connect` mends"
        kinds = {part.is_hook for part in there}
        return "connected" if len(kinds) == 2 else "only its hooks" if True in kinds else "connected, without hooks"


def own_command() -> list[str]:
    """By its whole path, since an agent program may start with a shorter `PATH` than the shell's."""
    if Path(sys.argv[0]).name == "dsh-lsp" and os.path.exists(sys.argv[0]):  # Windows leaves out its ".exe"
        return [os.path.abspath(sys.argv[0])]
    script = program_in([sysconfig.get_path("scripts")], "dsh-lsp")
    return [script] if script else [sys.executable, *AS_A_MODULE]


def _folder(variable: str, default: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))


def _system_folder(linux: str, mac: str, windows: str) -> Path:
    """Where an administrator's settings lie."""
    return Path({"darwin": f"/Library/Application Support/{mac}", "win32": windows}.get(sys.platform, f"/etc/{linux}"))


def _server(own: Sequence[str]) -> dict[str, object]:
    return {"command": own[0], "args": [*own[1:], "mcp"]}


def _matchers(of_calls: Sequence[str], writers: str, of_turns: Sequence[str]) -> dict[str, str]:
    """`writers` matches each tool that may change a file."""
    return {"SessionStart": "", **dict.fromkeys(of_calls, writers), **dict.fromkeys(of_turns, "")}


def _claude(own: Sequence[str], workspace: Path) -> Wiring:
    writers = "^(Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|mcp__.*)$"
    matchers = _matchers(["PreToolUse", "PostToolUse", "PostToolUseFailure"], writers, _TURNS)
    state = _folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json"
    settings = _folder("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json"
    managed = _system_folder("claude-code", "ClaudeCode", "C:/Program Files/ClaudeCode") / "managed-settings.json"
    of_project = [workspace / ".claude" / name for name in ("settings.local.json", "settings.json")]
    return Wiring(
        [
            Registration(state, "mcpServers", {"type": "stdio", **_server(own)}),
            Hooks(settings, [*own, "hook", "claude"], matchers, _HOOK_SECONDS),
        ],
        [
            Switch(TOOL, [state], ["projects", workspace.as_posix(), "disabledMcpServers"], listing(NAME)),
            Switch(HOOKS, [managed, *of_project, settings], ["disableAllHooks"], is_true),
            Switch(HOOKS, [managed], ["allowManagedHooksOnly"], is_true),
        ],
    )


def _codex(own: Sequence[str], workspace: Path) -> Wiring:
    home, toml = _folder("CODEX_HOME", "~/.codex"), codex.Toml()
    matchers = _matchers(["PreToolUse", "PostToolUse"], "^(apply_patch|Bash|mcp__.*)$", _TURNS)
    files = [workspace / ".codex" / "config.toml", home / "config.toml"]
    return Wiring(
        [
            Registration(home / "config.toml", "mcp_servers", _server(own) | codex.KEYS, toml),
            Hooks(home / "hooks.json", [*own, "hook", "codex"], matchers, _HOOK_SECONDS),
        ],
        [
            Switch(TOOL, files, ["mcp_servers", NAME, "enabled"], is_false, toml),
            Switch(HOOKS, files, ["features", "hooks"], is_false, toml),
        ],
    )


def _gemini(own: Sequence[str], workspace: Path) -> Wiring:
    home, hook = _folder("GEMINI_CLI_HOME", "~") / ".gemini", [*own, "hook", "gemini"]
    writers = "^(replace|write_file|run_shell_command|invoke_agent|mcp_.*)$"
    matchers = _matchers(["BeforeTool", "AfterTool"], writers, ["BeforeAgent", "AfterAgent"])
    system = _system_folder("gemini-cli", "GeminiCli", "C:/ProgramData/gemini-cli")
    files = [folder / "settings.json" for folder in (system, workspace / ".gemini", home)]
    return Wiring(
        [
            Registration(home / "settings.json", "mcpServers", _server(own)),
            Hooks(home / "settings.json", hook, matchers, _HOOK_SECONDS * 1000),
        ],
        [
            Switch(TOOL, files, ["mcp", "excluded"], listing(NAME)),
            Switch(TOOL, files, ["mcp", "allowed"], lacking(NAME)),
            Switch(TOOL, [home / "mcp-server-enablement.json"], [NAME, "enabled"], is_false),
            Switch(HOOKS, files, ["hooksConfig", "enabled"], is_false),
            Switch(HOOKS, files, ["hooksConfig", "disabled"], listing(shlex.join(hook))),
        ],
    )


def _opencode(own: Sequence[str], workspace: Path) -> Wiring:
    folder, names = _folder("XDG_CONFIG_HOME", "~/.config") / "opencode", ("opencode.jsonc", "opencode.json")
    entry = {"type": "local", "command": [*own, "mcp"], "timeout": 60_000}
    files = [folder / name for name in names if (folder / name).exists()] or [folder / names[-1]]
    registrations = [Registration(path, "mcp", entry) for path in files]
    plugin = Path(__file__).with_name("opencode.js").read_text("utf-8")
    return Wiring(
        [
            next((each for each in registrations if each.removing() or each.by_the_user()), registrations[0]),
            Script(
                folder / "plugins" / "dsh-lsp.js", plugin.replace("COMMAND", json.dumps([*own, "hook", "opencode"]))
            ),
        ],
        [Switch(TOOL, [*(workspace / name for name in names), *files], ["mcp", NAME, "enabled"], is_false)],
    )


def _deepseek(own: Sequence[str], workspace: Path) -> Wiring:
    return Wiring([deepseek.Patch(_folder("DSH_HOME", "~/.dsh") / "cordis.patch.yml", [*own, "mcp"])])


PROGRAMS = {
    "claude": Program("Claude Code", "claude", _claude, "It asks you before it first calls the tool."),
    "codex": Program(
        "Codex",
        "codex",
        _codex,
        "It waits for the tool at its start, and fails with the cause where lsp.json names a missing program.",
        "It skips each new or changed hook until you accept it under /hooks.",
    ),
    "gemini": Program(
        "Gemini CLI", "gemini", _gemini, "It loads the tool only in a folder that you trust, and asks before a call."
    ),
    "opencode": Program("opencode", "opencode", _opencode),
    "deepseek": Program(
        "DeepSeek Harness",
        "dsh",
        _deepseek,
        "It gets no hooks, as it would run them in its sandbox, where no server stays warm.",
    ),
}
