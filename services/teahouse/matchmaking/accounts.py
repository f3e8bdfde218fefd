"""Players, their devices and their refresh tokens."""

import hashlib
import secrets

from sqlalchemy import Connection, delete, insert, select

from teahouse.matchmaking.places import LOBBY
from teahouse.matchmaking.schema.accounts import devices, players, refresh_tokens
from teahouse.matchmaking.schema.lobby import places
from teahouse.platform.clock import now_ms
from teahouse.rules.errors import Refusal
from teahouse.v1.accounts_pb2 import Player
from teahouse.v1.errors_pb2 import Reason


def sign_in_guest(sql: Connection, device_secret: str, keep_days: int) -> tuple[Player, str]:
    """Gives the player and a refresh token."""
    secret_hash = _hash(device_secret)
    known = sql.execute(
        select(players).join(devices).where(devices.c.secret_hash == secret_hash)
    ).first()
    player = Player(id=known.id, name=known.name) if known else _new_guest(sql, secret_hash)
    return player, _new_refresh_token(sql, player.id, None, keep_days)


def trade_refresh_token(sql: Connection, token: str, keep_days: int) -> tuple[str, str]:
    """Gives the player's id and the token's successor. Using a token retires its parent."""
    tokens, token_hash = refresh_tokens.c, _hash(token)
    used = sql.execute(select(refresh_tokens).where(tokens.token_hash == token_hash)).first()
    if used is None or used.expires_ms <= now_ms():
        message = "the refresh token is unknown, has expired or has been succeeded: sign in again"
        raise Refusal(Reason.REASON_REFRESH_TOKEN_INVALID, message)
    if used.parent_hash is not None:
        # Its siblings too: they are the answers to retries, which the client never got.
        retired = (tokens.token_hash == used.parent_hash) | (tokens.parent_hash == used.parent_hash)
        sql.execute(
            delete(refresh_tokens).where(
                tokens.player_id == used.player_id, retired, tokens.token_hash != token_hash
            )
        )
    return used.player_id, _new_refresh_token(sql, used.player_id, token_hash, keep_days)


def _new_guest(sql: Connection, secret_hash: bytes) -> Player:
    player_id = secrets.token_hex(10)
    player = Player(id=player_id, name=f"Guest {player_id[:5]}")
    sql.execute(insert(players), {"id": player.id, "name": player.name, "created_ms": now_ms()})
    sql.execute(insert(devices), {"secret_hash": secret_hash, "player_id": player.id})
    sql.execute(insert(places), {"player_id": player.id, "status": LOBBY})
    return player


def _new_refresh_token(
    sql: Connection, player_id: str, parent_hash: bytes | None, keep_days: int
) -> str:
    expired = refresh_tokens.c.expires_ms <= now_ms()
    sql.execute(delete(refresh_tokens).where(refresh_tokens.c.player_id == player_id, expired))
    token = secrets.token_urlsafe(32)
    row = {"token_hash": _hash(token), "player_id": player_id, "parent_hash": parent_hash}
    sql.execute(insert(refresh_tokens), {**row, "expires_ms": now_ms() + keep_days * 86_400_000})
    return token


def _hash(secret: str) -> bytes:
    """Both kinds of secret are random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).digest()
