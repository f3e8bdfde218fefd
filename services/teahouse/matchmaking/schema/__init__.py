"""Matchmaking's tables as they are now. The migrations make them so."""

from teahouse.matchmaking.schema import accounts, lobby, outbox
from teahouse.matchmaking.schema.base import metadata

__all__ = ["accounts", "lobby", "metadata", "outbox"]
