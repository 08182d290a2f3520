"""The soak benchmark in small."""

from benchmarks.soak import soak


async def test_edits_and_kills_cost_no_answer_and_leak_nothing():
    first, last = [reading async for reading in soak(queries=200, kills=10, readings=2)]
    assert (last.kills, last.wrong) == (10, 0)
    assert (last.descriptors, last.tasks, last.processes) == (first.descriptors, first.tasks, 1)
