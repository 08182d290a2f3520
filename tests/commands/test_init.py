"""`dsh-lsp init`."""

import json
import os

import pytest

from tests.support import lacking, languages, servers
from tests.support.programs import FAILING, RUSTUP_PROXY, only_programs, serving

RUST = {"command": "rust-analyzer", "extensionToLanguage": {".rs": "rust"}}


def written(project):
    return json.loads(project.read(".dsh/lsp.json"))


@lacking.SERVERS
async def test_init_doctor_and_a_query_work_for_five_languages_with_no_file_edited(project):
    codes = [languages.create(project, server, f"{server}/") for server in servers.FIVE]
    assert (await project.run("init")).status == 0
    entries = written(project)["servers"]
    programs = ["ty", "typescript-language-server", "gopls", "rust-analyzer", "clangd", "cargo"]
    assert [entry["command"] for entry in entries.values()] == programs
    assert {".pyi", ".tsx", ".mjs", ".hpp"} <= {
        key for entry in entries.values() for key in entry["extensionToLanguage"]
    }
    assert [name for name, entry in entries.items() if entry.get("keepOpen")] == ["c"]
    doctor = await project.run("doctor")
    assert (doctor.status, doctor.out.split("\n")[-2], doctor.err) == (0, "0 problems, 0 warnings", "")
    assert "version: unknown" not in doctor.out
    for code in codes[:2]:
        assert (await project.run("definition", code.below + code.use)).out.startswith(code.below + code.definition)


@lacking.SERVERS
async def test_where_only_typescript_7_is_installed_its_own_server_is_chosen(project, tmp_path):
    code = languages.create(project, "typescript7")
    (project / "node_modules/.bin").mkdir(parents=True)
    os.symlink(code.entry()["command"], project / "node_modules/.bin/tsc")
    environment = only_programs(tmp_path, {"typescript-language-server": FAILING}, borrowed=["node"])
    assert (await project.run("init", env=environment)).status == 0
    assert (await project.run("definition", code.use, env=environment)).out.startswith(code.definition)


async def test_it_chooses_a_server_that_starts_and_says_how_to_get_the_others(project, tmp_path):
    project.write(dict.fromkeys(["a.py", "a.go", "a.rs", "node_modules/x/a.js", ".venv/pyvenv.cfg", ".venv/a.c"], ""))
    programs = {"ty": FAILING, "pyright-langserver": serving(), "rust-analyzer": RUSTUP_PROXY, "clangd": serving()}
    run = await project.run("init", env=only_programs(tmp_path, programs))
    assert {name: entry["command"] for name, entry in written(project)["servers"].items()} == {
        "python": "pyright-langserver"
    }
    assert all(words in run.out for words in ("go install golang.org/x/tools/gopls", "this is a rustup proxy"))
    assert run.status == 0


async def test_with_no_server_nothing_is_written(project, tmp_path):
    run = await project.write({"a.py": ""}).run("init", env=only_programs(tmp_path, {}))
    assert (run.status, os.listdir(project.root)) == (1, ["a.py"])
    assert "pip install ty" in run.out


async def test_every_existing_entry_and_key_is_kept(project, tmp_path):
    mine = {"command": "${MINE:-größe}", "extensionToLanguage": {"PY": "python"}, "future": 1}
    before = {"servers": {"mine": mine, "go": {"enabled": False}}, "tool": {"maxLocations": 3}}
    project.write({".dsh/lsp.json": json.dumps(before).encode("utf-16"), "a.py": "", "a.go": "", "a.rs": ""})
    (project / ".dsh/lsp.json").chmod(0o600)
    mode = (project / ".dsh/lsp.json").stat().st_mode
    environment = only_programs(tmp_path, dict.fromkeys(["ty", "gopls", "rust-analyzer"], serving()))
    for _ in range(2):
        assert (await project.run("init", env=environment)).status == 0
        assert written(project) == before | {"servers": before["servers"] | {"rust": RUST}}
    assert os.listdir(project / ".dsh") == ["lsp.json"]
    assert (project / ".dsh/lsp.json").stat().st_mode == mode


@pytest.mark.parametrize("text", ['{"servers": {}, // mine\n}', '{"servers": []}', '{"mcpServers": {}}'])
async def test_a_file_that_cannot_be_parsed_is_left_untouched(project, tmp_path, text):
    project.write({".dsh/lsp.json": text, "a.rs": ""})
    run = await project.run("init", env=only_programs(tmp_path, {"rust-analyzer": serving()}))
    assert (run.status, run.err[:18], project.read(".dsh/lsp.json")) == (2, "LSP_CONFIG_INVALID", text)


async def test_the_users_file_gets_every_installed_server_and_the_project_then_needs_none(project, home, tmp_path):
    environment = only_programs(tmp_path, {"rust-analyzer": serving()})
    await project.run("init", "--user", env=environment)
    assert json.loads((home / "lsp.json").read_text()) == {"servers": {"rust": RUST}}
    assert (await project.write({"a.rs": ""}).run("init", env=environment)).status == 0
    assert not (project / ".dsh").exists()


async def test_a_linter_is_offered_only_where_it_is_configured_and_files_with_no_server_are_named(project, tmp_path):
    project.write({"a.py": "", "lib/b.rb": "", "pyproject.toml": "[project]\n"})
    environment = only_programs(tmp_path, {"ty": serving(), "ruff": serving()})
    assert "no server has 1 .rb file, such as b.rb" in (await project.run("init", env=environment)).out
    assert list(written(project)["servers"]) == ["python"]
    project.write({"pyproject.toml": "[tool.ruff.lint]\n"})
    await project.run("init", env=environment)
    assert written(project)["servers"]["ruff"]["operations"] == ["diagnostics"]
    assert "no server has 1 .rb file" in (await project.run("doctor", env=environment)).out
