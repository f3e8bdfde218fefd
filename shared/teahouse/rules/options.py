"""Room options: from TOML or NAME=VALUE text to the family's message, and back."""

import json
from collections.abc import Mapping
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from teahouse.rules.game import AnyGame
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.fields import by_plain_key, typed, within
from teahouse.rules.parsing.text import enum_word, enum_words, plain, quoted, unknown
from teahouse.rules.parsing.toml import read_toml

MAX_OPTION = 1_000_000


def read_options(game: AnyGame, changed: Mapping[str, object]) -> Message:
    values = dict(game.default_options)
    for name, value in by_plain_key(changed).items():
        if name not in values:
            raise unknown(f"option of {game.id}", name, values)
        values[name] = value
    fields = game.options_type.DESCRIPTOR.fields_by_name
    options: Message = game.options_type(
        **{name: _read_field(fields[name], value) for name, value in values.items()}
    )
    game.check_options(options)
    return options


def write_options(game: AnyGame, options: Message) -> dict[str, object]:
    fields: Any = options.DESCRIPTOR.fields_by_name
    return {
        name: _write_field(fields[name], getattr(options, name)) for name in game.default_options
    }


def read_option_text(text: str) -> tuple[str, object]:
    """Reads NAME=VALUE, where the value is TOML or a bare word."""
    name, equals, value = (part.strip() for part in plain(text).partition("="))
    if not equals:
        raise Unreadable(f"an option is written NAME=VALUE, not {quoted(text)}")
    try:
        return name.lower(), read_toml(f"value = {value}".encode(errors="replace"))["value"]
    except Unreadable:
        return name.lower(), value


def write_option_text(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {json.dumps(item)}" for key, item in value.items()) + "}"
    return value if isinstance(value, str) else json.dumps(value)


def _read_field(field: FieldDescriptor, value: object) -> object:
    name = f"the option {field.name}"
    if field.message_type is not None:  # a map, with text for keys
        item_field = field.message_type.fields_by_name["value"]
        return {
            key: _read_scalar(f"{name} for {quoted(key)}", item_field, item)
            for key, item in by_plain_key(typed(name, value, dict)).items()
        }
    if field.is_repeated:
        return [_read_scalar(f"each of {name}", field, item) for item in typed(name, value, list)]
    return _read_scalar(name, field, value)


def _read_scalar(name: str, field: FieldDescriptor, value: object) -> object:
    if field.enum_type is not None:
        numbers = enum_words(field.enum_type)
        word = plain(typed(name, value, str)).lower()
        if word not in numbers:
            raise unknown(f"value of {name}", word, numbers)
        return numbers[word]
    match field.type:
        case FieldDescriptor.TYPE_BOOL:
            return typed(name, value, bool)
        case FieldDescriptor.TYPE_DOUBLE:
            return typed(name, value, float)
        case FieldDescriptor.TYPE_STRING:
            return typed(name, value, str)
    return within(name, typed(name, value, int), 0, MAX_OPTION)


def _write_field(field: FieldDescriptor, value: Any) -> object:
    if field.message_type is not None:
        return dict(sorted(value.items()))
    if field.is_repeated:
        return [_write_scalar(field, item) for item in value]
    return _write_scalar(field, value)


def _write_scalar(field: FieldDescriptor, value: Any) -> object:
    return value if field.enum_type is None else enum_word(field.enum_type, value)
