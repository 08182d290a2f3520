"""Eclipse's jdtls."""

import asyncio
import os
import re
import socket
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from dsh_lsp import ErrorCode, LspError, Result, Source
from dsh_lsp.disk import DiskChange, Kind, stamp_of
from dsh_lsp.internal.programs import installed_program
from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.entry.guard import NEEDS_TRUST
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.protocol.diagnostics import diagnostics_of
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.settings import merged, nested, without_flag
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.java import lombok
from dsh_lsp_stdio.servers.java.classes import Classes
from dsh_lsp_stdio.servers.java.layout import (
    BUILD_FILES,
    gradle_arguments,
    gradle_properties,
    read_sources,
    source_root,
)
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions

# Eclipse's files stay in the data folder, and the quick compiler alone halves the start.
_JVM_OPTIONS = "-Djava.import.generatesMetadataFilesAtProjectRoot=false -XX:TieredStopAtLevel=1"


_BUILD_OUTPUTS = (os.path.join("target", "maven-status"), os.path.join("build", "libs"))
_UNTRUSTED = f"Maven and Gradle run the project's code; {NEEDS_TRUST}"
_IN_ANOTHER_FILE = "16777541"
"""A public type is not in the file of its name. It opens no file that is not on disk, so a trial moves none."""
_NO_GRADLE = "no gradle is on PATH, and its wrapper would download one; install Gradle"


class _Lesson(NamedTuple):
    """What a process found out about the build. It holds while the files that it rests on are the same."""

    stamps: dict[str, int | None]
    failure: str | None = None
    """Why the build does not load, so that the sources are taken as a plain tree."""
    lombok: str | None = None


