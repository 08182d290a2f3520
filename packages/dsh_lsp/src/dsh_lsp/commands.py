"""What a command of `dsh-lsp` is, and what it needs in order to read and mount a configuration."""

from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from dsh_lsp.config.file import read_config_file
from dsh_lsp.config.merge import Config, load_config, project_file, user_file
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp.runtime.mount import mount_config

__all__ = [
    "Command",
    "Config",
    "config_from",
    "load_config",
    "mount_config",
    "project_file",
    "read_config_file",
    "user_file",
]


class Command(NamedTuple):
    """An entry point of the group `dsh_lsp_commands`.

    `run` returns the exit status. An `LspError` that escapes it counts as a failed start.
    """

    summary: str
    run: Callable[[Namespace], Awaitable[int]]
    add_arguments: Callable[[ArgumentParser], object] | None = None


def config_from(arguments: Namespace) -> Config:
    """The configuration that the common options select."""
    return load_config(find_workspace(arguments.workspace), arguments.config, arguments.project_config)
