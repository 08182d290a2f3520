"""Whole jobs in every language that has a server: dead code, the way, importers, libraries, tests and a rename.

In each project `main` and a test call `measure`, which calls `store`. Only `stale` calls `orphan`; nothing calls it.
"""

import json
import re
import subprocess
from typing import NamedTuple

import pytest

from tests.support import servers


class Case(NamedTuple):
    files: dict
    """The first declares the functions, the second holds `main`, and the third the test."""
    library: str
    says: str
    module: str = ""
    offers: str = ""


PYTHON = Case(
    {
        "shop/till.py": "def store(): return 1\ndef measure(): return store()\n"
        "def orphan(): ...\ndef stale(): orphan()\n",
        "app.py": "from shop.till import measure\ndef main(): measure()\n",
        "tests/test_till.py": "from shop import till\ndef test_it(): assert till.measure()\n",
        "shop/__init__.py": "",
    },
    "dataclasses.field",
    "default_factory",
    "json",
    "JSONDecoder",
)
TYPESCRIPT = Case(
    {
        "src/till.ts": "function store() { return 1; }\nexport function measure() { return store(); }\n"
        "function orphan() {}\nexport function stale() { orphan(); }\n",
        "src/app.ts": "import { measure } from './till';\nexport function main() { measure(); }\n",
        "src/till.test.ts": "import * as till from './till';\ndeclare const it: any;\n"
        "it('works', () => till.measure());\n",
        "tsconfig.json": '{"compilerOptions": {"module": "preserve"}}',
        ".gitignore": "node_modules\n",
        "node_modules/left.pad/package.json": '{"name": "left.pad", "types": "index.d.ts"}',
        "node_modules/left.pad/index.d.ts": "export * from './pad';\n",
        "node_modules/left.pad/pad.d.ts": "/** Fills it up. */\nexport function pad(text: string): string;\n",
    },
    "left.pad.pad",
    "Fills it up",
    "left.pad",
    "function pad",
)
CASES = {
    "ty": PYTHON,
    "pyright": PYTHON,
    "typescript": TYPESCRIPT,
    "typescript7": TYPESCRIPT,
    "gopls": Case(
        {
            "till/till.go": "package till\nfunc store() int { return 1 }\nfunc Measure() int { return store() }\n"
            "func orphan() {}\nfunc stale() { orphan() }\n",
            "app.go": 'package main\nimport "shop.example/till"\nfunc main() { till.Measure() }\n',
            "till/till_test.go": 'package till\nimport "testing"\nfunc TestIt(t *testing.T) { Measure() }\n',
            "go.mod": "module shop.example\ngo 1.21\n",
        },
        "http.Client.Do",
        "sends an HTTP request",
        "strings",
        "function Cut",
    ),
    "rust-analyzer": Case(
        {
            "src/till.rs": "fn store() -> u8 { 1 }\npub fn measure() -> u8 { store() }\n"
            "fn orphan() {}\nfn stale() { orphan() }\n",
            "src/main.rs": "mod till;\n#[cfg(test)]\nmod checks;\nfn main() { till::measure(); }\n",
            "src/checks.rs": "use crate::till::measure;\n#[test]\nfn works() { assert_eq!(measure(), 1); }\n",
            "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        },
        "std::mem::swap",
        "Swaps the values",
        "std::mem",
        "function replace",
    ),
    "clangd": Case(
        {
            "till.h": "static inline int store(void) { return 1; }\n"
            "static inline int measure(void) { return store(); }\n"
            "static inline void orphan(void) {}\nstatic inline void stale(void) { orphan(); }\n",
            "app.c": '#include <stdlib.h>\n#include "till.h"\nint main(void) { return abs(measure()); }\n',
            "till_test.cpp": '#include "till.h"\n#define TEST(a, b) void a##b()\nTEST(Till, Works) { measure(); }\n',
        },
        "abs",
        "int abs",
    ),
    "jdtls": Case(
        {
            "src/shop/Till.java": "package shop;\npublic class Till {\n  static int store() { return 1; }\n"
            "  public static int measure() { return store(); }\n  static void orphan() {}\n"
            "  static void stale() { orphan(); }\n}\n",
            "src/app/App.java": "package app;\nimport shop.Till;\n"
            "class App { public static void main(String[] all) { Till.measure(); } }\n",
            "src/shop/TillTest.java": "package shop;\nclass TillTest { void testIt() { Till.measure(); } }\n",
        },
        "java.util.Objects.hash",
        "int java.util.Objects.hash",
        "java.util.Objects",
        "requireNonNull",
    ),
    "intelephense": Case(
        {
            "till.php": "<?php\nfunction store() { return 1; }\nfunction measure() { return store(); }\n"
            "function orphan() {}\nfunction stale() { orphan(); }\n",
            "app.php": "<?php\nrequire_once 'till.php';\nfunction main() { measure(); }\n",
            "TillTest.php": "<?php\nrequire 'till.php';\nclass TillTest { function testIt() { measure(); } }\n",
        },
        "str_pad",
        "Pad a string",
        "ArrayObject",
        "getArrayCopy",
    ),
    "lua": Case(
        {
            "till.lua": "local M = {}\nlocal function store() return 1 end\nfunction M.measure() return store() end\n"
            "local function orphan() end\nlocal function stale() orphan() end\nreturn M\n",
            "app.lua": 'local till = require("till")\nfunction main() till.measure() end\n',
            "till_spec.lua": 'local till = require("till")\nit("works", function() till.measure() end)\n',
        },
        "string.rep",
        "copies of the string",
    ),
    "dart": Case(
        {
            "lib/till.dart": "int store() => 1;\nint measure() => store();\nvoid orphan() {}\n"
            "void stale() => orphan();\n",
            "lib/app.dart": "import 'till.dart';\nvoid main() { measure(); }\n",
            "lib/till_test.dart": "import 'till.dart';\nvoid test(String name, Function body) {}\n"
            "void main() {\n  test('works', () { measure(); });\n}\n",
            "pubspec.yaml": "name: shop\nenvironment:\n  sdk: ^3.0.0\n",
        },
        "math.sqrt",
        "square root",
        "dart:math",
        "function sqrt",
    ),
    "bash": Case(
        {
            "till.sh": "store() { echo 1; }\nmeasure() { store; }\norphan() { :; }\nstale() { orphan; }\n",
            "app.sh": "source ./till.sh\nmain() { measure; }\n",
            "till_test.sh": "source ./till.sh\ntest_it() { measure; }\n",
        },
        "",
        "",
    ),
}


def files_in(reply):
    return [each.rsplit(":", 2)[0] for each in reply.places]


@pytest.mark.parametrize("server", CASES)
async def test_whole_jobs(project, server):
    case = CASES[server]
    library, app, test, *_ = case.files
    units = [path for path in case.files if path.endswith((".c", ".cpp"))]
    database = [{"directory": str(project.root), "file": unit, "command": f"cc -c {unit}"} for unit in units]
    project.write(case.files | ({"compile_commands.json": json.dumps(database)} if units else {})).commit()
    async with project.mounted(servers.entry(server), timeoutMs=240_000) as ask:

        async def call(operation, **arguments):
            return await ask.call({"operation": operation, **arguments})

        unused = await call("findUnused", file_path=library)
        assert re.findall(r"(\w+) \(lines", unused.text) == ["orphan", "stale"], unused.text
        assert unused.text.count("used only by dead code") == 1

        way = await call("outgoingCalls", file_path=app, symbol="main", to="store")
        assert (files_in(way), way.warnings) == ([app, library], []), way.text
        no_way = await call("outgoingCalls", symbol="stale", to="store")
        assert no_way.text.startswith("No way was found.\nnote: not followed: "), no_way.text

        importers = await call("findReferences", file_path=library)
        assert app in {each.rpartition(":")[0] for each in importers.lines}, importers.text
        glance = await call("documentSymbol", file_path=".")
        assert re.match(r"[^\n]*\(2 files\) \w+ (M\.)?([mM]easure|Till) ", glance.text), glance.text

        tests = await call("affectedTests", symbol="store")
        assert files_in(tests) == [test], tests.text
        assert re.search(r"\(calls \S*easure > \S*store\)", tests.text), tests.text

        if case.library:
            assert case.says in (hover := await call("hover", symbol=case.library)).text, hover.text
            assert (await call("goToDefinition", symbol=case.library)).sure
            assert (await call("hover", symbol=f"{case.library}zz")).is_error
        if case.module:
            assert case.offers in (outline := await call("documentSymbol", file_path=case.module)).text, outline.text

        name = "Measure" if server == "gopls" else "measure"
        plan = await call("planRename", symbol=name, new_name=f"{name}2")
        assert ". Proved" in plan.text.partition("\n")[0], plan.text
        assert (plan.warnings == []) == (". Proved: " in plan.text), plan.text
        assert "only in part" not in plan.text
        after = await call("findReferences", symbol=name)  # the server has kept nothing of the patched texts
        assert (set(files_in(after)), after.warnings) == ({library, app, test}, []), after.text
        assert not project.git("diff")
        assert "probe" not in project.status()
        subprocess.run(re.search(r"To apply it: (.*)", plan.text)[1], shell=True, check=True)
        for path in (library, app, test):
            assert project.read(path) == case.files[path].replace(name, f"{name}2"), plan.text
        assert not (check := await call("diagnostics")).places, check.text
