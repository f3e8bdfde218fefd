import asyncio

from teahouse.internal.v1.calls_pb2 import HoldAnswer, HoldRequest
from teahouse.platform.bus import CALLS_AT_ONCE
from teahouse.platform.errors import Unavailable
from tests.waiting import eventually


async def test_a_flood_of_calls_is_taken_a_few_at_a_time_and_those_given_up_on_are_dropped(
    new_hall,
):
    bus, handled, may_answer = await new_hall().bus(), [], asyncio.Event()

    async def handle(request):
        handled.append(request.number)
        await may_answer.wait()
        return HoldAnswer(held_gold=request.number)

    async def call(number):
        try:
            return (await bus.call("test", HoldRequest(number=number), HoldAnswer)).held_gold
        except Unavailable:
            return None

    await bus.answer("test", HoldRequest, handle)
    assert await asyncio.gather(*map(call, range(50))) == [None] * 50
    may_answer.set()

    assert await eventually(lambda: call(99)) == 99
    assert [number for number in handled if number != 99] == list(range(CALLS_AT_ONCE))
