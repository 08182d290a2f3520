"""Possible uses, the text search, `within` and kept pages, with a host that answers one request at a time."""

import asyncio
import json
import os

import pytest

from dsh_lsp import Locations, Operation
from tests.support import lacking
from tests.support.project import Project
from tests.support.stub import ENTRY, Stub, at


def host(project, linked, definitions=None):
    """`definitions` gives the line that each line's word resolves to, in a.txt."""

    def answer(query):
        if query.operation is Operation.REFERENCES:
            return Locations([at(project / name, line, 1) for name, line in linked])
        line = (definitions or {}).get(query.position.line + 1) if query.operation is Operation.DEFINITION else None
        return Locations([at(project / "a.txt", line, 1)] if line else [])

    return Stub(answer)


async def test_each_place_is_linked_ruled_out_or_possible(project):
    project.write({"a.txt": "word\n" * 4})
    async with project.mounted(ENTRY, [host(project, [("a.txt", 1)], {1: 1, 2: 1, 3: 3})]) as ask:
        result = await ask.tool.call({"operation": "findReferences", "file_path": "a.txt", "line": 1, "character": 1})
    first, second, heading, possible, warning = result.text.split("\n")
    assert (first, second, possible) == ("a.txt:1:1: word", "a.txt:2:1: word", "note: possible use: a.txt:4:1: word")
    assert heading.startswith("note: 1 possible: a name that does not resolve")
    assert warning == "warning: check the 1 possible use before you rename or delete"
    assert result.data["counts"] == {"linked": 2, "possible": 1, "ruled_out": 1, "text": 0}
    assert result.data["total"] == 2
    assert result.data["possible"] == [
        {"path": "a.txt", "line": 4, "character": 1, "source": "word", "text_match": False, "reason": "unresolved"}
    ]
    assert json.loads(json.dumps(result.data)) == result.data


@pytest.mark.parametrize(("users", "is_noted"), [([], True), (["long.py", "short.py"], False)])
async def test_a_comment_is_noted_only_if_nothing_uses_the_name(project, parsed, users, is_noted):
    texts = {"short.py": "word()\n", "long.py": "word()\n" + "pass\n" * 50}
    project.write({"a.py": "word = print  # word\n"} | {name: texts[name] for name in users})
    stub = host(project, [(name, 1) for name in ("a.py", *users)])
    async with project.mounted(ENTRY | {"extensionToLanguage": {".py": "python"}}, [stub]) as ask:
        reply = await ask.references("a.py:1:1")
    assert ("is also written 1 time" in reply.text) == is_noted, reply.text
    assert str(project / "long.py") not in parsed


async def test_a_sibling_is_listed_once_the_server_links_the_member_of_their_base(project):
    """intelephense lists the base's member and most of the siblings."""
    classes = ["Base", "One(Base)", "Two(Base)", "Apart"]
    project.write({"a.py": "".join(f"class {each}:\n    def tag(self): ...\n" for each in classes)})

    async def listed(*lines):
        def answer(query):
            if query.operation is Operation.REFERENCES:
                return Locations([at(project / "a.py", line, 9) for line in lines])
            return Locations([at(project / "a.py", 1, 7)])

        async with project.mounted(ENTRY | {"extensionToLanguage": {".py": "python"}}, [Stub(answer)]) as ask:
            reply = await ask.references("a.py:4:9")
            return reply.places, reply.possible

    assert await listed(4) == (["a.py:2:9", "a.py:4:9"], [])
    assert await listed(2, 4) == (["a.py:2:9", "a.py:4:9"], ["a.py:6:9"])


async def test_it_can_be_turned_off(project):
    async with project.write({"a.txt": "word\nword"}).mounted(
        ENTRY, [stub := host(project, [("a.txt", 1)])], possibleUses=False
    ) as ask:
        assert (await ask.references("a.txt:1:1")).text == "a.txt:1:1: word"
    assert len(stub.queries) == 1


async def test_what_the_budget_does_not_reach_is_possible(project):
    project.write({"a.txt": "word\nword"})
    async with project.mounted(ENTRY, [host(project, [("a.txt", 1)], {2: 2})], possibleUsesMs=0) as ask:
        reply = await ask.references("a.txt:1:1")
    assert (reply.possible, "not checked in time" in reply.notes[0]) == (["a.txt:2:1"], True)


async def test_a_file_that_was_not_searched_is_named(project):
    project.write(
        {"a.txt": "word", "big.txt": "x" * 101, "wide.txt": "word".encode("utf-16"), "other.txt": "x".encode("utf-16")}
    )
    async with project.configure(ENTRY, maxDocumentBytes=100).mounted(plugins=[host(project, [("a.txt", 1)])]) as ask:
        [warning] = (await ask.references("a.txt:1:1")).warnings
    assert ("big.txt (it is too large" in warning, "wide.txt" in warning, "other.txt" in warning) == (True, True, False)


