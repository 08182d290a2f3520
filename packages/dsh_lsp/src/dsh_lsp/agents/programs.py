"""Each agent program: where the user's own settings lie, and the parts that connect it."""

import json
import os
import sys
import sysconfig
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.agents import codex, deepseek
from dsh_lsp.agents.parts import NAME, Hooks, Part, Registration, Script, by_command, in_json
from dsh_lsp.agents.steps import Run
from dsh_lsp.internal.programs import installed_program, program_in
from dsh_lsp.kit.errors import LspError

_HOOK_SECONDS = 15


class Program(NamedTuple):
    title: str
    command: str
    parts_for: Callable[[Sequence[str]], Sequence[Part]]
    """From the words that run `dsh-lsp`."""
    remark: str = ""
    remark_on_hooks: str = ""
    """What the user should know, or has yet to accept."""

    @property
    def is_installed(self) -> bool:
        return installed_program(self.command, os.environ) is not None

    @property
    def parts(self) -> Sequence[Part]:
        return self.parts_for(own_command())

    def state(self) -> str:
        """For `doctor`. Empty if it is neither installed nor connected."""
        try:
            there = {part.is_hook for part in self.parts if part.removing()}
        except LspError as error:
            return error.message
        if not there:
            return "not connected" if self.is_installed else ""
        return "connected" if len(there) == 2 else "only its hooks" if True in there else "connected, without hooks"


def own_command() -> list[str]:
    """By its whole path, since an agent program may start with a shorter `PATH` than the shell's."""
    if Path(sys.argv[0]).name == "dsh-lsp" and os.path.exists(sys.argv[0]):  # Windows leaves out its ".exe"
        return [os.path.abspath(sys.argv[0])]
    script = program_in([sysconfig.get_path("scripts")], "dsh-lsp")
    return [script] if script else [sys.executable, "-P", "-m", "dsh_lsp"]


def _folder(variable: str, default: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))


def _claude(own: Sequence[str]) -> Sequence[Part]:
    add, remove = (["claude", "mcp", verb, "--scope", "user", NAME] for verb in ("add", "remove"))
    matchers = {
        "SessionStart": "",
        "PostToolUse": "Edit|MultiEdit|Write|NotebookEdit|Bash",
        "PostToolUseFailure": "Bash",
        "Stop": "",
    }
    settings = _folder("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json"
    return [
        by_command(_folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json", "mcpServers", [*add, "--", *own, "mcp"], remove),
        Hooks(settings, [*own, "hook", "claude"], matchers, _HOOK_SECONDS),
    ]


def _codex(own: Sequence[str]) -> Sequence[Part]:
    home = _folder("CODEX_HOME", "~/.codex")
    add, remove = Run(["codex", "mcp", "add", NAME, "--", *own, "mcp"]), Run(["codex", "mcp", "remove", NAME])
    matchers = {"SessionStart": "", "PostToolUse": "apply_patch|Bash", "Stop": ""}
    return [
        Registration(home / "config.toml", "mcp_servers", add, remove, tomllib.loads),
        codex.ServerKeys(home / "config.toml"),
        Hooks(home / "hooks.json", [*own, "hook", "codex"], matchers, _HOOK_SECONDS),
    ]


def _gemini(own: Sequence[str]) -> Sequence[Part]:
    settings = _folder("GEMINI_CLI_HOME", "~") / ".gemini" / "settings.json"
    add, remove = (["gemini", "mcp", verb, "--scope", "user", NAME] for verb in ("add", "remove"))
    matchers = {"SessionStart": "", "AfterTool": "replace|write_file|run_shell_command", "AfterAgent": ""}
    return [
        by_command(settings, "mcpServers", [*add, own[0], *(["--"] if own[1:] else []), *own[1:], "mcp"], remove),
        Hooks(settings, [*own, "hook", "gemini"], matchers, _HOOK_SECONDS * 1000),
    ]


def _opencode(own: Sequence[str]) -> Sequence[Part]:
    """It has no command that removes a server, and in older releases the one that adds a server asks questions."""
    folder = _folder("XDG_CONFIG_HOME", "~/.config") / "opencode"
    files = [folder / "opencode.json", folder / "opencode.jsonc"]
    entry = {"type": "local", "command": [*own, "mcp"], "timeout": 60_000}
    registrations = [in_json(path, "mcp", entry) for path in files if path.exists()] or [
        in_json(files[0], "mcp", entry)
    ]
    plugin = Path(__file__).with_name("opencode.js").read_text("utf-8")
    return [
        next((each for each in registrations if each.removing()), registrations[-1]),
        Script(folder / "plugins" / "dsh-lsp.js", plugin.replace("COMMAND", json.dumps([*own, "hook", "opencode"]))),
    ]


def _deepseek(own: Sequence[str]) -> Sequence[Part]:
    return [deepseek.Patch(_folder("DSH_HOME", "~/.dsh") / "cordis.patch.yml", [*own, "mcp"])]


PROGRAMS = {
    "claude": Program("Claude Code", "claude", _claude, "It asks you before it first calls the tool."),
    "codex": Program(
        "Codex",
        "codex",
        _codex,
        "It waits for the tool at its start, and fails with the cause where lsp.json names a missing program.",
        "It skips the hooks until you accept them under /hooks.",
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
