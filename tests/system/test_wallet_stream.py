from contextlib import aclosing

from teahouse.climbing.service import CONTRACT, ROOMS
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.settlement.wallets import adjustments
from teahouse.table.service import game_service
from teahouse.v1.ledger_admin_pb2 import AdjustGoldRequest
from teahouse.v1.wallet_pb2 import WatchWalletRequest
from tests.support.players import deal, in_turn, move, seat_all
from tests.table.toy import PASS, Toy, bid, room_file, toy_family


class PrizeToy(Toy):
    pays_prizes = True


async def test_a_player_is_told_when_the_daily_cap_cuts_its_prize(new_hall):
    hall = new_hall(rooms={"climbing": room_file() + "daily_prize_cap = 15"})
    await hall.run_all(service=game_service(toy_family(PrizeToy()), CONTRACT, ROOMS))
    winner, other = await seat_all(hall, [await hall.guest() for _ in range(2)], "test")
    client = winner.client
    raw = client._wallets.WatchWallet(
        WatchWalletRequest(), metadata=await client._session.metadata()
    )
    hall.callback(raw.cancel)
    assert not (await raw.read()).new_lines

    async with aclosing(client.watch_statement()) as lines:
        assert (await anext(lines)).balance_gold == 10_000
        await deal([winner, other])
        await move(await in_turn([winner]), bid(1))
        await move(await in_turn([other]), PASS)
        line = await anext(lines)
    assert (line.change_gold, line.prize_cut_gold, line.balance_gold) == (15, 25, 10_015)

    while not (response := await raw.read()).new_lines:
        pass
    assert list(response.new_lines) == [line]
    assert (response.wallet.available_gold, response.wallet.held_gold) == (9_015, 1_000)


async def test_a_change_whose_wakeup_is_lost_still_reaches_the_stream(new_hall):
    hall = new_hall(heartbeat_seconds=0.1)
    await hall.run("settlement")
    await hall.run("matchmaking")
    client = await hall.guest()
    raw = client._wallets.WatchWallet(
        WatchWalletRequest(), metadata=await client._session.metadata()
    )
    hall.callback(raw.cancel)
    assert (await raw.read()).wallet.available_gold == 10_000
    await raw.read()

    # As another replica would, if it were killed just after its commit.
    database = Database(DatabaseSettings(**hall.settings), "settlement")
    hall.push_async_callback(database.close)
    grant = AdjustGoldRequest(player_id=client.player.id, change_gold=5, request_id="r", reason="x")
    line = await database.transact(adjustments.adjust, adjustments.OPERATOR, "test", grant, 0)
    while not (response := await raw.read()).new_lines:
        pass
    assert (list(response.new_lines), response.wallet.available_gold) == ([line], 10_005)
