"""A change of imports that fails at load. What Python itself does is the measure."""

import itertools
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.meaning.loading.order import Loading
from tests.support import lacking
from tests.support.checking import CHANGE, PYTHON, Checking
from tests.support.project import Project
from tests.support.session import Actor

pytestmark = lacking.GIT
TYPESCRIPT = PYTHON | {"extensionToLanguage": {".ts": "typescript"}}
MODULES = ("a", "b", "c")
IMPORTS = (
    "",
    "from shop.{0} import {0}_value",
    "from .{0} import {0}_value",
    "from . import {0}",
    "import shop.{0} as {0}\nseen = {0}.{0}_value",
    "def later():\n    from shop.{0} import {0}_value",
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from shop.{0} import {0}_value",
)
STEPS = st.tuples(st.sampled_from(IMPORTS), st.integers(1, 2))


async def said_of(project, entry, files, edits):
    project.write(files).commit()
    async with project.write(edits).mounted(entry, [Checking()]) as ask:
        lines = (await ask.call(CHANGE)).text.split("\n")
    return [each for each in lines if "defined" in each]


@settings(max_examples=60)
@given(st.lists(st.tuples(STEPS, STEPS), min_size=3, max_size=3))
async def test_it_is_told_just_if_python_fails(tmp_path_factory, steps):
    project = Project(tmp_path_factory.mktemp("cycle").resolve())
    files = {f"shop/{name}.py": f"{name}_value = 1\n" for name in MODULES} | {"shop/__init__.py": ""}
    edits = {}
    for index, (name, own) in enumerate(zip(MODULES, steps, strict=True)):
        before, after = (text.format(MODULES[(index + distance) % 3]) for text, distance in own)
        edits[f"shop/{name}.py"] = f"{before}\n{name}_value = 1\n{after}\n"
    entries = {f"{name}_main.py": f"import shop.{name}\n" for name in MODULES}
    said = await said_of(project, PYTHON, files | entries, edits)
    runs = [subprocess.run([sys.executable, "-SB", each], cwd=project.root, capture_output=True) for each in entries]
    assert bool(said) == any(each.returncode for each in runs), said


async def test_a_cycle_that_its_package_always_enters_the_right_way_is_none(project):
    files = {"shop/__init__.py": "from . import a\n", "shop/a.py": "x = 1\nfrom .b import y\n", "shop/b.py": "y = 1\n"}
    edits = {"shop/b.py": "from .a import x\ny = x\n"}
    assert await said_of(project, PYTHON, files | {"main.py": "import shop.b\n"}, edits) == []


@pytest.mark.parametrize(
    ("base", "fails"),
    [
        ("import { Cart } from './cart';\nexport class Base { make() { return new Cart(); } }", True),
        ("import { Cart } from './index';\nexport class Base { make() { return new Cart(); } }", False),
        ("import { Cart } from './cart';\nexport class Base { cart?: Cart }", False),
        ("import type { Cart } from './cart';\nexport class Base { cart?: Cart }", False),
        ("export class Base { make() { return import('./cart'); } }", False),
    ],
)
async def test_a_class_that_extends_one_which_has_not_loaded(project, base, fails):
    files = {
        "main.ts": "import { Base } from './index';\nnew Base();",
        "index.ts": "export * from './base';\nexport * from './cart';",
        "base.ts": "export class Base {}",
        "cart.ts": "import { Base } from './base';\nexport class Cart extends Base {}",
    }
    said = await said_of(project, TYPESCRIPT, files, {"base.ts": base})
    assert [each.startswith("cart.ts:2:27: error: Base is needed") for each in said] == ([True] if fails else [])


@pytest.mark.parametrize(
    ("body", "use", "fails"),
    [
        ("return ++count;", "make()", True),
        ("return next();", "make()", True),
        ("return ++count;", "make", False),
        ("return () => next() + count;", "make()", False),
        ("const count = 1; return count;", "make()", False),
    ],
)
async def test_a_function_that_is_called_before_its_module_has_run(project, body, use, fails):
    maker = f"let count = 0;\nexport function make() {{ {body} }}\nfunction next() {{ return ++count; }}\n"
    files = {"main.ts": "import { make } from './maker';\nmake();", "maker.ts": maker, "none.ts": ""}
    edits = {
        "maker.ts": f"import {{ NONE }} from './none';\n{maker}export const isNone = (it: 1) => it === NONE;",
        "none.ts": f"import {{ make }} from './maker';\nexport const NONE = {use};",
    }
    said = await said_of(project, TYPESCRIPT, files, edits)
    assert [each.startswith("none.ts:2:21: error: make is needed") for each in said] == ([True] if fails else [])


@pytest.mark.parametrize(
    ("use", "place"),
    [
        ("def f(): return Path('a')", "a.py:4:17"),
        ("def f(): return os.path.join('a')", "a.py:4:17"),
        ("def f(p: Path) -> list[Path]: return t.cast('Path', p.os)", None),
        ("def f(Path): return Path(os=1)", None),
        ("def f():\n    from pathlib import Path\n    return Path()", None),
    ],
)
async def test_an_import_for_type_checkers_that_the_code_needs(project, use, place):
    edited = f"import typing as t\nif t.TYPE_CHECKING:\n    import os.path; from pathlib import Path\n{use}\n"
    said = await said_of(project, PYTHON, {"a.py": ""}, {"a.py": edited})
    assert [each.partition(": ")[0] for each in said] == ([place] if place else [])


@lacking.HOOKS
@pytest.mark.parametrize("late_rounds", [0, 1])
async def test_the_hooks_tell_of_a_cycle_that_always_fails(project, monkeypatch, late_rounds):
    search, rounds = Loading.cycle_through, itertools.count()

    def late_at_first(*arguments):
        if next(rounds) < late_rounds:
            raise OutOfTime
        return search(*arguments)

    monkeypatch.setattr(Loading, "cycle_through", late_at_first)
    project.write({"a.py": "from b import y\nx = 1\n", "b.py": "y = 1\n"})
    async with project.mounted(PYTHON, [Checking()]) as ask:
        agent = await Actor(ask, project).start()
        await agent.edit({"b.py": "from a import x\ny = 1\n"})
        assert "b.py:1:15: error: x is needed" in await agent.end_turn()
