"""The keys that tokens are checked against, and when each of them retires."""

import base64
import time
from collections.abc import Callable
from datetime import UTC, datetime

from teahouse.platform.base.errors import StartupError
from teahouse.platform.base.settings import variable

# Each key maps to the time when it retires, or to None if it never does.
VerifyingKeys = dict[bytes, datetime | None]


def key_bytes(setting: str, text: str) -> bytes:
    try:
        key = base64.b64decode(text.strip(), validate=True)
    except ValueError:
        key = b""
    if len(key) != 32:
        raise StartupError(f"{variable(setting)} is not a key: make one with `teahouse keys`")
    return key


def read_verifying_keys(text: str) -> VerifyingKeys:
    """Parses a setting such as "NEW,OLD@2030-01-31T12:00Z"."""
    keys: VerifyingKeys = {}
    for entry in text.replace(",", " ").split() or [""]:
        key_text, has_time, when = entry.partition("@")
        key = key_bytes("verifying_key", key_text)
        retires = _time(when) if has_time else None
        if keys.setdefault(key, retires) != retires:
            raise StartupError(f"{variable('verifying_key')} has one key twice, with two times")
    return keys


def write_verifying_keys(keys: VerifyingKeys) -> str:
    return ",".join(
        base64.b64encode(key).decode() + (f"@{retires:%Y-%m-%dT%H:%M:%SZ}" if retires else "")
        for key, retires in keys.items()
    )


def _time(text: str) -> datetime:
    try:
        when = datetime.fromisoformat(text)
        return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        message = "needs a time after a key's @, such as 2030-01-31 or 2030-01-31T12:00Z"
        raise StartupError(f"{variable('verifying_key')} {message}") from None


class KeyRing:
    """The public keys that this process accepts on tokens."""

    def __init__(self, verifying_keys: str) -> None:
        self.keys = read_verifying_keys(verifying_keys)
        # Each is called with the new signing key.
        self.on_rotated: list[Callable[[str], None]] = []

    def is_in_force(self, key: bytes) -> bool:
        if key not in self.keys:
            return False
        retires = self.keys[key]
        return retires is None or time.time() < retires.timestamp()

    def rotate(self, signing_key: str, verifying_keys: str) -> None:
        """Replaces the keys while the process runs."""
        self.keys = read_verifying_keys(verifying_keys)
        for callback in self.on_rotated:
            callback(signing_key)
