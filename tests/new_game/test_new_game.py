"""A new game is its module, its messages and its rooms: nothing else has to change."""

import json
import re

import pytest

from teahouse.cli.base.catalog import families, game_ids
from teahouse.cli.local.children import child_up
from teahouse.terminal.screens.lobby import LobbyScreen
from teahouse.terminal.texts import say
from tests.new_game.source_copy import ROOT, SourceCopy
from tests.terminal.person import person_at

RECORD = """
[[round]]
game = "one_die"
rate = 10
hands = ["4", "6", "5"]
moves = ["0 stay", "1 drop", "2 stay"]
"""


@pytest.mark.slow
async def test_a_new_game_conforms_is_refereed_and_is_played_and_settled(tmp_path):
    """In one test, since building the copy is a good part of its time."""
    copy = SourceCopy(tmp_path / "source")
    copy.add_one_die()

    copy.python("-m", "tests.conformance.playthrough", "dice")
    checks = copy.python("-m", "pytest", "-q", "tests/conformance", "-k", "one_die")
    assert int(re.search(r"(\d+) passed", checks)[1]) >= 7

    (record := tmp_path / "record.toml").write_text(RECORD)
    result = json.loads(copy.teahouse("referee", record, "--json"))
    assert result == {"finished": True, "gold": [-30, -10, 40], "points": [0, 0, 1]}

    data = tmp_path / "data"
    with child_up(data, env=copy.env | {"TEAHOUSE_HURRY": "true"}) as hall:
        address = hall.stdout.readline().split()[-1].decode()
        # Its clients check each deal, and at the end that their wallets have what they won.
        load = copy.teahouse("load", "one_die", "--rounds", 2, "--data", data, "--json")
        figures = json.loads(load)
        assert (figures["rounds"], figures["moves"], figures["errors"]) == (2, 8, 0)

        # This process has the source as it was, so its client is one from before the game.
        async with person_at(address, tmp_path / "profile.json", "one_die") as person:
            await person.reaches(LobbyScreen)
            await person.sees(say("unknown_game"), say("quick_start"))
            [room] = await person.client.rooms("one_die")
            assert (room.family, dict(room.options)) == ("dice", {"stay_cost": "3"})


@pytest.mark.parametrize(
    "folder",
    [
        "shared/teahouse",
        "services/teahouse/matchmaking",
        "services/teahouse/settlement",
        "protos/teahouse/internal",
    ],
)
def test_only_the_families_know_a_game_or_a_family_by_name(folder):
    names = [*game_ids(), *(family.name for family in families())]
    spellings = (name.replace("_", "[ _-]?") for name in names)  # DogRace too
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(spellings)})", re.IGNORECASE)
    files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".proto")]
    written = [path for path in files if "_pb2" not in path.name]
    assert written
    assert [(p.name, name) for p in written for name in named.findall(p.read_text("utf-8"))] == []
