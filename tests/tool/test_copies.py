"""What a session and an export copy into the cache: only what a checker reads, once, and within limits."""

import os
import shutil
import time
from pathlib import Path

import pytest

from dsh_lsp.disk import watcher
from dsh_lsp.disk.sweep import Sweep
from dsh_lsp.internal.cache import areas_of, cache_folder, life_of, remove_unless_open
from dsh_tool_lsp.states import git, layout, room, sameness
from dsh_tool_lsp.states.texts import KeptTexts, keep_texts
from tests.support import lacking
from tests.support.checking import CHANGE, PYTHON, Checking
from tests.support.session import Actor, places_in

pytestmark = [lacking.GIT, lacking.SYMLINKS]

SOURCES = {"old.py": "bad # source", "a.py": "", "pyproject.toml": "# settings"}
SECRETS = dict.fromkeys([".env", "id_rsa", "deploy/prod.tfvars", "account.json", "deploy.sh", ".env.py"], "hunter2")
DATA = {"report.pdf": "unread", "notes.ipynb": "unread"} | {f"data/{number}.csv": "unread" for number in range(100)}
TYPESCRIPT = PYTHON | {"extensionToLanguage": {".ts": "typescript"}}
RUST = PYTHON | {"extensionToLanguage": {".rs": "rust"}}


def holding(text):
    files = (Path(folder, name) for folder, _, names in os.walk(cache_folder()) for name in names)
    return [path for path in files if not path.is_symlink() and text.encode() in path.read_bytes()]


def export():
    [area] = areas_of("export")
    return area / "tree" / "project"


async def begin(ask, project, session="one"):
    """With no record of its first check, so that the start must be exported."""
    agent = await Actor(ask, project, session).start()
    await agent.checked()
    for area in areas_of("problems"):
        remove_unless_open(area)
    return agent


@pytest.mark.parametrize("tracked", [None, {".gitignore": ""}, SOURCES | SECRETS | DATA], ids=["no git", "none", "all"])
async def test_secrets_and_data_are_linked_and_never_copied(project, tracked):
    if tracked:
        project.write(tracked).commit()
    async with project.write(SOURCES | SECRETS | DATA).mounted(PYTHON, [Checking()]) as ask:
        agent = await begin(ask, project)
        assert (await agent.edit({"a.py": "bad # new"})).split("\n")[1:] == ["a.py:1:1: error: no"]
    assert holding("hunter2") == holding("unread") == []
    assert {name: (export() / name).read_text() for name in SOURCES | SECRETS | DATA} == SOURCES | SECRETS | DATA
    assert [(export() / name).is_symlink() for name in ("old.py", "pyproject.toml", "data")] == [False, False, True]


async def test_the_old_text_of_a_tracked_secret_is_not_copied(project):
    project.write(SOURCES | {".env": "hunter2", "key.pem": "hunter2"}).commit()
    os.remove(project / "key.pem")
    async with project.write({".env": "other"}).mounted(PYTHON, [Checking()]) as ask:
        assert "1 older problem is left out" in (await ask.call(CHANGE)).text
    assert (holding("hunter2"), (export() / "key.pem").read_text()) == ([], "")


async def test_a_linked_file_that_changes_later_is_exported_as_it_was(project):
    project.write(SOURCES | DATA).commit()
    async with project.write({"a.py": "x"}).mounted(PYTHON, [Checking()]) as ask:
        await ask.call(CHANGE)
        project.write({"data/1.csv": "changed", "data/new.py": ""})
        os.remove(project / "data/2.csv")
        remove_unless_open(areas_of("problems")[0])
        await ask.call(CHANGE)
    found = {f"data/{path.name}": path.read_text() for path in (export() / "data").iterdir()}
    assert found == {name: text for name, text in DATA.items() if name.startswith("data/")}


@pytest.mark.parametrize(
    ("entry", "files", "is_in_doubt"),
    [
        (RUST, {"a.rs": 'bad; include_str!("../data/table.json")'}, True),
        (RUST, {"a.rs": 'bad; include_dir!("data")'}, True),
        (RUST, {"a.rs": 'bad; let data = "data/other.json";'}, False),
        (PYTHON, {"a.py": 'bad; open("data/table.json")'}, False),
        (TYPESCRIPT, {"a.ts": 'bad; readFileSync("data/table.json")'}, False),
        (PYTHON | {"extensionToLanguage": {".odd": "odd"}}, {"a.odd": "bad"}, True),
    ],
)
async def test_a_changed_file_that_was_not_kept_excuses_no_error_that_it_may_cause(project, entry, files, is_in_doubt):
    async with project.write(files | {"data/table.json": "1"}).mounted(entry, [Checking()]) as ask:
        agent = await begin(ask, project)
        ask.tool._watches._watches["one"]._ledger.entries.clear()  # else the first check shows that it is older
        told = await agent.edit({"data/table.json": "22"})
        assert told.rpartition("error: ")[2] == ("no (may be older)" if is_in_doubt else "")


@pytest.mark.parametrize("during", ["the working tree's", "the export's"])
@pytest.mark.parametrize("has_events", [True, False])
async def test_a_linked_file_that_changes_during_a_check_is_not_the_commit_s(project, monkeypatch, during, has_events):
    if not has_events:
        monkeypatch.setattr(watcher, "_detector", Sweep)

    def change(request):
        if (request.workspace == project.root) == (during == "the working tree's"):
            project.write({"table.json": "new"})

    project.write({"a.ts": 'import "./table.json"; bad', "b.ts": "", "table.json": "old"}).commit()
    async with project.write({"b.ts": "x"}).mounted(TYPESCRIPT, [Checking(meanwhile=change)]) as ask:
        reply = await ask.call(CHANGE)
    if during == "the export's":
        assert "the earlier content of table.json is not kept" in reply.text
    else:
        assert ((export() / "table.json").read_text(), reply.places) == ("old", [])


