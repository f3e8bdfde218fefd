from tests.support.players import deal, leave_all, play_to_the_end, seat_all
from tests.system.web.web_hall import WebHall


async def test_players_of_both_transports_play_a_round_at_one_table(tmp_path, database_url):
    async with WebHall(tmp_path, database_url=database_url) as hall:
        await hall.run_all()
        guests = [await hall.guest(transport=each) for each in ("web", "grpc", "web")]
        tables = await seat_all(hall, guests, "doudizhu-beginner")
        assert len({table.seat.table_id for table in tables}) == 1
        await deal(tables)
        result = await play_to_the_end(tables)
        assert not result.void
        assert all(table.latest.table.result == result for table in tables)

        wallets = await leave_all(tables)
        won = {seat.player.id: seat.gold - seat.fee_gold for seat in result.seats}
        assert [wallet.available_gold - 10_000 for wallet in wallets] == [
            won[guest.player.id] for guest in guests
        ]
