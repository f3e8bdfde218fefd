"""Records: rounds as TOML, for history, disputes and tests."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import tomli_w

from teahouse.rules.errors import Unreadable
from teahouse.rules.fields import Fields, within
from teahouse.rules.game import AnyGame
from teahouse.rules.options import read_options, write_options
from teahouse.rules.payments import MAX_GOLD
from teahouse.rules.round import Position, Setup
from teahouse.rules.shuffle import MAX_SEAT_BYTES, SECRET_BYTES, Chance, commitment
from teahouse.rules.text import plain, quoted
from teahouse.rules.toml import read_toml

FORMAT_VERSION = 1
DEFAULT_STACK_GOLD = 1_000_000
MOST_MEGABYTES = 20
# Those of every game. A game reads the keys of its position itself.
_KEYS = (
    *("format_version", "name", "game", "rules_version", "rate", "stacks", "first", "options"),
    *("commitment", "secret", "seat_bytes", "moves", "expect"),
)

# Takes a game's id and perhaps a rules version; raises Unreadable if it has no such game.
FindGame = Callable[[str, int | None], AnyGame]


@dataclass(frozen=True)
class Record:
    game: AnyGame
    setup: Setup[Any]
    position: Position
    moves: Sequence[str]
    name: str = ""
    expect: Mapping[str, object] = field(default_factory=dict)


def read_records(data: bytes, find_game: FindGame) -> list[Record]:
    """Other tables are passed over, unless they look like part of a round."""
    file = Fields(read_toml(data))
    file.check_format_version(FORMAT_VERSION)
    tables = file.tables("round")
    file.check_none_misspelt()
    file.check_absent(["game", "moves"], "put [[round]] on a line above it")
    file.check_absent(["options", "expect"], "head its table [round.{key}]")
    records = []
    for number, table in enumerate(tables, start=1):
        try:
            records.append(read_record(table, find_game))
        except Unreadable as error:
            raise Unreadable(f"round {number}: {error}") from error
    return records


def read_record(table: Mapping[str, object], find_game: FindGame) -> Record:
    fields = Fields(table, _KEYS)
    with fields.read_whole():
        return _read_record(fields, find_game)


def _read_record(fields: Fields, find_game: FindGame) -> Record:
    fields.check_format_version(FORMAT_VERSION)
    game = find_game(plain(fields.get("game", str)).lower(), fields.optional("rules_version", int))
    options = read_options(game, fields.get("options", dict, {}))
    position = game.read_position(fields, options)
    seats = position.seats
    if seats not in game.seats:
        allowed = " to ".join(map(str, sorted({game.seats[0], game.seats[-1]})))
        raise Unreadable(f"{game.id} has {allowed} seats, not {seats}")
    rate = fields.number("rate", 1, MAX_GOLD, default=1)
    stacks = _read_stacks(fields, seats, game.least_stack_gold(rate, options, seats))
    return Record(
        game=game,
        setup=Setup(rate, stacks, options, _read_chance(fields, seats)),
        position=replace(position, first=fields.number("first", 0, seats - 1, default=0)),
        moves=fields.list_of("moves", str, []),
        name=fields.get("name", str, ""),
        expect=_read_expect(Fields(fields.get("expect", dict, {}))),
    )


def write_record(record: Record) -> str:
    game, setup = record.game, record.setup
    table = {
        "format_version": FORMAT_VERSION,
        "name": record.name,
        "game": game.id,
        "rules_version": game.rules_version,
        "rate": setup.rate_gold,
        "stacks": list(setup.stacks_gold),
        "first": record.position.first,
        **game.write_position(record.position),
        "commitment": commitment(setup.chance.secret).hex(),
        "secret": setup.chance.secret.hex(),
        "seat_bytes": [given.hex() for given in setup.chance.seat_bytes],
        "moves": list(record.moves),
        "options": write_options(game, setup.options),
        "expect": dict(record.expect),
    }
    return tomli_w.dumps({"round": [table]})


def _read_stacks(fields: Fields, seats: int, least_gold: int) -> list[int]:
    stacks = fields.list_of("stacks", int, [DEFAULT_STACK_GOLD] * seats)
    if len(stacks) != seats:
        raise Unreadable(f"there are {seats} seats but {len(stacks)} stacks")
    return [within("each of stacks", stack, least_gold, MAX_GOLD) for stack in stacks]


def _read_chance(fields: Fields, seats: int) -> Chance:
    # Whether the commitment holds is no question of the rules, so only its form is checked.
    _read_hex("commitment", fields.get("commitment", str, "00" * 32), 32, 32)
    secret = fields.get("secret", str, "00" * SECRET_BYTES)
    given = fields.list_of("seat_bytes", str, [""] * seats)
    if len(given) != seats:
        raise Unreadable(f"there are {seats} seats but {len(given)} seat_bytes")
    return Chance(
        _read_hex("secret", secret, SECRET_BYTES, SECRET_BYTES),
        [_read_hex("each of seat_bytes", text, 0, MAX_SEAT_BYTES) for text in given],
    )


def _read_hex(name: str, text: str, least: int, most: int) -> bytes:
    try:
        data = bytes.fromhex(plain(text))
    except ValueError as error:
        raise Unreadable(f"{name} must be hexadecimal, not {quoted(text)}") from error
    if not least <= len(data) <= most:
        limit = "" if least == most else "at most "
        raise Unreadable(f"{name} must be {limit}{most} bytes long, not {len(data)}")
    return data


def _read_expect(fields: Fields) -> dict[str, object]:
    kinds: dict[str, type[object]] = {
        "finished": bool,
        "gold": list,
        "points": list,
        "refused": int,
        "reason": str,
        "message": str,
    }
    try:
        expect = {key: fields.optional(key, kind) for key, kind in kinds.items()}
        fields.list_of("gold", int, [])
        fields.list_of("points", int, [])
        fields.check_all_known()
    except Unreadable as error:
        raise Unreadable(f"expect: {error}") from error
    if reason := fields.optional("reason", str):
        expect["reason"] = plain(reason).upper()
    return {key: value for key, value in expect.items() if value is not None}
