"""`dsh-lsp doctor`."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import lacking, languages, servers
from tests.support.programs import RUSTUP_PROXY, only_programs, running, saying, write_program


async def test_a_healthy_server_is_described_and_asked_about_a_real_file(project, fake):
    fake.scripts = [{"hello": {"serverInfo": {"name": "fake", "version": "1.2"}}}]
    run = await project.configure(fake.entry()).write({"c.fake": "# go()\ndef alpha(): ..."}).run("doctor")
    assert run.status == 0
    for line in (
        f"read: {project / '.dsh/lsp.json'}\n",
        f"command: {sys.executable} ",
        "version: fake 1.2\n  profile: generic\n",
        "operations: goToDefinition, findReferences, goToImplementation, hover\n",
        " s (findReferences at c.fake:2:5: 4 results)\n",
    ):
        assert line in run.out


async def test_a_version_is_taken_out_of_what_a_known_server_sends(project, fake):
    build = '{"Deps": [{"Version": "v0.1"}], "Version": "v0.20.0"}'
    fake.scripts = [{"hello": {"serverInfo": {"name": "gopls", "version": build}}}]
    assert "version: gopls v0.20.0\n" in (await project.configure(fake.entry()).run("doctor")).out


async def test_every_problem_is_reported_in_one_run_with_its_cure(project, home, tmp_path):
    (home / "lsp.json").write_text("{,}")
    commands = {"rs": "rust-analyzer", "go": "gopls", "ts": "typescript-language-server", "x": "not-a-server"}
    entries = {name: {"command": command, "extensionToLanguage": {name: name}} for name, command in commands.items()}
    entries |= {"typed": {"command": "node", "args": "-v", "extensionToLanguage": {"y": "y", "go": "go"}}, "bare": {}}
    programs = {
        "rust-analyzer": RUSTUP_PROXY,
        "typescript-language-server": saying("SyntaxError: Unexpected token '??='", 1),
        "node": saying("v14.21.3"),
        "not-a-server": saying("hello"),
    }
    run = await project.configure(servers=entries, tool={"timeoutMs": "1"}).run(
        "doctor", env=only_programs(tmp_path, programs)
    )
    assert (run.status, run.out.split("\n")[-2]) == (1, "9 problems, 0 warnings")
    for words in (
        "lsp.json: line 1, column 2",
        '"extensionToLanguage" is missing',
        "LSP_CONFLICT",
        '"timeoutMs" must be',
        "cure: this is a rustup proxy",
        "cure: run `go install golang.org/x/tools/gopls@latest`",
        "cure: this Node.js is too old",
        "it must speak LSP",
        '"args" must be a list',
    ):
        assert words in run.out


@lacking.SERVERS
async def test_a_missing_typescript_has_its_cure(project, tmp_path):
    code = languages.create(project, "typescript")
    installed = Path(code.entry()["command"]).resolve().parents[1]
    alone = shutil.copytree(installed, tmp_path / "alone/node_modules" / installed.name)
    run = await project.configure(code.entry(command=str(alone / "lib/cli.mjs"))).run("doctor")
    assert run.status == 1
    assert "cure: it found no TypeScript" in run.out


@pytest.mark.parametrize(
    "server", ["pyright", *(pytest.param(name, marks=lacking.SERVERS) for name in servers.FIVE[1:])]
)
async def test_a_known_server_behind_a_wrapper_is_told_to_set_its_profile(project, server):
    entry = servers.entry(server)
    write_program(project / "serve", running(entry["command"]))
    run = await project.configure(entry | {"command": "./serve"}).run("doctor")
    assert (run.status, re.findall("cure: (.*)", run.out)) == (1, [f'add "profile": "{server}" to its entry'])
    assert (await project.configure(entry | {"command": "./serve", "profile": server}).run("doctor")).status == 0


@lacking.SERVERS
async def test_a_servers_warning_is_shown(project):
    code = languages.create(project, "clangd")
    (project / "compile_commands.json").unlink()
    run = await project.configure(code.entry()).run("doctor")
    assert (run.status, "warning: clangd found no compile_commands.json" in run.out) == (0, True)


async def test_with_no_server_it_points_to_init(project):
    run = await project.run("doctor")
    assert (run.status, "run `dsh-lsp init`" in run.out) == (1, True)
