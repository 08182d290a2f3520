"""The order of test files. The server here resolves nothing, so each call is only possible."""

import re

import pytest

from tests.support.lacking import GIT
from tests.support.stub import ENTRY, Stub

SOURCE = "class Ledger:\n    def refund_fee(self):\n        return self.currency\n"
IMPORTS = "import books\ndef test_it(it): ...\n"
CALLS = "import books\ndef test_it(it): it.refund_fee()\n"


async def order(project, files):
    project.write({"books.py": SOURCE} | files)
    async with project.mounted(ENTRY | {"extensionToLanguage": {".py": "python"}}, [Stub()]) as ask:
        reply = await ask.call({"operation": "affectedTests", "file_path": "books.py"})
    return re.findall(r"(?m)^(\S+):\d+:\d+: ", reply.text)


@pytest.mark.parametrize("name", ["test_books.py", "test_ledger.py", "test_refunds.py"])
async def test_a_file_that_is_named_like_the_code_comes_first(project, name):
    assert await order(project, {"test_a.py": IMPORTS, name: IMPORTS}) == [name, "test_a.py"]


@pytest.mark.parametrize("word", ["FEES", "myLedger", "currency"])
async def test_a_file_that_shares_a_word_with_the_code_comes_first(project, word):
    files = {"test_a.py": IMPORTS, "test_z.py": f"{IMPORTS}# {word}\n"}
    assert await order(project, files) == ["test_z.py", "test_a.py"]


async def test_a_word_that_few_files_write_counts_for_more(project):
    files = {f"test_{each}.py": f"{IMPORTS}# fee\n" for each in "abc"} | {"test_z.py": f"{IMPORTS}# refund\n"}
    assert (await order(project, files))[0] == "test_z.py"


async def test_a_call_counts_for_more_than_a_name_and_the_same_words(project):
    files = {"test_books.py": f"{IMPORTS}# refund fee\n", "test_z.py": CALLS}
    assert await order(project, files) == ["test_z.py", "test_books.py"]


@GIT
async def test_the_languages_take_turns(project):
    files = {f"test_{each}.py": IMPORTS for each in "ab"} | {"books.py": SOURCE, "till.js": "export let a;\n"}
    files |= {f"{each}.test.js": "import './till.js';\ntest('it', () => {});\n" for each in "ab"}
    project.write(files).configure(ENTRY | {"extensionToLanguage": {".py": "python", ".js": "javascript"}})
    project.commit()
    project.write({"books.py": f"{SOURCE}rate = 1\n", "till.js": "export let a = 1;\n"})
    async with project.mounted(plugins=[Stub()]) as ask:
        reply = await ask.call({"operation": "affectedTests"})
    listed = re.findall(r"(?m)^(\S+):\d+:\d+: ", reply.text)
    assert [sorted(listed[:2]), sorted(listed[2:])] == [["a.test.js", "test_a.py"], ["b.test.js", "test_b.py"]]
