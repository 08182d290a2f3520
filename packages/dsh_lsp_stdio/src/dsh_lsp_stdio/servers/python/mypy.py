"""mypy, as the project's checker. Its daemon is not used, as that has given other errors once a file had changed."""

import ast
import asyncio
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from dsh_lsp.disk import DiskChange
from dsh_lsp.internal.paths import changed_at, real_path
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.servers.checker import EVERY_RULE, Checker, Verdict, failure
from dsh_lsp_stdio.servers.printed import has_errors, problems_in
from dsh_lsp_stdio.servers.python import mypy_runs
from dsh_lsp_stdio.servers.python.environment import Environment, editables, environments, packages_of
from dsh_lsp_stdio.servers.python.mypy_settings import MypySettings, Section, is_on, listed, settings_in
from dsh_lsp_stdio.servers.python.profile import PYTHON

_PLAIN_OUTPUT = (
    *("--show-column-numbers", "--show-error-codes", "--no-error-summary", "--no-pretty", "--no-color-output"),
    *("--hide-error-context", "--hide-absolute-path", "--no-install-types", "--interactive", "--incremental"),
)
_SOURCE = re.compile(r"""^LOG: +Found source: +BuildSource\(path=('.*'|".*"), module='([^']*)'""", re.MULTILINE)
_LOG = re.compile(r"^LOG: .*\n?", re.MULTILINE)
_FOR_THE_FILE = re.compile(r"^# mypy: (.*)", re.MULTILINE)
_IGNORED_WHOLE = re.compile(r"(?:[ \t]*(?:#.*)?\r?\n)*?# *type: *ignore\b(?!\[)")
_RULES = (
    Rule("call-arg", "calls"),
    Rule("attr-defined", "members"),
    Rule("name-defined", "names"),
    Rule("import-not-found", "imports", "import"),
)
_STOPPED = 2
_CLOCK_SLACK = 2 * 10**9


