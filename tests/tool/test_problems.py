"""Which files a change can affect, which problems are older, and a check that runs out of time."""

import pytest

from dsh_lsp import Locations, Problem, Problems
from dsh_lsp.model.checking import Check, Checked
from dsh_tool_lsp.problems.ages import older_ones
from tests.support import lacking
from tests.support.stub import ENTRY, Stub, at


class Checking(Stub):
    """It finds no problem, and reaches only `most` files in a request."""

    requests = (Check,)

    def __init__(self, most=1000):
        super().__init__()
        self.most, self.checked = most, []
        del self.answer

    async def query(self, query):
        return Locations()

    async def answer(self, request, context):
        reached = request.sources[: self.most]
        self.checked += [source.path.relative_to(request.workspace).as_posix() for source in reached]
        return Checked([Problems()] * len(reached) + [None] * (len(request.sources) - len(reached)))


JAVA = {
    "Base.java": "class Base { int size; int total() { return 1; } }",
    "Heir.java": "class Heir extends Base {}",
    "Maker.java": "class Maker { Base make() { return null; } }",
    "Far.java": "class Far { int n = new Maker().make().size; }",
    "Caller.java": "class Caller { int n = new Maker().make().total(); }",
    "Apart.java": "class Apart {}",
}
CPP = {
    "a.h": "int total();\n",
    "b.h": '#include "a.h"\n',
    "caller.cc": '#include "b.h"\nint n = total();\n',
    "idle.cc": '#include "b.h"\n',
    "apart.cc": "",
}
# The first file is edited. Each case gives its old and new words, and the files that need no check.
AFFECTED = {
    "python": (
        {"p/a.py": "x = 1", "p/b.py": "from . import a", "c.py": "import p.b", "d.py": "import q.a", "q/a.py": ""},
        ("1", "''"),
        {"d.py", "q/a.py"},
    ),
    "typescript": (
        {
            "ui/a.ts": "export const x = 1",
            "ui/index.ts": "export * from './a.js'",
            "b.ts": "import '@/ui'",
            "c.ts": "import '@shop/widgets'",
            "d.ts": "import './b/a'",
        },
        ("1", "''"),
        {"d.ts"},
    ),
    "a global script": ({"a.ts": "const x = 1", "b.ts": "export {}"}, ("1", "''"), set()),
    "go": (
        {
            "a/a.go": "package a\nvar X = 1",
            "a/b.go": "package a",
            "b/b.go": 'package b\nimport (\n\t// (why)\n\tq "m/a"\n)',
            "c/c.go": 'package c\nimport "m/b"',
            "d/d.go": 'package d\nimport "fmt"',
        },
        ("1", '""'),
        {"d/d.go"},
    ),
    "a java field": (JAVA, ("int size", "long size"), {"Apart.java"}),
    "a java method": (JAVA, ("int total", "long total"), {"Apart.java", "Far.java", "Maker.java"}),
    "a function of c++": (CPP, ("total()", "total(int)"), {"apart.cc", "idle.cc", "b.h"}),
    "one that a macro lends": (CPP | {"b.h": '#include "a.h"\n#define SUM total()\n'}, ("()", "(int)"), {"apart.cc"}),
    "one that is made private": (
        {"a.h": "class A { public: int total(); private: int n; };", "b.cc": '#include "a.h"\nint n = a.total();'},
        ("int total(); private:", "private: int total();"),
        set(),
    ),
    "one that leaves a renamed class abstract": (
        {
            "a.h": "struct A { virtual int total() = 0; };",
            "b.h": '#include "a.h"\nstruct B : A { int total(); };\nusing Thing = B;',
            "c.cc": '#include "b.h"\nThing thing;',
        },
        ("total()", "total(int)"),
        set(),
    ),
    "a header that a flag includes": (
        {"all.h": "struct Cart { int n; };", "a.cc": "Cart cart;", "apart.cc": ""},
        ("int n", "long m"),
        {"apart.cc"},
    ),
    "an alias of another name": (
        {
            "lib/storage.ts": "export const x = 1",
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/db": ["./lib/storage.ts"]}}}',
            "b.ts": "import * as db from '@/db'",
            "c.ts": "import '@/other'",
        },
        ("1", "''"),
        {"c.ts", "tsconfig.json"},
    ),
    "a global that is declared by way of it": (
        {
            "a.ts": "export type Id = number",
            "env.d.ts": "import { Id } from './a'\ndeclare global { const CURRENT: Id }",
            "c.ts": "export const n = CURRENT",
        },
        ("number", "string"),
        set(),
    ),
    "a constant of php": ({"a.php": "<?php define('MOST', 1);", "b.php": "<?php echo MOST;"}, ("MOST", "MAX"), set()),
    "a module of java": ({"module-info.java": "module m { requires n; }", "A.java": ""}, ("requires n;", ""), set()),
    "a macro": (CPP, ("int total();", "#define n 1\nint total();"), {"apart.cc"}),
}


def entry_for(files):
    sources = [name for name in files if not name.endswith(".json")]
    return ENTRY | {"extensionToLanguage": {"." + name.rpartition(".")[2]: "other" for name in sources}}


@lacking.GIT
@pytest.mark.parametrize("case", AFFECTED)
async def test_every_file_that_a_change_can_affect_is_checked(project, case):
    files, (old, new), spared = AFFECTED[case]
    first, stub = next(iter(files)), Checking()
    project.write(files).commit()
    async with project.write({first: files[first].replace(old, new)}).mounted(entry_for(files), [stub]) as ask:
        reply = await ask.call({"operation": "diagnostics"})
    assert (stub.checked[0], set(stub.checked)) == (first, set(files) - spared)
    assert reply.text.startswith("No new problems.\n")


@lacking.GIT
async def test_what_was_not_checked_is_counted_and_asking_again_goes_on(project):
    files = {"a.py": "x = 1"} | {f"m{number}.py": "import a" for number in range(4)}
    project.write(files).commit()
    async with project.write({"a.py": "x = 2"}).mounted(entry_for(files), [stub := Checking(2)]) as ask:
        first, second, third = [await ask.call({"operation": "diagnostics"}) for _ in range(3)]
        assert sorted(stub.checked) == sorted(files)
        await ask.call({"operation": "diagnostics"})
        project.write({"a.py": "x = 3"})
        await ask.call({"operation": "diagnostics"})
    assert ("No new problems" in first.text, first.warnings[0][:28]) == (False, "not checked in time: 3 files")
    assert second.warnings == ["not checked in time: 1 file (m3.py); call again to go on"]
    assert (third.text.split("\n")[0], third.warnings) == ("No new problems.", [])
    assert stub.checked[5:] == ["a.py", "m0.py"] * 2  # a new check begins anew, and so does one after an edit


@pytest.mark.parametrize(
    ("before", "now", "older"),
    [
        ("a\nbad", "\n\na\nbad", [3]),
        ("bad\na\nb", "a\nb\n  bad", [2]),
        ("a\nbad(1)\nb", "a\nbad(2)\nb", [1]),
        ("a\nb\nbad", "bad\na\nb\nbad", [3]),
        ("bad(1)\na\nb", "fine\na\nb\nbad(2)", []),
    ],
    ids=["shifted", "moved", "rewritten", "one more of the kind", "one mended and one made"],
)
def test_an_older_problem_excuses_only_itself(before, now, older):
    def problems(text):
        return [Problem(at("x:", n, 1), "error", "no") for n, line in enumerate(text.split("\n"), 1) if "bad" in line]

    found = older_ones(problems(now), now, problems(before), before)
    assert [problems(now)[index].location.range.start.line for index in found] == older
