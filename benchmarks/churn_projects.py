"""A small project for each server, in which every kind of input bears on an answer.

`measure` is declared twice: in `one`, inside the workspace, and in `../two`, outside it. A configuration file says
which counts. `MARK` stands for a name that is changed at random, and that a hover must then show. `SERIAL`
stands for a name that no other file has.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple


class Sample(NamedTuple):
    """`main` uses `measure` once, on its last line. `probes` are more names there, with their inputs."""

    extensions: Mapping[str, str]
    files: Mapping[str, str]
    main: str
    library: tuple[str, str]
    user: str
    switch: Callable[[Path, str], dict[str, str]] | None = None
    probes: Mapping[str, str] = {}
    folder: str = ""
    declare: Callable[[list[str]], dict[str, str]] = lambda users: {}
    packages: tuple[str, ...] = ()
    """Those of npm that it needs, which are linked from beside the servers."""


def _beside(name: str, text: str) -> dict[str, str]:
    return {f"{folder}/{name}": text for folder in ("one", "../two")}


_PYTHON = Sample(
    {".py": "python"},
    {
        "main.py": "import lib\n\nlib.measure(1)\n",
        "pyrightconfig.json": '{"extends": "base.json"} // and a comment',
    },
    "main.py",
    ("lib.py", "def measure(MARK: int) -> int: ...\n"),
    "import lib\nlib.measure(2)\n",
    lambda root, to: {
        "base.json": json.dumps({"extraPaths": [to], "exclude": ["one"]}),
        "ty.toml": f'[environment]\nextra-paths = ["{to}"]\n',
        "pyrefly.toml": f'search-path = ["{to}"]\n',
    },
)
_TYPESCRIPT = Sample(
    {".ts": "typescript"},
    {
        "src/main.ts": 'import * as lib from "lib";\n\nlib.measure(1);\n',
        "tsconfig.json": '{"extends": "./base", "include": ["src"]}',
    },
    "src/main.ts",
    ("lib.ts", "export function measure(MARK: number) {}\n"),
    'import * as lib from "lib";\nlib.measure(2);\n',
    lambda root, to: {"base.json": json.dumps({"compilerOptions": {"paths": {"lib": [f"./{to}/lib.ts"]}}})},
    folder="src/",
)
_VUE = _TYPESCRIPT._replace(
    extensions={".ts": "typescript", ".vue": "vue"},
    files={
        "src/main.vue": '<script setup lang="ts">import * as lib from "lib";</script>\n\n'
        "<template>{{ lib.measure(1) }}</template>\n",
        "tsconfig.json": _TYPESCRIPT.files["tsconfig.json"],
    },
    main="src/main.vue",
    packages=("vue",),
    user='<script setup lang="ts">import * as lib from "lib";</script>\n<template>{{ lib.measure(2) }}</template>\n',
)
_SVELTE = _TYPESCRIPT._replace(
    extensions={".svelte": "svelte"},
    files={
        "src/main.svelte": '<script lang="ts">import * as lib from "lib";</script>\n\n{lib.measure(1)}\n',
        "tsconfig.json": _TYPESCRIPT.files["tsconfig.json"],
    },
    main="src/main.svelte",
    user='<script lang="ts">import * as lib from "lib";</script>\n{lib.measure(2)}\n',
)
_GO = Sample(
    {".go": "go"},
    {
        "main.go": 'package app\n\nimport "example.test/lib"\n\nvar _ = lib.Measure(1)\n',
        **_beside("go.mod", "module example.test/lib\n\ngo 1.21\n"),
    },
    "main.go",
    ("lib.go", "package lib\n\nfunc Measure(MARK int) int { return 1 }\n"),
    'package app\n\nimport "example.test/lib"\n\nvar _ = lib.Measure(2)\n',
    lambda root, to: {
        "go.mod": "module example.test/app\n\ngo 1.21\n\nrequire example.test/lib v0.0.0\n\n"
        f"replace example.test/lib => {to if to.startswith('.') else f'./{to}'}\n"
    },
)
_RUST = Sample(
    {".rs": "rust"},
    {
        "src/lib.rs": 'mod users;\ninclude!(concat!(env!("OUT_DIR"), "/made.rs"));\nfn g() { made(1) }\n'
        "fn f() { shapes::measure(1) }\n",
        "build.rs": 'use std::{env, fs};\nfn main() {\n    let name = format!("{}.txt", "input");\n'
        '    println!("cargo:rerun-if-changed={name}");\n'
        '    let text = format!("fn made({}: u8) {{}}", fs::read_to_string(name).unwrap().trim());\n'
        '    fs::write(env::var("OUT_DIR").unwrap() + "/made.rs", text).unwrap();\n}\n',
        "input.txt": "MARK\n",
        **_beside("Cargo.toml", '[package]\nname = "shapes"\nversion = "0.1.0"\nedition = "2021"\n'),
    },
    "src/lib.rs",
    ("src/lib.rs", "pub fn measure(MARK: u8) {}\n"),
    "fn f() { shapes::measure(2) }\n",
    lambda root, to: {
        "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n'
        f'[dependencies]\nshapes = {{ path = "{to}" }}\n'
    },
    {"made": "input.txt"},
    "src/",
    lambda users: {"src/users.rs": "".join(f'#[path = "../{name}"]\nmod m{n};\n' for n, name in enumerate(users))},
)
_C = Sample(
    {".c": "c", ".h": "c"},
    {
        "main.c": '#include "lib.h"\ntypedef int size;\n#include "part.h"\n#include "made.inc"\n'
        "int g(void) { return made(1) + part(1); }\nint f(void) { return measure(1); }\n",
        "part.h": "static size part(size MARK) { size s = measure((size) 3); return s; }\n",
        "made.inc": "int made(int MARK);\n",
    },
    "main.c",
    ("lib.h", "int measure(int MARK);\n"),
    '#include "lib.h"\nstatic int f(void) { return measure(2); }\n',
    lambda root, to: {
        "compile_commands.json": json.dumps(
            [{"directory": str(root), "file": "main.c", "arguments": ["cc", f"-I{root / to}", "-c", "main.c"]}]
        )
    },
    {"made": "made.inc", "part": "part.h"},
)
_JAVA = Sample(
    {".java": "java"},
    {"main/Main.java": "class Main {\n  int f() { return Lib.measure(1); } }\n"},
    "main/Main.java",
    ("Lib.java", "class Lib {\n  static int measure(int MARK) { return 1; } }\n"),
    "class SERIAL {\n  int f() { return Lib.measure(2); } }\n",
)
_PHP = Sample(
    {".php": "php"},
    {"main.php": "<?php\nmeasure(1);\n"},
    "main.php",
    ("lib.php", "<?php\nfunction measure(int $MARK) {}\n"),
    "<?php\nmeasure(2);\n",
)
_LUA = Sample(
    {".lua": "lua"},
    {"main.lua": "\nMeasure(1)\n"},
    "main.lua",
    ("lib.lua", "function Measure(MARK) end\n"),
    "Measure(2)\n",
    lambda root, to: {
        ".luarc.json": json.dumps({} if to == "one" else {"workspace.library": [to], "workspace.ignoreDir": ["one"]})
    },
)
_DART = Sample(
    {".dart": "dart"},
    {
        "lib/main.dart": "import 'package:shapes/lib.dart';\nvar x = measure(1);\n",
        "pubspec.yaml": "name: app\nenvironment:\n  sdk: ^3.0.0\n",
    },
    "lib/main.dart",
    ("lib.dart", "int measure(int MARK) => 1;\n"),
    "import 'package:shapes/lib.dart';\nvar x = measure(2);\n",
    lambda root, to: {
        ".dart_tool/package_config.json": json.dumps(
            {"configVersion": 2, "packages": [{"name": "shapes", "rootUri": f"../{to}/"}]}
        )
    },
    folder="lib/",
)
_SHELL = Sample(
    {".sh": "shellscript"},
    {"main.sh": "\nmeasure 1\n"},
    "main.sh",
    ("lib.sh", "# MARK\nmeasure() { :; }\n:\n"),
    "measure 2\n",
)

SAMPLES = {
    "pyright-langserver --stdio": _PYTHON,
    "basedpyright-langserver --stdio": _PYTHON,
    "ty server": _PYTHON,
    "typescript-language-server --stdio": _TYPESCRIPT,
    "tsgo --lsp --stdio": _TYPESCRIPT,
    "gopls": _GO,
    "rust-analyzer": _RUST,
    "clangd": _C,
    "pyrefly lsp": _PYTHON,
    "vtsls --stdio": _TYPESCRIPT,
    "jdtls": _JAVA,
    "intelephense --stdio": _PHP,
    "lua-language-server": _LUA,
    "dart language-server": _DART,
    "bash-language-server start": _SHELL,
    "typescript-language-server --stdio # vue": _VUE,
    "svelteserver --stdio": _SVELTE,
}


def entry_of(command: str) -> dict[str, Any]:
    program, *arguments = command.partition("#")[0].split()
    return {"command": program, "args": arguments, "extensionToLanguage": SAMPLES[command].extensions}
