"""A replica that can't serve its players says so. tests/chaos has the rest."""

import pytest

from teahouse.cli.catalog import find_game, game_ids
from teahouse.sdk import Unreachable, channel
from tests.players import deal, move, open_table, released_wallet
from tests.system.test_live_tables import ToyTwo, all_asked, seated, toy_service
from tests.table.toy import PASS, Toy, room_file
from tests.waiting import eventually


async def test_a_replica_without_nats_sends_away_even_players_who_ask_nothing(new_hall):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=2)
    await deal(tables)
    hall.kill_nats()
    await eventually(lambda: not any(table.connected for table in tables))
    hall.start_nats()
    await eventually(lambda: all(table.connected for table in tables))


async def test_an_older_release_leaves_a_table_alone_after_a_newer_round_and_in_time_closes_it(
    new_hall, monkeypatch
):
    newer = toy_service(Toy(), ToyTwo())
    hall, tables = await seated(new_hall, room_file(), newer, count=2, patrol_seconds=0.2)
    await deal(tables)
    await all_asked(tables)
    for table in tables:
        await move(table, PASS)
    await eventually(lambda: all(table.latest.prompt.HasField("ready") for table in tables))
    await hall.stop("climbing")
    await hall.run("climbing", toy_service(Toy()))

    # It could not follow the round, so it would send prompts that have been answered already.
    impatient = await hall.guest(secret=tables[0].client.secret, retry_seconds=0.3)
    with pytest.raises(Unreachable):
        await open_table(hall, impatient, tables[0].seat)

    monkeypatch.setattr("teahouse.table.patrol.UNPLAYABLE_MS", 0)
    monkeypatch.setattr("teahouse.table.patrol.STEP_IN_MS", -60_000)  # as if it were overdue
    await eventually(lambda: all(table.end for table in tables))
    for table in tables:
        await released_wallet(table.client)


def test_the_sdk_drops_a_dead_connection_with_a_third_of_the_shortest_turn_to_spare():
    steps = [step for game_id in game_ids() for step in find_game(game_id).deadlines.values()]
    shortest_seconds = min(step.seconds for step in steps if step.hurried_seconds is None)
    options = channel._OPTIONS
    noticed_ms = options["grpc.keepalive_time_ms"] + options["grpc.http2.ping_timeout_ms"]
    assert noticed_ms / 1000 <= shortest_seconds * 2 / 3
