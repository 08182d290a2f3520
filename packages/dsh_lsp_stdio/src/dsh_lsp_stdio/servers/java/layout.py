"""A Java workspace as its files show it: its source folders, its builds, and whether it uses Lombok."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside

BUILD_FILES = r"pom\.xml|(build|settings)\.gradle(\.kts)?"
_COMMENT_OR_PACKAGE = re.compile(
    r"/\*.*?\*/|//[^\n]*|\bpackage\s+([\w.]+)\s*;|\b(?:import|class|interface)\b", re.DOTALL
)
_MOVE_OUTPUTS = """def outputs = new File(buildscript.sourceFile.parentFile, "build")
allprojects { layout.buildDirectory.set(new File(outputs, projectDir.path.md5())) }
"""
_LOMBOK_USE = re.compile(r"^\s*import\s+lombok\.|@lombok\.", re.MULTILINE)


class Sources(NamedTuple):
    roots: dict[str, str]
    """Each source folder, with one of its files."""
    lombok_user: str | None
    """A file that uses Lombok, if one does."""


def source_root(path: str, text: str) -> str | None:
    """None if the file does not lie where its package says. A module's descriptor has no package."""
    folder = os.path.dirname(path)
    code = (match for match in _COMMENT_OR_PACKAGE.finditer(text) if not match[0].startswith("/"))
    package = next((match[1] for match in code), None)
    ending = os.sep + package.replace(".", os.sep) if package else ""
    return folder.removesuffix(ending) if folder.endswith(ending) else None


def read_sources(paths: Iterable[str]) -> Sources:
    """It blocks. A stray file must not make a package a source folder, which would unsettle all that lies below."""
    packaged: dict[str, str] = {}
    others: dict[str, str] = {}
    lombok_user = None
    for path in sorted(paths):
        text, folder = peek(path) or "", os.path.dirname(path)
        if lombok_user is None and "lombok" in text and _LOMBOK_USE.search(text):
            lombok_user = path
        root = source_root(path, text) or folder
        (others if root == folder else packaged)[root] = path
    free = {root: path for root, path in others.items() if not any(is_inside(root, other) for other in packaged)}
    return Sources(free | packaged, lombok_user)


def gradle_properties(cache: str) -> dict[str, Path]:
    """They have Gradle write its state and its output into a folder of ours, also in the runs that jdtls adds."""
    return {"org.gradle.projectcachedir": Path(cache, "gradle"), "org.gradle.project.buildDir": Path(cache, "output")}


def gradle_arguments(cache: str) -> list[str]:
    """The same for the import itself, with a folder for each project."""
    script = Path(cache, "outputs.gradle")
    script.write_text(_MOVE_OUTPUTS)
    return [f"--project-cache-dir={Path(cache, 'gradle')}", f"--init-script={script}"]
