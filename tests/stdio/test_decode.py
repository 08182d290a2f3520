import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp import HoverPart, Location, Position, Range, Server
from dsh_lsp.runtime.checks import check_result
from dsh_lsp_stdio.protocol.decode import ShapeError, decode, hover
from dsh_lsp_stdio.protocol.decode import locations as read_locations
from dsh_lsp_stdio.protocol.operations import ROWS

POSITIONS = st.builds(Position, st.integers(0, 2**31), st.integers(0, 2**31))
RANGES = st.builds(Range, POSITIONS, POSITIONS)
LOCATIONS = st.builds(Location, st.text(), RANGES)
KEYS = ("uri", "range", "start", "end", "line", "character", "targetUri", "targetRange", "contents", "value", "kind")
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.floats() | st.sampled_from(KEYS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
)


def span(value):
    ends = {"start": value.start, "end": value.end}
    return {name: {"line": at.line, "character": at.character} for name, at in ends.items()}


@given(st.lists(LOCATIONS), RANGES)
def test_locations_and_links_decode_alike_and_in_order(locations, whole):
    plain = [{"uri": item.uri, "range": span(item.range)} for item in locations]
    links = [
        {"targetUri": item.uri, "targetRange": span(whole), "targetSelectionRange": span(item.range)}
        for item in locations
    ]
    assert decode(read_locations, plain).locations == decode(read_locations, links).locations == locations
    assert decode(read_locations, plain[0] if plain else None).locations == locations[:1]


@pytest.mark.parametrize(
    ("contents", "parts"),
    [
        ({"kind": "markdown", "value": "*a*"}, [HoverPart("*a*")]),
        ({"kind": "plaintext", "value": "*a*"}, [HoverPart("*a*", "text")]),
        ("*a*", [HoverPart("*a*")]),
        ({"language": "c", "value": "int a"}, [HoverPart("int a", "c")]),
        ([{"language": "c", "value": "int a"}, "doc"], [HoverPart("int a", "c"), HoverPart("doc")]),
        ([], []),
    ],
)
def test_every_shape_of_hover(contents, parts):
    assert decode(hover, {"contents": contents}).parts == parts


@given(st.sampled_from([kind for kind, row in ROWS.items() if not row.perform]), ANYTHING)
def test_any_json_gives_a_well_formed_answer_or_a_shape_error(kind, result):
    try:
        answer = decode(ROWS[kind].decoder, result)
    except ShapeError:
        return
    assert check_result(answer, kind, Server("s", "stdio", {}, {}, None, None)) is answer