class Jdtls(Profile):
    @classmethod
    def without_build_folders(cls, options: Options, *, is_export: bool) -> Options:
        options = super().without_build_folders(options, is_export=is_export)
        return evolve(options, args=without_flag(options.args, "data", takes_a_word=True))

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
        properties = {"jdk.net.hosts.file": hosts, **gradle_properties(self.cache)}
        ours = " ".join(f'"-D{name}={path.as_posix()}"' for name, path in properties.items())
        options = f"{_JVM_OPTIONS} {ours} {variables.get('JDK_JAVA_OPTIONS', '')}"
        return variables | {"JDK_JAVA_OPTIONS": options}

    async def prepare(self) -> None:
        await self.feed.take()
        sources = await self.feed.project_files(self.client.launch.label, self.is_source)
        self._roots, self._lombok_user = await asyncio.to_thread(read_sources, sources)
        self._builds = await self.feed.files(lambda path: re.fullmatch(BUILD_FILES, os.path.basename(path)))
        self._gradle = installed_program("gradle", self.variables)
        self._classes = Classes(self.client, self.cache)
        self._lesson = _Lesson(self._stamps())
        if not self.guard.trusted:
            self._lesson = self._lesson._replace(failure=_UNTRUSTED if self._builds else None)
        elif (earlier := self.lessons.get("build")) and earlier.stamps == self._lesson.stamps:
            self._lesson = earlier
        elif self._builds and not self._gradle and not any(path.endswith("pom.xml") for path in self._builds):
            self._lesson = self._lesson._replace(failure=_NO_GRADLE)
        self._lombok_works = False
        if self._lombok_user and not self._lesson.lombok:
            own = await self.feed.files(lombok.is_lombok_jar)
            jar = own[0] if own else lombok.fetched_jar(self._builds, self.variables)
            self._lesson = self._lesson._replace(lombok=jar)

    def _stamps(self) -> dict[str, int | None]:
        """A build that is run with the network leaves its output beside its script."""
        outputs = (os.path.join(os.path.dirname(path), name) for path in self._builds for name in _BUILD_OUTPUTS)
        return {path: stamp_of(path) for path in (*self._builds, *outputs)}

    @property
    def _agent(self) -> str | None:
        """The project chooses this jar, and the server would run it."""
        is_wanted = self.guard.trusted and self.lessons.get("broken agent") != self._lesson.lombok
        return self._lesson.lombok if is_wanted else None

    def arguments(self) -> Sequence[str]:
        """Its own data folder goes by the workspace's last name, and two processes would corrupt it."""
        return [f"-data={self.scratch}", *([f"--jvm-arg=-javaagent:{self._agent}"] if self._agent else [])]

    def facts(self) -> dict[str, str]:
        return {"lombok": self._agent} if self._agent else {}

    async def survey(self) -> None:
        self._status: dict[str, str] = {}
        self.client.handlers["language/status"] = self._on_status
        self.client.published.keeps = True

    def settings(self) -> dict[str, Any]:
        """Gradle's wrapper would download Gradle, so only an installed one is used."""
        imports = not self._lesson.failure
        offline = {"offline": {"enabled": True}}
        gradle: dict[str, Any] = {"enabled": imports and bool(self._gradle), "wrapper": {"enabled": False}, **offline}
        if self._gradle:
            gradle["home"] = str(Path(self._gradle).resolve().parent.parent)
            gradle["arguments"] = gradle_arguments(self.cache)
        project: dict[str, Any] = {"sourcePaths": [os.path.relpath(root, self.root) for root in self._roots]}
        if self._lesson.failure or not self._builds:  # a plain tree is one project, which cannot be several modules
            project["resourceFilters"] = ["node_modules", r"\.git", r"module-info\.java"]
            project["referencedLibraries"] = ["lib/**/*.jar", *filter(None, [self._lesson.lombok])]
        java: dict[str, Any] = {
            # A build's pushes can lag a change behind with no sign, and Maven's build would write into the project.
            "autobuild": {"enabled": False},
            "import": {"gradle": gradle, "maven": {"enabled": imports, **offline}},
            "maven": {"downloadSources": False},
            "references": {"includeAccessors": False, "includeDecompiledSources": False},
            "project": project,
        }
        if not self.guard.trusted:  # an Eclipse project may name annotation processors
            java["import"]["exclusions"] = ["**"]
        return {"java": java}

    def initialization_options(self) -> dict[str, Any]:
        """A plain tree becomes a project only through a file of it, and not through one that seems to have a build."""
        triggers = [self.root / "DshLspProbe.java"] if self._lesson.failure else map(Path, self._roots.values())
        return {
            "settings": merged(self.settings(), nested(self.client.launch.options.configuration)),
            "triggerFiles": [path.as_uri() for path in triggers],
            "extendedClientCapabilities": {"classFileContentsSupport": True},
        }

    async def load(self) -> None:
        """Before `ServiceReady` no project exists. After it, a search waits for the index by itself."""
        await self.client.connection.until(lambda: self._status.keys() & {"ServiceReady", "Error"})
        if not self._lesson.failure and (failure := self._failure()) and not await self._has_the_sources():
            self._start_again(self._lesson._replace(failure=failure))
        elif self._lombok_user:
            await self._try_lombok(self._lombok_user)

    async def _try_lombok(self, user: str) -> None:
        """Also with no agent of ours, since the entry may give one."""
        self._lombok_works = await lombok.makes_a_getter(self.client, user)
        if self._lombok_works:
            return
        if self._agent:  # one that does not fit this compiler may break it for all files
            self.lessons["broken agent"] = self._agent
            self._start_again(self._lesson)
        elif (
            self.guard.trusted
            and not self._lesson.lombok
            and (jar := await lombok.jar_on_class_path(self.client, user))
        ):
            self._start_again(self._lesson._replace(lombok=jar))

    def _start_again(self, lesson: _Lesson) -> None:
        self.lessons["build"], self.spoiled = lesson._replace(stamps=self._stamps()), True

    async def _has_the_sources(self) -> bool:
        """Whether a build that had errors still gave each of its modules a source folder."""
        listed = (await self.client.command("java.project.listSourcePaths") or {}).get("data") or ()
        known = {os.path.realpath(each["path"]) for each in listed}
        conventional = {root for root in self._roots if root.endswith(os.path.join("main", "java"))}
        return conventional <= known and not known.isdisjoint(self._roots)

    def alters_project(self, change: DiskChange) -> bool:
        if not self.edits([change]) or change.kind is Kind.DELETED:
            return super().alters_project(change)
        text = peek(change.path) or ""
        root = source_root(change.path, text)
        is_new_root = change.kind is Kind.CREATED and root is not None and root not in self._roots
        return is_new_root or (not self._lombok_user and "import lombok." in text)

    async def update(self, changes: Sequence[DiskChange]) -> None:
        edits = self.edits(changes)
        self.client.send_events([*(change for change in changes if change.folder), *edits])
        for change in edits:
            if change.kind is not Kind.DELETED:
                with self.client.opened(change.path, "java"):
                    await self.client.barrier("textDocument/documentSymbol", {"textDocument": identifier(change.path)})

    async def take_in(self, path: str) -> None:
        """Other files see what an open one declares only once it has been checked."""
        await self._refresh(path)

    async def _refresh(self, path: str) -> None:
        await self.client.command("java.project.refreshDiagnostics", Path(path).as_uri(), "thisFile", False)

    def is_outdated(self, changes: Sequence[DiskChange]) -> bool:
        """Eclipse goes by the modification time."""
        may_build_now = bool(self._lesson.failure) and self._lesson.stamps != self._stamps()
        return super().is_outdated(changes) or may_build_now or any(each.same_time for each in self.edits(changes))

    async def answer(self, exchange: Exchange) -> Result:
        if self._classes.holds(exchange.path) and not self._classes.knows(exchange.path):
            message = "jdtls has started anew since it named this class; ask again for the definition that led here"
            raise LspError(ErrorCode.SOURCE_REJECTED, message)
        answer = await exchange.ask()
        if failure := self._lesson.failure:
            exchange.warnings.append(
                f"jdtls has not loaded the build, and reads the sources as a plain tree, without libraries: {failure}"
            )
        elif failure := self._failure():
            exchange.warnings.append(
                f"jdtls could not load the whole build offline, so this may be incomplete: {failure}"
            )
        if self._lombok_user and not self._lombok_works:
            cause = lombok.why_not_working(self._lesson.lombok, trusted=self.guard.trusted)
            exchange.warnings.append(f"what Lombok makes is unknown, and may show as errors: {cause}")
        return answer

    async def request(self, method: str, params: Any, *, cancellable: bool) -> Any:
        answer = await super().request(method, self._classes.to_server(params), cancellable=cancellable)
        return answer if method == "textDocument/documentSymbol" else await self._classes.from_server(answer)

    def opened(self, source: Source, *, keep: bool = False) -> AbstractContextManager[int]:
        return nullcontext(0) if self._classes.holds(str(source.path)) else super().opened(source, keep=keep)

    def is_own_copy(self, path: str) -> bool:
        return self._classes.holds(path)

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """By itself it pushes after a pause, and for every open file. Told to, it does so before it answers."""
        is_plain = self._lesson.failure or not self._builds
        if self._classes.holds(exchange.path) or (is_plain and exchange.path.endswith("module-info.java")):
            exchange.warnings.append(f"jdtls does not check {os.path.basename(exchange.path)} here")
            return None
        await self._refresh(exchange.path)
        if exchange.pushes:
            items = exchange.pushes[-1].items
            return [each for each in items if not (exchange.on_trial and str(each.get("code")) == _IN_ANOTHER_FILE)]
        return await diagnostics_of(exchange, sure_to_push=False, unversioned=True)

    def _on_status(self, params: Any) -> None:
        self._status[params["type"]] = params["message"]

    def _failure(self) -> str | None:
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
        language=FileTypes("java", extensions(java=".java")),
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
        project_files=rf"{BUILD_FILES}|gradle\.properties|\.classpath|.*\.jar",
        checks_on_demand=True,
        planted_error="",
        profile=Jdtls,
    )
]
