"""What a new order of parameters makes of one file, in which each `f` is the function. No server is asked."""

import shlex

import pytest

from dsh_lsp import LspError
from dsh_tool_lsp.code.source.invocations import invocation_of
from dsh_tool_lsp.code.source.signatures import parameter_lists_at
from dsh_tool_lsp.jobs.signature.calls import CallRewriter, NewCall
from dsh_tool_lsp.jobs.signature.draft import manuscript_of, refits_of
from dsh_tool_lsp.jobs.signature.effects import may_do_otherwise
from dsh_tool_lsp.jobs.signature.order import order_asked_for
from tests.support.workspace import views_of

# The file, the list with its values after `--`, and the text before and after.
CHANGES = {
    "comments travel with their items": (
        "a.py",
        "c b a",
        "def f(\n    a,  # é\n    # of b\n    b,\n    c,\n): ...\nf(  # all\n    1,\n    2,\n    3  # three\n)",
        "def f(\n    c,\n    # of b\n    b,\n    a,  # é\n): ...\nf(  # all\n    3,  # three\n    2,\n    1\n)",
    ),
    "a comment on a whole line stays": (
        "a.py",
        "b a",
        "def f(a, b): ...\nf(\n    1, 2  # noqa\n)\n",
        "def f(b, a): ...\nf(\n    2, 1  # noqa\n)\n",
    ),
    "a comment that comes last does not swallow the bracket": (
        "a.go",
        "b a",
        "package p\nfunc f(a int, b int) {}\nfunc g() {\n\tf(1, // one\n\t\t2)\n}\n",
        "package p\nfunc f(b int, a int) {}\nfunc g() {\n\tf(2,\n\t\t1, // one\n\t)\n}\n",
    ),
    "one to a line stays so": (
        "a.ts",
        "a 'n: number' -- n=0",
        "function f(\n\ta: number,\n\tb: number,\n) {}\nf(\n\t/* a */ 1,\n\t2, // b\n);\n",
        "function f(\n\ta: number,\n\tn: number,\n) {}\nf(\n\t/* a */ 1,\n\t0,\n);\n",
    ),
    "a call in a call": (
        "a.py",
        "b a",
        "def f(a, b): ...\nf(f(1, 2), f(3, 4))",
        "def f(b, a): ...\nf(f(4, 3), f(2, 1))",
    ),
    "a call in a dropped argument": ("a.py", "a", "def f(a, b): ...\nf(1, f(3, 4))", "def f(a): ...\nf(1)"),
    "keywords stay, and what follows one gets its own": (
        "a.py",
        "b a 'n: int' -- n=0",
        "def f(a, b): ...\nf(1, b=2)\nf(b=2, a=1)\n",
        "def f(b, a, n: int): ...\nf(a=1, b=2, n=0)\nf(b=2, a=1, n=0)\n",
    ),
    "an omitted argument is passed over by keyword": (
        "a.py",
        "b a",
        "def f(a=[], b=2): ...\nf([1])\n",
        "def f(b=2, a=[]): ...\nf(a=[1])\n",
    ),
    "or filled in where there is none": (
        "a.cc",
        "b a",
        "int f(int a = 1, int b = kTwo);\nint x = f(3);\n",
        "int f(int b = kTwo, int a = 1);\nint x = f(kTwo, 3);\n",
    ),
    "signs and variadic parameters stay": (
        "a.py",
        "b a c n=3 k",
        "def f(a, b, /, c, *rest, k, **more): ...\nf(1, 2, 0, *r, k=4, z=5)\n",
        "def f(b, a, /, c, n=3, *rest, k, **more): ...\nf(2, 1, 0, 3, *r, k=4, z=5)\n",
    ),
    "a sign that is listed moves": (
        "a.py",
        "a '*' b k",
        "def f(a, b, *, k): ...\nf(1, 2, k=3)\n",
        "def f(a, *, b, k): ...\nf(1, b=2, k=3)\n",
    ),
    "a sign goes with its last parameter": ("a.py", "a", "def f(a, *, k=1): ...\nf(1, k=3)\n", "def f(a): ...\nf(1)\n"),
    "brackets are written where there were none": (
        "a.py",
        "xs n -- n=1",
        "def f(xs): ...\nf(x for x in y)\n",
        "def f(xs, n): ...\nf((x for x in y), 1)\n",
    ),
    "a parameter that is only passed on can go, with its documentation": (
        "a.py",
        "a",
        'def f(a, b):\n    """F.\n\n    :param a: one\n    :param b: two\n        more\n    """\n    f(a.b, b)\n',
        'def f(a):\n    """F.\n\n    :param a: one\n    """\n    f(a.b)\n',
    ),
    "an import that only a dropped argument needed goes": (
        "a.py",
        "",
        "import os\nimport re\n\n\ndef f(a): re.purge()\nf(os.sep)\n",
        "import re\n\n\ndef f(): re.purge()\nf()\n",
    ),
    "a group takes a parameter of its type in": (
        "a.go",
        "b 'n int' a s -- n=0",
        "package p\nfunc f(a, b int, s string) {}\n",
        "package p\nfunc f(b, n, a int, s string) {}\n",
    ),
    "a parameter with no name goes by its number": (
        "a.rs",
        "2 1",
        "fn f(_: u8, (p, q): (u8, u8)) {}\nfn g() { assert!(f(1, |a, b| a)); }\n",
        "fn f((p, q): (u8, u8), _: u8) {}\nfn g() { assert!(f(|a, b| a, 1)); }\n",
    ),
    "a macro's lines stay joined": (
        "a.c",
        "a 'int n' b -- n=0",
        "void f(int a, int b);\n#define G(x) f(x, \\\n  2)\n",
        "void f(int a, int n, int b);\n#define G(x) f(x, \\\n  0, \\\n  2)\n",
    ),
}

