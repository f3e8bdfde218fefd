"""Limits wrong codes for private tables, for each player and each address, across replicas."""

from sqlalchemy import Connection

from teahouse.matchmaking.private_tables import private_tables
from teahouse.matchmaking.store import attempts
from teahouse.matchmaking.store.attempts import Allowance

FOR_A_PLAYER = Allowance("wrong codes", max_attempts=10, window_ms=600_000)
FOR_AN_ADDRESS = Allowance("wrong codes from an address", max_attempts=30, window_ms=600_000)


def guess(sql: Connection, player_id: str, address: str, code: str) -> bool:
    """Returns whether a table has the code. Raising for a wrong one would roll back its count.

    Past a limit a right code is refused too, or the refusal would tell the two apart.
    """
    if private_tables.code_of(sql, player_id) == code:
        return True
    counts = [(FOR_A_PLAYER, player_id), *([(FOR_AN_ADDRESS, address)] if address else [])]
    for allowance, key in counts:
        attempts.take(sql, allowance, key)
    if right := private_tables.in_use(sql, code):
        for allowance, key in counts:
            attempts.give_back(sql, allowance, key)
    return right
