import asyncio
import json

import pytest

from tests.support.command import teahouse
from tests.support.refusals import reason

pytestmark = pytest.mark.sql


async def admin(*arguments, **env):
    return await asyncio.to_thread(teahouse, "admin", *arguments, env=env)


async def test_players_are_found_by_any_of_their_names_exact_ones_first(hall):
    guests = [await hall.guest() for _ in range(4)]
    for guest, nickname in zip(guests, ["老Tea_100%", "TEA_1", "Teapot", "Other"], strict=True):
        await guest.set_nickname(nickname)
    await guests[3].link_password("Tea_1", "a long password")
    await guests[3].link_studio(hall.studio.token("Studio|Tea"))

    async def found(query):
        players = hall.operator("read").find_players(query, page_size=2)
        return [each.account.player.name async for each in players]

    assert await found("\uff54ea_1") == ["TEA_1", "Other", "老Tea_100%"]
    assert await found("%") == await found("tea_10") == ["老Tea_100%"]
    assert await found(guests[3].player.id) == await found("Studio|Tea") == ["Other"]
    assert await found("' OR 1=1 --") == []


async def test_a_scoped_key_bans_from_the_command_line_until_it_is_revoked(hall):
    guest = await hall.guest()
    await guest.set_nickname("[red]龙门阵")
    making = ["token", "--name", "support", "--scope", "read,players"]
    token = (await admin(*making, TEAHOUSE_SIGNING_KEY=hall.settings["signing_key"])).stdout
    server = ["--server", hall.addresses["matchmaking"], "--token"]

    banning = ["ban", guest.player.id, "--hours", 2, "--reason", "spam", "--json"]
    banned = json.loads((await admin(*banning, *server, token)).stdout)
    assert (banned["nickname"], banned["status"]) == ("[red]龙门阵", "banned")
    assert await reason(guest.account()) == "BANNED"

    owner = hall.signer.sign("owner", "operator", 600)
    assert (await admin("revoke", "support", "--reason", "leaked", *server, owner)).returncode == 0
    refused = await admin("unban", guest.player.id, "--reason", "a friend", *server, token)
    assert "the key has been revoked" in refused.stderr
