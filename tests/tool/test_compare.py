"""Changes, the states that they lead to, and how two states differ."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.states.applying import save_patch
from dsh_tool_lsp.states.change import Change, TextEdit
from dsh_tool_lsp.states.compare import compare
from dsh_tool_lsp.states.earlier import earlier_state
from dsh_tool_lsp.states.patch import diff_of, patches_of
from dsh_tool_lsp.states.state import WORKING_TREE, OnDisk, Unkept, with_change
from tests.support import lacking
from tests.support.workspace import views_of

NAMES = ["a.py", "b c.py", 'ü/"d".py', "ü/e.txt", "deep/er/f.py", "g.py", "new/h.py", "i\\.py"]
PIECES = ["a\n", "a\n", "b", "\n", "\r\n", "\r", "é😀", " ", "-- a\n", "++ b\n", "\\ No newline", "\f", "@@ -1 +1 @@\n"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
BOM = "\ufeff"


@st.composite
def edits_of(draw, text):
    ends = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    return [TextEdit(start, end, draw(TEXTS)) for start, end in zip(ends[::2], ends[1::2], strict=False)]


@st.composite
def scenes(draw):
    """The contents of some files, the parts of a change to them, and those that must not be quoted."""
    names = draw(st.permutations(NAMES))
    present, free = names[:4], names[4:]
    contents, edited, moved, deleted = {}, {}, {}, []
    for name in present:
        text, fate = draw(TEXTS), draw(st.sampled_from(["stays", "stays", "moves", "goes"]))
        contents[name] = (draw(st.sampled_from(["", BOM])) + text).encode()
        if fate != "goes" and draw(st.booleans()):
            edited[name] = draw(edits_of(text))
        elif draw(st.booleans()):
            contents[name] += draw(st.sampled_from([b"\xff\n", b"\0"]))
        if fate == "moves":
            moved[name] = free.pop()
        elif fate == "goes":
            deleted.append(name)
    created = {name: draw(TEXTS) for name in free if draw(st.booleans())}
    return contents, (edited, created, moved, deleted), draw(st.sets(st.sampled_from(present)))


def change_in(top, edited, created, moved, deleted):
    def path(name):
        return str(top / name)

    return Change(
        edited={path(name): each for name, each in edited.items()},
        created={path(name): each for name, each in created.items()},
        moved={path(name): path(each) for name, each in moved.items()},
        deleted=list(map(path, deleted)),
    )


def on_disk(top):
    return {str(path): path.read_bytes() for path in top.rglob("*") if path.is_file() and ".git" not in path.parts}


def described(state, before):
    """The bytes of each file. One that was edited keeps its byte order mark, which a text lacks."""
    found = dict(before)
    for path, version in state.versions.items():
        if version is Unkept.ABSENT:
            del found[path]
        elif isinstance(version, OnDisk):
            found[path] = before[version.path]
        else:
            had_a_mark = before.get(state.moved.get(path, path), b"").startswith(BOM.encode())
            found[path] = (BOM * had_a_mark + version).encode()
    return found


@lacking.GIT
@pytest.mark.parametrize("way", ["the command", "a pipe"])
async def test_git_makes_of_a_patch_the_state_that_its_change_describes(project, way):
    @settings(max_examples=150)
    @given(scenes())
    def holds(scene):
        contents, parts, unquoted = scene
        top = Path(tempfile.mkdtemp(dir=view().root))
        project.write({top / name: content for name, content in contents.items()})
        subprocess.run(["git", "init", "-q"], cwd=top, check=True)
        files, before, change = view(), on_disk(top), change_in(top, *parts)
        state = with_change(files, WORKING_TREE, change)
        patches = patches_of(files, change, top, {str(top / name) for name in unquoted})
        if patches and way == "a pipe":
            subprocess.run(["git", "apply"], input=diff_of(patches).encode(), cwd=top, check=True)
        elif patches:
            subprocess.run(save_patch(patches, top).command, shell=True, check=True)
        assert on_disk(top) == described(state, before)

    async with views_of(project) as view:
        holds()


@lacking.GIT
async def test_a_deletion_quotes_no_private_file_and_takes_links_and_programs(project):
    project.write({"local.py": "KEY = 'hunter2'\n", "run": "#!/bin/sh\n"})
    (project / "run").chmod(0o755)
    (project / "link").symlink_to("run")
    async with views_of(project) as view:
        files = view()
        paths = [str(files.root / name) for name in ("local.py", "run", "link")]
        saved = save_patch(patches_of(files, Change(deleted=paths), files.root, paths[:1]), files.root)
    assert "hunter2" not in saved.path.read_text()
    assert subprocess.run(saved.command, shell=True, check=True, capture_output=True).stderr == b""
    assert os.listdir(project.root) == [".dsh"]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"edited": {"a": [TextEdit(0, 2, ""), TextEdit(1, 3, "")]}}, "two edits of a overlap"),
        ({"edited": {"a": []}, "deleted": ["a"]}, "a is both deleted and changed"),
        ({"moved": {"a": "c"}, "created": {"c": ""}}, "two files would have one path"),
        ({"moved": {"a": "b", "b": "a"}}, "two files would have one path"),
    ],
)
def test_a_change_cannot_contradict_itself(parts, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        Change(**parts)


def summary(difference):
    found = difference.declarations(lambda: None)
    return sorted(found.altered), sorted(found.removed), sorted(found.added)


@lacking.GIT
async def test_any_two_states_compare(project):
    project.write({"a.py": "def one(): ...\ndef two(): ...\n", "b.py": "def three(): ...\n"}).commit()
    project.write({"a.py": "def one(tax): ...\ndef two(): ...\n"})
    async with views_of(project) as view:
        files = view()
        a, b, c = (str(files.root / name) for name in ("a.py", "b.py", "c.py"))
        commit = (await earlier_state(files, "HEAD", Terms())).state
        renamed = with_change(files, WORKING_TREE, Change({a: [TextEdit(22, 25, "four")]}))
        moved = with_change(files, renamed, Change(moved={b: c}))
        undone = with_change(files, commit, Change({a: [TextEdit(8, 8, "tax")]}))

        def between(before, after):
            return compare(files, before, after, lambda: None)

        assert summary(between(commit, WORKING_TREE)) == (["one"], [], [])
        assert summary(between(WORKING_TREE, renamed)) == ([], ["two"], ["four"])
        assert summary(between(commit, moved)) == (["one", "three"], ["two"], ["four"])
        assert summary(between(undone, WORKING_TREE)) == ([], [], [])
        assert between(renamed, moved).paths == [c, b]
        assert between(renamed, moved).moved_from[c].path == b
        assert [each.name for each in between(commit, renamed).edits[a].rewritten()] == ["one", "four"]
        files.close()