async def test_data_that_a_source_imports_is_kept_and_data_that_it_only_opens_is_not(project):
    code = 'import en from "./i18n/en.json";\nreadFileSync("account.json");\nbad'
    project.write({"a.ts": code, "i18n/en.json": '"imported"', "account.json": '"hunter2"'})
    project.write({"tsconfig.json": '{"extends": "./base.json"}', "base.json": "{}"})
    async with project.mounted(TYPESCRIPT, [Checking()]) as ask:
        agent = await begin(ask, project)
        assert await agent.edit({"i18n/en.json": "{}", "base.json": "{ }"}) == ""
    assert ((export() / "i18n/en.json").read_text(), holding("hunter2")) == ('"imported"', [])


async def test_a_text_is_kept_once_for_all_files_and_sessions(project):
    async with project.write({"a.py": "# alike", "b.py": "# alike"}).mounted(PYTHON, [Checking()]) as ask:
        for session in ("one", "two"):
            await begin(ask, project, session)
    assert len(holding("# alike")) == 1


def test_the_texts_that_were_used_least_recently_make_room(project, monkeypatch):
    monkeypatch.setattr(room, "MAX_COPIED_BYTES", 2 * 4096)
    digests = {}
    for age, name in enumerate("abac"):
        [digests[name]] = keep_texts([str(project.write({name: name}) / name)], lambda: None).values()
        if name == "b":
            os.utime(areas_of("texts")[0] / digests[name], (age, age))
    assert [KeptTexts().read(each) for each in digests.values()] == [b"a", None, b"c"]


@pytest.mark.parametrize("limit", ["ours", "the disk's"])
async def test_a_copy_that_does_not_fit_is_taken_back_and_the_cause_is_told(project, monkeypatch, limit):
    if limit == "ours":
        monkeypatch.setattr(room, "MAX_COPIED_BYTES", 1 << 20)
    else:
        usage = shutil.disk_usage(project.root)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=2 << 20))
    files = {f"{number}.py": f"bad # big {number}" + " " * 400_000 for number in range(3)}
    cause = "more than the limit of 1 MB" if limit == "ours" else "more than half of the 2 MB of disk space"
    async with project.write(files).mounted(PYTHON, [Checking()]) as ask:
        agent = await begin(ask, project)
        assert cause in await agent.edit({"a.py": ""})
        project.commit()
        project.write({"a.py": "x"})
        assert cause in (await ask.call(CHANGE)).text
    assert holding("# big") == []


async def test_a_text_that_is_gone_from_the_cache_excuses_nothing(project):
    async with project.write({"a.py": "bad", "b.py": ""}).mounted(PYTHON, [Checking()]) as ask:
        agent = await begin(ask, project)
        shutil.rmtree(areas_of("texts")[0])
        assert places_in(await agent.edit({"a.py": "bad\nbad(2)"})) == ["a.py:2"]


async def test_links_are_limited_and_what_is_left_out_is_a_doubt(project, monkeypatch):
    monkeypatch.setattr(layout, "MAX_LINKS", 2)
    project.write({"a.rs": 'bad("3.csv")', "b.rs": "", "1.csv": "", "2.csv": "", "3.csv": ""}).commit()
    async with project.write({"b.rs": "x"}).mounted(RUST, [Checking()]) as ask:
        assert "the earlier content of 3.csv is not kept" in (await ask.call(CHANGE)).text


async def test_a_build_folder_is_not_linked_and_an_environment_is(project):
    tagged = {f"{name}/CACHEDIR.TAG": "" for name in ("target", ".mypy_cache", ".venv", "build")}
    ignored = tagged | {".venv/pyvenv.cfg": "", "build/compile_commands.json": "[]"}
    project.write(SOURCES | ignored | {".gitignore": "target\n.mypy_cache\n.venv\nbuild\n"}).commit()
    async with project.write({"a.py": "x"}).mounted(PYTHON, [Checking()]) as ask:
        await ask.call(CHANGE)
    assert {path.name for path in export().iterdir() if path.is_dir()} == {".venv", "build"}
    assert life_of(areas_of("export")[0]).seconds == 2 * 24 * 3600


async def test_a_touched_file_is_read_once_and_a_later_edit_is_seen(project, monkeypatch):
    project.write({"a.py": "", "asset.bin": "one"}).commit()
    os.utime(project / "asset.bin", (time.time() - 100,) * 2)
    read, reads = git.read_bytes, []
    monkeypatch.setattr(sameness, "is_recent", lambda *_: False)
    monkeypatch.setattr(git, "read_bytes", lambda path, limit: reads.append(Path(path).name) or read(path, limit))
    for _ in range(3):
        async with project.mounted(PYTHON, [Checking()]) as ask:
            assert "no source or setting differs" in (await ask.call(CHANGE)).text
    assert reads.count("asset.bin") == 1
    async with project.write({"asset.bin": "two"}).mounted(PYTHON, [Checking()]) as ask:
        assert "1 file changed" in (await ask.call(CHANGE)).text
