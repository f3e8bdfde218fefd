import asyncio
from uuid import uuid4

from teahouse.internal.v1.calls_pb2 import SeatAnswer
from teahouse.internal.v1.notices_pb2 import SeatFreed
from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking import accounts, places, queues, seats
from teahouse.v1.lobby_pb2 import Room, TicketEnd

SERVICE = "matchmaking"
ROOMS = {"r": RoomSettings(room=Room(id="r", min_seats=2, max_seats=3))}


def queue(sql, *names):
    player_ids = [accounts.sign_in_guest(sql, name, 1)[0].id for name in names]
    for player_id in player_ids:
        places.join_queue(sql, player_id, places.TicketTerms(uuid4().hex, "r"))
    return player_ids


def match(sql):
    queues.match(sql, ROOMS)
    return seats.unanswered_requests(sql)


def accept(sql, request):
    seats.take_answer(sql, request, SeatAnswer(last_arrival=request.arrivals[-1].number))


async def test_tables_are_filled_before_new_ones_are_opened(database):
    def scenario(sql):
        queue(sql, "a")
        assert match(sql) == []
        queue(sql, "b")
        [first] = match(sql)
        accept(sql, first)
        queue(sql, "c", "d", "e")
        numbers = {r.table_id == first.table_id: [a.number for a in r.arrivals] for r in match(sql)}
        assert numbers == {True: [3], False: [1, 2]}

    await database.transact(scenario)


async def test_a_player_that_a_closed_table_turns_away_keeps_its_ticket(database):
    def scenario(sql):
        queue(sql, "a", "b")
        accept(sql, *match(sql))
        [late] = queue(sql, "c")
        [request] = match(sql)
        seats.take_answer(sql, request, SeatAnswer(last_arrival=2))
        assert places.place_of(sql, late).HasField("ticket")
        queue(sql, "d")
        [other] = match(sql)
        assert other.table_id != request.table_id

    await database.transact(scenario)


async def test_a_repeated_notice_or_a_late_answer_does_not_touch_a_later_seat(database):
    def scenario(sql):
        queue(sql, "a", "b")
        [request] = match(sql)
        player_id = request.arrivals[0].player.id
        freed = SeatFreed(arrival=1, player_id=player_id)
        seats.free(sql, request.table_id, freed)
        accept(sql, request)
        assert places.place_of(sql, player_id).WhichOneof("current") is None
        places.join_queue(sql, player_id, places.TicketTerms("again", "r"))
        accept(sql, *match(sql))
        seats.free(sql, request.table_id, freed)
        assert places.place_of(sql, player_id).seat.table_id == request.table_id

    await database.transact(scenario)


async def test_a_ticket_ends_when_its_room_is_withdrawn(database):
    def scenario(sql):
        [player_id] = queue(sql, "a")
        assert queues.match(sql, ROOMS).ticketless == []
        assert queues.match(sql, {}).ticketless == [player_id]
        assert places.place_of(sql, player_id).ticket_end == TicketEnd.TICKET_END_ROOM_CLOSED

    await database.transact(scenario)


async def test_a_table_at_a_rooms_old_stakes_gets_no_new_players(database):
    def scenario(sql):
        queue(sql, "a", "b")
        [old] = match(sql)
        accept(sql, old)
        queue(sql, "c", "d")
        changed = RoomSettings(room=Room(id="r", min_seats=2, max_seats=3, rate_gold=5))
        queues.match(sql, {"r": changed})
        [new] = seats.unanswered_requests(sql)
        assert new.table_id != old.table_id and new.settings == changed

    await database.transact(scenario)


async def test_racing_sign_ins_make_one_guest(database):
    signed_in = await asyncio.gather(
        *(database.transact(accounts.sign_in_guest, "a", 1) for _ in range(6))
    )
    assert len({player.id for player, _ in signed_in}) == 1


async def test_racing_matchers_seat_each_player_once_and_overfill_no_table(database):
    async def queue_and_match(name):
        [player_id] = await database.transact(queue, name)
        await asyncio.gather(database.transact(match), database.transact(match))
        return player_id

    player_ids = await asyncio.gather(*(queue_and_match(str(n)) for n in range(30)))
    requests = await database.transact(match)
    for request in requests:
        assert [arrival.number for arrival in request.arrivals] in ([1, 2], [1, 2, 3])
    seated = [arrival.player.id for request in requests for arrival in request.arrivals]
    assert len(seated) == len(set(seated)) >= len(player_ids) - 1
