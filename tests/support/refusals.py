"""What a call was refused with, through the SDK or a bare stub."""

import grpc
import pytest

from teahouse.sdk import Refused
from teahouse.sdk.errors import from_status
from teahouse.v1.errors_pb2 import Reason


async def refusal(call):
    """None if it was not refused. It also has `name`, the reason's."""
    try:
        await call
    except grpc.aio.AioRpcError as error:
        refused = from_status(error)
        if not isinstance(refused, Refused):
            pytest.fail(f"it failed with no reason: {refused}")
    except Refused as error:
        refused = error
    else:
        return None
    refused.name = Reason.Name(refused.reason).removeprefix("REASON_")
    return refused


async def reason(call):
    """The reason's name, or None."""
    refused = await refusal(call)
    return refused and refused.name


async def read_to_end(call):
    while await call.read() is not grpc.aio.EOF:
        pass
