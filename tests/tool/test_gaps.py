"""Whatever a call cannot read, ask or finish, no place vanishes from its answer in silence."""

import asyncio
import itertools
import os
import re

import pytest

from dsh_lsp import ErrorCode, Locations, LspError, Operation
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from tests.support import lacking
from tests.support.stub import ENTRY, CapableStub, Stub, at

PYTHON = ENTRY | {"extensionToLanguage": {".py": "python"}}
FILES = {
    "top.py": "class Top:\n    def go(self): ...\ndef send(): ...\n",
    "mid.py": "from top import Top\nclass Mid(Top): ...\n",
    "leaf.py": "from mid import Mid as Parent\nclass Leaf(Parent):\n    def go(self): ...\n",
    "apart.py": "class Apart:\n    def go(self): ...\n",
    "use.py": "from top import send as post\ndef run(thing):\n    thing.go()\n    post()\n",
    "test_use.py": "from use import run\ndef test_run():\n    run(0)\n",
}
DECLARED = {
    "Top": ("top.py", 1, 7),
    "Mid": ("mid.py", 2, 7),
    "Parent": ("mid.py", 2, 7),
    "Leaf": ("leaf.py", 2, 7),
    "send": ("top.py", 3, 5),
    "post": ("top.py", 3, 5),
    "run": ("use.py", 2, 5),
    "top": ("top.py", 1, 1),
}
# Each call, and a line that its answer has when nothing fails.
CALLS = [
    ({"operation": "findReferences", "symbol": "Top.go"}, "leaf.py:3"),
    ({"operation": "findReferences", "symbol": "Leaf.go"}, "top.py:2"),
    ({"operation": "findReferences", "symbol": "send"}, "use.py:4"),
    ({"operation": "incomingCalls", "symbol": "Top.go"}, "use.py:3"),
    ({"operation": "goToImplementation", "symbol": "Top.go"}, "leaf.py:3"),
    ({"operation": "goToImplementation", "file_path": "top.py", "line": 1, "symbol": "Top"}, "leaf.py:2"),
    ({"operation": "typeHierarchy", "symbol": "Top"}, "leaf.py:2"),
    ({"operation": "typeHierarchy", "symbol": "Leaf.go"}, "top.py:2"),
    ({"operation": "workspaceSymbol", "symbol": "go"}, "apart.py:2"),
    ({"operation": "goToDefinition", "symbol": "Leaf"}, "leaf.py:2"),
    ({"operation": "findReferences", "file_path": "top.py"}, "mid.py:1"),
    ({"operation": "documentSymbol", "file_path": "."}, "leaf.py:2"),
    ({"operation": "incomingCalls", "symbol": "send", "depth": 2}, "test_use.py:3"),
    ({"operation": "outgoingCalls", "symbol": "run"}, "top.py:3"),
    ({"operation": "outgoingCalls", "symbol": "test_run", "to": "send"}, "use.py:4"),
    ({"operation": "affectedTests", "symbol": "send"}, "test_use.py:2"),
    ({"operation": "findUnused"}, "apart.py:1"),
    ({"operation": "planRename", "symbol": "Top.go", "new_name": "walk"}, "leaf.py:3"),
    ({"operation": "planRename", "symbol": "send", "new_name": "mail"}, "use.py:1"),
]


def host(project, failing=lambda: None, kind=Stub):
    """It resolves classes and functions, and links nothing but a declaration to itself."""

    def answer(query):
        if code := failing():
            raise LspError(code, "no")
        line = query.source.text.split("\n")[query.position.line]
        word = next(each for each in re.finditer(r"\w+", line) if each.end() >= query.position.character)
        if query.operation is Operation.IMPLEMENTATION:
            return Locations()
        if word[0] in DECLARED:
            name, *position = DECLARED[word[0]]
            return Locations([at(project / name, *position)])
        return Locations([at(query.source.path, query.position.line + 1, word.start() + 1)] if "def " in line else [])

    return kind(answer)


def assert_nothing_vanished(reply, whole):
    """A possible use is listed in place of a sure one. A possible call stands for all that it leads to."""
    doubts = [each for each in reply.warnings if each not in whole.warnings]
    if whole.data["operation"] != "outgoingCalls":
        doubts = [each for each in doubts if not each.startswith("check the ") or each.endswith("not followed")]
    assert reply.is_error or doubts or whole.lines <= reply.lines, reply.text
    assert not re.search(
        r"^No (results|way was found|unused declarations)\.|is not declared|is declared in", reply.text
    ), reply.text
    if reply.data.get("operation") == "findUnused":  # to list more is the fault there
        assert reply.lines <= whole.lines, reply.text


class Answered:
    """The lines that a patch changes count as listed."""

    def __init__(self, result):
        self.text, self.is_error, self.data = result.text, result.is_error, result.data
        self.warnings = self.data.get("warnings", [])
        rows = [*self.data.get("locations", ()), *self.data.get("possible", ())]
        self.lines = {f"{row['path']}:{row['line']}" for row in rows}
        for name, body in re.findall(r"(?ms)^--- a/(\S+)\n.*?@@\n(.*?)(?=^diff |\Z)", self.data.get("patch", "")):
            old = (row for row in body.splitlines() if not row.startswith("+"))
            self.lines |= {f"{name}:{number}" for number, row in enumerate(old, 1) if row.startswith("-")}


@pytest.fixture
def answered(project, monkeypatch, tmp_path):
    """Each answer is that of a new process with no saved facts."""
    project.write(FILES)
    numbers = itertools.count()

    async def answer(arguments, **faults):
        monkeypatch.setenv("DSH_LSP_CACHE_DIR", str(tmp_path / f"cache{next(numbers)}"))
        async with project.mounted(PYTHON, [host(project, **faults)]) as ask:
            return Answered(await ask.tool.call(arguments))

    return answer


