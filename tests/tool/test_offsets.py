"""A place is found again after a change."""

from hypothesis import given
from hypothesis import strategies as st

from dsh_tool_lsp.states.change import Change, TextEdit
from dsh_tool_lsp.states.offsets import Offsets

WORDS = st.text("abc", min_size=1, max_size=4)


@given(st.lists(st.tuples(WORDS, st.none() | WORDS), max_size=8))
def test_what_stays_is_carried_there_and_back_and_an_edit_leads_to_its_text(pieces):
    text, edits = "", []
    for old, new in pieces:
        edits += [TextEdit(len(text), len(text) + len(old), new)] if new else []
        text += old
    after = "".join(each.new for each in Change({"a": edits}).stretches("a", text))
    offsets = Offsets(reversed(edits))
    for offset, character in enumerate(text):
        edit = next((each for each in edits if each.start <= offset < each.end), None)
        if edit:
            assert after[slice(*offsets.replacement(offset))] == edit.text
            assert offsets.back(offsets.forward(offset)) == edit.start
        else:
            assert (offsets.replacement(offset), after[offsets.forward(offset)]) == (None, character)
            assert offsets.back(offsets.forward(offset)) == offset
