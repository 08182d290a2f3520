"""Lombok, which must run inside jdtls as an agent. Without it, all that it makes is an error."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from dsh_lsp import Position
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import split_lines
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.exchange import position_params
from dsh_lsp_stdio.wire.connection import ResponseError

_JAR = re.compile(r"lombok(-(\d[\d.]*|debian))?\.jar")
_PROBE = "class DshLspProbe { @lombok.Getter int size; int twice() { return 2 * getSize(); } }"


def is_lombok_jar(path: str) -> bool:
    return bool(_JAR.fullmatch(os.path.basename(path)))


def fetched_jar(builds: Sequence[str], variables: Mapping[str, str]) -> str | None:
    """What Maven or Gradle has fetched, in a version that a build names."""
    home = Path(variables.get("HOME") or Path.home())
    gradle = Path(variables.get("GRADLE_USER_HOME") or home / ".gradle", "caches/modules-2/files-2.1")
    fetched = [
        *(home / ".m2/repository/org/projectlombok/lombok").glob("*/*.jar"),
        *(gradle / "org.projectlombok/lombok").glob("*/*/*.jar"),
    ]
    written = set(re.findall(r"\d[\d.]*\d", " ".join(peek(path) or "" for path in builds)))
    return next((str(path) for path in fetched if (match := _JAR.fullmatch(path.name)) and match[2] in written), None)


async def jar_on_class_path(client: Client, user: str) -> str | None:
    found = await client.command("java.project.getClasspaths", Path(user).as_uri(), '{"scope": "test"}') or {}
    return next(filter(is_lombok_jar, [*found.get("classpaths", ()), *found.get("modulepaths", ())]), None)


async def makes_a_getter(client: Client, user: str) -> bool:
    """Whether the agent works. A file that uses Lombok is opened with one more class."""
    lines = [*split_lines(peek(user) or ""), _PROBE]
    with client.documents.opened(user, "\n".join(lines), "java"), suppress(ResponseError):
        at = Position(len(lines) - 1, _PROBE.index("getSize"))
        return bool(await client.round_trip("textDocument/definition", position_params(user, at)))
    return False


def why_not_working(jar: str | None, *, trusted: bool) -> str:
    if jar is None:
        return "its jar was not found; run the build once with the network"
    if not trusted:
        return "its jar is the project's choice, and needs `dsh-lsp trust`"
    return f"{os.path.basename(jar)} does not work with this jdtls; use a newer Lombok"
