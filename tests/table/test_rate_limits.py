"""How fast a seated player may add to its table's log."""

import asyncio

import pytest

from teahouse.rules.parsing.errors import Refusal
from teahouse.table.adapters.system import SystemClock
from teahouse.table.play.rate_limits import RateLimits
from teahouse.table.settings import GameSettings

MOVE, ASIDES = None, ["set_auto_play", "set_muted", "vote_to_end", "leave"]


def taken_at_once(rate_limits, action):
    taken = 0
    with pytest.raises(Refusal) as refused:
        while True:
            rate_limits.take_request("ann", action)
            taken += 1
    assert refused.value.parameters["limit"] == "moves"  # for which clients wait
    return taken


@pytest.mark.parametrize("aside", ASIDES)
def test_what_needs_no_prompt_has_a_lower_limit_and_leaves_room_for_moves(aside):
    rate_limits = RateLimits(GameSettings(hurry=False), heartbeat_seconds=3, clock=SystemClock())
    assert 10 <= taken_at_once(rate_limits, aside) < 20
    assert taken_at_once(rate_limits, MOVE) >= 20


async def test_a_new_stream_is_no_way_round_the_limit_but_its_first_request_is_never_refused():
    rate_limits = RateLimits(GameSettings(hurry=False), heartbeat_seconds=3, clock=SystemClock())
    taken_at_once(rate_limits, ASIDES[0])
    first = asyncio.create_task(rate_limits.wait_for_request("ann", ASIDES[0]))
    await asyncio.sleep(0)
    assert not first.done()
    first.cancel()
