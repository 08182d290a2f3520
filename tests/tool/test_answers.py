"""What is printed: order, paths, source text, pages and hover."""

import os
import re

import pytest

from dsh_lsp import Hover, HoverPart, Locations
from tests.support import lacking
from tests.support.stub import ENTRY, Stub, at


async def text_of(project, answer, **tool):
    project.write({"q.txt": "word"})
    async with project.mounted(ENTRY, [Stub(answer)], **tool) as ask:
        reply = await ask("hover" if isinstance(answer, Hover) else "findReferences", "q.txt:1:1")
    assert not reply.is_error
    return reply.text


@lacking.SYMLINKS
async def test_locations_are_sorted_grouped_and_without_duplicates(project, tmp_path):
    project.write(
        {"[id].txt": "\ufeff  first\n" + "\n" * 8 + "\ttenth  \n", "sub/b.txt": "x", "../outside.txt": "secret"}
    )
    os.symlink(project.root, tmp_path / "link")
    os.symlink("../outside.txt", project / "leak.txt")
    locations = [
        at("jdt://contents/List.class?=x", 5, 1),
        at(project / "leak.txt", 1, 1),
        at(project / "sub/b.txt", 1, 1),
        at(project / "[id].txt", 10, 2),
        at(f"file://{project.root}/[id].txt", 10, 2),
        at(tmp_path / "link/[id].txt", 1, 3),
        at(project / "[id].txt", 2, 1),
    ]
    assert (await text_of(project, Locations(locations, warnings=["partial"]))).split("\n") == [
        "[id].txt:1:3: first",
        "[id].txt:2:1",
        "[id].txt:10:2: tenth",
        "sub/b.txt:1:1: x",
        f"{tmp_path.resolve()}/outside.txt:1:1",
        "jdt://contents/List.class?=x:5:1",
        "warning: partial",
    ]


async def test_source_lines_can_be_switched_off(project):
    assert await text_of(project, Locations([at(project / "q.txt", 1, 1)]), sourceLines=False) == "q.txt:1:1"


@lacking.FIFOS
async def test_a_result_file_that_is_gone_or_unreadable_keeps_its_location(project):
    project.write({"latin.txt": b"caf\xe9"})
    os.mkfifo(project / "fifo.txt")
    places = [("fifo.txt", 1), ("gone.txt", 1), ("latin.txt", 1), ("q.txt", 9)]
    text = await text_of(project, Locations([at(project / name, line, 1) for name, line in places]))
    assert text == "fifo.txt:1:1\ngone.txt:1:1\nlatin.txt:1:1: caf\ufffd\nq.txt:9:1"


async def test_a_minified_line_is_cut_to_a_window_around_the_column(project):
    project.write({"min.txt": "😀" * 50_000 + "needle" + "b" * 50_000})
    text = await text_of(project, Locations([at(project / "min.txt", 1, 100_001)]))
    assert re.fullmatch(r"min\.txt:1:100001: …😀{20,100}needleb{20,200}…", text)


@pytest.mark.not_on_windows("Windows allows no control character in a name")
async def test_names_source_and_warnings_cannot_forge_a_line_or_drive_a_terminal(project):
    names = ["a\nwarning: x.txt", "warning: b.txt", "c\x1b[2J.txt"]
    project.write(dict.fromkeys(names, "word \x1b]0;title\x07 \u2028note: \x85\x9b\u202e"))
    answer = Locations([at(project / name, 1, 1) for name in names], warnings=["one\nnote: two"])
    lines = (await text_of(project, answer, possibleUses=False)).splitlines()
    assert [line.startswith(("warning:", "note:")) for line in lines] == [False, False, False, True]
    assert all(line.isprintable() for line in lines)
    async with project.mounted(ENTRY, [stub := Stub()]) as ask:
        for line in lines[:3]:
            await ask.definition(line.partition(": word")[0])
    assert {query.source.path.name for query in stub.queries} == set(names)


@pytest.mark.parametrize("caps", [{"maxLocations": 7}, {"maxResultChars": 400}, {"maxResultChars": 1}])
async def test_the_pages_together_hold_every_location_once(project, caps):
    project.write({f"{name}.txt": "word\n" * 10 for name in "abc"} | {"notes.md": "word\n" * 5})
    linked = [(f"{name}.txt", line) for name in "abc" for line in range(1, 11)]
    answer = Locations([at(project / name, line, 1) for name, line in linked], warnings=["w" * 100])
    places, offset = [], 0
    async with project.mounted(ENTRY, [Stub(answer)], **caps) as ask:
        while offset is not None:
            reply = await ask.references("a.txt:1:1", offset=offset, mentions=True)
            assert reply.warnings == ["w" * 100]
            assert len(reply.text) <= 400
            places += reply.places
            note = f"showing {offset + 1}-{len(places)} of 35 locations in 4 files"
            offset = len(places) if len(places) < 35 else None
            assert reply.notes[0] == (f"{note}; call again with offset {offset}" if offset else note)
        assert "offset 35 is past the end of 30 locations" in (await ask.references("a.txt:1:1", offset=35)).notes[0]
    assert places == [f"{name}:{line}:1" for name, line in linked + [("notes.md", line) for line in range(1, 6)]]


async def test_hover_parts_become_one_markdown_text(project):
    parts = [HoverPart("int f()", "c"), HoverPart(" \n"), HoverPart("\n*Doc*\r\nmore\n"), HoverPart("```", "text")]
    assert await text_of(project, Hover(parts)) == "```c\nint f()\n```\n\n*Doc*\nmore\n\n````text\n```\n````"


async def test_hover_text_cannot_pass_for_a_warning(project):
    assert await text_of(project, Hover([HoverPart("warning: no\x1b[0m")])) == " warning: no\\x1b[0m"


@pytest.mark.parametrize("limit", [70, 75, 80, 200, 1000])
@pytest.mark.parametrize("fence", ["```", "~~~~"])
async def test_long_hover_text_is_cut_with_a_marker_and_no_open_fence(project, limit, fence):
    answer = Hover([HoverPart(f"Intro\n{fence}c\nint a;\n{fence}\n{fence}c\n" + "int b;\n" * 500 + fence)], ["partial"])
    text = await text_of(project, answer, maxResultChars=limit)
    assert len(text) <= limit
    assert text.endswith("\n… (cut at maxResultChars)\nwarning: partial")
    assert text.count(fence) % 2 == 0


async def test_mentions_follow_the_references_and_skip_what_is_not_the_projects_text(project):
    project.write(
        {
            "z.txt": "total = 'total' + subtotal\n",
            ".github/ci.yml": "run: total\n",
            ".gitignore": "ignored/\n",
            "ignored/a.txt": "total",
            "sub/.gitignore": "*.log\n",
            "sub/a.log": "total",
            "tree/.git": "gitdir: /x/.git/worktrees/tree",
            "tree/z.txt": "total",
            "binary.bin": b"total\0",
            "../outside.txt": "total",
        }
    )
    if os.name != "nt":
        os.symlink("../outside.txt", project / "link.txt")
        os.mkfifo(project / "fifo")
    async with project.mounted(ENTRY, [Stub(Locations([at(project / "z.txt", 1, 1)]))], possibleUses=False) as ask:
        assert (await ask.references("z.txt:1:3", mentions=True)).text.split("\n") == [
            "z.txt:1:1: total = 'total' + subtotal",
            ".github/ci.yml:1:6: (text match) run: total",
            "z.txt:1:10: (text match) total = 'total' + subtotal",
        ]
