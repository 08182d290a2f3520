"""The compiler's errors. rust-analyzer's own checks miss some, such as a path to a function that is gone."""

import asyncio
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.internal.exports import Export
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import utf16_length
from dsh_lsp_stdio.servers.rust.cargo import Cargo
from dsh_lsp_stdio.servers.rust.conditions import inactive_lines
from dsh_lsp_stdio.servers.rust.shadow import shadow_of
from dsh_lsp_stdio.wire.toolchain import Ran, output_of

CHECK = ("check", "--workspace", "--all-targets")
_READABLE = ("--keep-going", "--message-format=json", "--quiet")
_SEVERITIES = {"error": 1, "warning": 2}


class Compiled(NamedTuple):
    problems: dict[str, list[dict[str, Any]]]
    """By file, in LSP's shape."""
    files: dict[str, frozenset[str]]
    """Those of the crates that have compiled, each with the flags that were set."""
    failures: dict[str, str]
    """For each manifest with which Cargo has failed, and found no error in the code: what it said."""

    def inactive_lines(self, path: str) -> list[range]:
        """For one of its `files`. It blocks."""
        return inactive_lines(peek(path) or "", [self.files[path], {"test", *self.files[path]}])

    @property
    def has_errors(self) -> bool:
        return any(each["severity"] == 1 for some in self.problems.values() for each in some)


class Compiler:
    """`cargo check` runs once after each change. It goes on if a call gives up."""

    def __init__(self, cargo: Cargo, manifests: Sequence[str], words: Sequence[str], shadowed: Export | None) -> None:
        """`words` follow `cargo`. `shadowed` is the export that the manifests lie in, if it must be built in a copy."""
        self._shadowed = shadowed
        self._cargo, self._manifests, self._words = cargo, manifests, words
        self._task: asyncio.Task[Compiled] | None = None
        self._flags: list[str] | None = None

    def forget(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None

    async def compiled(self) -> Compiled:
        self._task = self._task or asyncio.create_task(self.check())
        return await asyncio.shield(self._task)

    async def _platform(self, manifest: str) -> list[str]:
        if self._flags is None:
            command = ["rustc", "--print", "cfg", *(each for each in self._words if each.startswith("--target="))]
            self._flags = (await output_of(command, Path(manifest).parent, self._cargo.variables)).split()
        return self._flags

    async def _run(self, manifest: str) -> Ran:
        ours = [each for each in _READABLE if each not in self._words]
        words, export = [self._words[0], *ours, *self._words[1:]], self._shadowed
        if export is None:
            return await self._cargo.run(words, manifest, Path(manifest).parent)
        try:
            async with shadow_of(export) as shadow:
                own = shadow + manifest.removeprefix(export.copy)
                status, out, err = await self._cargo.run(words, own, Path(own).parent)
        except OSError as error:
            return Ran(None, "", f"the earlier files could not be copied for it: {error.strerror}")
        old, new = (json.dumps(path, ensure_ascii=False)[1:-1] for path in (shadow, export.copy))
        return Ran(status, out.replace(old, new), err.replace(shadow, export.copy))

    async def check(self) -> Compiled:
        problems: dict[str, list[dict[str, Any]]] = defaultdict(list)
        files, failures = dict[str, frozenset[str]](), dict[str, str]()
        for manifest in self._manifests:
            ran = await self._run(manifest)
            found = list(_problems_in(ran.out, manifest))
            for path, problem in found:
                if problem not in problems[path]:  # a library and its tests are compiled apart
                    problems[path].append(problem)
            files |= await asyncio.to_thread(_sources_of, ran.out, manifest, await self._platform(manifest))
            if ran.status != 0 and not any(problem["severity"] == 1 for _, problem in found):
                failures[manifest] = " ".join(ran.err.split())[:400]
        return Compiled(dict(problems), files, failures)


def _sources_of(output: str, manifest: str, platform: Sequence[str]) -> dict[str, frozenset[str]]:
    """Beside each crate's output, rustc lists the files that it read, as rules for `make`."""
    messages = [
        json.loads(line) for line in output.split("\n") if line.startswith('{"reason"') and "path+file:" in line
    ]
    scripted = {each["package_id"]: each["cfgs"] for each in messages if each["reason"] == "build-script-executed"}
    flags: dict[str, frozenset[str]] = {}
    for artifact in (each for each in messages if each["reason"] == "compiler-artifact"):
        features = (f'feature="{name}"' for name in artifact["features"])
        own = frozenset([*platform, *features, *scripted.get(artifact["package_id"], ())])
        for made in map(Path, artifact["filenames"]):
            is_script = "custom-build" in artifact["target"]["kind"]
            rules = made.parent.glob("*.d") if is_script else [made.with_name(f"{made.stem.removeprefix('lib')}.d")]
            names = re.findall(r"(?m)^(.+\.rs):$", "".join(peek(each) or "" for each in rules))
            flags |= dict.fromkeys([artifact["target"]["src_path"], *(each.replace("\\ ", " ") for each in names)], own)
    return {path: own for name, own in flags.items() if (path := _found(name, manifest))}


def _found(name: str, manifest: str) -> str | None:
    """A relative name begins at the top of the Cargo workspace."""
    return next(filter(os.path.isfile, (os.path.normpath(folder / name) for folder in Path(manifest).parents)), None)


def _problems_in(output: str, manifest: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for line in output.split("\n"):
        message = json.loads(line).get("message") if line.startswith('{"reason":"compiler-message"') else None
        span = next((each for each in message["spans"] if each["is_primary"]), None) if message else None
        if message and span and message["level"] in _SEVERITIES:
            while span["expansion"] and (os.path.isabs(span["file_name"]) or span["file_name"].startswith("<")):
                span = span["expansion"]["span"]  # from a library's macro to where it is used
            before = span["text"][0]["text"][: span["column_start"] - 1] if span["text"] else ""
            at = {"line": span["line_start"] - 1, "character": utf16_length(before)}
            text = ": ".join(filter(None, [message["message"], span["label"]]))
            code = (message["code"] or {}).get("code")
            problem = {"range": {"start": at, "end": at}, "severity": _SEVERITIES[message["level"]], "message": text}
            yield _found(span["file_name"], manifest) or manifest, problem | {"code": code}