REFUSALS = [
    ("def f(a, b=1): ...", "b a", '"a" is required, and cannot follow the optional "b"'),
    ("def f(a): ...", "a n", 'give "n=EXPRESSION"'),
    ("def f(a): ...", "a a", "listed twice"),
    ("def f(a): ...", "'a: int'", "give only its name"),
    ("def f(a): ...", "a 'n m'", "Its parameters are: a"),
    ("def f(a): ...", "a '*more'", "no plain parameter"),
    ("def f(a): ...", "a -- n=1", "no new parameter"),
    ("def f(a): ...", "a n -- n=1,2", "not one expression"),
    ("def f(a): ...", "a n -- n", "NAME=EXPRESSION"),
    ("def f(a, *, k): ...", "k a", "by position and by keyword"),
    ("def f(a): return f'{a}'", "", '"a" cannot go, as it is used at a.py:1:21'),
    ("def f(a): return locals()", "", "all its arguments at once"),
    ("def f(a): return len(a)", "a len=1", '"len" already means something else'),
    ("class C:\n    def f(self, a): ...", "self a", "is the receiver"),
]

EFFECTS = {
    "f(g(), h())": True,
    "f(q.pop(), q.size)": True,
    "f(n := 1, n)": True,
    "f(g(), count)": True,
    "f(g(), 1)": False,
    "f(g(), other)": False,
    "f(g(), lambda: h())": False,
    "f(len(x), len(y))": False,
    "f(a=g(), b=h())": False,
}


def planned(files, name, asked):
    document, words = files.document(str(files.workspace / name)), [*shlex.split(asked), "--"]
    parameters, values = words[: words.index("--")], words[words.index("--") + 1 : -1]
    lists = [each for place in document.occurrences("f") for each in parameter_lists_at(place)]
    refits = refits_of(files, lists[0], lists, order_asked_for(lists[0], lists, parameters, values))
    calls = filter(None, (invocation_of(each, document.language) for each in document.occurrences("f")[1:]))
    rewritten = list(map(CallRewriter(refits, {}).rewritten, calls))
    assert all(isinstance(each, NewCall) for each in rewritten)
    return manuscript_of(files, refits, rewritten).document(document.path).text, rewritten


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["plain", "windows"])
@pytest.mark.parametrize("name", CHANGES)
async def test_a_list_changes(project, name, ending):
    file, asked, before, after = CHANGES[name]
    project.write({file: before.replace("\n", ending).encode()})
    async with views_of(project) as view:
        assert planned(view(), file, asked)[0] == after.replace("\n", ending)


@pytest.mark.parametrize(("text", "asked", "cause"), REFUSALS)
async def test_a_list_that_cannot_be_is_refused(project, text, asked, cause):
    project.write({"a.py": text.encode()})
    async with views_of(project) as view:
        with pytest.raises(LspError) as refusal:
            planned(view(), "a.py", asked)
    assert cause in refusal.value.message


async def test_a_swap_matters_only_where_one_argument_can_bear_on_the_other(project):
    head = "def f(a, b): ...\ncount = other = 0\ndef g():\n    global count\n"
    project.write({"a.py": head + "\n".join(EFFECTS)})
    async with views_of(project) as view:
        calls = planned(view(), "a.py", "b a")[1]
        assert dict(zip(EFFECTS, map(may_do_otherwise, calls), strict=True)) == EFFECTS
