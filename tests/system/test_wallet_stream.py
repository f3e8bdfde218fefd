from contextlib import aclosing

from teahouse.climbing.service import CONTRACT, ROOMS
from teahouse.table.service import game_service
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
