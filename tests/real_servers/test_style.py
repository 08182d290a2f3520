"""If ruff, prettier or gofmt passed before a patch, it passes after."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import servers
from tests.support.restyling import CASES, before, plain, restyled
from tests.support.workspace import views_of

CHECKS = {
    "ruff": ["format --no-cache --diff --quiet", "check --no-cache --select I --diff --quiet"],
    "prettier": ["--list-different"],
    "gofmt": ["-d"],
}


def complaints(project, formatter, *names):
    program = shutil.which(formatter, path=os.pathsep.join([os.environ["PATH"], os.path.dirname(sys.executable)]))
    if not program:
        pytest.skip(f"{formatter} is not on PATH")
    commands = ([program, *words.split(), *names] for words in CHECKS[formatter])
    runs = [subprocess.run(each, cwd=project.root, capture_output=True, text=True) for each in commands]
    return "".join(run.stdout + run.stderr for run in runs)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "formatter" in case])
async def test_a_formatter_passes_what_is_restyled_and_not_what_a_job_wrote(project, name):
    case = CASES[name]
    file, formatter = case["file"], case["formatter"]
    project.write(case.get("settings", {}) | {file: before(case).encode(), f"plain_{file}": plain(case).encode()})
    async with views_of(project) as view:
        files = view()
        project.write({f"after_{file}": restyled(files, str(files.workspace / file), case["text"]).encode()})
    assert complaints(project, formatter, file, f"after_{file}") == ""
    assert f"plain_{file}" in complaints(project, formatter, f"plain_{file}")


PYTHON = {
    "pyproject.toml": '[tool.ruff]\nline-length = 60\nlint.select = ["I"]\n',
    "shop/__init__.py": "",
    "shop/tax.py": """\
import math
import os
from decimal import Decimal


def unused():
    return os.sep


def rounded(amount: Decimal) -> int:
    return math.floor(amount)


def taxed(amount: int, percentage_of_tax: int) -> int:
    return rounded(Decimal(amount * percentage_of_tax))
""",
    "shop/cart.py": """\
from decimal import Decimal

from shop.tax import rounded, taxed

assert taxed(rounded(Decimal(1000000000)), 19) > 100000
""",
}
TYPESCRIPT = {
    ".prettierrc": '{ "printWidth": 60, "singleQuote": true, "semi": false }\n',
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }\n',
    "base.ts": "export const BASE = 100\nexport const ONE = 1\n",
    "tax.ts": """\
import { BASE, ONE } from './base'

export function unused() {
  return ONE
}

export function rounded(amount: number) {
  return Math.floor(amount / BASE)
}

export function taxed(amount: number, percentage: number) {
  return rounded(amount * percentage)
}
""",
    "cart.ts": """\
import { rounded, taxed } from './tax'

export const total = taxed(rounded(1000000000), 19000000)
""",
}
GO = {
    "go.mod": "module shop\n\ngo 1.22\n",
    "tax.go": """\
package shop

import (
	"math"
	"os"
	"strings"
)

func unused() []string { return os.Args }

func rounded(amount float64) int {
	return int(math.Floor(amount)) + len(strings.Fields(""))
}

func taxed(amount int) int { return rounded(float64(amount)) }
func Total(amount int) int { return taxed(amount + 1) }
""",
}


@pytest.mark.parametrize(
    ("server", "formatter", "files", "destination", "parameters"),
    [
        ("ty", "ruff", PYTHON, "shop/money.py", ["amount", "percentage_of_tax", "country: int"]),
        ("typescript", "prettier", TYPESCRIPT, "money.ts", ["amount", "percentage", "country: number"]),
        ("gopls", "gofmt", GO, "money.go", ["amount", "country int"]),
    ],
    ids=CHECKS,
)
async def test_a_formatter_passes_after_each_command(project, server, formatter, files, destination, parameters):
    project.write(files).commit()
    project.configure(servers={server: servers.entry(server)}, tool={"timeoutMs": 240_000})
    pattern = "*" + os.path.splitext(destination)[1]
    signature = ["signature", "taxed", *parameters, "--value", "country=49000 + 1"]
    assert complaints(project, formatter, *project.root.rglob(pattern)) == ""
    try:
        for words in (signature, ["move", "rounded", destination], ["delete", "unused"]):
            run = await project.run("--daemon", *words)
            assert run.status == 0, run.out + run.err
            subprocess.run(
                run.out.partition("To apply it: ")[2].splitlines()[0], shell=True, cwd=project.root, check=True
            )
            assert complaints(project, formatter, *project.root.rglob(pattern)) == "", words
    finally:
        await project.run("daemon", "stop")
