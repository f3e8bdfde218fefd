"""`teahouse rooms check`."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from teahouse.cli.catalog import families, game_ids
from teahouse.platform.files import read_file
from teahouse.rules.errors import Unreadable
from teahouse.rules.game import Family
from teahouse.rules.text import nearest
from teahouse.table.rooms import MOST_MEGABYTES, CheckedRooms, check_rooms, room_tables


def run_rooms_check(path: Path, as_json: bool) -> int:
    family, (rooms, faults) = _check(path)
    listed = [{"id": settings.room.id, "game": settings.room.game_id} for settings in rooms]
    if as_json:
        name = family.name if family else None
        print(json.dumps({"ok": not faults, "family": name, "rooms": listed, "faults": faults}))
    elif faults:
        for fault in faults:
            print(f"{path}: {fault}")
    else:
        print(f"{path}: {_approval(path, family, len(rooms))}")
        for room in listed:
            print(f"  {room['id']} ({room['game']})")
    return 1 if faults else 0


def _check(path: Path) -> tuple[Family | None, CheckedRooms]:
    # A service goes by the file's name alone, whatever games are in it.
    family = next((family for family in families() if path.name == _file_name(family)), None)
    try:
        tables = room_tables(read_file(path, MOST_MEGABYTES))
        family = family or _family_of_most(tables)
    except Unreadable as error:
        return family, CheckedRooms([], [str(error)])
    return family, check_rooms(tables, family) if family else CheckedRooms([], [])


def _family_of_most(tables: Sequence[Mapping[str, object]]) -> Family | None:
    """Misspelt keys and games count too, so that they go on to be named as faults."""
    if not tables:
        return None
    typed_games = [table[key] for table in tables for key in table if nearest(key, ["game"])]
    games = Counter(nearest(str(typed), game_ids(), 0.8) for typed in typed_games)
    counts = {family.name: sum(games[game] for game in family.game_ids) for family in families()}
    if not any(counts.values()):
        raise Unreadable(f"no room names a game: expected one of {', '.join(sorted(game_ids()))}")
    return max(families(), key=lambda family: counts[family.name])


def _file_name(family: Family) -> str:
    return f"{family.name}.toml"


def _approval(path: Path, family: Family | None, count: int) -> str:
    if family is None:
        return "ok, with no rooms"
    said = f"ok, with {count} {family.name} room{'' if count == 1 else 's'}"
    named_right = path.name == _file_name(family)
    return said if named_right else f"{said}; deploy it as {_file_name(family)}"
