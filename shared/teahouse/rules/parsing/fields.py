"""Typed access to a TOML table that a person may have written."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import nearest, plain, quoted, unknown

T = TypeVar("T")
_SURELY_MISSPELT = 0.75  # how alike two keys must be for one to be taken for the other
_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list",
    dict: "a table",
}


def by_plain_key(table: Mapping[str, T]) -> dict[str, T]:
    found: dict[str, T] = {}
    for typed_key, value in table.items():
        if (key := plain(typed_key).lower()) in found:
            raise Unreadable(f"the key {quoted(key)} is given twice")
        found[key] = value
    return found


def typed(name: str, value: object, kind: type[T]) -> T:
    if kind is float and type(value) is int and abs(value) < 2**53:
        value = float(value)
    if type(value) is not kind or (isinstance(value, float) and not math.isfinite(value)):
        raise Unreadable(f"{name} must be {_TYPE_NAMES[kind]}, not {quoted(value)}")
    return value


def within(name: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise Unreadable(f"{name} must be from {least:,} to {most:,}, not {quoted(value)}")
    return value


class Fields:
    """Reads a TOML table's values by type.

    It remembers the keys asked for, so that a misspelt one is reported and not ignored.
    """

    def __init__(self, table: Mapping[str, object], known: Iterable[str] = ()) -> None:
        """Keys that are `known` count as right even before they have been asked for."""
        self._table = by_plain_key(table)
        self._asked = set(known)

    def optional(self, key: str, kind: type[T]) -> T | None:
        self._asked.add(key)
        return typed(key, self._table[key], kind) if key in self._table else None

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """Without a default, the key is required."""
        value = self.optional(key, kind)
        if value is not None:
            return value
        if default is None:
            raise Unreadable(f"the key {quoted(key)} is missing")
        return default

    def number(self, key: str, least: int, most: int, default: int | None = None) -> int:
        return within(key, self.get(key, int, default), least, most)

    def list_of(self, key: str, kind: type[T], default: list[T] | None = None) -> list[T]:
        return [typed(f"each of {key}", item, kind) for item in self.get(key, list, default)]

    def tables(self, key: str) -> list[dict[str, object]]:
        """The tables headed [[key]]."""
        if isinstance(self._table.get(key), dict):
            raise Unreadable(f"each {key} must start with [[{key}]], in double brackets")
        return self.list_of(key, dict, [])

    def check_format_version(self, known: int) -> None:
        if (version := self.get("format_version", int, known)) != known:
            raise Unreadable(f"format_version is {quoted(version)}; this release reads {known}")

    def check_all_known(self) -> None:
        for key in self._table:
            if key not in self._asked:
                raise unknown("key", key, self._asked)

    def check_absent(self, keys: Iterable[str], advice: str) -> None:
        """Refuses keys that belong in another table. The advice may name the {key}."""
        for key in keys:
            if key in self._table:
                raise Unreadable(f"the key {quoted(key)} is out of place: {advice.format(key=key)}")

    def check_none_misspelt(self) -> None:
        """Refuses an unknown key only if it is much like a known one."""
        for key in self._table:
            if key not in self._asked and (meant := nearest(key, self._asked, _SURELY_MISSPELT)):
                raise unknown("key", key, [meant])

    @contextmanager
    def read_whole(self) -> Iterator[None]:
        """Refuses any key that the block does not read.

        If the block fails and a key is misspelt, the misspelling is reported as the likelier cause.
        """
        try:
            yield
        except Unreadable:
            self.check_none_misspelt()
            raise
        self.check_all_known()
