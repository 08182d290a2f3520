"""Whether a project runs mypy, and with which arguments. All of it blocks."""

import ast
import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.servers.python.mypy_settings import settings_in
from dsh_lsp_stdio.servers.scripts import runs_of

_SCRIPTS = ("tox.ini", "Makefile", "justfile", "scripts/*", ".github/workflows/*.y*ml", ".gitlab-ci.yml")
_DEFAULT_ARGUMENTS = re.compile(r"\{(?:pos)?args:?([^}]*)\}")  # of tox and hatch
_ONLY_FOR_THAT_RUN = re.compile(r"--(install-types|non-interactive|no-incremental|cache-dir|junit|output|.*-report).*")
_NAMES_FILES = ("-p", "--package", "-m", "--module")
_TAKES_A_WORD = ("--cache-dir", "--junit-xml", "--output")
_HOOK = re.compile(r"\bid: *mypy\b(.*?)(?=- +(?:id|repo):|\Z)", re.DOTALL)
_NOT_CHECKED = ("docs", "doc", "examples")


def mypy_arguments(workspace: Path, files: Sequence[str]) -> list[str] | None:
    """Those of the project's own command line. Else none, if its settings name the files; else its sources."""
    settings, runs = settings_in(workspace), list(_runs_in(workspace))
    names_files = settings is not None and not {"files", "packages", "modules"}.isdisjoint(settings.common)
    for words in runs:
        if names_files or _names_files(words, workspace):
            return words
    hook = _HOOK.search(peek(workspace / ".pre-commit-config.yaml") or "")
    if names_files or (settings is None and not runs and not hook):
        return [] if names_files else None
    names = [relative(path, workspace) for path in files if path.endswith(".py")]
    targets = (hook and _taken_by(hook[1], names)) or _sources_among(names, workspace)
    lenient = ["--ignore-missing-imports"] if settings is None and not runs else []  # the hook's own default
    return [*lenient, *(f"./{each}" if each.startswith(("-", "@")) else each for each in targets)]


def _runs_in(workspace: Path) -> Iterator[list[str]]:
    """Without those that need a variable. Where the bare name may be a requirement, it is none."""
    for path in (each for pattern in _SCRIPTS for each in sorted(workspace.glob(pattern))):
        yield from (words for words in _runs_among(peek(path, 1 << 20) or "") if words or path.name != "tox.ini")
    lines = (*_tasks_in(workspace / "pyproject.toml"), *_sessions_in(workspace / "noxfile.py"))
    yield from (words for line in lines for words in _runs_among(line) if _names_files(words, workspace))


def _runs_among(text: str) -> Iterator[list[str]]:
    for words in runs_of("mypy", _DEFAULT_ARGUMENTS.sub(r"\1", text).replace("{toxinidir}", ".")):
        if not any(sign in word for word in words for sign in "${*"):
            yield _for_every_run(words)


def _tasks_in(path: Path) -> Iterator[str]:
    """A task runner's command is a string, or a list of words."""
    waiting: list[object] = []
    with suppress(ValueError, RecursionError):
        waiting.append(tomllib.loads(peek(path) or "").get("tool"))
    for value in waiting:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, list):
            waiting += [" ".join(map(str, value)), *value] if value[:1] == ["mypy"] else value


def _sessions_in(path: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, RecursionError):
        for call in (each for each in ast.walk(ast.parse(peek(path) or "")) if isinstance(each, ast.Call)):
            if isinstance(call.func, ast.Attribute) and call.func.attr == "run":
                yield " ".join(str(each.value) for each in call.args if isinstance(each, ast.Constant))


def _for_every_run(words: Sequence[str]) -> list[str]:
    kept = list[str]()
    for before, word in zip(["", *words], words, strict=False):
        is_its_value = before in _TAKES_A_WORD or (
            before.startswith("--") and before.endswith("-report") and "=" not in before
        )
        if not (_ONLY_FOR_THAT_RUN.fullmatch(word) or is_its_value):
            kept.append(word)
    return kept


def _names_files(words: Sequence[str], workspace: Path) -> bool:
    paths = (os.path.join(workspace, word) for word in words if not word.startswith("-"))
    is_source = (os.path.isdir(each) or (each.endswith((".py", ".pyi")) and os.path.exists(each)) for each in paths)
    return any(is_source) or any(word.partition("=")[0] in _NAMES_FILES for word in words)


def _taken_by(hook: str, names: Sequence[str]) -> list[str]:
    """The folders and files at the top of which a pre-commit hook takes the most, if it does not take all."""
    patterns = dict(re.findall(r"""(?m)^ *(files|exclude): *["']?(\^?[\w(].*?)["']?\s*$""", hook))
    try:
        taken = [name for name in names if re.search(patterns.get("files", ""), name)]
        taken = [name for name in taken if not re.search(patterns.get("exclude", "(?!)"), name)]
    except re.error:
        return []
    every, own = (Counter(name.partition("/")[0] for name in some) for some in (names, taken))
    return sorted(top for top in own if 2 * own[top] > every[top]) if patterns else []


def _sources_among(names: Sequence[str], workspace: Path) -> list[str]:
    """The whole folder, unless two modules in it share a name, which mypy refuses. Then its packages."""
    packages = {name.removesuffix("/__init__.py") for name in names if name.endswith("/__init__.py")}
    modules = [name.removesuffix(".py") for name in names if not name.endswith("__init__.py")]
    tops = [each for each in (*packages, *modules) if each.rpartition("/")[0] not in packages]
    is_built = any(workspace.glob("build/lib*"))
    if len({each.rpartition("/")[2] for each in tops}) == len(tops) and not is_built:
        return [os.curdir]
    own = (each for each in packages if each.rpartition("/")[0] in ("", "src") and each not in _NOT_CHECKED)
    return sorted(own) or [os.curdir]
