import pytest

from teahouse.rules.parsing.errors import Unreadable
from teahouse.table.rooms.parse import read_rooms
from tests.table.shipped import FAMILIES
from tests.table.toy import room_file, toy_family

ROOM = room_file()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROOM + ROOM, "room 'test': another room has this id"),
        (ROOM.replace('"test"', '"a.b"'), "id must be"),
        (ROOM.replace('"toy"', '"toys"'), "did you mean 'toy'"),
        (ROOM.replace("1000", "99"), "room 'test': max_stack must be from 100"),
        (ROOM + "min_entry = 99", "min_entry must be from 100"),
        (ROOM + "max_entry = 99", "max_entry must be from 100"),
        (ROOM + "nmae = 'x'", "did you mean 'name'"),
        (ROOM + "fee = 101", "fee must be from 0 to 100"),
        (ROOM + "bots_fill_to = 5", "bots_fill_to must be from 2 to 4"),
        (ROOM + "max_people = 1", "max_people must be from 2 to 4"),
        (ROOM + "spectators = -1", "spectators must be from 0"),
        (ROOM + "apart_by_address = 1", "must be true or false"),
        (room_file(bidd=3), "did you mean 'bid'"),
        (room_file(bid=0), "seconds.bid must be from"),
        (room_file(bid="nan"), "must be a number"),
        (ROOM.replace("[[room]]", "[[rooms]]"), "did you mean 'room'"),
        ("", "there is no"),
        ("format_version = 2", "format_version is 2"),
    ],
)
def test_a_bad_room_is_refused_by_name(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_rooms(text.encode(), toy_family())


def test_hurrying_shortens_the_pauses_but_no_players_deadline():
    [usual], [hurried] = (read_rooms(ROOM.encode(), toy_family(), hurry=h) for h in (False, True))
    assert (dict(usual.deadlines_ms), usual.auto_play_ms) == ({"look": 2000, "bid": 20_000}, 1000)
    assert (dict(hurried.deadlines_ms), hurried.auto_play_ms) == ({"look": 50, "bid": 20_000}, 0)


def test_a_room_that_pays_prizes_seats_no_bots():
    text = room_file("jigsaw") + "daily_prize_cap = 5\nbots_fill_to = 2"
    with pytest.raises(Unreadable, match="jigsaw pays prizes, and seats no bots"):
        read_rooms(text.encode(), FAMILIES["jigsaw"])


def test_a_short_name_in_gbk_that_is_also_utf_8_is_not_misread():
    with pytest.raises(Unreadable, match="save the file as UTF-8"):
        read_rooms(f'{ROOM}name_zh = "牛牛"'.encode("gbk"), toy_family())
    for name in "牛牛", "Café":
        [room] = read_rooms(f'{ROOM}name_zh = "{name}"'.encode(), toy_family())
        assert room.room.name_zh == name
