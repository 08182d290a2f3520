"""The checker that a project runs, as its settings show."""

import json

import pytest

from dsh_lsp_stdio.commands.checkers import lacking_checkers
from dsh_lsp_stdio.commands.survey import project_files
from tests.support import lacking, servers

PYTHON = {"shop/__init__.py": "", "tests/test_a.py": "", "docs/conf.py": ""}
TYPESCRIPT = {"a.ts": "", "tsconfig.json": "{}", "tsconfig.spec.json": "{}"}
PACKAGES = {f"packages/{name}/{file}": "{}" for name in "ab" for file in ("tsconfig.json", "index.ts")}


def scripts(folder="", **content):
    return {f"{folder}package.json": json.dumps({"workspaces": ["packages/*"], "scripts": content})}


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (PYTHON, None),
        (PYTHON | {"tox.ini": "[testenv]\ndeps =\n    mypy\n", "Makefile": "a:\n\tpip install mypy shop\n"}, None),
        (PYTHON | {"pyproject.toml": "[tool.mypy]\nstrict = true\n"}, "mypy ."),
        (PYTHON | {"mypy.ini": "[mypy]\n", "tests/conf.py": ""}, "mypy shop"),
        (PYTHON | {"pyproject.toml": "[tool.hatch.envs.a.scripts]\nb = 'mypy {args:shop}'\n"}, "mypy shop"),
        (
            PYTHON | {"pyproject.toml": "[tool.tox.env.a]\ndeps = ['mypy', 'b']\ncommands = [['mypy', 'shop']]"},
            "mypy shop",
        ),
        (PYTHON | {"noxfile.py": "session.install('mypy', 'docs')\nsession.run('mypy', 'shop', *more)"}, "mypy shop"),
        ({"a.py": "", "mypy.ini": "\ufeff[mypy]\r\nstrict = True\r\n"}, "mypy ."),
        (PYTHON | {"setup.cfg": "[mypy]\nfiles = shop, tests\n"}, "mypy"),
        (PYTHON | {"tox.ini": "[testenv:t]\ncommands =\n    mypy {posargs:shop tests}\n"}, "mypy shop tests"),
        (PYTHON | {"Makefile": "a:\n\t@uv run mypy --strict \\\n -p shop && echo ok\n"}, "mypy --strict -p shop"),
        (PYTHON | {".github/workflows/a.yml": "- run: python -m mypy --install-types --cache-dir x shop"}, "mypy shop"),
        (
            PYTHON | {".pre-commit-config.yaml": "- id: mypy\n  files: ^shop/\n- id: b\n  files: docs"},
            "mypy --ignore-missing-imports shop",
        ),
        (TYPESCRIPT, "tsc -p tsconfig.json"),
        (TYPESCRIPT | {"b.vue": ""} | scripts(typecheck="vue-tsc --noEmit"), None),
        (TYPESCRIPT | scripts(build="tsc", test="tsc -p tsconfig.spec.json && vitest"), "tsc -p tsconfig.spec.json"),
        (TYPESCRIPT | scripts(typecheck="tsc --noEmit --outDir x --strict"), "tsc -p tsconfig.json --strict"),
        (
            PACKAGES
            | scripts(typecheck="pnpm -r typecheck")
            | scripts("packages/a/", typecheck="tsc")
            | scripts("packages/b/", build="tsc -b", dev="tsc -w"),
            "tsc -b packages/a/tsconfig.json packages/b/tsconfig.json",
        ),
        (TYPESCRIPT | PACKAGES | scripts(build="tsc") | scripts("packages/a/", build="tsc"), "tsc -p tsconfig.json"),
        ({"Cargo.toml": "", "src/lib.rs": ""}, "cargo check --workspace --all-targets"),
    ],
)
async def test_it_is_found_with_its_arguments(project, files, line):
    found = await lacking_checkers(project.write(files).root, await project_files(project.root), {})
    assert [" ".join([each.kind.name, *each.arguments]) for each in found] == ([line] if line else [])


@lacking.SERVERS
async def test_doctor_tells_an_earlier_user_and_init_adds_only_the_checker(project):
    project.write({"a.py": "def f() -> int: return ''\n", "mypy.ini": "[mypy]\n"}).configure(servers.entry("ty"))
    assert "mypy .`, and diagnostics does not use that; run `dsh-lsp init`" in (await project.run("doctor")).out
    for _ in range(2):
        await project.run("init")
        assert list(json.loads(project.read(".dsh/lsp.json"))["servers"]) == ["main", "mypy"]
    doctor = await project.run("doctor")
    assert ("(1 problem in 1 file;" in doctor.out, doctor.out.split("\n")[-2]) == (True, "0 problems, 0 warnings")


async def test_one_that_is_switched_off_is_not_offered_again(project):
    project.write({"a.py": "", "mypy.ini": "[mypy]\n"})
    assert await lacking_checkers(project.root, await project_files(project.root), {"mypy": {"enabled": False}}) == []
