"""The program, as a person runs it."""

import asyncio
import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support import lacking
from tests.support.project import PROGRAM

HOVER = "textDocument/hover"
ALPHA = "a.fake:1:1: alpha beta\na.fake:2:7: gamma alpha\nb.fake:2:3: alpha\n"


@pytest.mark.parametrize(
    ("words", "out"),
    [
        (["references", "a.fake:2:7"], ALPHA),
        (["references", "a.fake:2:7:"], ALPHA),
        (["references", "a.fake:2:Greek::alpha"], ALPHA),
        (
            ["references", "--offset", "2", "a.fake:1:1"],
            "b.fake:2:3: alpha\nnote: showing 3-3 of 3 locations in 2 files\n",
        ),
        (["definition", "b.fake:1:beta"], "a.fake:1:7: alpha beta\n"),
        (["implementation", "b.fake:1:beta"], "a.fake:1:7: alpha beta\n"),
        (["hover", "b.fake:1:beta"], "the word beta\n"),
        (
            ["hover", "b.fake:2:1"],
            "No hover information.\nnote: character 1 of line 2 is on no identifier; the line has alpha at 3\n",
        ),
    ],
)
async def test_a_query_prints_its_answer(project, fake, words, out):
    assert await project.configure(fake.entry()).run(*words) == (0, out, "")


@lacking.GIT
async def test_paths_are_relative_to_the_current_folder_inside_the_workspace_and_else_to_the_workspace(project, fake):
    project.configure(fake.entry()).write({"sub/c.fake": "beta"}).commit()
    inside = await project.run("references", "c.fake:1:1", cwd="sub")
    assert inside.out == "../a.fake:1:7: alpha beta\n../b.fake:1:1: beta\nc.fake:1:1: beta\n"
    for words in (["--workspace", "project", "references"], ["references", "--workspace", "project"]):
        assert (await project.run(*words, "a.fake:1:1", cwd="..")).out == ALPHA


async def test_json_carries_everything_that_the_text_does(project, fake):
    project.configure(fake.entry(), tool={"maxLocations": 2}).write({"c.md": "beta", "d.md": "beta"})
    run = await project.run("references", "a.fake:1:beta", "--mentions", "--offset", "1", "--json")
    assert json.loads(run.out) == {
        "operation": "findReferences",
        "locations": [
            {"path": "b.fake", "line": 1, "character": 1, "source": "beta", "text_match": False},
            {"path": "c.md", "line": 1, "character": 1, "source": "beta", "text_match": True},
        ],
        "offset": 1,
        "total": 4,
        "files": 4,
        "next_offset": 3,
        "counts": {"linked": 2, "possible": 0, "ruled_out": 0, "text": 2},
        "notes": [
            "showing 2-3 of 4 locations in 4 files; call again with --offset 3",
            "the rest lie in d.md (1); --within narrows the list",
        ],
        "possible": [],
        "warnings": [],
    }
    hover = json.loads((await project.run("hover", "a.fake:1:beta", "--json")).out)
    assert hover == {"operation": "hover", "hover": "the word beta", "notes": [], "warnings": []}
    failed = await project.run("hover", "absent.fake:1:1", "--json")
    assert (failed.status, json.loads(failed.out)["error"]["code"]) == (1, "LSP_SOURCE_REJECTED")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["hover", "absent.fake:1:1"], 1, "LSP_SOURCE_REJECTED: "),
        (["hover", "a.fake:0:1"], 1, "LSP_INVALID_ARGUMENT: "),
        (
            ["--no-project-config", "hover", "a.fake:1:1"],
            1,
            "LSP_UNAVAILABLE: no language server is enabled; run `dsh-lsp init`",
        ),
        (["hover", "a.fake:1"], 2, "write FILE:LINE:COLUMN or FILE:LINE:SYMBOL"),
        (["refactor"], 2, "invalid choice"),
        ([], 2, "give one command"),
        (["tools", "--config", "a.fake"], 2, "LSP_CONFIG_INVALID: "),
        (["mcp", "--config", "a.fake"], 2, "LSP_CONFIG_INVALID: "),
        (["tools", "--workspace", "absent"], 2, "the workspace absent cannot be opened"),
    ],
)
async def test_a_failure_goes_to_standard_error_with_its_status(project, fake, words, status, cause):
    run = await project.configure(fake.entry()).run(*words)
    assert (run.status, run.out) == (status, ""), run.err
    assert cause in run.err


