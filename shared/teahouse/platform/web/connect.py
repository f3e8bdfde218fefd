"""The Connect protocol's encodings of messages and errors."""

import base64
import json
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf import json_format
from google.protobuf.message import Message
from google.rpc import code_pb2, error_details_pb2

from teahouse.platform.base.errors import invalid_field
from teahouse.platform.rpc.call import parsed
from teahouse.platform.rpc.dispatcher import Parse
from teahouse.platform.rpc.status import CallFailed

_HTTP_STATUSES = {
    code_pb2.INVALID_ARGUMENT: 400,
    code_pb2.FAILED_PRECONDITION: 400,
    code_pb2.UNAUTHENTICATED: 401,
    code_pb2.PERMISSION_DENIED: 403,
    code_pb2.NOT_FOUND: 404,
    code_pb2.ALREADY_EXISTS: 409,
    code_pb2.RESOURCE_EXHAUSTED: 429,
    code_pb2.INTERNAL: 500,
    code_pb2.UNIMPLEMENTED: 501,
    code_pb2.UNAVAILABLE: 503,
    code_pb2.DEADLINE_EXCEEDED: 504,
}
_MAX_CAUSE_CHARACTERS = 300


class Codec(NamedTuple):
    parse: Parse
    encode: Callable[[Message], bytes]


def _from_json(request_type: type[Message], data: bytes) -> Message:
    """An unknown field is refused, since in text that a person types it is most likely misspelt."""
    try:
        fields = json.loads(data.strip() or b"{}", object_pairs_hook=_each_once)
        if not isinstance(fields, dict):
            raise ValueError("it is not an object")
        _check_enums(request_type.DESCRIPTOR, fields)
        return json_format.ParseDict(fields, request_type())
    except Exception as error:  # The library raises many kinds, for values of the wrong type.
        cause = ascii(str(error).partition("\n")[0][:_MAX_CAUSE_CHARACTERS])[1:-1]
        name = request_type.DESCRIPTOR.full_name
        raise invalid_field("request", f"be a {name} in JSON: {cause}") from None


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f'it has "{name}" twice')
    return fields


def _check_enums(descriptor: Any, fields: dict[str, Any]) -> None:
    """The library would take `true` or 1.5 for an enum's first value."""
    for field in descriptor.fields:
        given = fields.get(field.json_name, fields.get(field.name))
        for value in given if isinstance(given, list) else [given]:
            if field.enum_type and isinstance(value, bool | float):
                raise ValueError(f"{field.json_name} must be the name of a {field.enum_type.name}")
            if field.message_type and isinstance(value, dict):
                _check_enums(field.message_type, value)


def _to_json(response: Message) -> bytes:
    """Zeros are written out, so that a script need not know that a missing field means one."""
    return json_bytes(
        json_format.MessageToDict(response, always_print_fields_with_no_presence=True)
    )


def json_bytes(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


CODECS = {
    "application/proto": Codec(parsed, lambda response: response.SerializeToString()),
    "application/json": Codec(_from_json, _to_json),
}


def http_status(failed: CallFailed) -> int:
    return _HTTP_STATUSES[failed.status.code]


def error_fields(failed: CallFailed) -> dict[str, Any]:
    status = failed.status
    fields = {"code": code_pb2.Code.Name(status.code).lower(), "message": status.message}
    details = [
        {
            "type": detail.TypeName(),
            "value": base64.b64encode(detail.value).decode().rstrip("="),
            "debug": json_format.MessageToDict(
                error_details_pb2.ErrorInfo.FromString(detail.value)
            ),
        }
        for detail in status.details
    ]
    return fields | {"details": details} if details else fields
