import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.geometry import Region

from teahouse.terminal.drawing.canvas import Canvas
from teahouse.terminal.drawing.ring import ring

pytestmark = pytest.mark.terminal

WRITES = st.lists(st.tuples(st.integers(-4, 12), st.text("a王万é\u0301♠🐕\x1b", max_size=8)))


@given(WRITES)
def test_a_line_keeps_its_width_whatever_is_drawn_over_whatever(writes):
    canvas = Canvas(10, 1, "white")
    for x, text in writes:
        canvas.put(x, 0, text)
    [strip] = canvas.strips()
    assert cell_len(strip.text) == 10
    assert "\x1b" not in strip.text


def test_a_wide_character_that_is_half_covered_goes_altogether():
    canvas = Canvas(6, 1, "white")
    canvas.put(0, 0, "斗地主")
    canvas.put(1, 0, "ab")
    assert canvas.strips()[0].text == " ab 主"


def test_seats_do_not_overlap_and_the_next_is_never_on_the_left():
    for count in range(2, 7):
        places = ring(Region(0, 0, 80, 18), count, near_seat=1, near_lines=8)
        areas = [places.near, places.middle, *(spot.area for spot in places.others.values())]
        assert sorted(places.others) == [seat for seat in range(count) if seat != 1]
        assert not any(a.overlaps(b) for n, a in enumerate(areas) for b in areas[:n])
        assert places.others[2 % count].align != "left"
