import json
import re

import pytest

from teahouse.cli.base.catalog import families, shipped_rooms
from teahouse.cli.offline.rooms_check import run_rooms_check
from teahouse.rules.parsing.errors import Unreadable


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
    status, report = check(room("a", game.upper(), more))
    assert (status, report["ok"], report["faults"]) == (0, True, [])
    assert (report["family"], report["rooms"]) == (family.name, rooms)


def test_a_good_file_is_told_its_name(check):
    said = "new.toml: ok, with 1 climbing room; deploy it as climbing.toml\n  a (doudizhu)\n"
    status, printed = check(room("a"), as_json=False)
    assert (status, printed[: len(said)]) == (0, said)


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
    status, report = check("room = []")
    assert (status, report["family"], report["rooms"]) == (0, None, [])


def test_the_shipped_rooms_that_would_vanish_are_named(check):
    kept, *others = re.findall('^id = "(.*)"', shipped_rooms("climbing").read_text(), re.MULTILINE)
    _, printed = check(room("a") + room(kept), "climbing.toml", as_json=False)
    assert printed.splitlines()[3:] == [
        "It replaces the shipped climbing rooms:",
        "  1 added: a",
        f"  {len(others)} removed: {', '.join(others)}",
        f"  1 changed: {kept}",
    ]


def test_a_file_is_compared_with_the_one_that_is_served(check, tmp_path, monkeypatch):
    (served := tmp_path / "served").mkdir()
    (served / "climbing.toml").write_text(room("a") + room("b"))
    monkeypatch.setenv("TEAHOUSE_ROOMS_DIR", str(served))
    _, report = check(room("b") + room("c"))
    assert (report["added"], report["removed"], report["changed"]) == (["c"], ["a"], [])
    status, report = check(room("d"), "served/weekend.toml")
    assert status == 1
    assert report["faults"][0].startswith("no service reads 'weekend.toml'")


def test_every_file_of_a_folder_is_checked(tmp_path, capsys):
    with pytest.raises(Unreadable, match="has no room file"):
        run_rooms_check(tmp_path, True)
    for name in "climbing.toml", "weekend.toml", ".DS_Store":
        (tmp_path / name).write_text(room("a"))
    assert run_rooms_check(tmp_path, True) == 1
    reports = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(report["file"], report["ok"]) for report in reports] == [
        (str(tmp_path / "climbing.toml"), True),
        (str(tmp_path / "weekend.toml"), False),
    ]
