"""The languages and servers that `init` and `doctor` know by name, and the cures for their common troubles."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple


class Language(NamedTuple):
    """`commands` are in order of preference."""

    name: str
    extensions: Mapping[str, str]
    commands: list[list[str]]
    install: str
    options: Mapping[str, Any] = {}

    def entry(self, command: list[str]) -> dict[str, Any]:
        arguments = {"args": command[1:]} if command[1:] else {}
        return {"command": command[0], **arguments, "extensionToLanguage": dict(self.extensions), **self.options}


def _all(language: str, extensions: str) -> dict[str, str]:
    return dict.fromkeys(extensions.split(), language)


LANGUAGES = [
    Language(
        "python",
        _all("python", ".py .pyi"),
        [["pyright-langserver", "--stdio"], ["basedpyright-langserver", "--stdio"], ["ty", "server"]],
        "npm install -g pyright",
    ),
    Language(
        "typescript",
        _all("typescript", ".ts .mts .cts")
        | _all("typescriptreact", ".tsx")
        | _all("javascript", ".js .mjs .cjs")
        | _all("javascriptreact", ".jsx"),
        [["typescript-language-server", "--stdio"], ["tsc", "--lsp", "--stdio"]],
        "npm install -g typescript-language-server typescript@6",
    ),
    Language(
        "go",
        _all("go", ".go"),
        [["gopls"]],
        "go install golang.org/x/tools/gopls@latest",
    ),
    Language(
        "rust",
        _all("rust", ".rs"),
        [["rust-analyzer"]],
        "rustup component add rust-analyzer rust-src",
    ),
    Language(
        "c",
        _all("c", ".c .h") | _all("cpp", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++"),
        [["clangd"], *([f"clangd-{version}"] for version in range(30, 13, -1))],
        "apt install clangd (or: brew install llvm)",
        {"keepOpen": 8},  # opening a file makes clangd parse all of its headers
    ),
]

_CURES = {
    r"Unknown binary '?rust-analyzer|rust-analyzer.*(is not installed|unavailable)|rustup could not choose": (
        "this is a rustup proxy with no server behind it; run `rustup component add rust-analyzer rust-src`"
    ),
    r"(?i)valid TypeScript installation|find (module )?.?typescript|tsserver.*not (be )?found|no tsserver": (
        "it found no TypeScript that ships tsserver; run `npm install -D typescript@6`, or with TypeScript 7 "
        'use "command": "tsc", "args": ["--lsp", "--stdio"]'
    ),
    r"env: .?node.?: No such file|node: (command )?not found": "it needs Node.js; install version 22 or newer",
    r"Node\.js v(1?\d|2[01])\.|(?i:requires? node|unsupported engine)": (
        "this Node.js is too old for it; install version 22 or newer"
    ),
    r"Unknown compiler option '--lsp'": "this tsc is older than TypeScript 7; use typescript-language-server",
    r"Connection input stream is not set|required option '--stdio'": 'add "args": ["--stdio"]',
    r"go command required|\"go\": executable file not found": "gopls needs the go command on its PATH",
}


def cure_for(failure: str) -> str | None:
    """What mends a server that failed with these words."""
    return next((cure for pattern, cure in _CURES.items() if re.search(pattern, failure)), None)


def install_command(program: str) -> str | None:
    """How to get the server that a missing program would be."""
    special = {"basedpyright-langserver": "pip install basedpyright", "ty": "pip install ty"}
    known = (language.install for language in LANGUAGES if any(program == c[0] for c in language.commands))
    return special.get(program) or next(known, None)
