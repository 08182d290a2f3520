"""The cache is the user's alone, and stays within its limits of age and size."""

import os
import stat
import subprocess
import sys
import time

import pytest

from dsh_lsp.internal.cache import DAY, MARK, Area, Life, area_name, cache_folder
from dsh_lsp.internal.tidying import prune, tidy
from tests.support import lacking
from tests.support.project import Project


def used(area, seconds_ago):
    """With a file in it, and closed."""
    (area.path / "data").write_bytes(bytes(1000))
    os.utime(area.path / MARK, (time.time() - seconds_ago,) * 2)
    area.close()
    return area.path


def folders():
    return {path.name.partition("-")[0] for path in cache_folder().iterdir() if path.is_dir()}


def is_private(path):
    return not stat.S_IMODE(path.stat().st_mode) & 0o077


def test_it_loses_its_least_used_areas_but_none_that_is_open():
    held = Area("test", "open")
    areas = [used(Area("test", name), age) for name, age in (("open", 30), ("old", 20), ("new", 10))]
    prune(cache_folder(), limit=2500)
    held.close()
    assert [area.exists() for area in areas] == [True, False, True]


async def test_any_query_removes_what_is_past_its_age(project, fake):
    used(Area("old", "a", Life(DAY)), DAY + 60)
    used(Area("young", "a", Life(DAY)), DAY - 60)
    texts = used(Area("texts", life=Life(DAY, of_each_file=True)), 0)
    os.utime(Project(texts).write({"old": ""}) / "old", (time.time() - DAY - 60,) * 2)
    await project.configure(fake.entry()).run("hover", "a.fake:1:1")
    assert (folders(), [path.name for path in texts.glob("[!.]*")]) == ({"young", "texts"}, ["data"])


def test_what_an_earlier_release_copied_is_deleted_and_nothing_else():
    copies = ["session-0123456789abcdef/snapshot/0", "export-0123456789abcdef/tree/a/.env", "patches/a.patch"]
    marks = [f"{name.partition('/')[0]}/{MARK}" for name in copies]
    others = ["removed-export-0123456789abcdef/tree/.env", "mine/notes", "removed-by-hand/notes"]
    Project(cache_folder()).write(dict.fromkeys([*copies, *marks, *others], ""))
    tidy(cache_folder())
    assert sorted(path.parent.name for path in cache_folder().glob("*/*")) == ["mine", "removed-by-hand"]


def test_an_area_of_an_earlier_release_is_not_used_again():
    Project(cache_folder()).write({f"{area_name('test')}/{name}": "" for name in (MARK, "old")})
    assert not (used(Area("test"), 0) / "old").exists()


def test_the_draft_of_a_killed_process_is_cleared_and_that_of_a_living_one_is_not():
    code = "from dsh_lsp.internal.cache import *\nwith draft_folder() as draft: print(draft.name, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        tidy(cache_folder())
        assert folders() == {"draft"}
        process.kill()
    tidy(cache_folder())
    assert folders() == set()


@lacking.OWNERS
@pytest.mark.parametrize("holds_more", [False, True])
def test_all_of_ours_is_private_in_a_folder_that_was_there_before(holds_more):
    top = Project(cache_folder()).write({".gitignore": "mine\n"} | ({"notes": ""} if holds_more else {}))
    (top / area_name("test")).mkdir()
    for folder in (top.root, top / area_name("test")):
        folder.chmod(0o755)
    areas = [used(Area(purpose), 0) for purpose in ("test", "new")]
    tidy(top.root)
    assert (list(map(is_private, areas)), is_private(top.root)) == ([True, True], not holds_more)
    assert top.read(".gitignore") == "mine\n"


@lacking.OWNERS
def test_nothing_is_kept_in_a_folder_of_another_user(another_user, tmp_path):
    top = cache_folder()
    (top / area_name("linked")).symlink_to(tmp_path)
    (top / area_name("theirs")).mkdir()
    os.chown(top / area_name("theirs"), *another_user)
    for purpose in ("linked", "theirs"):
        with pytest.raises(OSError, match="not a folder of yours"):
            Area(purpose)
    os.chown(top, *another_user)
    own = used(Area("theirs"), 0).parent
    assert (own.parent, own.stat().st_uid, is_private(own)) == (top, os.getuid(), True)
