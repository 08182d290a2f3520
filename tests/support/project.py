"""A workspace on disk, and the ways that users reach the product in it."""

import asyncio
import json
import os
import re
import subprocess
import sysconfig
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import dsh_lsp

CHECKOUT = Path(__file__).parents[2]
PROGRAM = str(Path(sysconfig.get_path("scripts"), "dsh-lsp.exe" if os.name == "nt" else "dsh-lsp"))


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Reply(NamedTuple):
    text: str
    is_error: bool

    def _labelled(self, label):
        return [line.removeprefix(label) for line in self.text.split("\n") if line.startswith(label)]

    @property
    def warnings(self):
        return self._labelled("warning: ")

    @property
    def notes(self):
        return self._labelled("note: ")

    @property
    def possible(self):
        """Each possible use, as `path:line:character`."""
        return [re.match(r".+?:\d+:\d+", line)[0] for line in self._labelled("note: possible use: ")]

    @property
    def lines(self):
        """The `path:line` of every location and possible use."""
        return {place.rpartition(":")[0] for place in self.places + self.possible}

    @property
    def places(self):
        """Each location, as `path:line:character`."""
        assert not self.is_error, self.text
        lines = (line for line in self.text.split("\n") if not line.startswith(("note: ", "warning: ")))
        return [match[1] for line in lines if (match := re.match(r"(.+?:\d+:\d+)(: |$)", line))]

    @property
    def sure(self):
        """The locations of an answer that has no warning."""
        assert not self.warnings
        return self.places


class Asker:
    def __init__(self, lsp):
        self.lsp = lsp
        [self.tool] = lsp.tools

    async def call(self, arguments, **options):
        result = await self.tool.call(arguments, **options)
        return Reply(result.text, result.is_error)

    async def __call__(self, operation, target, workspace=None, **more):
        """`target` is FILE:LINE:COLUMN or FILE:LINE:SYMBOL."""
        file, line, last = re.fullmatch(r"(.+?):(\d+):(.+)", target, re.DOTALL).groups()
        where = {"character": int(last)} if last.isdigit() else {"symbol": last}
        arguments = {"operation": operation, "file_path": file, "line": int(line), **where, **more}
        return await self.call(arguments, workspace=workspace)

    def references(self, target, **more):
        return self("findReferences", target, **more)

    def definition(self, target, **more):
        return self("goToDefinition", target, **more)

    def hover(self, target, **more):
        return self("hover", target, **more)


class Project:
    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root

    def __truediv__(self, name):
        return self.root / name

    def write(self, files):
        for name, content in files.items():
            (self / name).parent.mkdir(parents=True, exist_ok=True)
            (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self / name).read_bytes().decode()

    def configure(self, entry=None, **document):
        document = {"servers": {"main": entry}} | document if entry else document
        return self.write({".dsh/lsp.json": json.dumps(document)})

    def git(self, *words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.run(
            ["git", *identity, *words], cwd=self.root, check=True, capture_output=True
        ).stdout.decode()

    def status(self):
        """All that differs from the commit, ignored or not."""
        return self.git("status", "--porcelain", "--ignored")

    def commit(self):
        self.git("init", "-b", "main")
        self.git("add", ".")
        self.git("commit", "-m", "state")

    @asynccontextmanager
    async def mounted(self, entry=None, plugins=(), **tool):
        if entry:
            self.configure(entry, tool=tool)
        async with dsh_lsp.mount(self.root, plugins=plugins) as lsp:
            yield Asker(lsp)

    async def start(self, *words, cwd=".", **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return await asyncio.create_subprocess_exec(PROGRAM, *words, cwd=self / cwd, **pipes | options)

    async def run(self, *words, **options):
        process = await self.start(*words, **options)
        out, err = await process.communicate()
        assert b"Traceback" not in err
        return Run(process.returncode, out.decode(), err.decode())
