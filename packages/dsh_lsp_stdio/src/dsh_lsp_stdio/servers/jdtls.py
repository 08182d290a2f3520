"""Eclipse's jdtls."""

import asyncio
import os
import re
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dsh_lsp import Result
from dsh_lsp.disk import Change, Kind
from dsh_lsp.internal.programs import installed_program
from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.settings import merged, nested
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import Language, Record, extensions

_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)
_BUILD_FILES = r"pom\.xml|(build|settings)\.gradle(\.kts)?"
# Eclipse's files stay in the data folder, and the quick compiler alone halves the start.
_JVM_OPTIONS = "-Djava.import.generatesMetadataFilesAtProjectRoot=false -XX:TieredStopAtLevel=1"


def _source_root(path: str) -> str:
    package = _PACKAGE.search(peek(path) or "")
    folder = os.path.dirname(path)
    return folder.removesuffix(os.sep + package[1].replace(".", os.sep)) if package else folder


class Jdtls(Profile):
    @property
    def variables(self) -> dict[str, str]:
        """conda's launcher needs its own prefix, and the JDK beside it, whichever environment is active."""
        launch, variables = self.client.launch, super().variables
        prefix = Path(os.path.realpath(launch.program)).parent.parent
        if (prefix / "libexec" / "jdtls").is_dir() and (prefix / "conda-meta").is_dir():
            variables["CONDA_PREFIX"] = str(prefix)
            if (prefix / "lib" / "jvm").is_dir():
                variables["JAVA_HOME"] = str(prefix / "lib" / "jvm")
        variables |= launch.options.env
        # Whatever its settings, it fetches a list of Gradle's versions. A JVM that knows no other host cannot.
        hosts = Path(self.scratch, "hosts")
        hosts.write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
        options = f'{_JVM_OPTIONS} "-Djdk.net.hosts.file={hosts.as_posix()}" {variables.get("JDK_JAVA_OPTIONS", "")}'
        return variables | {"JDK_JAVA_OPTIONS": options}

    def arguments(self) -> Sequence[str]:
        """Its own data folder goes by the workspace's last name, and two processes would corrupt it."""
        return [f"-data={self.scratch}"]

    async def survey(self) -> None:
        self._status: dict[str, str] = {}
        self.client.handlers["language/status"] = lambda params: self._status.update(
            {params["type"]: params["message"]}
        )
        self.client.published.keeps = True
        sources = await self.feed.project_files(self.client.launch.label, self.is_source)
        self._roots = await asyncio.to_thread(lambda: {_source_root(path): path for path in sorted(sources)})
        self._builds = await self.feed.files(lambda path: re.fullmatch(_BUILD_FILES, os.path.basename(path)))
        self._gradle = installed_program("gradle", self.variables)

    def settings(self) -> dict[str, Any]:
        """Gradle's wrapper would download Gradle, so only an installed one is used."""
        gradle: dict[str, Any] = {
            "enabled": bool(self._gradle),
            "offline": {"enabled": True},
            "wrapper": {"enabled": False},
        }
        if self._gradle:
            gradle["home"] = str(Path(self._gradle).resolve().parent.parent)
        java = {
            "autobuild": {"enabled": False},
            "import": {"gradle": gradle, "maven": {"offline": {"enabled": True}}},
            "maven": {"downloadSources": False},
            "references": {"includeAccessors": False},
            "project": {"sourcePaths": [os.path.relpath(root, self.root) for root in self._roots]},
        }
        return {"java": java}

    def initialization_options(self) -> dict[str, Any]:
        """A plain tree becomes a project only through a file of it."""
        settings = merged(self.settings(), nested(self.client.launch.options.configuration))
        return {"settings": settings, "triggerFiles": [Path(path).as_uri() for path in self._roots.values()]}

    async def load(self) -> None:
        await self.client.connection.until(lambda: self._status.keys() & {"ServiceReady", "Error"})

    def alters_project(self, change: Change) -> bool:
        new = change.kind is Kind.CREATED and bool(self.edits([change]))
        return super().alters_project(change) or (new and _source_root(change.path) not in self._roots)

    async def update(self, changes: Sequence[Change]) -> None:
        edits = self.edits(changes)
        self.client.send_events([*(change for change in changes if change.folder), *edits])
        for change in edits:
            if change.kind is not Kind.DELETED:
                with self.client.opened(change.path, "java"):
                    await self.client.barrier("textDocument/documentSymbol", {"textDocument": identifier(change.path)})

    def is_outdated(self, changes: Sequence[Change]) -> bool:
        """Eclipse goes by the modification time."""
        return super().is_outdated(changes) or any(change.same_time for change in self.edits(changes))

    async def answer(self, exchange: Exchange) -> Result:
        answer = await exchange.ask()
        if failure := self._failure():
            exchange.warnings.append(
                f"jdtls could not load the whole build offline, so this may be incomplete: {failure}"
            )
        return answer

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """By itself it pushes after a pause, and for every open file. Told to, it does so before it answers."""
        command = {
            "command": "java.project.refreshDiagnostics",
            "arguments": [Path(exchange.path).as_uri(), "thisFile", False],
        }
        await self.client.barrier("workspace/executeCommand", command)
        return exchange.pushes[-1].items if exchange.pushes else await super().diagnostics(exchange)

    def _failure(self) -> str | None:
        if not self._gradle and self._builds and not any(path.endswith("pom.xml") for path in self._builds):
            return "no gradle is on PATH, and its wrapper would download one; install Gradle"
        standing = self.client.published.standing
        errors = (item for path in self._builds for item in standing.get(path, ()) if item.get("severity") == 1)
        words = next((str(item["message"]) for item in errors), self._status.get("Error"))
        if words is None and self._status.get("ProjectStatus", "OK") != "OK":
            words = "the import had errors"
        return words and f"{' '.join(words.split())[:300]}. Run the build once with the network"


RECORDS = [
    Record(
        "jdtls",
        rank=60,
        language=Language("java", extensions(java=".java")),
        commands={"jdtls": "conda install -c conda-forge jdtls openjdk (or: brew install jdtls)"},
        introduction=r"^JDT Language Server",
        cures={
            r"jdtls requires at least Java|UnsupportedClassVersionError": "set JAVA_HOME to Java 21 or newer",
            r"/libexec/jdtls/bin/jdtls: (not found|No such)": "set CONDA_PREFIX to jdtls's environment",
        },
        pulls_settings=True,
        pushes=True,
        pushes_in_order=True,
        sources=(".java",),
        project_files=rf"{_BUILD_FILES}|gradle\.properties|\.classpath|.*\.jar",
        planted_error="",
        heeds_open_texts=True,
        profile=Jdtls,
    )
]
