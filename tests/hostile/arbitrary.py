"""Arbitrary messages of any type, from its descriptor.

A message is made by altering a good one, or most would fail its first check and try no other.
"""

import math
import os
from functools import cache
from typing import NamedTuple

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message_factory import GetMessageClass
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from teahouse.cli.base.catalog import sdk_family

# HOSTILE_EFFORT=20 searches twenty times as long.
EFFORT = int(os.environ.get("HOSTILE_EFFORT", "1"))
# It marks a client's text, wherever that turns up.
TRACER = "tr4cer"
NOT_IDS = [f"{TRACER}{tail}" for tail in ("\0", ".>", " ' OR ''='%", "\n", "😀" * 9_000)]
_AWKWARD_TEXT = ["", "\ufdfa" * 24, *NOT_IDS]
_RANGES = {
    Field.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    Field.CPPTYPE_ENUM: (-(2**31), 2**31 - 1),
    Field.CPPTYPE_UINT32: (0, 2**32 - 1),
    Field.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    Field.CPPTYPE_UINT64: (0, 2**64 - 1),
}


class Real(NamedTuple):
    """Stands for something that exists in the hall, such as the caller's table's id."""

    name: str


REAL_NAMES = ("player_id", "table_id", "round_id", "ticket_id", "code", "room_id", "game_id")


class Alteration(NamedTuple):
    values: dict  # by path, such as "client.build"
    from_blank: bool = False

    def of(self, message, facts=None):
        altered = type(message)()
        if not self.from_blank:
            altered.CopyFrom(message)
        for path, value in self.values.items():
            _set(altered, path, facts[value.name] if isinstance(value, Real) else value)
        return altered


def _set(message, path, value):
    *parents, name = path.split(".")
    for parent in parents:
        message = getattr(message, parent)
    if isinstance(value, list | dict):
        message.ClearField(name)
        message.MergeFrom(type(message)(**{name: value}))
    else:
        setattr(message, name, value)


@cache
def leaves(descriptor):
    """By path, the fields that hold a value, a list, a map or a message with no fields."""
    found = {}
    for field in descriptor.fields:
        if field.message_type and field.message_type.fields and not field.is_repeated:
            found |= {f"{field.name}.{path}": f for path, f in leaves(field.message_type).items()}
        else:
            found[field.name] = field
    return found


def _is_map(field):
    return field.message_type and field.message_type.GetOptions().map_entry


def awkward_values(field):
    if _is_map(field):
        keys, values = map(_awkward_items, field.message_type.fields)
        return [dict([pair]) for pair in zip(keys, values, strict=False)]
    if field.is_repeated:
        items = _awkward_items(field)
        return [*([item] for item in items), items[:1] * 2_000]
    return _awkward_items(field)


def _awkward_items(field):
    if field.cpp_type in _RANGES:
        least, most = _RANGES[field.cpp_type]
        return sorted({n for n in (least, -1, 0, 2**31, most) if least <= n <= most})
    return {
        Field.TYPE_STRING: _AWKWARD_TEXT,
        Field.TYPE_BYTES: [b"", b"\0", b"\xff" * 30_000],
        Field.TYPE_BOOL: [False, True],
        Field.TYPE_DOUBLE: [0.0, -1.0, math.nan, math.inf, 1e308],
        Field.TYPE_MESSAGE: [{}],
    }[field.type]


def _items(field):
    if field.message_type:
        blank = GetMessageClass(field.message_type)()
        if not field.message_type.fields:
            return st.just({})
        return alterations(field.message_type, real=False).map(lambda each: each.of(blank))
    awkward = st.sampled_from(_awkward_items(field))
    if field.enum_type:
        return st.sampled_from(sorted(field.enum_type.values_by_number)) | awkward
    if field.cpp_type in _RANGES:
        usual = st.integers(0, 9) | st.integers(0, 120)
        return usual | awkward | st.integers(*_RANGES[field.cpp_type])
    if field.type == Field.TYPE_STRING:
        return (
            awkward
            | st.sampled_from(["*", "a.*", "\u3000", "x" * 64, "x" * 65])
            | st.text()
            | st.text("0123456789ab-_", min_size=1)
        )
    return awkward | st.binary() if field.type == Field.TYPE_BYTES else awkward


def _values(field, real):
    if _is_map(field):
        return st.dictionaries(*map(_items, field.message_type.fields), max_size=3)
    if field.is_repeated:
        return st.lists(_items(field), max_size=20)
    if real and field.type == Field.TYPE_STRING:
        names = [field.name] if field.name in REAL_NAMES else []
        return st.sampled_from([*names * 6, *REAL_NAMES]).map(Real) | _items(field)
    return _items(field)


@cache
def alterations(descriptor, under="", real=True):
    """Of the fields whose paths start with `under`."""
    one = st.one_of(
        st.tuples(st.just(path), _values(field, real))
        for path, field in leaves(descriptor).items()
        if path.startswith(under)
    )
    few, many = (st.lists(one, min_size=1, max_size=most).map(dict) for most in (3, 8))
    return st.builds(Alteration, few) | st.builds(Alteration, many, st.booleans())


def each_awkward_value(descriptor, under=""):
    return [
        Alteration({path: value})
        for path, field in leaves(descriptor).items()
        if path.startswith(under)
        for value in awkward_values(field)
    ]


def examples(strategy, count):
    """Drawn beforehand: a hall remembers what it is sent, so a failure could not be shrunk."""
    drawn = []

    @settings(
        max_examples=count * EFFORT,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def draw(example):
        drawn.append(example)

    draw()
    return drawn


@cache
def play_alterations(family_name):
    """Most are of the move alone, so that they reach the rules."""
    request = sdk_family(family_name).request_type.DESCRIPTOR
    moves, whole = (alterations(request, under, real=False) for under in ("move.", ""))
    return [*each_awkward_value(request), *examples(moves, 60), *examples(whole, 20)]
