"""All that a daemon takes over from the command that starts it. A caller that differs in any of it gets its own."""

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress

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
# What is mounted here comes and goes with containers and log-ins, and holds no source.
_MACHINERY = re.compile(r"/(proc|sys|dev|run|snap|var/lib)(/|$)")
_RIGHTS = ("CapEff:", "NoNewPrivs:", "Seccomp:")
_MAX_TRIED = 200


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


def circumstances(workspace: str) -> object:
    """All but the variables."""
    return (
        sys.prefix,
        os.path.dirname(__file__),
        _mounts(workspace),
        _rights(),
        _seatbelt(workspace),
        _refused(workspace),
    )


def lacking_in(own: Mapping[str, str], variables: Mapping[str, str]) -> list[str]:
    """Those of a caller's variables that a daemon does not have alike."""
    return sorted(name for name, value in variables.items() if own.get(name) != value)


def _mounts(workspace: str) -> object:
    """What is mounted where, on Linux. Two runs of one sandbox have the same, though their namespaces differ.

    Callers in the machine's own namespace share one view, whatever disk is plugged in. So there it is named by its
    root's id, and only the mounts on the way to the workspace or within it count.
    """
    own = _mount_table("self")
    root = [each[0] for each in own if each[4] == "/"]
    is_the_machine_s = bool(root) and root == [each[0] for each in _mount_table("1") if each[4] == "/"]
    mounts = []
    for _, _, device, source, point, options in own:
        is_near = workspace.startswith(point) or point.startswith(workspace)
        if is_near or not (is_the_machine_s or _MACHINERY.match(point)):
            mounts.append([point, device, source, options])
    return root if is_the_machine_s else None, sorted(mounts)


def _mount_table(process: str) -> list[list[str]]:
    """For each mount: its id, its parent's, its device, its source, its mount point and its options."""
    return [line.split(" ")[:6] for line in (peek(f"/proc/{process}/mountinfo") or "").split("\n") if line]


def _rights() -> object:
    """Landlock, seccomp, AppArmor and SELinux each leave a mark here."""
    marks = [line for line in (peek("/proc/self/status") or "").splitlines() if line.startswith(_RIGHTS)]
    groups: list[int] = []
    if sys.platform != "win32":
        groups = [os.getegid(), *sorted(os.getgroups())]
    return marks, groups, peek("/proc/self/attr/current")


def _seatbelt(workspace: str) -> object:
    """Whether macOS has this process in a sandbox, and if so, where that lets it write."""
    if sys.platform == "darwin":
        import ctypes  # only there

        if ctypes.CDLL(None).sandbox_check(os.getpid(), None, 0):
            return [os.access(each, os.W_OK) for each in (workspace, os.path.expanduser("~"), "/tmp")]
    return None


def _refused(workspace: str) -> list[str]:
    """The workspace's top folders that this process may not list, whatever kind of sandbox forbids it."""
    refused = []
    with suppress(OSError), os.scandir(workspace) as entries:
        for folder in sorted(entry.path for entry in entries if entry.is_dir())[:_MAX_TRIED]:
            try:
                os.scandir(folder).close()
            except OSError:
                refused.append(folder)
    return refused
