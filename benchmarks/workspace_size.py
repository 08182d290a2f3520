"""A warm query among 1,000 files and among 100,000. The two take turns."""

import time
from statistics import median
from timeit import repeat

from benchmarks.clients import Ours
from benchmarks.synthetic import QUERIED, nth_file, synthetic
from benchmarks.table import header, milliseconds, row, times
from dsh_lsp.disk.sweep import Sweep

_QUERIES = 300


def _query(client: Ours, edit: int | None) -> float:
    if edit is not None:
        nth_file(client.root, edit).write_text("edited\n")
    started = time.perf_counter()
    reply = client.ask("hover", QUERIED)
    seconds = time.perf_counter() - started
    assert reply.found_something, reply
    return seconds


def _sweep(client: Ours) -> float:
    detector = Sweep(str(client.root))
    return median(repeat(lambda: list(detector.changes()), repeat=5, number=1))


def run() -> None:
    def report(name: str, small: float, large: float) -> None:
        row(name, milliseconds(small), milliseconds(large), times(large / small))

    header("", "1,000 files", "100,000 files", "Ratio")
    with synthetic(1000) as few, synthetic(100_000) as many, Ours(few) as small, Ours(many) as large:
        report("first query", _query(small, None), _query(large, None))
        for name, edits in (("warm query", [None] * _QUERIES), ("query after an edit", range(_QUERIES))):
            turns = [(_query(small, edit), _query(large, edit)) for edit in edits]
            report(name, *map(median, zip(*turns, strict=True)))
        report("one sweep, which a query adds where there is no inotify", _sweep(small), _sweep(large))
