"""Keys of a fixed size, which show nothing of what they were made from."""

import hashlib
import json


def digest(*parts: str | int) -> bytes:
    """Not for passwords: it is quick, which does no harm only to secrets that are random."""
    return hashlib.sha256(json.dumps(parts).encode()).digest()
