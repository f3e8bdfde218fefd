"""Writes TOML, for records and room files.

The layout is that of the tomli-w library, which is too slow to write a record of every round.
"""

import json
import re
from collections.abc import Iterator, Mapping

_BARE_KEY = re.compile("[A-Za-z0-9_-]+")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def write_array_table(name: str, table: Mapping[str, object]) -> str:
    """Writes a table headed [[name]], of text, numbers, booleans, lists of those, and tables."""
    return "\n".join(_sections(f"[[{name}]]", name, table))


def _sections(heading: str, name: str, table: Mapping[str, object]) -> Iterator[str]:
    inner = {key: value for key, value in table.items() if isinstance(value, dict)}
    lines = [f"{_key(key)} = {_value(value)}\n" for key, value in table.items() if key not in inner]
    yield f"{heading}\n{''.join(lines)}"
    for key, value in inner.items():
        path = f"{name}.{_key(key)}"
        yield from _sections(f"[{path}]", path, value)


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, str):
        # JSON's escapes are TOML's too, but JSON leaves DEL as it is.
        return _as_json(value).replace("\x7f", r"\u007f")
    if isinstance(value, int | float):
        return str(value).lower()
    assert isinstance(value, list | tuple)
    items = "".join([f"    {_value(item)},\n" for item in value])
    return f"[\n{items}]" if value else "[]"
