"""The variables that a daemon takes over from the command that starts it. A hook needs them only to start one."""

import os
import re
from collections.abc import Mapping

from dsh_lsp.internal.variables import is_withheld
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import user_folder

# Shells, terminals, tracers and agent programs set these anew for each command or window.
_PASSING = re.compile(
    r"_|(OLD)?PWD|SHLVL|COLUMNS|LINES|RANDOM|SECONDS|(GPG_|SSH_)?TTY|SSH_(CLIENT|CONNECTION)|WINDOWID|TMUX_PANE|"
    r"TRACE(PARENT|STATE)|(\w+_)?(CALL|COMMAND|INVOCATION|REQUEST|SESSION|THREAD|TOOL_USE|TURN)_ID|"
    r"AI_AGENT|AGENT|CLAUDECODE|(CLAUDE|CODEX|GEMINI|OPENCODE)(_\w+)?"
)
# What a server, a checker or their toolchains may read: by the toolchain's prefix, or by a word that tells a setting.
_READ = re.compile(
    r"PATH|HOME|USER(NAME)?|LANG(UAGE)?|TZ|TMPDIR|CC|CXX|AR|HOST|TARGET|VIRTUAL_ENV|"
    r"(LC|LD|DYLD|XDG|GIT|UV|PIP|POETRY|PDM|PIXI|NIX|JDK|JVM|PUB|COMPOSER|CMAKE|PKG|TSS?|DJANGO|BUNDLE|GEM)_\w+|"
    r"(GO|CGO|CARGO|RUST|PYTHON|MYPY|CONDA|NODE|_?JAVA|MAVEN|GRADLE|LUA|PHP|CLANG|FLUTTER|DOTNET|RUBY|BASH)\w*|"
    r"\w*(PATH|FLAGS|ROOT|_(HOME|OPTS|OPTIONS|ARGS|CONFIG|CONFIG_FILE|SETTINGS|ENV|VERSION|DIR|PREFIX|TOOLCHAIN))"
)
# These look like settings. A version manager's shim, a terminal or an editor sets them for itself.
_OF_LAUNCHERS = re.compile(
    r"(PY|RB|NOD|GO)ENV_(DIR|HOOK_PATH|ROOT|SHELL)|(TERM|VSCODE|VTE|ITERM|KITTY|DIRENV|XDG_SESSION|npm)_\w+|"
    r"(MAN|INFO|CD|F|WINDOW)PATH|GIT_(EDITOR|PAGER|ASKPASS|TERMINAL_PROMPT)|PYTHON(UNBUFFERED|DONTWRITEBYTECODE)"
)
_OURS = ("DSH_HOME", "DSH_LSP_CACHE_DIR")


def daemon_variables(workspace: str, config: str | None) -> dict[str, str]:
    """A daemon's whole environment: what a server inherits and what `lsp.json` names."""
    return _inherited(_named(workspace, config))


def _inherited(named: set[str]) -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name in named or name.startswith("GIT_CONFIG_") or not (is_withheld(name, value) or _PASSING.fullmatch(name))
    }


def telling_variables(workspace: str, config: str | None) -> dict[str, str]:
    """Those of them that may change an answer. Callers share a daemon if they have these alike."""
    named = _named(workspace, config)
    return {
        name: value
        for name, value in _inherited(named).items()
        if name in named or (_READ.fullmatch(name) and not _OF_LAUNCHERS.fullmatch(name))
    }


def _named(workspace: str, config: str | None) -> set[str]:
    files = [os.path.join(user_folder(), "lsp.json"), config or os.path.join(workspace, ".dsh", "lsp.json")]
    text = "".join(peek(path) or "" for path in files).replace("\0", "")
    return {*_OURS, *re.findall(r"\$\{(\w+)", text)}


def lacking_in(own: Mapping[str, str], variables: Mapping[str, str]) -> list[str]:
    """Those of a caller's variables that a daemon does not have alike."""
    return sorted(name for name, value in variables.items() if own.get(name) != value)