@lacking.GIT
async def test_what_git_tracks_is_searched_and_no_ignore_file_above_the_repository_counts(tmp_path):
    Project(tmp_path).write({".gitignore": "*\n"})
    project = Project(tmp_path.resolve() / "repository")
    searched = [".hidden/a.txt", "build/a.txt", "gen/tracked.txt", "node_modules/kept/a.txt"]
    project.write(dict.fromkeys(["a.txt", *searched], "word")).commit()
    project.write({".gitignore": "gen/\n", "gen/untracked.txt": "word"})
    async with project.mounted(ENTRY, [host(project, [("a.txt", 1)])]) as ask:

        async def found():
            return [place.partition(":")[0] for place in (await ask.references("a.txt:1:1")).possible]

        held = ask.lsp.disk.subscribe(project.root)  # as a server's session does, so that the index lasts
        assert await found() == searched
        project.git("add", "--force", "gen/untracked.txt")
        project.write({"node_modules/kept/a.txt": "gone", "build/a.txt": "drow", "new.txt": "word"})
        assert await found() == [".hidden/a.txt", "gen/tracked.txt", "gen/untracked.txt", "new.txt"]
        held.close()


@lacking.GIT
async def test_a_repository_that_ignores_the_whole_workspace_is_not_its_own(tmp_path):
    Project(tmp_path).write({".gitignore": "project\n"}).commit()
    project = Project(tmp_path.resolve() / "project").write({"a.txt": "word", "b.txt": "word"})
    async with project.mounted(ENTRY, [host(project, [("a.txt", 1)])]) as ask:
        assert (await ask.references("a.txt:1:1")).possible == ["b.txt:1:1"]


async def test_later_pages_ask_nothing_until_a_file_changes(project):
    project.write({"a.txt": "word\n" * 3, "sub/b.txt": "word\n" * 2})
    stub = host(project, [("a.txt", line) for line in (1, 2, 3)])
    async with project.mounted(ENTRY, [stub], maxLocations=2) as ask:
        first = await ask.references("a.txt:1:1")
        asked = len(stub.queries)
        second, third = [await ask.references("a.txt:1:1", offset=offset) for offset in (2, 4)]
        assert len(stub.queries) == asked
        project.write({"sub/b.txt": "word\n\nword"})
        assert (await ask.references("a.txt:1:1", offset=4)).possible == ["sub/b.txt:3:1"]
    assert first.notes == [
        "showing 1-2 of 5: 3 locations in 1 file and 2 possible uses; call again with offset 2",
        "the rest lie in sub/ (2), a.txt (1); within narrows the list",
    ]
    assert (second.places, second.possible, third.possible) == (["a.txt:3:1"], ["sub/b.txt:1:1"], ["sub/b.txt:2:1"])
    assert "showing 3-4 of 5: 3 locations in 1 file and 2 possible uses; call again with offset 4" in second.notes


@pytest.mark.parametrize(
    ("within", "lines"),
    [
        ("src", {"src/b.txt:1", "src/[id]/c.txt:1"}),
        ("./src/[id]/", {"src/[id]/c.txt:1"}),
        ("src/*.txt", {"src/b.txt:1"}),
        ("c.*", {"src/[id]/c.txt:1"}),
        ("**/{a,b}.txt", {"a.txt:1", "src/b.txt:1"}),
    ],
)
async def test_within_narrows_the_list(project, within, lines):
    project.write(dict.fromkeys(["a.txt", "src/b.txt", "src/[id]/c.txt", "src2/d.txt"], "word"))
    async with project.mounted(ENTRY, [host(project, [("a.txt", 1), ("src/b.txt", 1)])]) as ask:
        assert (await ask.references("a.txt:1:1", within=within)).lines == lines
        assert "does not exist" in (await ask.references("a.txt:1:1", within="srcs")).text


async def test_a_column_past_the_end_of_the_line_says_so(project):
    async with project.write({"a.txt": "one two"}).mounted(ENTRY, [host(project, [], {1: 1})]) as ask:
        assert (await ask.definition("a.txt:1:7")).notes == []
        assert (await ask.definition("a.txt:1:50")).notes == [
            "character 50 is past the end of line 1, which has 7 characters; this is about two, its last name"
        ]


async def test_a_cancelled_search_reads_no_further(project, monkeypatch):
    project.write({f"{number}.txt": "word" for number in range(50)})
    feed_reads, loop, started, go_on = [], asyncio.get_running_loop(), asyncio.Event(), os.pipe()

    def read(path, limit):
        feed_reads.append(path)
        loop.call_soon_threadsafe(started.set)
        os.read(go_on[0], 1)
        return b"word"

    monkeypatch.setattr("dsh_lsp.internal.texts.read_bytes", read)
    async with project.mounted(ENTRY, [Stub()], possibleUses=False) as ask:
        call = asyncio.create_task(ask.references("0.txt:1:1", mentions=True))
        await started.wait()
        call.cancel()
        await asyncio.wait([call])
        os.close(go_on[1])
        await loop.shutdown_default_executor()
    os.close(go_on[0])
    assert len(feed_reads) == 1
