"""The real servers' minimal entries. A test that needs one that does not run here is skipped."""

import os
import shutil
import subprocess
import sys
from functools import cache

import pytest

_PYTHON = {".py": "python"}
_TYPESCRIPT = {".ts": "typescript", ".js": "javascript"}
# A command line, its extensions, and a command that fails unless the server can really run.
_SERVERS = {
    "pyright": ("pyright-langserver --stdio", _PYTHON, "pyright --version"),
    "basedpyright": ("basedpyright-langserver --stdio", _PYTHON, "basedpyright-langserver"),
    "ty": ("ty server", _PYTHON, "ty --version"),
    "jedi-language-server": ("jedi-language-server", _PYTHON, "jedi-language-server --version"),
    "typescript": ("typescript-language-server --stdio", _TYPESCRIPT, "typescript-language-server --version"),
    "pylsp": ("pylsp", _PYTHON, "pylsp --version"),
    "typescript4": ("typescript-language-server-4 --stdio", _TYPESCRIPT, "typescript-language-server-4 --version"),
    "typescript7": ("tsgo --lsp --stdio", _TYPESCRIPT, "tsgo --version"),
    "gopls": ("gopls", {".go": "go"}, "gopls version"),
    "rust-analyzer": ("rust-analyzer", {".rs": "rust"}, "rust-analyzer --version"),
    "clangd": ("clangd", {".c": "c", ".h": "c", ".cpp": "cpp", ".hpp": "cpp"}, "clangd --version"),
    "pyrefly": ("pyrefly lsp", _PYTHON, "pyrefly --version"),
    "vtsls": ("vtsls --stdio", _TYPESCRIPT, "vtsls --version"),
    "jdtls": ("jdtls", {".java": "java"}, "jdtls"),
    "intelephense": ("intelephense --stdio", {".php": "php"}, "intelephense"),
    "lua": ("lua-language-server", {".lua": "lua"}, "lua-language-server --version"),
    "dart": ("dart language-server", {".dart": "dart"}, "dart --version"),
    "vue": ("typescript-language-server --stdio", _TYPESCRIPT | {".vue": "vue"}, "vue-language-server --version"),
    "vue-language-server": ("vue-language-server --stdio", {".vue": "vue"}, "vue-language-server --version"),
    "svelte": ("svelteserver --stdio", {".svelte": "svelte"}, "svelteserver"),
    "angular": ("ngserver --stdio", {".html": "html"}, "ngserver"),
    "astro": ("astro-ls --stdio", {".astro": "astro"}, "astro-ls --version"),
    "ruff": ("ruff server", _PYTHON, "ruff --version"),
    "oxlint": ("oxlint --lsp", _TYPESCRIPT, "oxlint --version"),
    "bash": ("bash-language-server start", {".sh": "shellscript"}, "bash-language-server --version"),
}
_CHECKERS = {
    "mypy": _PYTHON,
    "tsc": _TYPESCRIPT,
    "tsgo": _TYPESCRIPT,
    "cargo": {".rs": "rust"},
    "go": {".go": "go"},
}
FIVE = ("pyright", "typescript", "gopls", "rust-analyzer", "clangd")
ALL = (*FIVE, "basedpyright", "ty", "typescript7")


def _which(program):
    return shutil.which(program, path=os.pathsep.join([os.environ["PATH"], os.path.dirname(sys.executable)]))


def _has_rust_src():
    command = [_which("rustc"), "--print", "sysroot"]
    sysroot = subprocess.run(command, capture_output=True, text=True).stdout.strip() if command[0] else ""
    folders = [os.environ.get("RUST_SRC_PATH", ""), os.path.join(sysroot, "lib/rustlib/src/rust/library")]
    return bool(sysroot) and any(os.path.isdir(os.path.join(folder, "core")) for folder in folders)


@cache
def _obstacle(name):
    program, *words = _SERVERS[name][2].split()
    if not _which(program):
        return f"{program} is not on PATH"
    if words and (run := subprocess.run([_which(program), *words], capture_output=True, text=True)).returncode:
        return f"{program} does not run: {run.stderr.strip()[:200]}"
    if name == "rust-analyzer" and not _has_rust_src():
        return "rust-src is not installed"
    if name == "bash" and not _which("shellcheck"):
        return "shellcheck is not on PATH"
    return None


def needs(path):
    if not path.exists():
        pytest.skip(f"{path} is missing; scripts/install-servers installs it")
    return path


def entry(name, **options):
    if obstacle := _obstacle(name):
        pytest.skip(f"{obstacle}; scripts/install-servers installs it")
    command, extensions, _ = _SERVERS[name]
    program, *arguments = command.split()
    return {"command": _which(program), "args": arguments, "extensionToLanguage": extensions, **options}


def checker(program, *arguments):
    if not _which(program):
        pytest.skip(f"{program} is not on PATH; scripts/install-servers installs it")
    return {"host": "checker", "command": _which(program), "args": arguments, "extensionToLanguage": _CHECKERS[program]}


def named_by(command):
    return command.partition("# ")[2] or next(name for name, (line, *_) in _SERVERS.items() if line == command)
