"""Writes fields around parts that are already encoded, which is far cheaper than building messages.

The numbers are those of internal/v1/play.proto.
"""

from functools import lru_cache

_VARINT, _LENGTH_DELIMITED = 0, 2


def field(number: int, encoded: bytes) -> bytes:
    return _head(number, len(encoded)) + encoded


@lru_cache(4096)
def number_field(number: int, value: int) -> bytes:
    return _varint(number << 3 | _VARINT) + _varint(value)


@lru_cache(4096)
def _head(number: int, size: int) -> bytes:
    return _varint(number << 3 | _LENGTH_DELIMITED) + _varint(size)


def _varint(value: int) -> bytes:
    """Seven bits to a byte, the lowest first. The high bit says that more follow."""
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)
