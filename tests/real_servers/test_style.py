"""If ruff, prettier or gofmt passed before a patch, it passes after."""

import os
import shutil
import subprocess
import sys

import pytest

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
