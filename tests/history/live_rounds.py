"""Rounds played by real clients."""

import asyncio
from types import SimpleNamespace

from teahouse.cli.catalog import find_game
from teahouse.cli.guest import Guest, is_asked_if_ready, unless_late
from tests.waiting import eventually

SMALL_PUZZLES = {
    "jigsaw": "options = { rows = 2, columns = 2 }",
    "lianliankan": "options = { rows = 4, columns = 4, pictures = 4 }",
}


def seats_for(game_id):
    return max(2, find_game(game_id).seats[0])


def room(game_id):
    game = find_game(game_id)
    terms = "daily_prize_cap = 5000" if game.pays_prizes else "fee = 3"
    return f"""
        [[room]]
        id = "{game_id}"
        game = "{game_id}"
        rate = 10
        min_stack = 4000
        max_stack = 5000
        {terms}
        {SMALL_PUZZLES.get(game_id, "")}
    """


async def play(hall, guest, game_id, everybody_is_here):
    """One round. The guest stays at its table."""
    seat = await guest.client.find_seat(game_id)
    guest.at = table = await hall.enter_async_context(guest.table(seat))
    guest.sent = []
    await everybody_is_here.wait()
    async for update in table:
        guest.sent.append(update)
        if guest.take_result(update):
            return update.table.round_id
        if is_asked_if_ready(table, update):
            await unless_late(table.ready())
        elif (move := await guest.next_move(table, update)) is not None:
            await guest.make_move(table, update, move)
    raise AssertionError("it was stood up")


async def play_round(hall, game_id):
    guests = [Guest(await hall.client(), find_game(game_id)) for _ in range(seats_for(game_id))]
    for guest in guests:
        await guest.sign_in()
    everybody_is_here = asyncio.Barrier(len(guests))
    round_ids = await asyncio.gather(*(play(hall, g, game_id, everybody_is_here) for g in guests))

    async def settled(guest, round_id):
        return [each async for each in guest.client.rounds() if each.id == round_id]

    guest, round_id = guests[0], round_ids[0]
    [round_] = await eventually(lambda: settled(guest, round_id))
    return SimpleNamespace(guests=guests, guest=guest, client=guest.client, round=round_)


async def close_table(played):
    async def unsealed():
        return not (await played.client.round(played.round.id)).sealed

    for guest in played.guests:
        await guest.at.leave()
    await eventually(unsealed)
