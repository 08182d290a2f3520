"""Python: its names, its entry points and its tests."""

import keyword
import os
import re
from collections.abc import Collection, Iterable

from dsh_tool_lsp.code.languages.customs import Example, Exposure, NewNames, Sight, Testing, Uncovering
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.suites import SuiteFile, options_given, values_set, without_comments
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.languages.words import blanked

_EVALUATING = r"(?<![\w.])(eval|exec)\((?:[^(),]|\([^()]*\))*\)"
"""With no namespace of its own."""
_DJANGO_SETTINGS = r"""(?:DJANGO_SETTINGS_MODULE["']?\]?\s*[,=]\s*|--settings[ =])["']?(\w+(?:\.\w+)*)"""
_PYTEST_OPTIONS = r"\baddopts\s*=.*(?:\n[ \t].*)*"
_PLUGIN_ENTRIES = r"""pytest11["']?(?:\](?:\r?\n[^[\r\n].*)*|\s*=.*(?:\n[ \t].*)*)"""
_PROMPT = re.compile(r"[ \t]*(>>>|\.\.\.) ")


class PythonNewNames(NewNames):
    reserved = " ".join([*keyword.kwlist, "__debug__"])
    special_functions = r"__(all|dir|getattr|path)__"
    special_members = r"__\w+__"

    def hides(self, name: str, declaration: Declaration, path: str, offset: int) -> bool:
        """Inside a class, two underscores in front make a name that class's alone."""
        is_mangled = name.startswith("__") and not name.endswith("__")
        return is_mangled and bool(declaration.owner and not declaration.owner.holds(path, offset))


class PythonExposure(Exposure):
    entry_points = r"__\w+__|main|load_tests|(setUp|tearDown)Module"
    protocols = r"keys|_[a-z]\w*_"
    plain_takers = (
        r"print|len|id|type|repr|str|int|float|bool|hash|iter|next|any|all|min|max|sum|zip|enumerate|map|filter|super|"
        r"is[a-z]+|callable|(get|set|has|del)attr|__(new|setattr)__|object|reload|TypeVar|NewType|"
        r"append(left)?|extend|insert|add|discard|remove|index|count|get|pop|setdefault|update|put|join|"
        r"(deep)?copy|replace|ref|partial|wraps|suppress|raises|warns|param(etrize)?|assert\w*|debug|info|warn(ing)?|error|"
        r"[A-Z]\w*(Error|Exception)"
    )
    plain_libraries = (
        r"[/\\](stdlib|python[\d.]*|Lib)[/\\]_?(itertools|functools|collections|heapq|bisect|queue|random|weakref)"
        r"([/\\]__init__)?\.pyi?$"
    )
    data_takers = r"dumps|asdict|astuple"
    found_by_path = r"/(\d[^/]*|[^/]+\.[^/]+|lambda_function|handler|\w+file)\.py$"
    plain_bases = r"object|ABC|Generic|Protocol|NamedTuple|TypedDict|\w*(Error|Exception|Warning)"
    dispatch_in_class = r"(getattr|getmembers|dir|vars)\(\s*(self|cls)\s*(\)|,\s*+(?!f?[\"']\w))"
    dispatch_in_file = (
        rf"(?m)\b(globals|Fire)\(\)(?!\[[^]]*\] = )|^(\S.*)?\b(locals|vars)\(\)|sys\.modules\[__name__\]|{_EVALUATING}"
    )
    dispatch_in_function = rf"\b(locals|vars)\(\)|{_EVALUATING}"
    registering = r"__init_subclass__|__subclasses__|metaclass\s*=(?!\s*(abc\.)?ABCMeta)"

    def is_private(self, sight: Sight) -> bool:
        return sight.declaration.name.startswith("_")

    def is_open_to_libraries(self, member: Sight) -> bool:
        return not self.is_private(member)

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        is_offered = any(os.path.basename(path) == "__init__.py" for path in (sight.declaration.path, *importers))
        return is_offered and not self.is_private(sight)

    def goes_with_its_class(self, member: Sight) -> bool:
        return not self.is_private(member)


class PythonUncovering(Uncovering):
    def example(self, path: str, text: str, passage: Span, premises: Premises) -> Example | None:
        """A doc test sees the names of its module, as a function there does."""
        lines = text[slice(*passage)].splitlines(keepends=True)
        prompts = [_PROMPT.match(each) for each in lines]
        if len({len(each[0]) for each in prompts if each}) != 1:
            return None
        ends = (each.end() if each else len(line) for line, each in zip(lines, prompts, strict=True))
        code = "".join(blanked(line[:end]) + line[end:] for line, end in zip(lines, ends, strict=True))
        return Example(passage, "\ndef dsh_lsp_example():\n", code, "\n")


class PythonTesting(Testing):
    files = r"(^|/)(test_[^/]*|[^/]*_test|tests)\.py$"
    preparing = r"(setup|teardown)(_\w+)?|(setUp|tearDown)\w*"
    functions = rf"test\w*|Test\w*|{preparing}"
    shared_files = (SuiteFile(r"conftest\.py"), SuiteFile(r"tests?/settings\.py", holding="INSTALLED_APPS"))
    settings = (
        SuiteFile(r"\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg"),
        SuiteFile(r"(uv|poetry|pdm|pixi|Pipfile)\.lock|Pipfile|pylock[^/]*\.toml|\.python-version"),
        SuiteFile(r"requirements/[^/]+\.txt|[^/]*requirements[^/]*\.txt"),
        SuiteFile(r"(manage|runtests)\.py", holding="DJANGO_SETTINGS_MODULE"),
    )

    def loaded_by(self, path: str, text: str) -> Iterable[str]:
        """pytest's plugins; Django's settings, and the modules that those and its lists of URLs name."""
        text = without_comments(text)
        modules = [*values_set("pytest_plugins", text), *re.findall(_DJANGO_SETTINGS, text)]
        if not path.endswith(".py"):
            modules += options_given("-p|--ds", " ".join(re.findall(_PYTEST_OPTIONS, text)))
            modules += re.findall(r"""=\s*["']?([\w.]+)""", " ".join(re.findall(_PLUGIN_ENTRIES, text)))
        elif "urlpatterns" in text:
            modules += re.findall(r"""\binclude\(\(?\s*["']([\w.]+)""", text)
        elif "settings" in os.path.join(*path.split(os.sep)[-2:]):
            dotted = re.findall(r"""["'](\w+(?:\.\w+)+)["']""", text)
            modules += (re.sub(r"\.[A-Z]\w*\Z", "", each) for each in dotted)
            for app in values_set(r"\w*_APPS", text):
                modules += (f"{app.partition('.apps.')[0]}.{each}" for each in ("apps", "models", "admin"))
            yield from (f"./{each}" for each in re.findall(r"(?m)^from \.(\w+) import \*", text))
        yield from (each.replace(".", "/") for each in modules if not each.startswith("no:"))
