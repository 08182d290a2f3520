"""The command that `tests` prints is run in a shell, and the tests that it ran are counted. See runners.toml."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.project import CHECKOUT
from tests.support.runners import command_for
from tests.support.servers import needs

TOOLS = CHECKOUT / ".tools/servers"
MAVEN_REPOSITORY = Path("/usr/share/maven-repo")
PROJECTS = tomllib.loads(Path(__file__).with_name("runners.toml").read_text("utf-8"))
# What `RAN(name)` stands for in each language: it leaves a file of that name in the folder $RAN.
MARKS = {
    ".py": 'open(__import__("os").environ["RAN"] + "/NAME", "w").close()',
    ".js .mjs .ts": 'process.getBuiltinModule("fs").writeFileSync(process.env.RAN + "/NAME", "")',
    ".go": 'os.WriteFile(os.Getenv("RAN")+"/NAME", nil, 0o600)',
    ".rs": 'std::fs::write(std::env::var("RAN").unwrap() + "/NAME", "").unwrap()',
    ".java": 'new java.io.File(System.getenv("RAN"), "NAME").mkdir()',
    ".php": 'touch(getenv("RAN") . "/NAME")',
    ".rb": 'File.write(ENV["RAN"] + "/NAME", "")',
    ".lua": 'io.open(os.getenv("RAN") .. "/NAME", "w"):close()',
    ".bats": 'touch "$RAN/NAME"',
}


def with_marks(name, text):
    mark = next((mark for suffixes, mark in MARKS.items() if Path(name).suffix in suffixes.split()), "")
    return re.sub(r"RAN\((\w+)\)", lambda match: mark.replace("NAME", match[1]), text)


def make_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    for each in needs(TOOLS / "django").iterdir():
        (packages / each.name).symlink_to(each)


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    for folder in ("runtimes/bin", "gradle/bin", "../uv/bin"):
        monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep + str(TOOLS / folder))
    monkeypatch.setenv("GRADLE_USER_HOME", str(tmp_path / "gradle"))
    monkeypatch.setenv("GRADLE_OPTS", "-Dorg.gradle.daemon=false")
    monkeypatch.setenv("MAVEN_OPTS", f"-XX:TieredStopAtLevel=1 -Dmaven.repo.local={tmp_path / 'repository'}")
    monkeypatch.delenv("UV_PROJECT_ENVIRONMENT", raising=False)


@pytest.mark.parametrize("name", PROJECTS)
async def test_the_command_runs_the_files_and_leaves_the_user_where_they_stood(project, tmp_path, name):
    case = PROJECTS[name]
    for program in case.get("programs", ()):
        needs(Path(shutil.which(program) or program))
    project.write({path: with_marks(path, text) for path, text in case["files"].items()})
    if "venv" in case:
        make_environment(project / case["venv"])
    if "node_modules" in case:
        (project / case["node_modules"]).symlink_to(needs(TOOLS / "runners/node_modules"))
    if "pom.xml" in case["files"]:
        subprocess.run(["cp", "-rs", needs(MAVEN_REPOSITORY), tmp_path / "repository"], check=True)
    for number, run in enumerate(case["runs"]):
        (marks := tmp_path / f"ran{number}").mkdir()
        base = project / run.get("from", ".")
        line = await command_for(project, run["files"], base)
        assert line, run
        done = subprocess.run(
            ["sh", "-c", f"{line} && pwd"],
            cwd=base,
            env=os.environ | {"RAN": str(marks)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        story = f"{line}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        assert (done.returncode, sorted(os.listdir(marks))) == (0, sorted(run["ran"].split())), story
        assert done.stdout.endswith(f"{base}\n")
