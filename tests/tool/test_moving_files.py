"""The move of a file or a folder, with no server: the cases of moves.toml, and what is refused."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.support.lacking import GIT
from tests.support.stub import ENTRY, Stub

pytestmark = GIT
CASES = tomllib.loads(Path(__file__).with_name("moves.toml").read_text("utf-8"))
UNPROVED = ("not proved", "possible use")


async def moved(project, source, to, **more):
    async with project.mounted(ENTRY, plugins=[Stub()]) as ask:
        return await ask.call({"operation": "planMove", "file_path": source, "to": to, **more})


def texts_once_applied(project, answer):
    assert not answer.is_error, answer.text
    project.git("apply", re.search(r"apply --\S+ --\S+ ['\"]?(.+?a\.patch)", answer.text)[1])
    paths = (each for each in project.root.rglob("*") if each.is_file())
    names = (each.relative_to(project.root).as_posix() for each in paths)
    return {name: project.read(name) for name in names if not name.startswith((".git/", ".dsh/"))}


def expected(case):
    """A file that is `after` and was not there before has come from the one that is asked about."""
    files, arrived = case["files"], {new: case["files"][old] for old, new in case.get("moved", {}).items()}
    gone = {*case.get("moved", {}), case["move"][0]}
    return {name: text for name, text in files.items() if name not in gone} | arrived | case.get("after", {})


@pytest.mark.parametrize("name", CASES)
async def test_all_that_names_a_file_follows(project, name):
    case = CASES[name]
    project.write(case["files"]).commit()
    answer = await moved(project, *case["move"], possible=case.get("takes_possible", False), also=case.get("also", []))
    assert texts_once_applied(project, answer) == expected(case)
    assert [each.rpartition(":")[0] for each in answer.possible] == case.get("possible", [])
    warnings = [each for each in answer.warnings if not any(words in each for words in UNPROVED)]
    assert len(warnings) == len(case.get("warns", [])), answer.text
    assert all(re.search(each, "\n".join(warnings)) for each in case.get("warns", [])), answer.text
    assert case.get("notes", "") in "\n".join(answer.notes)


@pytest.mark.parametrize(
    "name", ["python-items-leave-their-statement", "rust-an-item-leaves-its-list", "php-a-class-changes-its-namespace"]
)
async def test_files_as_windows_saves_them_follow_alike(project, name):
    def saved(files):
        return {name: text and "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}

    case = CASES[name]
    project.write(saved(case["files"])).commit()
    assert texts_once_applied(project, await moved(project, *case["move"])) == saved(expected(case))


async def test_an_importer_that_is_not_utf8_is_listed_and_left(project):
    project.write({"cart.py": "", "a.py": "import cart  # é\n".encode("latin-1")}).commit()
    assert (await moved(project, "cart.py", "basket.py")).possible == ["a.py:1:8"]


REFUSING = {
    ".gitignore": "made.py\n",
    "made.py": "",
    "shop/__init__.py": "",
    "shop/cart.py": "",
    "shop/tax.py": "",
    "shop/till/__init__.py": "",
    "web/a.ts": "",
    "web/b/index.ts": "",
    "A.kt": "",
    "go.mod": "module example.org/m\n",
    "main.go": 'package main\n\nimport "example.org/m/lib"\n\nvar _ = lib.A\n',
    "lib/a.go": "package lib\n\nconst A = 1\n",
    "Cargo.toml": "[package]\nname = 'm'\n",
    "src/lib.rs": "#[macro_use]\nmod a;\nmod b;\n",
    "src/a.rs": "",
    "src/b.rs": "",
    "src/c.rs": "",
    "java/p/A.java": "package p;\nclass A {}\n",
    "java/p/B.java": "package p;\nclass B extends A {}\n",
    "lib/b.go": "package lib\n\n//go:embed b.txt\nvar b string\n",
    "lib/b.txt": "",
    "a.c": "",
}
REFUSALS = [
    ("shop/none.py", "a.py", "does not exist"),
    ("made.py", "a.py", "ignored by git"),
    (".", "a", "the workspace itself"),
    ("shop/cart.py", "shop", "is there already"),
    ("shop/cart.py", "shop/tax.py", "exists already"),
    ("shop/cart.py", "shop/tax.py/a.py", "is a file"),
    ("shop/cart.py", "../cart.py", "outside the workspace"),
    ("shop/cart.py", ".git/", "git's own folder"),
    ("shop", "shop/inner", "into itself"),
    ("shop/cart.py", "shop/cart.ts", "not of the language"),
    ("shop/cart.py", "shop/core", "end a folder's name with /"),
    ("shop/cart.py", "shop/my-cart.py", "no valid name for a module"),
    ("shop/cart.py", "shop/class/", "no valid name for a package"),
    ("shop/cart.py", "shop/till.py", "a module or a package already"),
    ("shop/cart.py", "shop/tax/", "would hide shop/tax.py"),
    ("shop/cart.py", "json.py", "standard library"),
    ("shop/__init__.py", "shop/all.py", "move the folder shop"),
    ("web/a.ts", "web/a.js", "would be JavaScript"),
    ("web/a.ts", "web/b.ts", "could not tell web/b.ts from web/b/index.ts"),
    ("A.kt", "B.kt", "how kotlin names a file"),
    ("lib/a.go", "lib/a_linux.go", "other builds"),
    ("lib", "other/internal/lib", "is internal"),
    ("lib/a.go", "a.go", "would import itself"),
    ("lib/b.txt", "texts/", "embeds only what lies below it"),
    ("src/lib.rs", "src/d/", "root of a crate"),
    ("src/a.rs", "src/d/", "attributes of its mod line"),
    ("src/b.rs", "src/fn.rs", "no valid name for a module"),
    ("src/c.rs", "src/d.rs", "no plain line `mod c;`"),
    ("java/p/A.java", "java/q/", "A is not public"),
    ("a.c", "a.cpp", "keeps the language"),
]


async def test_what_cannot_be_done_whole_is_refused(project):
    project.write(REFUSING).commit()
    async with project.mounted(ENTRY, plugins=[Stub()]) as ask:
        for source, to, cause in REFUSALS:
            answer = await ask.call({"operation": "planMove", "file_path": source, "to": to})
            assert answer.text.startswith("LSP_INVALID_ARGUMENT"), (source, to, answer.text)
            assert cause in answer.text
