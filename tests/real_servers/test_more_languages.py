"""Java, PHP, Lua, Dart, shell, pyrefly and vtsls: complete from a cold start, and fresh, by the server alone."""

import os
import re
from typing import NamedTuple

import pytest

from tests.support import servers

PATIENCE = 240_000  # a JVM starts slowly beside other tests


class Sample(NamedTuple):
    """In `user` and in a user's file name, N stands for a number. `broken` does not compile."""

    home: str
    declaration: str
    name: str
    user: str
    broken: str
    files: dict | None = None


SAMPLES = {
    "jdtls": Sample(
        "src/geo/Shapes.java",
        "package geo;\npublic class Shapes {\n  public static int measure() { return 1; }\n}\n",
        "test/app/UN.java",
        "package app;\npublic class UN {\n  public int run() { return geo.Shapes.measure(); }\n}\n",
        "class {",
    ),
    "intelephense": Sample(
        "shapes.php",
        "<?php\nfunction measure() { return 1; }\n",
        "app/uN.php",
        "<?php\nfunction runN() { return measure(); }\n",
        "function (",
    ),
    "lua": Sample(
        "shapes.lua",
        "local M = {}\nfunction M.measure() return 1 end\nreturn M\n",
        "app/uN.lua",
        'local shapes = require("shapes")\nfunction RunN() return shapes.measure() end\n',
        "function (",
    ),
    "dart": Sample(
        "lib/shapes.dart",
        "// Shapes.\nint measure() => 1;\n",
        "lib/app/uN.dart",
        "import '../shapes.dart';\nint run() { return measure(); }\n",
        "int (",
        {"pubspec.yaml": "name: geo\nenvironment:\n  sdk: ^3.0.0\n"},
    ),
    "bash": Sample(
        "shapes.sh", "#!/bin/bash\nmeasure() { echo 1; }\n", ".ci/uN.sh", "#!/bin/bash\nrunN() { measure; }\n", "if ("
    ),
    "pyrefly": Sample(
        "shapes.py",
        "# Shapes.\ndef measure(): ...\n",
        "app/uN.py",
        "import shapes\ndef run(): shapes.measure()\n",
        "def (",
    ),
    "vtsls": Sample(
        "shapes.ts",
        "// Shapes.\nexport function measure() {}\n",
        "app/uN.ts",
        'import * as shapes from "../shapes";\nexport function run() { shapes.measure(); }\n',
        "function (",
        {"tsconfig.json": "{}"},
    ),
}


def user(sample, number, above=""):
    first, rest = sample.user.replace("N", str(number)).split("\n", 1)
    return {sample.name.replace("N", str(number)): f"{first}\n{above}{rest}"}


def create(project, server, users):
    sample = SAMPLES[server]
    project.write({sample.home: sample.declaration, **(sample.files or {})})
    for number in range(users):
        project.write(user(sample, number))
    return sample


def lines(project, sample):
    paths = project.root.rglob(f"*{os.path.splitext(sample.home)[1]}")
    numbered = ((path, n, line) for path in paths for n, line in enumerate(path.read_text().split("\n"), 1))
    return {f"{path.relative_to(project.root)}:{n}" for path, n, line in numbered if "measure" in line}


@pytest.mark.parametrize("server", SAMPLES)
async def test_two_hundred_callers_from_a_cold_start_and_after_each_change(project, server):
    sample = create(project, server, 200)
    [first], [second], [new] = (user(sample, number) for number in (1, 2, 500))
    before = set(project.configure(servers.entry(server)).root.rglob("*"))

    def changes():
        yield "cold"
        project.write(user(sample, 1, "\n\n"))
        yield "shifted"
        status = (project / first).stat()
        project.write({first: user(sample, 1, "\n")[first] + "\n"})
        os.utime(project / first, ns=(status.st_atime_ns, status.st_mtime_ns))
        yield "size and time kept"
        project.write(user(sample, 500))
        yield "created"
        os.remove(project / second)
        yield "deleted"

    async with project.mounted(
        servers.entry(server), possibleUses=False, timeoutMs=PATIENCE, maxLocations=500, maxResultChars=10**5
    ) as ask:
        for step in changes():
            reply = await ask.references(
                f"{next(iter(user(sample, 0)))}:{sample.user.count(chr(10)) - (server == 'jdtls')}:measure"
            )
            assert (reply.lines ^ lines(project, sample), reply.warnings) == (set(), []), step
    assert set(project.root.rglob("*")) - before == {project / new}


@pytest.mark.parametrize("server", SAMPLES)
async def test_the_other_operations(project, server):
    sample = create(project, server, 1)
    [(name, text)] = user(sample, 0).items()
    async with project.mounted(servers.entry(server), timeoutMs=PATIENCE) as ask:

        async def call(operation, **arguments):
            reply = await ask.call({"operation": operation, **arguments})
            assert (reply.is_error, reply.warnings) == (False, []), reply.text
            return reply

        assert (await call("findReferences", symbol="measure")).lines == lines(project, sample)
        [declared] = (await call("workspaceSymbol", symbol="measure")).places
        assert declared in (await call("documentSymbol", file_path=sample.home)).places
        callers = await call("incomingCalls", symbol="measure")
        assert re.match(rf"{name}:\d+:\d+: \(in (U0\.)?[Rr]un0?\)", callers.text), callers.text
        caller = re.search(r"[Rr]un0?", text)[0]
        assert (await call("outgoingCalls", symbol=caller)).places == [declared]
        assert (await ask.definition(callers.places[0])).sure == [declared]
        for ending in ("", sample.broken, ""):
            project.write({name: text + ending})
            assert (": error: " in (await call("diagnostics", file_path=name)).text) == bool(ending)


async def test_two_java_sessions_share_a_workspace_and_a_build_that_cannot_resolve_is_warned_of(project):
    dependency = (
        "<dependency><groupId>test.example</groupId><artifactId>absent</artifactId><version>1</version></dependency>"
    )
    project.write(
        {
            "pom.xml": "<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId>"
            f"<version>1</version><dependencies>{dependency}</dependencies></project>",
            "src/main/java/geo/Shapes.java": SAMPLES["jdtls"].declaration,
        }
    )
    async with project.mounted(servers.entry("jdtls"), timeoutMs=PATIENCE) as first, project.mounted() as second:
        for ask in (first, second):
            reply = await ask.references("src/main/java/geo/Shapes.java:3:measure")
            assert "could not load the whole build" in "".join(reply.warnings), reply.text
    assert not [path for path in project.root.rglob(".*") if path.name != ".dsh"]


async def test_an_edited_lua_file_stays_open_so_that_the_servers_watcher_cannot_replace_its_text(project, caplog):
    sample = create(project, "lua", 1)
    project.write({".luarc.json": '{"workspace.ignoreDir": ["old"]}', "old/shapes.lua": ""})
    async with project.mounted(servers.entry("lua", keepOpen=1)) as ask:
        await ask.references("app/u0.lua:2:measure")
        project.write({sample.home: sample.declaration.replace("measure()", "measure(width)"), "old/shapes.lua": "\n"})
        with caplog.at_level("DEBUG", "dsh_lsp_stdio.wire.connection"):
            await ask.call({"operation": "diagnostics", "file_path": "app/u0.lua"})
            reply = await ask.call({"operation": "hover", "file_path": "app/u0.lua", "line": 2, "symbol": "measure"})
        told = re.findall(r"'textDocument/(did\w+)'.*?/shapes\.lua", caplog.text)
    assert ("width" in reply.text, told) == (True, ["didOpen"])
