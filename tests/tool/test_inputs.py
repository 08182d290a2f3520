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
