"""Rust's modules as paths: that of a module is the folder in which its children lie. A crate's is its root's folder."""

import os
import re

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.premises import Premises, folders_above

ROOT_FILES = ("lib.rs", "main.rs")
_OF_PROGRAMS = ("tests", "examples", "benches", "src/bin")
_NAME = r"""(?ms)^\[{table}\](?:(?!^\[).)*?^name\s*=\s*["']([^"']+)"""


def holds_roots(folder: str, premises: Premises) -> bool:
    """Whether each file in it is the root of a crate."""
    package = package_folder(os.path.join(folder, "_"), premises)
    return package is not None and relative(folder, package) in (".", *_OF_PROGRAMS)


def package_folder(path: str, premises: Premises) -> str | None:
    return next((each for each in folders_above(path) if premises.has(each, "Cargo.toml")), None)


def is_crate_root(path: str, premises: Premises) -> bool:
    folder, name = os.path.split(path)
    is_flat = any(premises.has(folder, each) for each in ROOT_FILES)
    return name in ROOT_FILES or (holds_roots(folder, premises) and not is_flat) or name == "build.rs"


def module_path(path: str, premises: Premises) -> str:
    """Of a file."""
    stands_for_its_folder = os.path.basename(path) == "mod.rs" or is_crate_root(path, premises)
    return os.path.dirname(path) if stands_for_its_folder else path.removesuffix(".rs")


def crate_folder(path: str, premises: Premises) -> str | None:
    for folder in folders_above(path):
        if holds_roots(folder, premises) or any(premises.has(folder, each) for each in ROOT_FILES):
            return folder
    return None


def library_name(crate: str, premises: Premises) -> str | None:
    """By which other crates name one."""
    package = package_folder(os.path.join(crate, "_"), premises)
    manifest = premises.read(package, "Cargo.toml") if package and premises.has(crate, "lib.rs") else ""
    names = (re.search(_NAME.format(table=each), manifest) for each in ("lib", "package"))
    return next((each[1].replace("-", "_") for each in names if each), None)


def steps_down(module: str, ancestor: str) -> list[str]:
    return [] if module == ancestor else relative(module, ancestor).split("/")
