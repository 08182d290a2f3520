"""What a proof tells with no server: a file that would not parse or load, and a name that is declared twice."""

import pytest

from dsh_lsp import Location, Position, Range
from dsh_tool_lsp.jobs.reshaping.cycles import how_it_loads
from dsh_tool_lsp.meaning.proof.meanings import Meanings
from dsh_tool_lsp.meaning.proof.patched import Patched
from dsh_tool_lsp.states.change import Change
from tests.support.manuscripts import Draft, perform, verdict_on
from tests.support.stub import ENTRY, Stub
from tests.support.workspace import views_of

SERVER = ENTRY | {"extensionToLanguage": {".py": "python", ".ts": "typescript"}}
LAZY = "from __future__ import annotations\n"
FOR_TYPES = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from c import C\n"


async def fault_of(project, files, draft):
    async def work(job):
        return (await how_it_loads(job, draft.manuscript(job.files).change())).fault

    async with project.write(files).mounted(SERVER, [Stub()]) as ask:
        return await perform(ask.lsp, work)


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        ("def f(): return a.X\n", False),
        ("f = lambda: a.X\n", False),
        ("def f(n: 'a.X'): ...\n", False),
        ("class K:\n    def f(self): return a.X\n", False),
        ("def f():\n    def g(n=a.X): ...\n", False),
        ("def f(n=a.X): ...\n", True),
        ("def f(n: a.X): ...\n", True),
        ("@a.X\ndef f(): ...\n", True),
        ("class K(a.X): ...\n", True),
        ("class K:\n    n = a.X\n", True),
        ("class K:\n    def f(self, n=a.X): ...\n", True),
    ],
)
async def test_only_what_runs_at_load_fails_in_a_cycle(project, code, fails):
    draft = Draft(carried=[("a.py", code, "b.py")], replaced=[("a.py", "", "import b\n"), ("b.py", "", "import a\n")])
    fault = await fault_of(project, {"a.py": f"X = int\n{code}"}, draft)
    assert ("cycle" in fault and "if a.py is loaded first, then at a.py:" in fault) if fails else not fault


async def test_a_cycle_must_load_from_each_of_its_files(project):
    files = {"a.py": "X = 1\ndef f(): return X\nY = f()\n", "main.py": "import a\n"}
    replaced = [("a.py", "Y", "from b import f\nY"), ("b.py", "", "from a import X\n")]
    fault = await fault_of(project, files, Draft(carried=[("a.py", "def f(): return X\n", "b.py")], replaced=replaced))
    assert fault.startswith("if b.py is loaded first, then in what is written at a.py:")


async def test_a_file_that_failed_alone_before_it_moved_is_no_fault(project):
    files = {"a.py": "X = 1\nfrom b import Y\n", "b.py": "from a import X\nY = 2\n"}
    assert not await fault_of(project, files, Draft({"b.py": "sub/c.py"}, replaced=[("a.py", "b ", "sub.c ")]))


async def test_a_class_cannot_leave_a_base_that_imports_it(project):
    heir = "export class B extends A {}\n"
    replaced = [("a.ts", "", "import { B } from './b';\n"), ("b.ts", "", "import { A } from './a';\n")]
    files = {"a.ts": f"export class A {{ make() {{ return new B(); }} }}\n{heir}"}
    fault = await fault_of(project, files, Draft(carried=[("a.ts", heir, "b.ts")], replaced=replaced))
    assert "at a.ts:2:24, A is needed before it is defined, in a cycle" in fault


@pytest.mark.parametrize(
    ("old_head", "new_head", "fails"), [(LAZY, LAZY, False), (LAZY, "", True), ("", "", False)], ids=str
)
async def test_an_annotation_needs_its_import_unless_it_is_put_off(project, old_head, new_head, fails):
    code = "def f(c: C): ...\n"
    draft = Draft(carried=[("a.py", code, "b.py")], replaced=[("b.py", "", new_head + FOR_TYPES)])
    fault = await fault_of(project, {"a.py": old_head + FOR_TYPES + code, "c.py": "class C: ...\n"}, draft)
    assert fault.startswith("at a.py:5:10, C is imported only for type checkers") if fails else not fault


@pytest.mark.parametrize(
    ("replaced", "refusal"),
    [
        (("a.py", "2", "2"), "there is nothing to change: it moves already"),
        (("a.py", "2", "2 +* )"), "a.py:2:"),
        (("latin.py", "X", "Y"), "latin.py:1:1 would have to change"),
    ],
)
async def test_what_is_refused_though_the_server_be_silent(project, replaced, refusal):
    project.write({"a.py": "X = 1\nY = 2\n", "latin.py": b"X = '\xe9'\n"})
    async with project.mounted(SERVER, [Stub()]) as ask:
        verdict = await verdict_on(ask.lsp, Draft(replaced=[replaced]))
    assert verdict.startswith("refused: ")
    assert refusal in verdict


@pytest.mark.parametrize(("line", "source", "is_kept"), [(0, "a.c", True), (0, "a.cpp", True), (1, "a.cpp", False)])
async def test_a_prototype_means_what_its_definition_does(project, line, source, is_kept):
    def landing(name, line):
        return [Location((project / name).as_uri(), Range(Position(line, 4), Position(line, 5)))]

    project.write({"a.h": "int f(int);\nint f(char);\n", source: "int f(int x) { return x; }\n"})
    async with views_of(project) as view:
        files = view()
        name = files.document(str(project / source)).occurrences("f")[0]
        shift = Meanings(files, Patched(files, Change())).shift_of(name, landing("a.h", line), landing(source, 0))
    assert (shift is None) == is_kept
