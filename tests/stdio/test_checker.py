"""Any command as the project's checker: what it prints, when it is run, and when it may not be."""

import asyncio
import sys
from contextlib import closing, suppress

import pytest

from dsh_lsp.model.checking import Check, Outlook
from dsh_lsp_stdio.servers.printed import problems_in
from tests.support import lacking
from tests.support.checking import CHANGE

FILE = {"operation": "diagnostics", "file_path": "a.txt"}
FINDS_BAD = """
import pathlib, sys
texts = {path: path.read_text().split() for path in pathlib.Path().glob("*.txt")}
lines = [(path, n) for path in texts for n, line in enumerate(texts[path], 1) if line == "bad"]
for path, n in lines:
    print(f"{path}:{n}:1: no")
sys.exit(bool(lines))
"""


def entry(script, *arguments):
    words = ["-S", "-c", script, *arguments]
    return {"host": "checker", "command": sys.executable, "args": words, "extensionToLanguage": {".txt": "text"}}


@pytest.mark.parametrize(
    ("printed", "problem"),
    [
        ("a b.txt:2:3: error: no  [rule]", (1, 2, "error", "no", "rule")),
        ("a b.txt:2: warning: no", (1, 0, "warning", "no", None)),
        ("a b.txt(2,3): error TS1: no\r\n  as it is", (1, 2, "error", "no\n  as it is", "TS1")),
        ("vet: ./a b.txt:2:3: no: really", (1, 2, "error", "no: really", None)),
        ("a b.txt:2:3: error[E1]: no", (1, 2, "error", "no", "E1")),
        ("  a b.txt:2:3 - error: no", (1, 2, "error", "no", None)),
        ("\x1b[1ma b.txt\x1b[0m:2:3: \x1b[31mfatal error:\x1b[0m no", (1, 2, "error", "no", None)),
        ("a b.txt:2:3: note: only a note", None),
        ("gone.txt:2:3: error: no such file", None),
        ("12:30:01: the time", None),
    ],
)
def test_the_forms_in_which_compilers_print(project, printed, problem):
    found = problems_in(f"Checking\n{printed}\n1 error\n", project.write({"a b.txt": ""}).root)
    starts = [(each, each.location.range.start) for some in found.values() for each in some]
    said = [(at.line, at.character, each.severity, each.message, each.code) for each, at in starts]
    assert said == ([problem] if problem else [])


def test_a_column_in_bytes_is_given_in_units(project):
    found = problems_in("a.txt:1:8: no", project.write({"a.txt": "é😀 x"}).root, counts_bytes=True)
    assert [each.location.range.start.character for some in found.values() for each in some] == [4]


@lacking.SYMLINKS
async def test_a_program_that_has_gone_is_named(project):
    program = project.write({"a.txt": ""}) / "check"
    program.symlink_to(sys.executable)
    async with project.mounted(entry(FINDS_BAD) | {"command": str(program)}) as ask:
        assert not (await ask.call(FILE)).is_error
        program.unlink()
        assert "check cannot be run: " in (await ask.call(FILE)).text


async def test_each_answer_is_of_the_file_as_it_is(project):
    async with project.mounted(entry(FINDS_BAD)) as ask:
        for text, places in (("good", []), ("good bad", ["a.txt:2:1"]), ("good", [])):
            project.write({"a.txt": text})
            assert (await ask.call(FILE)).sure == places


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (entry("import sys; sys.exit('no licence')"), "it ended with status 1, and said: no licence"),
        (entry("") | {"command": "no-such-checker"}, "is not on PATH"),
    ],
)
async def test_a_failure_with_no_place_is_no_clean_file(project, options, cause):
    async with project.write({"a.txt": ""}).mounted(options) as ask:
        reply = await ask.call(FILE)
    assert (reply.is_error, cause in reply.text) == (True, True)


@pytest.mark.not_on_windows("now and then Wine keeps the socket of a process that has been ended")
async def test_a_run_that_a_deadline_cuts_off_goes_on_and_ends_with_the_mount(project):
    connected = asyncio.Queue()
    listener = await asyncio.start_server(lambda *streams: connected.put_nowait(streams), "127.0.0.1", 0)
    waits = "import socket, sys\nsocket.create_connection(('127.0.0.1', int(sys.argv[1]))).recv(1)\n"
    options = entry(waits + FINDS_BAD, str(listener.sockets[0].getsockname()[1]))
    async with listener, project.write({"a.txt": "bad"}).mounted(options) as ask:
        hurried = Check("main", project.root, [str(project / "a.txt")], seconds=0.2)
        await ask.lsp.ask(Outlook("main", project.root, launches=True))
        _, writer = await connected.get()
        assert (await ask.lsp.ask(hurried)).is_cut_short
        writer.close()
        assert ((await ask.call(FILE)).sure, connected.empty()) == (["a.txt:1:1"], True)
        await ask.lsp.ask(Outlook("main", project.root, launches=True))
        reader, writer = await connected.get()
    with closing(writer), suppress(ConnectionError):
        assert await asyncio.wait_for(reader.read(), 60) == b""


async def test_it_waits_for_trust_wherever_its_entry_stands(project, untrusted, home):
    options = entry("open('ran', 'w')")
    project.write({"a.txt": ""}).configure(options)
    assert "may run the project's code" in (await project.run("diagnostics", "a.txt")).err
    (project / ".dsh/lsp.json").rename(home / "lsp.json")
    run = await project.run("diagnostics", "a.txt")
    assert ("may run the project's code" in run.out + run.err, (project / "ran").exists()) == (True, False)
    await project.run("trust")
    assert (await project.run("diagnostics", "a.txt")).out.startswith("No problems.")


@lacking.GIT
async def test_a_script_of_the_project_checks_the_export_and_not_the_working_tree(project):
    script = f"import os, sys\nos.chdir(os.path.dirname(sys.argv[0]))\n{FINDS_BAD}"
    project.write({"check.py": script, "a.txt": "bad"}).commit()
    options = entry("") | {"args": [str(project / "check.py")]}
    async with project.write({"a.txt": "bad\nx\nbad"}).mounted(options) as ask:
        assert (await ask.call(CHANGE)).sure == ["a.txt:3:1"]


@lacking.GIT
async def test_a_command_that_reads_the_working_tree_from_an_export_excuses_nothing(project):
    options = entry(f"print({str(project / 'a.txt')!r} + ':1:1: error: no'); exit(1)")
    project.write({"a.txt": "good"}).commit()
    async with project.write({"a.txt": "bad"}).mounted(options) as ask:
        reply = await ask.call(CHANGE)
    assert (reply.places, "of the working tree" in reply.text) == (["a.txt:1:1"], True)


async def test_an_outlook_tells_what_the_last_run_took_in_and_none_of_its_problems(project):
    path, outlook = str(project / "a.txt"), Outlook("main", project.root, [str(project / "a.txt")])
    async with project.write({"a.txt": "bad"}).mounted(entry(FINDS_BAD)) as ask:
        assert (await ask.lsp.ask(outlook)).files == {}
        assert (await ask.lsp.ask(Check("main", project.root, [path], 60, changed=[path]))).files[path].problems
        seen = await ask.lsp.ask(outlook)
    assert (list(seen.files), bool(seen.files[path].problems), list(seen.rules_off)) == ([path], False, [path])
