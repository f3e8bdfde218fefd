"""Matchmaking's tables as they are now. The migrations make them so."""

from teahouse.matchmaking.store.schema import accounts, lobby, outbox
from teahouse.matchmaking.store.schema.base import metadata

__all__ = ["accounts", "lobby", "metadata", "outbox"]
