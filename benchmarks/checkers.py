"""The errors that a project's own checker finds. It is chosen by the command of the project's server."""

import json
import os
import re
import subprocess
from pathlib import Path

_PLACE = r"(?m)^ *([^\s:(]+\.\w+)[:(](\d+)[:,](?:\d+\)?:?)? "
_ERROR, _ERROR_OF_GO = re.compile(rf"{_PLACE}(?:- |fatal )?error"), re.compile(_PLACE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")

Line = tuple[str, int]


def _commands(server: str, root: Path, output: str) -> list[list[str]]:
    if server == "clangd":
        units = json.loads((root / "compile_commands.json").read_text())
        return [[*unit["arguments"], "-fsyntax-only"] for unit in units]
    return [
        {
            "ty": ["ty", "check", "--output-format=concise"],
            "pyright-langserver": ["pyright"],
            "typescript-language-server": ["tsc", "--noEmit", "--pretty", "false"],
            "gopls": ["go", "test", "-gcflags=-e", "-vet=off", "-c", "-o", f"{output}/", "./..."],
            "rust-analyzer": [
                "cargo",
                "check",
                "-q",
                "--all-targets",
                "--message-format=short",
                "--target-dir",
                output,
            ],
            "ngserver": ["node_modules/.bin/ngc", "--project", "tsconfig.json"],
            "astro-ls": ["node_modules/.bin/astro-check"],
            "jdtls": ["javac", "-Xmaxerrs", "9999", "-d", output, *map(str, root.rglob("*.java"))],
        }[server]
    ]


def errors_in(server: str, root: Path, output: str) -> set[Line]:
    runs = [subprocess.run(each, cwd=root, capture_output=True, text=True) for each in _commands(server, root, output)]
    places = (_ERROR_OF_GO if server == "gopls" else _ERROR).findall(
        _COLOUR.sub("", "".join(each.stdout + each.stderr for each in runs))
    )
    return {(os.path.relpath(root / path, root), int(line)) for path, line in places}
