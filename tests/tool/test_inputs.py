"""The tests of what no test imports: data, snapshots, and all that a runner loads. The server here resolves nothing."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.support.lacking import GIT
from tests.support.stub import ENTRY, Stub

CASES = tomllib.loads(Path(__file__).with_name("inputs.toml").read_text("utf-8"))
SERVED = ENTRY | {"extensionToLanguage": {".py": "python", ".js": "javascript", ".go": "go", ".rs": "rust"}}
TEST = "def test_it(): ...\n"


def listed(reply):
    return [" ".join(each) for each in re.findall(r"(?m)^(\S+):\d+:\d+: (\(.*?\))", reply.text)]


@pytest.mark.parametrize("name", CASES)
async def test_a_file_leads_to_its_tests_and_to_no_others(project, name):
    reached = CASES[name]["reached"]
    project.write(dict.fromkeys(reached, "\n") | CASES[name]["files"])
    async with project.mounted(SERVED, [Stub()]) as ask:
        replies = {path: await ask.call({"operation": "affectedTests", "file_path": path}) for path in reached}
    assert {path: sorted(listed(reply)) for path, reply in replies.items()} == {
        path: sorted(each) for path, each in reached.items()
    }
    assert [each.text for each in replies.values() if each.warnings or each.is_error] == []


async def changed(project, files, edits):
    """An edit of None deletes its file."""
    project.write(files).configure(SERVED)
    project.commit()
    for path, text in edits.items():
        (project / path).unlink() if text is None else project.write({path: text})
    async with project.mounted(plugins=[Stub()]) as ask:
        return await ask.call({"operation": "affectedTests"})


@GIT
async def test_changed_new_and_deleted_data_is_followed_though_no_checker_reads_it(project):
    names = {"a": "old.png", "b": "new.md", "c": "gone.csv", "d": "same.csv"}
    files = {f"test_{key}.py": f"def test_it(): open('{name}')\n" for key, name in names.items()}
    files |= {"old.png": "1", "gone.csv": "1", "same.csv": "1"}
    reply = await changed(project, files, {"old.png": "2", "new.md": "1", "gone.csv": None})
    assert sorted(listed(reply)) == [f"test_{key}.py (names {names[key]})" for key in "abc"]
    assert reply.warnings == []


@GIT
async def test_a_document_that_nothing_names_raises_no_alarm(project):
    reply = await changed(project, {"README.md": "1", "test_a.py": TEST}, {"README.md": "2", "LICENSE": "1"})
    assert reply.text == "No source file has changed."


@GIT
async def test_other_data_that_nothing_names_is_not_known(project):
    reply = await changed(project, {"test_a.py": TEST}, {"README.md": "2", "rates.csv": "1", "tests/in/a.md": "1"})
    assert reply.warnings == ["it is not known which tests depend on rates.csv, tests/in/a.md"]


@GIT
async def test_a_whole_suite_is_said_once(project):
    files = {f"tests/test_{number}.py": TEST for number in range(30)} | {"tests/conftest.py": "", "test_apart.py": TEST}
    reply = await changed(project, files, {"tests/conftest.py": None})
    assert len(listed(reply)) == 3
    assert "every test in tests/ runs with tests/conftest.py" in reply.notes
    assert reply.notes[0].startswith("showing 1-3 of 30 ")


@GIT
async def test_a_deleted_file_is_not_sought_by_the_names_of_its_members_or_tests(project):
    files = {
        "cart.py": "class Cart:\n    def __init__(self): ...\n",
        "test_gone.py": TEST,
        "test_cart.py": "def test_cart(): Cart()\n",
        "test_other.py": "class Other:\n    def __init__(self): super().__init__()\n" + TEST,
    }
    reply = await changed(project, files, {"cart.py": None, "test_gone.py": None})
    assert listed(reply) == ["test_cart.py (may call Cart)"]


@GIT
async def test_a_changed_file_that_makes_its_tests_as_it_runs_is_said_to_be_changed(project):
    reply = await changed(project, {"a.test.js": "cases(1);"}, {"a.test.js": "cases(2);"})
    assert listed(reply) == ["a.test.js (changed)"]


@GIT
async def test_what_prepares_tests_is_not_shown_as_one(project):
    text = "import cart\nclass A:\n    def test_a(self): ...\nclass B:\n    def setUp(self): cart.fill()\n"
    files = {
        "cart.py": "def fill(): ...\n",
        "test_cart.py": text + "    def test_b(self): ...\n",
        "p/p.go": "package p\n",
        "p/p_test.go": "package p\nfunc TestMain(m *testing.M) {}\nfunc TestP(t *testing.T) {}\n",
    }
    reply = await changed(project, files, {"cart.py": "def fill(): 1\n", "p/p.go": "package p\nvar x = 1\n"})
    assert sorted(re.findall(r"\) (?:def|func) (\w+)", reply.text)) == ["TestP", "test_b"]


@GIT
@pytest.mark.parametrize("edit", [None, "def fill(): 1\n"])
async def test_a_namesake_in_a_test_that_never_loads_the_code_is_no_call(project, edit):
    files = {
        "cart.py": "def fill(): ...\n",
        "test_cart.py": "import cart\ndef test_cart(): cart.fill()\n",
        "test_tank.py": "def test_tank(tank): tank.fill()\n",
    }
    assert listed(await changed(project, files, {"cart.py": edit})) == ["test_cart.py (may call fill)"]


@GIT
async def test_a_script_beside_files_that_are_named_as_tests_is_not_run(project):
    files = dict.fromkeys(["test/cart-test.js", "test/make-suite.js", "old/test/cart.js"], "require('../cart');")
    files |= {"cart.js": "1;", "old/cart.js": "1;"}
    reply = await changed(project, files, {"cart.js": "2;", "old/cart.js": "2;"})
    assert sorted(each.split()[0] for each in listed(reply)) == ["old/test/cart.js", "test/cart-test.js"]


@GIT
async def test_a_crate_does_not_use_its_integration_tests(project):
    files = {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/lib.rs": "use std::env;\n// The setup is simple.\n#[test]\nfn unit() {}\n",
        "tests/it/main.rs": "mod env;\n#[test]\nfn whole() {}\n",
        "tests/it/env.rs": "pub fn setup() {}\n",
    }
    reply = await changed(project, files, {"tests/it/env.rs": None})
    assert [each.split()[0] for each in listed(reply)] == ["tests/it/main.rs"]


@GIT
async def test_a_route_does_not_name_the_package_that_serves_it(project):
    files = {
        "urls.py": "urlpatterns = [path('shop/', view), redirect('/shop/')]\n",
        "shop/__init__.py": "",
        "shop/rates.csv": "1",
        "test_urls.py": "import urls\n" + TEST,
    }
    reply = await changed(project, files, {"shop/rates.csv": "2"})
    assert listed(reply) == []
    assert reply.warnings == ["it is not known which tests depend on shop/rates.csv"]


@GIT
async def test_a_word_in_a_string_loads_no_go_file(project):
    files = {
        "go.mod": "module shop\n",
        "hello/hello.go": "package main\n",
        "log/log_test.go": 'package log\nfunc TestLog(t *testing.T) { t.Log("hello") }\n',
    }
    assert listed(await changed(project, files, {"hello/hello.go": "package main\nvar x = 1\n"})) == []
