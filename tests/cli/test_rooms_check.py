import json

import pytest

from teahouse.cli.catalog import families
from teahouse.cli.rooms_check import run_rooms_check


def room(room_id, game="doudizhu", more=""):
    keys = f'id = "{room_id}"\ngame = "{game}"\nrate = 1\nmin_stack = 500\nmax_stack = 900'
    return f"[[room]]\n{keys}\n{more}\n"


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(text, name="new.toml", as_json=True):
        (path := (tmp_path / name).relative_to(tmp_path)).write_text(text, "utf-8")
        status, printed = run_rooms_check(path, as_json), capsys.readouterr().out
        return status, json.loads(printed) if as_json else printed

    return check


@pytest.mark.parametrize("family", families(), ids=lambda family: family.name)
def test_the_family_is_worked_out_from_the_games(check, family):
    game = family.game_ids[0]
    rooms = [{"id": "a", "game": game}]
    more = "daily_prize_cap = 5" if family.game(game).pays_prizes else ""
    report = {"ok": True, "family": family.name, "rooms": rooms, "faults": []}
    assert check(room("a", game.upper(), more)) == (0, report)


def test_a_good_file_is_told_its_name(check):
    said = "new.toml: ok, with 1 climbing room; deploy it as climbing.toml\n  a (doudizhu)\n"
    assert check(room("a"), as_json=False) == (0, said)


def test_each_faulty_room_is_named(check):
    text = room("a", "xuezhan") + room("b", more="nmae = 'x'") + room("c") + room("c")
    status, printed = check(text, as_json=False)
    first, *others = printed.splitlines()
    assert status == 1
    assert first.startswith("new.toml: room 'a': unknown climbing game 'xuezhan'")
    assert others == [
        "new.toml: room 'b': unknown key 'nmae': did you mean 'name'?",
        "new.toml: room 'c': another room has this id",
    ]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (room("a"), "mahjong.toml", "unknown mahjong game 'doudizhu'"),
        (room("a", "xuezan"), "new.toml", "did you mean 'xuezhan'"),
        (room("a").replace("game", "gmae"), "new.toml", "did you mean 'game'"),
        (room("a", "chess"), "new.toml", "no room names a game"),
        (room("a", more="[seconds]"), "new.toml", "head its table [room.seconds]"),
        (room("a", more="name = 茶"), "new.toml", "line 7, column 8, at '茶'"),
        ("#" * 1_000_001, "new.toml", "larger than the limit of 1 MB"),
    ],
    ids=range(7),
)
def test_a_file_that_a_service_would_refuse_fails(check, text, name, cause):
    status, report = check(text, name)
    assert (status, report["ok"]) == (1, False)
    assert cause in report["faults"][0]


def test_a_file_may_offer_no_rooms(check):
    assert check("room = []") == (0, {"ok": True, "family": None, "rooms": [], "faults": []})
