import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall.errors import DroppedError
from footfall_server.service.clock import StreamClock


def ticks(*times_s):
    clock, found = StreamClock(), []
    for time_s in times_s:
        try:
            found.append(clock.advance(round(time_s * 1e6)))
        except DroppedError:
            found.append(None)
    return found


def test_a_stray_stamp_never_moves_the_clock():
    assert ticks(10, 11, 4e9, 12, 3, 13, 13, 14) == [0, 1, None, 2, None, 3, None, 4]


def test_a_leap_is_believed_once_a_second_stamp_agrees():
    assert ticks(0, 1, 9000, 9001, 9002) == [0, 1, None, 9001, 9002]


def test_a_clock_that_was_set_back_carries_on():
    assert ticks(100, 101, 1, 2, 3, 4, 5, 6) == [0, 1, None, None, None, None, 6, 7]


def test_a_stream_recovers_from_a_stray_first_stamp():
    assert ticks(4e9, 1, 2, 3, 4, 5, 6)[-2:] == pytest.approx([5, 6])


@given(st.lists(st.integers(0, 20) | st.integers(0, 20_000), max_size=40))
def test_the_tracker_only_ever_sees_time_run_forwards(times_s):
    accepted = [tick for tick in ticks(*times_s) if tick is not None]
    assert accepted == sorted(set(accepted))
