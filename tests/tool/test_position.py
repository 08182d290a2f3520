"""Asking by name, misses, and positions that round-trip."""

import asyncio
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lsp import Hover, Locations
from tests.support.project import Project
from tests.support.stub import ENTRY, Stub, at, echo


async def asked(project, text, target, answer=echo, operation="goToDefinition", **more):
    project.write({"a.txt": text})
    async with project.mounted(ENTRY, [Stub(answer)]) as ask:
        return await ask(operation, f"a.txt:{target}", **more)


@pytest.mark.parametrize(
    ("line", "symbol", "column"),
    [
        ("subtotal = total_ + total", "total", 21),
        ("total = cart.total()", "cart.total", 14),
        ("total(Cart::total)", "Cart::total", 13),
        ("def total(self):", "Cart.total", 5),
        ("node->next", "node->next", 7),
        ("name + $name", "$name", 8),
        ("$name + name", "name", 9),
        ("total + this.#total", "#total", 14),
        ("this.#total + total", "total", 15),
        ("this.#total", "this.#total", 6),
        ("größer = größe", "größe", 10),
        ("cafe\u0301 cafe", "cafe", 7),
        ("😀\t合計値 合計", "合計", 8),
        ("bool operator==(A b)", "operator==", 6),
    ],
)
async def test_a_symbol_matches_a_whole_identifier_and_points_at_its_last_part(project, line, symbol, column):
    reply = await asked(project, line, f"1:{symbol}")
    assert (reply.places, reply.notes) == ([f"a.txt:1:{column}"], [])


async def test_a_name_that_is_there_twice_takes_the_first_and_says_how_to_pick_the_other(project):
    reply = await asked(project, "total = total + 1", "1:total")
    assert reply.places == ["a.txt:1:1"]
    assert reply.notes[0].endswith("For another, add character 9")


@pytest.mark.parametrize(("character", "column"), [(1, 1), (5, 1), (8, 9), (99, 9)])
async def test_with_both_arguments_the_nearest_occurrence_wins(project, character, column):
    reply = await asked(project, "total = total + 1", "1:total", character=character)
    assert (reply.places, reply.notes) == ([f"a.txt:1:{column}"], [])


async def test_a_name_that_is_not_on_the_line_is_never_guessed(project):
    text = "total\n  subtotal = 1\ntotal\n"
    assert (await asked(project, text, "2:total")).text == (
        'LSP_INVALID_ARGUMENT: "total" is not on line 2, which reads `subtotal = 1`. '
        "The nearest lines that hold it are 1, 3"
    )
    assert (await asked(project, text, "2:sum")).text.endswith("It is nowhere in this file")


@pytest.mark.parametrize(
    ("operation", "answer", "first"),
    [("findReferences", Locations(), "No results."), ("hover", Hover(), "No hover information.")],
)
async def test_a_miss_explains_itself_and_so_does_a_name_that_does_not_resolve(project, operation, answer, first):
    note = "note: character 5 of line 1 is on no identifier; the line has a at 4, total at 8"
    assert await asked(project, "😀 a = total(1)", "1:5", answer, operation) == (f"{first}\n{note}", False)
    reply = await asked(project, "😀 a = total(1)", "1:9", answer, operation)
    if operation == "hover":
        assert reply.text == first
    else:
        assert (reply.possible, first in reply.text, "did not resolve" in reply.text) == (["a.txt:1:8"], False, True)


PIECES = st.sampled_from(
    ["😀", "漢", "\t", " ", "\f", "\u2028", "\x85", "\x0b", "é", "\n", "\r\n", "\r", " name ", " name "]
)
TEXTS = st.tuples(st.sampled_from(["", "\ufeff"]), st.lists(PIECES, max_size=25).map("".join))


@settings(max_examples=60)
@given(st.lists(TEXTS, min_size=1, max_size=2))
def test_every_printed_location_can_be_passed_back(files):
    async def check(project):
        names, expected = {}, []
        for number, (mark, text) in enumerate(files):
            project.write({f"{number}.txt": mark + text})
            for row, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
                for match in re.finditer("name", line):
                    column = len(line[: match.start()].encode("utf-16-le")) // 2 + 1
                    names[f"{number}.txt:{row}:{column}"] = at(project / f"{number}.txt", row, column)
                    expected.append(f"{number}.txt:{row}:{column}")
        project.write({"z.txt": "name"})
        async with project.mounted(ENTRY, [stub := Stub()]) as ask:
            reply = await ask.references("z.txt:1:name", mentions=True)
            assert sorted(reply.places + reply.possible) == sorted([*expected, "z.txt:1:1"])
            stub.answer = echo
            for place, location in names.items():
                for more in ({}, {"symbol": "name"}):
                    reply = await ask.definition(place, **more)
                    assert stub.queries[-1].position == location.range.start
                    assert (reply.places, "name" in reply.text, reply.text.count("\n")) == ([place], True, 0)

    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(check(Project(Path(scratch).resolve())))
