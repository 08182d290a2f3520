"""The small projects of cases/, each asked on the command line.

Its `files` are committed; then its `setup` runs and its `edits` are written.
A check names the lines that the answer `links`, `lists` as linked or possible, or `omits`; and patterns that it `says`,
or `never` says. With `then`, its patch is applied, and that command must succeed.
The right values are model-labelled.
"""

import json
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.support import servers
from tests.support.project import Reply

FILES = sorted(Path(__file__).with_name("cases").glob("*.toml"))
CASES = {name: case for path in FILES for name, case in tomllib.loads(path.read_text("utf-8")).items()}
IDENTITY = 'git() { command git -c user.name=test -c user.email=test@example.invalid "$@"; }; '
MORE_EXTENSIONS = {"clangd": {".cc": "cpp"}, "typescript": {".tsx": "typescriptreact"}}


def succeeds(script, folder, answer):
    done = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, answer + done.stdout + done.stderr


@pytest.mark.parametrize("name", CASES)
async def test_a_small_project(project, name):
    case = CASES[name]
    project.write(case["files"] | {path: text.encode("latin-1") for path, text in case.get("latin-1", {}).items()})
    units = [path for path in case["files"] if path.endswith(".cc")]
    database = [{"directory": str(project.root), "file": unit, "command": f"c++ -c {unit}"} for unit in units]
    project.write({"compile_commands.json": json.dumps(database)}).commit()
    subprocess.run(["bash", "-ec", IDENTITY + case.get("setup", "")], cwd=project.root, check=True, capture_output=True)
    project.write(case.get("edits", {}))
    entries = {server: servers.entry(server) for server in case["servers"].split()}
    for server, entry in entries.items():
        entry["extensionToLanguage"] = entry["extensionToLanguage"] | MORE_EXTENSIONS.get(server, {})
    project.configure(servers=entries, tool={"timeoutMs": 240_000} | case.get("tool", {}))
    try:
        for check in case["checks"]:
            run = await project.run("--daemon", *shlex.split(check["ask"]))
            text, answer = run.out + run.err, Reply(run.out, False)
            assert set(check.get("links", "").split()) <= {each.rpartition(":")[0] for each in answer.places}, text
            assert set(check.get("lists", "").split()) <= answer.lines, text
            assert answer.lines.isdisjoint(check.get("omits", "").split()), text
            assert "says" in check or run.status == 0, text
            assert re.search(check.get("says", ""), text, re.MULTILINE | re.DOTALL), text
            assert not re.search(check.get("never", "(?!)"), text, re.MULTILINE | re.DOTALL), text
            if "then" in check:
                there = set(project.root.rglob("*"))
                succeeds(re.search("To apply it: (.*)", text)[1], project.root, text)
                made = set(project.root.rglob("*")) - there
                succeeds(check["then"], project.root, text)
                for path in sorted(filter(Path.exists, made), reverse=True):
                    (shutil.rmtree if path.is_dir() else Path.unlink)(path)
                project.git("checkout", "--", *case["files"])
    finally:
        await project.run("daemon", "stop")
