"""The shell. None of its strings is text, since `trap`, `eval` and `sh -c` run theirs."""

import os
from collections.abc import Collection
from typing import ClassVar

from dsh_tool_lsp.code.languages.parts import Calling, Intake, Modules, Names, Syntax
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.shell.customs import ShellExposure, ShellNewNames, ShellTesting
from dsh_tool_lsp.code.languages.shell.moving import ShellMoving
from dsh_tool_lsp.code.languages.shell.runners import ShellRunners
from dsh_tool_lsp.code.languages.values import Sort


class ShellSyntax(Syntax):
    grammar = "tree_sitter_bash:language"
    name_nodes = ("word", "variable_name")
    inner_names: ClassVar = {"command_name": "first"}

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        """Even a `local` variable is seen by the functions that are called."""
        return False


class ShellNames(Names):
    sigils = "$"


class ShellCalling(Calling):
    library_has_no_source = True


class ShellModules(Modules):
    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        """Its folder is known only when the script runs."""
        return [module.rpartition("/")[2]]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        return [os.path.basename(path)]


class Shell(Language):
    name = family = "shell"
    ids = ("shellscript", "sh", "bash")
    extensions = (".sh", ".bash", ".zsh", ".ksh")
    programs = ("sh", "bash", "zsh", "ksh", "dash", "bats")
    named_in = (".bats",)
    intake = Intake(settings=r"\.?shellcheckrc", taken_in=".*", by_any_string=True)
    syntax: Syntax = ShellSyntax()
    names: Names = ShellNames()
    calling: Calling = ShellCalling()
    modules: Modules = ShellModules()
    new_names = ShellNewNames()
    exposure = ShellExposure()
    testing = ShellTesting()
    runners = ShellRunners()
    moving = ShellMoving()


LANGUAGES = [Shell()]
