from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp_stdio.wire.framing import MAX_HEADER_BYTES, FrameReader, FramingError, encode

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.just("\ud800 Content-Length: 1\r\n\r\n"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)
NOISE = st.binary(max_size=20) | st.sampled_from(
    [b"Content-Length:", b"content-length: 2\r\n\r\n", b" 7", b"999", b"\r\n", b"\n", b"{}", b"[1]", b"x" * 5000]
)


@given(st.lists(JSON, max_size=5), st.data())
def test_messages_cut_at_any_bytes_decode_to_the_same_messages(messages, data):
    stream = b"".join(map(encode, messages))
    cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(stream))))), len(stream)]
    for pieces in ([stream[a:b] for a, b in pairwise(cuts)], [bytes([byte]) for byte in stream]):
        decoder = FrameReader(1 << 20)
        assert [message for piece in pieces for message in decoder.feed(piece)] == messages
        assert decoder.buffered == 0


@given(st.lists(NOISE, max_size=30))
def test_arbitrary_bytes_give_messages_or_a_framing_error_within_the_limit(pieces):
    decoder = FrameReader(100)
    for piece in pieces:
        try:
            list(decoder.feed(piece))
        except FramingError:
            return
        assert decoder.buffered < MAX_HEADER_BYTES


@pytest.mark.parametrize(
    "header",
    [
        b"Content-Length: 4\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n",
        b"Content-Type: application/vscode-jsonrpc\r\nContent-Length: 4\r\n\r\n",
        b"content-length:4\n\n",
        b"Welcome to the wrapper!\n\nContent-Length: 4\r\n\r\n",
    ],
)
def test_the_length_is_in_bytes_under_any_header_that_servers_send(header):
    assert list(FrameReader(4).feed((header + '"é"'.encode()) * 2)) == ["é", "é"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Content-Length: 101\r\n\r\n", "over maxMessageBytes"),
        (b"Content-Length: -1\r\n\r\n", "not a number"),
        (b"Content-Length: 1\r\n\r\n{", "not JSON"),
        (b"Content-Length: 1" + b" " * MAX_HEADER_BYTES, "a header of more than"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_faulty_frame_is_named(data, cause):
    with pytest.raises(FramingError, match=cause):
        list(FrameReader(100).feed(data))
