"""The sweep and inotify pass the same tests: neither misses a change."""

import errno
import os
import shutil
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lsp.disk.sweep import Sweep
from dsh_lsp.disk.tree import Kind
from dsh_lsp.disk.watcher import Disk
from dsh_lsp.internal.paths import relative
from tests.support import lacking

if sys.platform == "linux":
    import inotify_simple

    from dsh_lsp.disk.inotify import Inotify, is_local

both = pytest.mark.parametrize("way", [Sweep, Inotify] if sys.platform == "linux" else [Sweep])


def started(way, root):
    detector = way(str(root))
    list(detector.changes())
    return closing(detector)


def seen(detector):
    """As a query looks: the quick check first."""
    changes = [] if detector.is_quiet() else detector.changes()
    return {relative(change.path, detector.tree.root): change.kind for change in changes if not change.folder}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_keeping_time(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def save_atomically(path, text):
    path.with_name("draft").write_text(text)
    os.replace(path.with_name("draft"), path)


PATHS = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("/".join)
WRITES = [write, write, save_atomically]
if os.name != "nt":  # where an edit that keeps both size and time leaves no trace: see docs/windows.md
    WRITES.append(write_keeping_time)
OPERATIONS = st.one_of(
    st.tuples(st.sampled_from(WRITES), PATHS, st.sampled_from("123")),
    st.tuples(st.sampled_from([os.remove, shutil.rmtree, os.makedirs]), PATHS),
    st.tuples(st.sampled_from([os.rename, os.renames]), PATHS, PATHS),
)


@both
@settings(max_examples=60 if os.name == "nt" else 300)
@given(st.lists(st.lists(OPERATIONS, min_size=1, max_size=6), min_size=2, max_size=8))
def test_a_copy_that_follows_the_changes_stays_equal_to_the_disk(way, rounds):
    with tempfile.TemporaryDirectory() as scratch, started(way, root := Path(scratch)) as detector:
        copy = {}
        for operations in rounds:
            for operation, path, *more in operations:
                with suppress(OSError):
                    operation(root / path, *(text if text.isdigit() else root / text for text in more))
            for name, kind in seen(detector).items():
                if kind is Kind.DELETED:
                    del copy[name]
                else:
                    copy[name] = (root / name).read_text()
            assert copy == {
                path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("*") if path.is_file()
            }


@both
def test_nothing_changed_is_no_change(project, way):
    project.write({"a": "1", "deep/b": "2"})
    with started(way, project.root) as detector:
        project.read("a")
        assert seen(detector) == {}


@both
def test_ignored_sources_and_installs_count_and_caches_do_not(project, way):
    project.write({".venv/pyvenv.cfg": "", ".venv/CACHEDIR.TAG": "", ".venv/lib/python3.11/site-packages/old.py": ""})
    project.write({".gitignore": "*", "target/CACHEDIR.TAG": "", "node_modules/old/a.js": "", ".git/HEAD": ""})
    project.write({".cache/editor/index/a.idx": ""})
    with started(way, project.root) as detector:
        project.write(dict.fromkeys(["target/x.rs", ".git/index", "node_modules/old/b/c.js", ".venv/bin/tool"], ""))
        project.write({".cache/editor/index/b.idx": ""})
        assert seen(detector).keys() <= {"node_modules/old"}
        project.write({"generated/a.py": "", "node_modules/@scope/new/a.js": ""})
        project.write({".venv/lib/python3.11/site-packages/new/__init__.py": ""})
        expected = {"generated/a.py", "node_modules/@scope/new", ".venv/lib/python3.11/site-packages/new"}
        assert seen(detector).keys() - {"node_modules/old"} == expected


@both
@lacking.SYMLINKS
def test_an_edit_behind_a_symlink_counts(project, tmp_path, way):
    write(tmp_path / "outside", "1")
    os.symlink(tmp_path / "outside", project / "link")
    os.symlink(".", project / "loop")
    with started(way, project.root) as detector:
        write(tmp_path / "outside", "2")
        assert seen(detector) == {"link": Kind.CHANGED}


@both
def test_a_workspace_that_is_deleted_and_made_again_is_followed(project, way):
    project.write({"old": ""})
    with started(way, project.root) as detector:
        shutil.rmtree(project.root)
        project.write({"new": ""})
        assert seen(detector) == {"old": Kind.DELETED, "new": Kind.CREATED}
        project.write({"new": "text"})
        assert seen(detector) == {"new": Kind.CHANGED}


@lacking.INOTIFY
def test_an_overflow_of_the_queue_loses_nothing(project):
    project.write({"noisy/a": "", "noisy/b": "", "quiet/c": ""})
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    with started(Inotify, project.root) as detector:
        for number in range(limit + 1):  # in turns, since the kernel merges equal neighbours
            os.utime(project / f"noisy/{'ab'[number % 2]}")
        project.write({"quiet/c": "text"})
        assert seen(detector)["quiet/c"] is Kind.CHANGED


@lacking.INOTIFY
def test_at_the_limit_of_watches_it_sweeps(project, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with started(Inotify, project.root) as detector:
        monkeypatch.setattr(inotify_simple.INotify, "add_watch", refuse)
        project.write({"new/a": ""})
        assert seen(detector) == {"new/a": Kind.CREATED}
        project.write({"new/a": "text"})
        assert seen(detector) == {"new/a": Kind.CHANGED}


@pytest.mark.parametrize(
    ("root", "local"), [("/home/code", True), ("/mnt/my share/code", False), ("/mnt", False), ("/mnt/my shared", True)]
)
@lacking.INOTIFY
def test_a_network_file_system_is_swept(root, local):
    assert is_local(root, "/dev/sda1 / ext4 rw 0 0\nnas:/x /mnt/my\\040share nfs4 rw 0 0\n") is local


@pytest.mark.parametrize("kind", ["gfs2", "ocfs2", "beegfs", "wekafs", "one-of-tomorrow"])
@lacking.INOTIFY
def test_a_file_system_that_is_not_known_to_be_local_is_swept(kind):
    assert not is_local("/data/code", f"/dev/sda1 / ext4 rw 0 0\nx /data {kind} rw 0 0\n")


def inotify_descriptors():
    return sum("inotify" in os.path.realpath(path) for path in Path("/proc/self/fd").iterdir())


@lacking.INOTIFY
async def test_the_servers_of_a_workspace_share_one_descriptor_and_each_hears_of_every_change(project):
    before, disk = inotify_descriptors(), Disk()
    feeds = [disk.subscribe(project.root) for _ in range(2)]
    await feeds[0].take()
    project.write({"a": ""})
    for feed in feeds:
        assert [change.path for change in await feed.take()] == [str(project / "a")]
        assert inotify_descriptors() == before + 1
        feed.close()
    assert (inotify_descriptors(), disk._watchers) == (before, {})
