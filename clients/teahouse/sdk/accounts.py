"""Signing in, and the player's account."""

import secrets

from teahouse.sdk.base import ClientBase
from teahouse.v1.accounts_pb2 import Player


def new_device_secret() -> str:
    """Make one once and keep it: it is a guest's only key."""
    return secrets.token_urlsafe(32)


class AccountCalls(ClientBase):
    async def sign_in_guest(self, device_secret: str) -> Player:
        return await self._session.sign_in_guest(device_secret)
