"""With which arguments a project runs tsc, as its scripts show. All of it blocks."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_lsp_stdio.servers.scripts import runs_of
from dsh_lsp_stdio.servers.typescript.configs import config_at, read_json

# The first kind of script that runs tsc is the project's check.
_KINDS_OF_SCRIPT = (r".*(type|tsc).*", r"(check|lint)\b.*", "test", "build|compile", r"(test|build)\b.*")
_IN_EACH_PACKAGE = re.compile(r"\b(turbo|nx|lerna|workspaces)\b| (-r|--recursive|--filter|-ws)\b")
# With these, another program checks, and tsc alone would not know the components.
_OF_COMPONENTS = (".vue", ".svelte", ".astro", f"{os.sep}angular.json")
_NAMES_PROJECT, _BUILDS = ("-p", "--project"), ("-b", "--build")
_OF_OUTPUT = re.compile(
    r"(?i)--(no)?(emit.*|out.*|declaration.*|.*sourceMap|pretty|incremental|composite|tsBuildInfoFile|verbose|force)|-[dfiv]"
)
_OF_ANOTHER_JOB = ("-w", "--watch", "--clean", "--dry", "--noCheck")


class Invocation(NamedTuple):
    projects: list[str]
    """Their configurations."""
    options: list[str]
    """Those that bear on the check, and not on its output."""


def invocation_of(words: Sequence[str], folder: str | Path) -> Invocation:
    """After `-b`, each word that is no option's value names a project."""
    names, options, flag = list[str](), list[str](), ""
    builds = any(word in _BUILDS for word in words)
    for word in words:
        if word.startswith("-"):
            flag = word
        elif flag in _NAMES_PROJECT or (builds and os.path.isfile(config_at(folder, word))):
            names.append(word)
            continue
        if flag not in (*_NAMES_PROJECT, *_BUILDS) and not _OF_OUTPUT.fullmatch(flag):
            options.append(word)
    return Invocation([config_at(folder, name) for name in names or [os.curdir]], options)


def arguments_in(workspace: Path, files: Sequence[str]) -> list[str] | None:
    """Those of the top's scripts, and of its packages' if it leaves the check to them. Else the top's configuration."""
    manifests = sorted((path for path in files if os.path.basename(path) == "package.json"), key=len)
    top = read_json(workspace / "package.json")
    has_packages = "workspaces" in top or (workspace / "pnpm-workspace.yaml").exists()
    if top and not (has_packages and _leaves_it_to_packages(str(workspace / "package.json"))):
        manifests = manifests[:1]
    found = [each for path in manifests for each in _invocations_in(path)]
    has_components = "@angular/core" in str(top) or any(path.endswith(_OF_COMPONENTS) for path in files)
    if not found and not has_components:
        found = [invocation_of([], workspace)]
    projects = dict.fromkeys(path for each in found for path in each.projects if os.path.isfile(path))
    names = [
        f"./{name}" if name.startswith(("-", "@")) else name for name in (relative(p, workspace) for p in projects)
    ]
    options = found[0].options if found and all(each.options == found[0].options for each in found) else []
    return ["-p" if len(names) == 1 else "-b", *names, *options] if names else None


def _scripts_in(manifest: str, kind: str) -> list[str]:
    scripts = read_json(manifest).get("scripts")
    return (
        [str(text) for name, text in scripts.items() if re.fullmatch(kind, name)] if isinstance(scripts, dict) else []
    )


def _leaves_it_to_packages(manifest: str) -> bool:
    return not _invocations_in(manifest) or any(
        map(_IN_EACH_PACKAGE.search, _scripts_in(manifest, _KINDS_OF_SCRIPT[0]))
    )


def _invocations_in(manifest: str) -> list[Invocation]:
    folder = os.path.dirname(manifest)
    for kind in _KINDS_OF_SCRIPT:
        runs = (words for text in _scripts_in(manifest, kind) for words in runs_of("tsc", text) if _is_a_check(words))
        if found := [invocation_of(words, folder) for words in runs]:
            return found
    return []


def _is_a_check(words: Sequence[str]) -> bool:
    """Of a project, and not of single files or with a variable."""
    return not any(word in _OF_ANOTHER_JOB or "$" in word or word.endswith((".ts", ".tsx", ".js")) for word in words)
