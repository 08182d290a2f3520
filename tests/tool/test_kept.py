"""What is kept between calls and between processes: it is bounded, and never changes an answer."""

import asyncio
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from dsh_lsp.internal.cache import Area
from dsh_lsp.internal.texts import Searchable
from dsh_lsp.kit.threads import sized
from dsh_tool_lsp.code.index.saved import saved_facts
from dsh_tool_lsp.code.languages.catalogue import language_for
from dsh_tool_lsp.code.project.memory import WhileUnchanged
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.store import Store
from dsh_tool_lsp.code.source.trees import Trees
from tests.support.marked import CASES


def documents():
    files = (each for case in CASES for each in case.files.items())
    found = (Document(path, text, language_for(path, None, text), Trees()) for path, text in files)
    return [each for each in found if not each.unread]


def saved_and_read():
    with saved_facts() as saved:
        filled = documents()
        for each in filled:
            saved.fill(each)
    return [(repr(each.facts), [one.identity for one in each.facts.declarations]) for each in filled]


def store_path():
    area = Area("facts")
    area.close()
    return area.path / "facts.sqlite"


def test_saved_facts_are_the_parsed_ones_and_spare_the_parse(monkeypatch):
    parsed = saved_and_read()
    monkeypatch.setattr("dsh_tool_lsp.code.source.document.facts_of", None)
    assert saved_and_read() == parsed


def with_sql(script):
    def damage(path):
        connection = sqlite3.connect(path)
        connection.executescript(script)
        connection.close()

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"no database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        with_sql("UPDATE facts SET data = (SELECT data FROM facts LIMIT 1)"),
        with_sql("UPDATE facts SET data = 'text'"),
        with_sql("DROP TABLE facts; CREATE TABLE notes (text); PRAGMA application_id = 7"),
    ],
    ids=["overwritten", "cut short", "rows swapped", "rows spoilt", "foreign"],
)
def test_a_damaged_store_changes_no_fact_and_is_made_anew(monkeypatch, damage):
    parsed = saved_and_read()
    damage(store_path())
    assert saved_and_read() == saved_and_read() == parsed
    monkeypatch.setattr("dsh_tool_lsp.code.source.document.facts_of", None)
    assert saved_and_read() == parsed


def test_several_may_fill_one_store():
    with ThreadPoolExecutor(3) as pool:
        first, *others = [each.result() for each in [pool.submit(saved_and_read) for _ in range(3)]]
    assert others == [first, first]


def test_the_documents_in_memory_are_bounded_and_a_search_of_more_still_finds_most():
    language, paths = language_for("a.py", None), [f"{number}.py" for number in range(110)]
    text = Searchable("x = 1\n" * 1000)
    store = Store(100 * Document("a.py", text.text, language, Trees()).size)
    for _ in range(3):
        kept = sum(store.at_version(path, 1) is not None for path in paths)
        store.settle([store.of_text(path, text, language, 1) for path in paths])
    assert kept == 100


async def test_large_work_leaves_the_event_loop():
    threads = await asyncio.gather(*(sized(threading.get_ident, large=large) for large in (False, True)))
    assert [each == threading.get_ident() for each in threads] == [True, False]


def test_one_text_has_other_facts_in_another_language():
    text, names = "class Cart\n  def total\n  end\nend\n", []
    for path in ("a.lua", "a.rb"):
        document = Document(path, text, language_for(path, None), Trees())
        with saved_facts() as saved:
            saved.fill(document)
        names.append([each.qualified for each in document.facts.declarations])
    assert names == [[], ["Cart", "Cart.total"]]


def test_the_store_keeps_only_the_latest_files(monkeypatch):
    monkeypatch.setattr("dsh_tool_lsp.code.index.saved.MAX_FILES", 3)
    assert len(saved_and_read()) > 3
    with closing(sqlite3.connect(store_path())) as connection:
        assert connection.execute("SELECT count(*) FROM facts").fetchone() == (3,)


def test_the_oldest_trees_make_room():
    trees, parsed = Trees(), []

    def parse(key):
        parsed.append(key)
        return SimpleNamespace(text="x" * 100_000)

    for key in (*range(20), 19, 0):
        trees.of(key, partial(parse, key))
    assert parsed == [*range(20), 0]


async def test_a_kept_answer_goes_when_a_file_outside_changes_and_its_feeds_are_closed(tmp_path):
    kept, library = WhileUnchanged(count=1, seconds=60), tmp_path / "library.py"
    feed = Mock(is_quiet=AsyncMock(return_value=True))
    library.write_text("old")
    kept.keep("key", "answer", [feed], [str(library)])
    assert (await kept.get("key"), feed.close.called) == ("answer", False)
    library.write_text("newer")
    assert (await kept.get("key"), feed.close.called) == (None, True)
