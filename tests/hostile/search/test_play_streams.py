"""Arbitrary requests on real Play streams, in the middle of a round."""

import asyncio
import random
import secrets
from contextlib import ExitStack

import pytest

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform import subjects
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import Ready, TableAction
from tests.hostile.arbitrary import EFFORT, play_alterations
from tests.hostile.rpcs import good_request
from tests.hostile.wire import is_too_large, shown
from tests.table.shipped import FAMILIES


class Stream:
    def __init__(self, scene, stack, player):
        name, self._later = f"{player['family'].title()}Service.Play", asyncio.Queue()
        join = good_request(name, player)
        self.request_type, self.latest = type(join), None
        self._call = stack.enter_context(
            scene.wire.opened(name, player["token"], join, self._later)
        )

    async def _read(self):
        response = await self._call.read()
        assert not response.HasField("end"), response.end
        if response.HasField("update"):
            self.latest = response.update
        return response

    async def read_until(self, holds):
        while not (self.latest and holds(self.latest)):
            await self._read()

    def request(self, **fields):
        usual = {"request_id": secrets.token_hex(8), "prompt_id": self.latest.prompt.id}
        return self.request_type(**usual | fields)

    async def ask(self, request):
        self._later.put_nowait(request)
        while not (response := await self._read()).HasField("reply"):
            pass
        return response.reply

    async def get_ready(self):
        """Gives the request's id. A table that runs by the clock may move on before it arrives."""
        while True:
            await self.read_until(lambda update: update.prompt.HasField("ready"))
            ready = self.request(table=TableAction(ready=Ready()))
            reply = await self.ask(ready)
            if not reply.HasField("refusal"):
                return ready.request_id
            assert reply.refusal.reason == Reason.REASON_LATE
            await self._read()


async def logged_request_ids(scene, player):
    subject, found, sequence = subjects.table_log(player["family"], player["table_id"]), [], None
    while sequence != 0:
        stored = await scene.bus.jetstream.get_msg(
            subjects.LOG_STREAM, sequence, None if sequence else subject
        )
        entry = Entry.FromString(stored.data)
        found.append(entry.request_id)
        sequence = entry.previous_sequence
    return set(found) - {""}


def would_hold_up_the_test(request):
    """A heartbeat has no reply, and the others would end the round."""
    return request.table.WhichOneof("action") in (
        "heartbeat",
        "leave",
        "set_auto_play",
        "vote_to_end",
    )


@pytest.mark.parametrize("game_id", FAMILIES)
async def test_the_log_has_what_was_taken_and_nothing_that_was_refused(scene, game_id):
    players, game = await scene.at_private_table(game_id), FAMILIES[game_id].game(game_id)
    rng, taken, refused = random.Random(game_id), set(), set()
    with ExitStack() as stack:
        streams = [Stream(scene, stack, player) for player in players]
        for stream in streams:
            taken.add(await stream.get_ready())
        for stream in streams:
            await stream.read_until(lambda update: update.table.round_id)

        for change in rng.choices(play_alterations(FAMILIES[game_id].name), k=30 * EFFORT):
            stream = rng.choice(streams)
            update, moves = stream.latest, []
            if update.HasField("choices"):
                moves = game.offered_moves(update.view, update.choices)
            request = change.of(stream.request(move=rng.choice(moves or [game.move_type()])))
            if is_too_large(request) or would_hold_up_the_test(request):
                continue
            reply = await stream.ask(request)
            assert reply.refusal.reason != Reason.REASON_RULES_FAULT, shown(request)
            if reply.HasField("refusal"):
                refused.add(request.request_id)
            elif not request.table.HasField("say"):
                taken.add(request.request_id)

    assert refused
    assert await logged_request_ids(scene, players[0]) == taken
    await scene.do("HallAdminService.VoidTable", players[0])