@pytest.mark.parametrize(("arguments", "line"), CALLS)
async def test_any_file_is_unreadable(answered, make_unreadable, arguments, line):
    whole = await answered(arguments)
    assert line in whole.lines, whole.text
    for name in FILES:
        make_unreadable(name)
        assert_nothing_vanished(await answered(arguments), whole)


@pytest.mark.parametrize("kind", [Stub, CapableStub])
@pytest.mark.parametrize("code", [ErrorCode.SERVER_FAILED, ErrorCode.TIMEOUT])
@pytest.mark.parametrize(("arguments", "line"), CALLS)
async def test_any_request_fails(answered, arguments, line, code, kind):
    requests = itertools.count()
    whole = await answered(arguments, failing=lambda: None if next(requests) >= 0 else code, kind=kind)
    assert line in whole.lines, whole.text
    for number in range(next(requests)):
        codes = itertools.chain([None] * number, [code], itertools.repeat(None))
        assert_nothing_vanished(await answered(arguments, failing=codes.__next__, kind=kind), whole)


@pytest.mark.parametrize(("arguments", "line"), CALLS)
async def test_the_time_runs_out_at_any_step(answered, monkeypatch, arguments, line):
    looks = itertools.count()
    monkeypatch.setattr(Budget, "is_spent", property(lambda _: next(looks) < 0))
    whole = await answered(arguments)
    assert line in whole.lines, whole.text
    for number in range(next(looks)):
        spent = itertools.chain([False] * number, itertools.repeat(True))
        monkeypatch.setattr(Budget, "is_spent", property(lambda _, spent=spent: next(spent)))
        assert_nothing_vanished(await answered(arguments), whole)


async def test_a_server_that_fails_to_list_implementations_is_warned_of(project):
    def answer(query):
        if query.operation is Operation.IMPLEMENTATION:
            raise LspError(ErrorCode.SERVER_FAILED, "it broke")
        return host(project).answer(query)

    async with project.write(FILES).mounted(PYTHON, [Stub(answer)]) as ask:
        reply = await ask("goToImplementation", "apart.py:1:Apart")
    assert ("No results." in reply.text, "it broke" in reply.warnings[0]) == (False, True)


@lacking.GIT
async def test_what_a_sparse_checkout_leaves_out_is_a_gap(project):
    project.write({"here/a.py": "def send(): ...\n", "away/b.py": "send()\n", "away/c.png": ""}).commit()
    project.git("sparse-checkout", "set", "here")
    async with project.mounted(PYTHON, [Stub(Locations([at(project / "here/a.py", 1, 5)]))]) as ask:
        [warning] = (await ask.references("here/a.py:1:5")).warnings
        assert (await ask.references("here/a.py:1:5", within=["here"])).warnings == []
    assert re.search("leaves out 1 source file.*away/b.py", warning)


async def test_a_file_that_is_too_large_to_parse_is_a_gap(answered, project):
    project.write({"huge.py": "from top import Top\nclass Huge(Top): ...\n" + "#" * (3 << 20)})
    reply = await answered({"operation": "typeHierarchy", "symbol": "Top"})
    assert "huge.py (it is too large to be parsed)" in " ".join(reply.warnings)


async def test_a_folder_that_cannot_be_listed_is_a_gap(answered, project, monkeypatch):
    project.write({"shut/more.py": "send()\n"})
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("shut"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    reply = await answered({"operation": "findReferences", "symbol": "send"})
    assert "shut (Permission denied)" in " ".join(reply.warnings)


@lacking.GIT
async def test_that_git_cannot_list_the_files_is_a_gap(answered, project):
    project.commit()
    project.write({".git/index": "damaged"})
    reply = await answered({"operation": "findReferences", "symbol": "send"})
    assert ("use.py:4" in reply.lines, "a tracked file that is also ignored" in reply.text) == (True, True)


async def test_a_search_of_the_text_that_outlasts_the_call_is_a_gap(project, monkeypatch):
    monkeypatch.setattr(Index, "places", lambda *_: asyncio.Event().wait())
    async with project.write(FILES).mounted(PYTHON, [host(project)], timeoutMs=4000) as ask:
        reply = await ask.references("top.py:3:send")
    assert "not every file was searched in time" in " ".join(reply.warnings)


async def test_a_bundle_is_a_gap_only_where_nothing_else_was_found(project):
    project.write({"all.min.js": "function total(){}function sum(){}", "a.js": "function sum() {}\n"})
    async with project.mounted(ENTRY | {"extensionToLanguage": {".js": "javascript"}}, [Stub()]) as ask:
        total, other = [await ask.call({"operation": "workspaceSymbol", "symbol": name}) for name in ("total", "sum")]
    assert ("all.min.js (it is minified or bundled)" in total.warnings[0], other.sure) == (True, ["a.js:1:10"])


async def test_an_import_that_writes_no_word_of_a_file_is_found(project):
    project.write({"shop/index.js": "export default 1;\n", "shop/cart/a.js": 'import one from "..";\n'})
    async with project.mounted(ENTRY | {"extensionToLanguage": {".js": "javascript"}}, [Stub()]) as ask:
        assert (await ask.call({"operation": "findReferences", "file_path": "shop/index.js"})).lines == {
            "shop/cart/a.js:1"
        }


async def test_derived_callees_say_why_the_server_was_not_asked(answered):
    reply = await answered({"operation": "outgoingCalls", "symbol": "run"})
    assert re.search("derived from the calls that are written, as .* does not offer outgoingCalls", reply.text)
