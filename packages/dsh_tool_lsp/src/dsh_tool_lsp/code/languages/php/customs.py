"""PHP: its names, its entry points and its tests."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile, values_set
from dsh_tool_lsp.code.languages.values import Sort


class PhpNewNames(NewNames):
    reserved = (
        "abstract and array as break callable case catch class clone const continue declare default do echo else "
        "elseif empty enum eval exit extends final finally fn for foreach function global goto if implements "
        "include instanceof insteadof interface isset list match namespace new or print private protected public "
        "readonly require return static switch throw trait try unset use var while xor yield "
    )
    members_may_be_reserved = True
    functions_stand_apart = True
    special_members = r"__\w+"

    def moves(self, sight: Sight, name: str, files: Collection[str]) -> Mapping[str, str]:
        """An autoloader finds a class of a namespace by its file's name."""
        declaration = sight.declaration
        path, has_a_namespace = Path(declaration.path), re.search(r"\bnamespace\s", sight.text)
        is_loaded = declaration.sort is Sort.TYPE and path.stem == declaration.name and has_a_namespace
        return {declaration.path: str(path.with_stem(name))} if is_loaded else {}


class PhpExposure(Exposure):
    protocols = r"(get|set|is|has)[A-Z]\w*"
    plain_takers = r"print_r|var_dump|count|isset|empty|is_\w+|in_array|array_\w+|get_class|assert\w*|\w*Exception"
    data_takers = r"json_encode|serialize|get_object_vars"
    plain_bases = r"\w*(Exception|Error)"
    dispatch_in_class = r"(->|::)\{?\$\w+\}?\(|\[\s*\$this\s*,\s*\$"
    dispatch_in_function = r"\b(compact|extract|get_defined_vars)\(|\$\$"
    dispatch_in_file = r"(?<![>:\w])\$\w+\(|call_user_func\w*\(\s*\$"

    def is_plain_value(self, sight: Sight) -> bool:
        """A file that includes this one sees its variables, and so may a template."""
        return "plain" in sight.head.modifiers


class PhpTesting(Testing):
    files = r"Test\.php$"
    preparing = r"setUp\w*|tearDown\w*"
    functions = rf"test\w*|{preparing}"
    marks = r"@test\b|#\[Test\b"
    calls = r"(?m)^((?:it|test))\("
    shared_files = (SuiteFile(r"Pest\.php"),)
    settings = (SuiteFile(r"phpunit(\.dist)?\.xml(\.dist)?|composer\.(json|lock)"),)

    def loaded_by(self, path: str, text: str) -> Iterable[str]:
        """PHPUnit's bootstrap, and the files that Composer's autoloader always includes."""
        return values_set("files" if path.endswith(".json") else "bootstrap", text)