class Mypy(Checker):
    name, language, install = "mypy", PYTHON, "pip install mypy"
    _modules: dict[str, str]
    """Of each file that it was given."""
    _settings: MypySettings

    @classmethod
    def is_run_by(cls, program: str, arguments: Sequence[str]) -> bool:
        return program == cls.name or list(arguments[:2]) in (["-m", cls.name], ["run", cls.name])

    @classmethod
    def arguments_in(cls, workspace: Path, files: Sequence[str]) -> list[str] | None:
        return mypy_runs.mypy_arguments(workspace, files)

    async def check(self, changes: Sequence[DiskChange]) -> Verdict:
        """Only its log says which files its arguments and settings come to."""
        found = environments([self.origin, self.launch.server.workspace], [], self.inherited)
        environment, sources = next(found, None), await self.feed.files(lambda path: path.endswith((".py", ".pyi")))
        ours = await asyncio.to_thread(self._prepare, environment, sources)
        search_path = await asyncio.to_thread(self._search_path, environment)
        status, out, err = await self.execute([*self.arguments, *ours], search_path)
        faults = await asyncio.to_thread(problems_in, out, self.root, counts_bytes=True)
        has_syntax_errors = any(each.code == "syntax" for some in faults.values() for each in some)
        if (status and not has_errors(faults)) or (status not in (0, 1) and not has_syntax_errors):
            raise failure(status, _LOG.sub("", err) + out)
        with suppress(FileNotFoundError):  # another process has run it too
            os.replace(self.cache / "running", self.cache / "ran")
        self._modules = await asyncio.to_thread(self._modules_in, err)
        return Verdict(faults, self._modules, stops_at_errors=status == _STOPPED)

    def _modules_in(self, log: str) -> dict[str, str]:
        return {real_path(self.root / ast.literal_eval(path)): module for path, module in _SOURCE.findall(log)}

    def _prepare(self, environment: Environment | None, sources: Sequence[str]) -> list[str]:
        """Our own arguments. An export starts from a copy of the working tree's cache, which mypy checks anew."""
        self._settings = settings_in(self.root, self._value_of("--config-file")) or MypySettings({})
        if self.export:
            with suppress(OSError):
                shutil.copytree(self.cache_of_origin / "modules", self.cache / "modules")
        ours = [*_PLAIN_OUTPUT, "--verbose", f"--cache-dir={self.cache / 'modules'}"]
        for key in self._settings.common:
            if key.endswith("_report") or key == "junit_xml":
                ours.append(f"--{key.replace('_', '-')}={self.scratch / key}")
        is_chosen = self._value_of("--python-executable") or "python_executable" in self._settings.common
        if environment and not is_chosen and not is_inside(self.launch.program, environment.home):
            ours.append(f"--python-executable={environment.interpreter}")
        shadows = self.scratch / "shadows.txt"
        shadows.write_text("".join(self._shadows(sources)), sys.getfilesystemencoding(), "surrogateescape")
        (self.cache / "running").touch()
        return [*ours, f"@{shadows}"]

    def _shadows(self, sources: Sequence[str]) -> Iterator[str]:
        """mypy takes a file for unchanged if its size and its time in whole seconds are. A quick edit keeps both.

        So each file that was written since the last run began is read from a copy, whose time tells its text.
        """
        if not (self.cache / "modules").exists():
            return
        ran = self.cache / "ran"
        since = ran.stat().st_mtime_ns - _CLOCK_SLACK if ran.exists() else 0
        for number, path in enumerate(sources):
            with suppress(FileNotFoundError):
                if changed_at(os.stat(path)) >= since and "\n" not in path:
                    copy, content = self.scratch / f"{number}.txt", Path(path).read_bytes()
                    copy.write_bytes(content)
                    os.utime(copy, (zlib.crc32(content) >> 2,) * 2)
                    yield f"--shadow-file\n{path}\n{copy}\n"

    def _search_path(self, environment: Environment | None) -> dict[str, str]:
        """An editable install leads to the working tree, so an export's own folders must be searched first."""
        if self.export is None:
            return {}
        homes = [str(Path(self.launch.program).parent.parent), *([environment.home] if environment else [])]
        folders = editables(each for home in homes for each in packages_of(home))
        given = filter(None, self.variables.get("MYPYPATH", "").split(os.pathsep))
        copies = [copy for each in folders if (copy := self.export.in_copy(each)) != each]
        return {"MYPYPATH": os.pathsep.join([*map(self.export.in_copy, given), *copies])}

    def _value_of(self, flag: str) -> str | None:
        return next(iter(self._values_of(flag)), None)

    def _values_of(self, flag: str) -> list[str]:
        words = [part for word in self.arguments for part in word.split("=", 1)]
        return [value for word, value in pairwise(words) if word == flag]

    def rules_off(self, path: str) -> Sequence[Rule]:
        text = peek(path) or ""
        if path not in self._modules or _IGNORED_WHOLE.match(text):
            return EVERY_RULE
        common, *overrides = self._settings.sections_for(self._modules[path])
        given = _section_of(each.removeprefix("--") for each in self.arguments if each.startswith("--"))
        given["disable_error_code"] = self._values_of("--disable-error-code")
        inline = [_section_of(re.findall(r'(?:[^,"]|"[^"]*")+', each)) for each in _FOR_THE_FILE.findall(text)]
        return _rules_off([common, given, *overrides, *inline])


def _section_of(flags: Iterable[str]) -> dict[str, Any]:
    """From such as `strict`, `no-check-untyped-defs` and `disable-error-code="a, b"`."""
    section: dict[str, Any] = {}
    for flag in flags:
        name, _, value = flag.partition("=")
        name = name.strip().replace("-", "_")
        section[name.removeprefix("no_")] = value.strip(' "') or not name.startswith("no_")
    return section


def _rules_off(sections: Sequence[Section]) -> Sequence[Rule]:
    """A later section overrules an earlier one."""
    flags, disabled = dict[str, Any](), set[str]()
    for section in sections:
        if is_on(section.get("strict")):
            flags["check_untyped_defs"] = True
        flags |= section
        disabled |= set(listed(section.get("disable_error_code", [])))
        disabled -= set(listed(section.get("enable_error_code", [])))
    if is_on(flags.get("ignore_errors")) or flags.get("follow_imports") == "skip":
        return EVERY_RULE
    if is_on(flags.get("ignore_missing_imports")):
        disabled.add("import")
    off = [rule for rule in _RULES if disabled.intersection([rule.name, rule.former_name])]
    return off if is_on(flags.get("check_untyped_defs")) else [*off, Rule("check_untyped_defs", "untyped functions")]


CHECKERS = [Mypy]
