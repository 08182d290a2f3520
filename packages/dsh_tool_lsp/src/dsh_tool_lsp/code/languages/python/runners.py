"""Python: pytest, Django's runners and unittest."""

import configparser
import os
import re
from contextlib import suppress

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.premises import Premises, is_at_or_in
from dsh_tool_lsp.code.languages.python.environments import interpreter_for, required_packages
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    SettingsTable,
    Specimen,
    SpecimenReader,
    folder_with,
    path_argument,
)
from dsh_tool_lsp.code.languages.values import Sort

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "manage.py", "Pipfile", "requirements.txt")
_PYTEST_SECTIONS = {"pytest.ini": "pytest", ".pytest.ini": "pytest", "tox.ini": "pytest", "setup.cfg": "tool:pytest"}


class PythonRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        return _Suite(file, premises).invocation()


class _Suite:
    """The tests that a file is a part of."""

    def __init__(self, file: Specimen, premises: Premises) -> None:
        self._file, self._path, self._premises = file, file.path, premises
        self._above = premises.own_folders_above(file.path)
        self._imported = {each.module.partition(".")[0] for each in file.imports}
        self._required = {name for each in self._above for name in required_packages(each, premises)}
        self._configured = next((each for each in self._above if _pytest_settings(each, premises)), None)
        self._settings = _pytest_settings(self._configured, premises) if self._configured else None

    def invocation(self) -> RunnerCall | None:
        own = [each for each in self._file.declarations if not each.containers and each.scope is None]
        has_functions = any(each.sort is Sort.FUNCTION and each.name.startswith("test") for each in own)
        has_cases = any(base.name != "object" for each in own for base in each.bases)
        has_conftest = folder_with(["conftest.py"], self._path, self._premises) is not None
        if django := self._django_itself():
            return self._by_name(django, os.path.join(django, "tests"), ("tests/runtests.py",), search=[django])
        if not has_cases or has_conftest or "pytest" in self._imported or self._pytest_sets_up_django():
            return self._pytest()
        if site := folder_with(["manage.py"], self._path, self._premises):
            is_plain = has_functions and "django" not in self._imported
            return self._pytest() if is_plain else self._by_name(site, site, ("manage.py", "test"), "django")
        if "django" in self._imported and (by_django := self._reusable_app()):
            return by_django
        if has_functions or self._settings is not None or "pytest" in self._required:
            return self._pytest()
        return None if "django" in self._imported else self._unittest()

    def _project(self, below: str) -> str:
        """The nearest folder at or above another that is the top of a project. Tests may have requirements too."""
        for folder in (each for each in self._above if is_at_or_in(below, each)):
            is_inner = self._premises.has(folder, "__init__.py") or os.path.basename(folder) in ("test", "tests")
            if not is_inner and any(self._premises.has(folder, each) for each in _MANIFESTS):
                return folder
        return self._premises.top

    def _django_itself(self) -> str | None:
        top = folder_with(["django/__init__.py"], self._path, self._premises)
        is_its_test = top and is_at_or_in(self._path, os.path.join(top, "tests"))
        return top if top and is_its_test and self._premises.has(top, "tests/runtests.py") else None

    def _pytest_sets_up_django(self) -> bool:
        """pytest-django does nothing until it is told of the settings."""
        return self._settings is not None and (
            "DJANGO_SETTINGS_MODULE" in self._settings or "pytest-django" in self._required
        )

    def _reusable_app(self) -> RunnerCall | None:
        """It has no site, but settings for its tests."""
        folder = self._project(self._path)
        for above in (each for each in self._above if is_at_or_in(each, folder)):
            if self._premises.has(above, "settings.py") and (name := _dotted(f"{above}{os.sep}settings.py", folder)):
                return self._by_name(folder, folder, ("-m", "django", "test", f"--settings={name}"), "django")
        return None

    def _pytest(self) -> RunnerCall:
        folder = self._project(self._configured or self._path)
        name, options = path_argument(self._path, folder), list[str]()
        # pytest reads these signs as the start of a test's own name, and has no escape for them.
        if plain := re.match(r"(.*?)[^/]*(\[|::)", name):
            file_name = os.path.basename(self._path)
            options = ["-k", file_name] if re.fullmatch(r"[\w.\[\]+-]+", file_name) and file_name[0] != "-" else []
            name = plain[1] or "."
        settings = self._settings or SettingsTable()
        if any(word.startswith("--cov") for each in settings.strings("addopts") for word in each.split()):
            options.append("--no-cov")  # a few files would fall short of the coverage that is asked of all
        invocation = self._python(folder, ("-m", "pytest"), name, "pytest", [])
        return invocation._replace(options=tuple(options))

    def _unittest(self) -> RunnerCall | None:
        """As its discovery does, it imports the file from the first folder above that is no package."""
        folder = top = self._project(self._path)
        if not any(each.module.startswith(".") for each in self._file.imports):
            top = next((each for each in self._above if not self._premises.has(each, "__init__.py")), folder)
        elif is_at_or_in(self._path, os.path.join(folder, "src")):
            top = os.path.join(folder, "src")
        return self._by_name(folder, top, ("-m", "unittest"), search=[top] if top != folder else [])

    def _by_name(
        self, folder: str, top: str, words: tuple[str, ...], runner: str = "", search: list[str] | None = None
    ) -> RunnerCall | None:
        name = _dotted(self._path, top)
        return self._python(folder, words, name, runner, search or []) if name else None

    def _python(self, folder: str, words: tuple[str, ...], pick: str, runner: str, search: list[str]) -> RunnerCall:
        """`search` are the folders that modules must be found in."""
        interpreter = interpreter_for(self._path, folder, runner, self._premises)
        sources = os.path.join(self._project(self._path), "src")
        is_set = runner == "pytest" and "pythonpath" in (self._settings or SettingsTable())
        if _holds_modules(sources) and not is_set and not interpreter.finds(sources):
            search = [*search, sources]  # else another copy of the package may be tested
        names = os.pathsep.join(dict.fromkeys(relative(each, folder) for each in search))
        variables = (("PYTHONPATH", names),) if names else ()
        return RunnerCall(folder, (*interpreter.words, *words), (pick,), variables=variables)


def _holds_modules(folder: str) -> bool:
    """Whether they are imported from there. A package named `src` is imported from above."""
    if not os.path.isdir(folder) or os.path.exists(os.path.join(folder, "__init__.py")):
        return False
    return any(name.endswith(".py") for _, _, names in os.walk(folder) for name in names)


def _dotted(path: str, top: str) -> str | None:
    parts = relative(path, top).removesuffix(".py").split("/")
    return None if any("." in each for each in parts) or parts[0].startswith("-") else ".".join(parts)


def _pytest_settings(folder: str, premises: Premises) -> SettingsTable | None:
    for name in ("pytest.toml", ".pytest.toml"):
        if premises.has(folder, name):
            return SettingsTable.read(folder, name)["pytest"]
    tools = SettingsTable.read(folder, "pyproject.toml")["tool"]
    if "pytest" in tools and not premises.has(folder, "pytest.ini"):
        return tools["pytest"]["ini_options"] if "ini_options" in tools["pytest"] else tools["pytest"]
    for name, section in _PYTEST_SECTIONS.items():
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.optionxform = str  # type: ignore[assignment,method-assign]
        with suppress(configparser.Error):
            parser.read_string(premises.read(folder, name))
        if parser.has_section(section):
            return SettingsTable(dict(parser[section]))
    return SettingsTable() if premises.has(folder, "pytest.ini") else None