async def test_dump_config_leaves_variables_unexpanded_and_masks_env(project):
    entry = {
        "command": f"${{NOT_SET:-{sys.executable}}}",
        "env": {"API_KEY": "hush"},
        "extensionToLanguage": {"A": "a"},
    }
    dump = json.loads((await project.configure(entry).run("--dump-config")).out)
    assert dump["plugins"] == [{"id": "lsp"}, {"id": "lsp-stdio"}, {"id": "tool-lsp"}]
    assert dump["servers"] == {"main": entry | {"env": {"API_KEY": "***"}}}


async def test_help_names_every_command_and_version_is_printed(project):
    commands = {"definition", "references", "implementation", "hover", "tools", "mcp", "init", "doctor"}
    assert commands <= set((await project.run("--help")).out.split())
    assert await project.run("--version") == (0, "dsh-lsp 0.1.0\n", "")


async def test_tools_starts_no_server_and_imports_no_mcp_code(project, fake):
    run = await project.configure(fake.entry()).run("tools", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.err.split("\n")}
    assert (run.out.split()[0], run.out.count("\n"), fake.lives) == ("lsp", 1, [])
    assert "pluggy" in imported
    assert not [name for name in imported if "mcp" in name]


async def test_verbose_logs_the_protocol_to_standard_error(project, fake):
    run = await project.configure(fake.entry()).run("hover", "a.fake:1:1", "--verbose")
    assert run.out == "the word alpha\n"
    assert all(words in run.err for words in ("debug: to main: ", HOVER, "debug: from main: "))


@lacking.SIGNALS
async def test_ctrl_c_gives_no_traceback_and_leaves_no_server(project, fake):
    fake.scripts = [{"on": {HOVER: [["hang"]]}}]
    process = await project.configure(fake.entry()).start("hover", "a.fake:1:1")
    await fake.heard(HOVER)
    process.send_signal(signal.SIGINT)
    assert (await process.communicate(), process.returncode) == ((b"", b""), 130)
    await fake.all_ended()


@pytest.mark.parametrize("words", [["references", "a.fake:1:1"], ["--dump-config"], ["doctor"]])
async def test_a_closed_pipe_gives_no_traceback(project, fake, words):
    reading, writing = os.pipe()
    os.close(reading)
    process = await project.configure(fake.entry()).start(*words, stdout=writing)
    os.close(writing)
    assert ((await process.communicate())[1], process.returncode) == (b"", 141)


@lacking.TERMINALS
async def test_a_long_wait_is_shown_on_a_terminal_and_nowhere_else(project, fake):
    begin, end = (
        ["send", {"method": "$/progress", "params": {"token": 1, "value": {"kind": kind, "title": "Indexing\x1b[2J"}}}]
        for kind in ("begin", "end")
    )
    fake.scripts = [{"on": {"initialized": [begin, ["await_release"], end]}}]
    piped = await project.configure(fake.entry()).start("hover", "a.fake:1:1")
    await fake.heard("initialized")  # it has waited longer than the one on the terminal will have
    screen, terminal = os.openpty()
    shown = await project.start("hover", "a.fake:1:1", stderr=terminal)
    os.close(terminal)
    try:
        seen = b""
        while b'server "main": Indexing\\x1b[2J' not in seen:
            seen += await asyncio.to_thread(os.read, screen, 1000)
        for life in fake.lives:
            life.release()
        assert await piped.communicate() == (b"the word alpha\n", b"")
        assert (await shown.communicate())[0] == b"the word alpha\n"
    finally:
        os.close(screen)


def test_the_module_runs_as_the_program():
    versions = {
        subprocess.check_output([*words, "--version"]) for words in ([PROGRAM], [sys.executable, "-m", "dsh_lsp"])
    }
    assert len(versions) == 1
