"""Changes that raise no event in the workspace, and servers that miss or break."""

import asyncio
import mmap
import os

import pytest

from tests.support import lacking
from tests.support.project import Project

HOVER = "textDocument/hover"


async def lines(ask):
    return [place for place in (await ask.references("a.fake:1:1")).sure if place.startswith("b.fake")]


async def test_a_new_tree_at_the_same_path_is_the_workspace(tmp_path, fake):
    files = {"a.fake": "alpha", "b.fake": "alpha"}
    project = Project(tmp_path.resolve() / "parent/project").write(files)
    async with project.mounted(fake.entry(), possibleUses=False) as ask:
        assert await lines(ask) == ["b.fake:1:1"]
        os.rename(tmp_path / "parent", tmp_path / "moved")
        Project(project.root).write(files | {"b.fake": "\nalpha"})
        assert await lines(ask) == ["b.fake:2:1"]
        project.write({"b.fake": "\n\nalpha"})
        assert await lines(ask) == ["b.fake:3:1"]
    assert len(fake.lives) == 2


@pytest.mark.parametrize("linked", ["before", "after"])
async def test_an_edit_through_a_hard_link_is_seen(project, fake, tmp_path, linked):
    if linked == "before":
        os.link(project / "b.fake", tmp_path / "other")
    async with project.mounted(fake.entry(), possibleUses=False) as ask:
        await lines(ask)
        if linked == "after":
            os.link(project / "b.fake", tmp_path / "other")
        (tmp_path / "other").write_text("alpha")
        assert await lines(ask) == ["b.fake:1:1"]
    assert len(fake.lives) == 1


async def test_a_write_through_a_mapping_is_seen(project, fake):
    with open(project / "b.fake", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        async with project.mounted(fake.entry(), possibleUses=False) as ask:
            await lines(ask)
            mapped[:] = b"alpha".ljust(len(mapped))
            assert await lines(ask) == ["b.fake:1:1"]


async def test_a_server_that_ignores_an_event_is_caught_by_its_locations(project, fake):
    fake.scripts = [{"on": {"workspace/didChangeWatchedFiles": []}}]
    async with project.mounted(fake.entry(), possibleUses=False) as ask:
        await lines(ask)
        project.write({"b.fake": "alpha\nsomething else\n"})
        assert await lines(ask) == ["b.fake:1:1"]


@pytest.mark.parametrize("known_by", ["watcher", pytest.param("symlink", marks=lacking.SYMLINKS)])
async def test_a_change_in_a_folder_outside_replaces_the_process(project, fake, tmp_path, known_by):
    library = Project(tmp_path.resolve() / "library").write({"x.fake": ""})
    if known_by == "watcher":
        fake.scripts = [{"watchers": [{"globPattern": {"baseUri": library.root.as_uri(), "pattern": "**"}}]}]
    else:
        os.symlink(library.root, project / "linked")
    async with project.mounted(fake.entry()) as ask:
        counts = []
        for change in ({}, {"x.fake": "early"}, {}, {"notes.txt": ""}, {"deep/y.fake": ""}, {}):
            library.write(change)
            await ask.hover("a.fake:1:1")
            counts.append(len(fake.lives))
    assert counts == [1, 2, 2, 2, 3, 3]


async def test_a_server_that_answers_with_an_internal_error_is_replaced_and_asked_once_more(project, fake):
    broken = {"on": {HOVER: [["error", -32603, "this._token.cancel is not a function"]]}}
    fake.scripts = [broken, broken, {}]
    async with project.mounted(fake.entry()) as ask:
        assert (await ask.hover("a.fake:1:1")).text.startswith("LSP_SERVER_FAILED: ")
        assert (await ask.hover("a.fake:1:1")).text == "the word alpha"
    assert len(fake.lives) == 3


async def test_work_that_begins_after_the_first_answer_is_waited_for(project, fake):
    def progress(kind):
        return ["send", {"method": "$/progress", "params": {"token": 1, "value": {"kind": kind, "title": "again"}}}]

    fake.scripts = [{"once": {HOVER: [progress("begin"), ["result", None], ["await_release"], progress("end")]}}]
    async with project.mounted(fake.entry()) as ask:
        await ask.definition("a.fake:1:1")
        call = asyncio.create_task(ask.hover("a.fake:1:1"))
        (await fake.heard(HOVER)).release()
        assert (await call).text == "the word alpha"


async def test_the_configuration_is_also_pushed(project, fake):
    async with project.mounted(fake.entry(configuration={"a.b": 1, "a": {"c": 2}})) as ask:
        await ask.hover("a.fake:1:1")
    assert fake.lives[0].params("workspace/didChangeConfiguration") == [{"settings": {"a": {"b": 1, "c": 2}}}]


@pytest.mark.parametrize(("env", "bypassing"), [({}, "none"), ({"GOPROXY": "direct"}, None)])
async def test_private_go_modules_are_not_downloaded_either(project, fake, monkeypatch, env, bypassing):
    monkeypatch.delenv("GONOPROXY", raising=False)
    async with project.mounted(fake.entry(profile="gopls", env=env)) as ask:
        await ask.hover("a.fake:1:1")
    assert fake.lives[0].env.get("GONOPROXY") == bypassing


@pytest.mark.parametrize(
    "script",
    [{"start": [["spawn_child", "apart", "bare"]]}, {"start": [["spawn_child", "apart"]], HOVER: [["exit", 1]]}],
    ids=["with no environment", "orphaned"],
)
async def test_a_child_that_leaves_the_group_is_ended_too(project, fake, script):
    fake.scripts = [{"on": script}]
    async with project.mounted(fake.entry()) as ask:
        await ask.hover("a.fake:1:1")
    await fake.all_ended()
    assert fake.lives


async def test_columns_in_one_huge_line_are_right(project, fake):
    project.write({"b.fake": "\ufeff" + ("alpha 😀" + " " * 492) * 3000})
    async with project.mounted(fake.entry()) as ask:
        assert (await ask.references("a.fake:1:1", offset=3001)).places == [f"b.fake:1:{2999 * 500 + 1}"]


async def test_a_change_outside_is_not_lost_with_a_call_that_is_cancelled(project, fake, tmp_path, monkeypatch):
    library = Project(tmp_path.resolve() / "library").write({"x.fake": ""})
    fake.scripts = [{"watchers": [{"globPattern": {"baseUri": library.root.as_uri(), "pattern": "**"}}]}]
    async with project.mounted(fake.entry()) as ask:
        await ask.hover("a.fake:1:1")
        library.write({"x.fake": "early"})
        subscribe = ask.lsp.disk.subscribe

        def cancel_at_the_library(root, *limit):
            if root == library.root and not call.done():
                call.cancel()
            return subscribe(root, *limit)

        monkeypatch.setattr(ask.lsp.disk, "subscribe", cancel_at_the_library)
        call = asyncio.create_task(ask.hover("a.fake:1:1"))
        await asyncio.wait([call])
        await ask.hover("a.fake:1:1")
    assert (call.cancelled(), len(fake.lives)) == (True, 2)
