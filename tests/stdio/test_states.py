"""A session's table of states, walked at random."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp_stdio.lifecycle.states import MOVES, Event, IllegalMove, State, after

ANSWERING = (State.READY, State.LAGGING, State.CANCELLING)


@given(st.lists(st.sampled_from([event for event in Event if event is not Event.END]), max_size=200))
def test_no_walk_answers_before_the_handshake_or_with_a_change_not_taken_in(events):
    state, greeted, owed = State.NEW, False, False
    for event in events:
        if event not in MOVES[state]:
            with pytest.raises(IllegalMove, match=f"{event.name} while {state.name}"):
                after(state, event)
            continue
        assert not (event is Event.GREETED and greeted)
        state = after(state, event)
        greeted |= event is Event.GREETED
        owed = event in (Event.START, Event.CHANGED) or (owed and event is not Event.CAUGHT_UP)
        assert (state in ANSWERING) == (greeted and not owed)


@given(st.sampled_from(State), st.sampled_from(Event))
def test_any_state_can_end_and_nothing_comes_after(state, event):
    assert after(after(state, Event.END), event) is State.ENDED


def test_every_living_state_is_reached_and_leads_to_ready():
    def reached(start):
        states = {start}
        for _ in State:
            states |= {later for state in states for later in MOVES[state].values()}
        return states

    living = set(State) - {State.ENDED}
    assert reached(State.NEW) == living
    assert all(State.READY in reached(state) for state in living)
