"""However often files are rewritten, the change gives their texts, and each old character is found where it went."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_tool_lsp.code.languages.catalogue import UNKNOWN
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.trees import Trees
from dsh_tool_lsp.states.manuscript import Excerpt, Manuscript, Rewrite

TODAY = {"a": "abcdefghijkl", "b": "mnopqrst"}


def files_with(texts):
    def with_text(path, text):
        return Document(path, text, UNKNOWN, Trees())

    documents = {path: with_text(path, text) for path, text in texts.items()}
    return SimpleNamespace(document=documents.__getitem__, with_text=with_text)


def span_in(data, text):
    return sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))


@given(st.data())
def test_the_change_makes_the_texts_and_knows_what_it_carries(data):
    files, texts = files_with(TODAY), TODAY | {"new": ""}
    manuscript = Manuscript(files)
    manuscript.create("new")
    for _ in range(data.draw(st.integers(1, 5))):
        path, other = (data.draw(st.sampled_from(sorted(texts))) for _ in range(2))
        (start, end), (first, last) = span_in(data, texts[path]), span_in(data, texts[other])
        word = data.draw(st.text("XY", max_size=2))
        manuscript.rewrite({path: [Rewrite(start, end, [word, Excerpt(other, first, last)])]})
        texts[path] = texts[path][:start] + word + texts[other][first:last] + texts[path][end:]
    change = manuscript.change()
    made = {path: "".join(each.new for each in change.stretches(path, text)) for path, text in TODAY.items()}
    assert made | change.created == texts == {path: manuscript.document(path).text for path in texts}
    for old_path, old_start, length, new_path, new_start in change.carried:
        assert TODAY[old_path][old_start : old_start + length] == texts[new_path][new_start : new_start + length]
    for path, text in texts.items():
        origins = [manuscript.origin(path, offset) for offset in range(len(text))]
        assert [each and each.name for each in origins] == [each if each.islower() else None for each in text]
    for path, text in TODAY.items():
        for offset, letter in enumerate(text):
            now = manuscript.where(Occurrence(files.document(path), offset, offset + 1))
            assert texts[now.path][now.start : now.end] == letter if now else letter not in "".join(texts.values())


def test_a_call_inside_an_argument_is_rewritten_where_that_goes():
    manuscript = Manuscript(files_with({"a": "f(f(a, b), c)"}))
    inner = Rewrite(4, 8, [Excerpt("a", 7, 8), ", ", Excerpt("a", 4, 5)])
    manuscript.rewrite({"a": [inner, Rewrite(2, 12, [Excerpt("a", 11, 12), ", ", Excerpt("a", 2, 9)])]})
    assert manuscript.document("a").text == "f(c, f(b, a))"


def test_new_lines_end_as_those_of_their_file_do():
    manuscript = Manuscript(files_with({"a": "one\r\n"}))
    manuscript.create("b", like="a")
    manuscript.rewrite({path: [Rewrite(0, 0, ["two\n"])] for path in "ab"})
    assert [manuscript.document(path).text for path in "ab"] == ["two\r\none\r\n", "two\r\n"]


def test_rewrites_that_cross_are_an_error():
    with pytest.raises(ValueError, match="overlap"):
        Manuscript(files_with(TODAY)).rewrite({"a": [Rewrite(0, 3), Rewrite(2, 5)]})
