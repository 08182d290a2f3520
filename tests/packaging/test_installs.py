"""Each distribution installs apart from the checkout, and the whole does as the README says."""

import json
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from tests.support import languages
from tests.support.project import CHECKOUT, Project

PACKAGES = {
    "dsh_lsp": "packages/dsh_lsp",
    "dsh_lsp_stdio": "packages/dsh_lsp_stdio",
    "dsh_tool_lsp": "packages/dsh_tool_lsp",
    "dsh_lsp_jedi": "examples/jedi_host",
}


def run(*words, cwd=None):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*words):
    program = shutil.which("uv") or shutil.which(CHECKOUT / ".tools/uv/bin/uv")
    if not program:
        pytest.skip("uv is not on PATH; scripts/test brings it")
    return run(program, *words)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The present sources, committed in a repository of their own."""
    copy = Project(tmp_path_factory.mktemp("clone"))
    for name in ("packages", "examples"):
        shutil.copytree(CHECKOUT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, copy / name)
    copy.commit()
    return copy.root


@pytest.fixture(scope="module")
def wheels(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for source in PACKAGES.values():  # uv builds each wheel from its source distribution
        uv("build", "--no-sources", "--out-dir", folder, clone / source)
    return {name: next(folder.glob(f"{name}-*.whl")) for name in PACKAGES}


def environment_with(folder, wheels, *names):
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--no-config", "--python", folder, *(wheels[name] for name in names))
    return folder / "bin"


@pytest.mark.parametrize("name", list(PACKAGES)[:3])
def test_a_wheel_is_typed_and_has_its_licence_and_readme(wheels, name):
    with zipfile.ZipFile(wheels[name]) as wheel:
        assert {f"{name}/py.typed", f"{name}-0.1.0.dist-info/licenses/LICENSE"} <= set(wheel.namelist())
        metadata = wheel.read(f"{name}-0.1.0.dist-info/METADATA").decode()
    assert "License-Expression: MIT" in metadata
    assert "pip install" in metadata


@pytest.mark.parametrize(
    ("others", "plugins"),
    [([], ["lsp"]), (["dsh_lsp_stdio"], ["lsp", "lsp-stdio"]), (["dsh_tool_lsp"], ["lsp", "tool-lsp"])],
)
def test_the_host_and_the_tool_each_need_only_the_seam(wheels, tmp_path, project, others, plugins):
    programs = environment_with(tmp_path / "venv", wheels, "dsh_lsp", *others)
    code = """if True:
        import importlib, pkgutil, sys
        from importlib.metadata import entry_points
        for name in sys.argv[1:]:
            for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
                needs_more = module.name.endswith(("testing", "mcp_server")) or ".windows_" in module.name
                if not needs_more and not module.name.endswith("__main__"):
                    importlib.import_module(module.name)
        print(*sorted(entry_points(group="dsh_lsp").names))
    """
    assert run(programs / "python", "-c", code, "dsh_lsp", *others, cwd=project.root).split() == plugins
    assert "--dump-config" in run(programs / "dsh-lsp", "--help")


def test_the_jedi_host_answers_through_the_unchanged_tool_without_the_stdio_host(wheels, tmp_path, project):
    program = environment_with(tmp_path / "venv", wheels, "dsh_lsp", "dsh_tool_lsp", "dsh_lsp_jedi") / "dsh-lsp"
    project.write(languages.Python.files).configure({"host": "jedi", "extensionToLanguage": {".py": "python"}})
    plugins = json.loads(run(program, "--dump-config", cwd=project.root))["plugins"]
    assert [plugin["id"] for plugin in plugins] == ["lsp", "lsp-jedi", "tool-lsp"]
    lines = run(program, "references", languages.Python.use, cwd=project.root).splitlines()
    places = ["app.py:1:28", "app.py:3:7", "report.py:1:28", "report.py:4:8", "shapes.py:9:5"]
    assert [line.partition(": ")[0] for line in lines] == places


@pytest.mark.parametrize("way", ["pip install .", "pip install git+", "uv tool install git+"])
def test_the_whole_installs_with_one_command(clone, tmp_path, project, way, monkeypatch):
    code = languages.create(project, "ty")
    programs, url = tmp_path / "venv/bin", f"git+{clone.as_uri()}"
    if way.startswith("pip"):
        run(sys.executable, "-m", "venv", programs.parent)
        run(programs / "pip", "install", "--no-compile", "." if way.endswith(".") else url, cwd=clone)
    else:
        monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path / "tools"))
        monkeypatch.setenv("UV_TOOL_BIN_DIR", str(programs))
        uv("tool", "install", "--python", sys.executable, url)
    project.configure(code.entry())
    assert run(programs / "dsh-lsp", "definition", code.use, cwd=project.root).startswith(code.definition)
    mcp = subprocess.run([programs / "dsh-lsp", "mcp"], cwd=project.root, input=b"", capture_output=True)
    assert (mcp.returncode, mcp.stderr) == (0, b"")


@pytest.mark.parametrize(
    "platform",
    ["aarch64-unknown-linux-musl", "aarch64-pc-windows-msvc", "x86_64-unknown-linux-musl", "aarch64-apple-darwin"],
)
def test_every_grammar_that_is_required_has_a_wheel(tmp_path, platform):
    """pip takes the newest release that is allowed, so that is the one which must have it."""
    required = tomllib.loads((CHECKOUT / PACKAGES["dsh_tool_lsp"] / "pyproject.toml").read_text())["project"]
    grammars = tmp_path / "grammars.in"
    grammars.write_text("\n".join(each for each in required["dependencies"] if each.startswith("tree-sitter-")))
    words = ["pip", "compile", "--no-config", "--no-header", "--python-platform", platform, grammars]
    assert uv(*words, "--only-binary", ":all:") == uv(*words)
