"""Counts each guess at a password before it is checked, so that racing guesses all count.

A name that nobody has is counted like any other, so no answer tells whether it exists.
"""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from teahouse.matchmaking.accounts import sessions
from teahouse.matchmaking.store import attempts, players
from teahouse.matchmaking.store.attempts import Allowance
from teahouse.matchmaking.store.schema import accounts as schema
from teahouse.matchmaking.store.schema.accounts import known_addresses
from teahouse.platform.auth.revoked import Token
from teahouse.platform.base.clock import DAY_MS, now_ms
from teahouse.platform.input.user_text import folded
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

_QUARTER_HOUR_MS = 900_000
# They share one name, so that a refusal does not tell which it was. Their keys keep them apart.
AT_A_NAME_FROM_AN_ADDRESS = Allowance("wrong passwords", 10, _QUARTER_HOUR_MS)
AT_A_NAME = Allowance("wrong passwords", 30, _QUARTER_HOUR_MS)
FROM_AN_ADDRESS = Allowance("wrong passwords", 100, _QUARTER_HOUR_MS)
# These also count correct passwords, since each costs a hash.
ALL_FROM_AN_ADDRESS = Allowance("passwords", 1_000, _QUARTER_HOUR_MS)
BY_A_SESSION = Allowance("passwords", 10, _QUARTER_HOUR_MS)
NEW_NAMES = Allowance("login names", 200, 3_600_000)
KNOWN_ADDRESS_MS = 90 * DAY_MS


class Guess(NamedTuple):
    """An attempt at a password that has been counted, and the hash to check it against."""

    player_id: str | None
    password_hash: str | None
    # These attempts are given back if the password is correct.
    counted: list[tuple[Allowance, str]]


def at_name(sql: Connection, login_name: str, address: str) -> Guess:
    """Strangers can use up a name's guesses, but not those from its player's own addresses."""
    name = folded(login_name)
    found = select(schema.players).where(schema.players.c.folded_login_name == name)
    player = sql.execute(found).first()
    player_id, password_hash = (player.id, player.password_hash) if player else (None, None)
    counted = [(AT_A_NAME_FROM_AN_ADDRESS, f"pair {address} {name}")]
    if address:
        attempts.take(sql, ALL_FROM_AN_ADDRESS, f"address {address}")
        counted.append((FROM_AN_ADDRESS, f"address {address}"))
    if sql.execute(select(known_addresses).where(_known(player_id or "", address))).first() is None:
        counted.append((AT_A_NAME, f"name {name}"))
    for allowance, key in counted:
        attempts.take(sql, allowance, key)
    return Guess(player_id, password_hash, counted)


def by_holder(sql: Connection, token: Token) -> Guess:
    """Counts a guess against the session, so a thief in another can't block a password change."""
    player = sessions.holder(sql, token)
    if player.password_hash is not None:
        attempts.take(sql, BY_A_SESSION, f"session {token.session_id}")
    return Guess(player.id, player.password_hash, [])


def count_new_name(sql: Connection, address: str) -> None:
    """Counts a request for a login name, which shows whether it is taken and costs a hash."""
    if address:
        attempts.take(sql, NEW_NAMES, address)


def was_right(sql: Connection, guess: Guess, address: str) -> None:
    player = players.locked(sql, schema.players.c.id == guess.player_id)
    for allowance, key in guess.counted:
        attempts.give_back(sql, allowance, key)
    if player and not player.deleted:
        know_address(sql, player.id, address)


def know_address(sql: Connection, player_id: str, address: str) -> None:
    if address:
        sql.execute(delete(known_addresses).where(_known(player_id, address)))
        row = {"player_id": player_id, "address": address}
        sql.execute(insert(known_addresses), {**row, "expires_ms": now_ms() + KNOWN_ADDRESS_MS})


def wrong_password() -> Refusal:
    return Refusal(Reason.REASON_WRONG_PASSWORD, "the name or the password is wrong")


def _known(player_id: str, address: str) -> ColumnElement[bool]:
    return (known_addresses.c.player_id == player_id) & (known_addresses.c.address == address)
