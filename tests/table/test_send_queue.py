from types import SimpleNamespace

import pytest

from teahouse.cli.base.catalog import families, sdk_family
from teahouse.internal.v1.play_pb2 import EncodedResponse, EncodedUpdate
from teahouse.platform.base.clock import now_ms
from teahouse.platform.base.idle import IdleWatch
from teahouse.table.replica.send_queue import MAX_QUEUED, SendQueue
from teahouse.table.views.updates import Feed
from teahouse.v1.table_pb2 import StreamEndReason


async def test_a_client_that_does_not_read_costs_a_bounded_queue():
    unsent = []
    outlet = SimpleNamespace(unsent=unsent, send=unsent.append, end=lambda: None)
    queue = SendQueue(Feed(1), outlet, IdleWatch(3, SendQueue.beat), 0, now_ms)
    for _ in range(10 * MAX_QUEUED):
        queue.beat()
    [last] = map(EncodedResponse.FromString, unsent)
    assert (last.end.reason, last.end.reconnect) == (
        StreamEndReason.STREAM_END_REASON_TOO_SLOW,
        True,
    )


@pytest.mark.parametrize("family", families(), ids=lambda family: family.name)
def test_a_family_numbers_its_fields_as_the_runtime_writes_them(family):
    def numbers(message):
        return {field.name: (field.number, field.is_repeated) for field in message.fields}

    update = sdk_family(family.name).update_type.DESCRIPTOR
    [service] = update.file.services_by_name.values()
    response, written = service.methods_by_name["Play"].output_type, EncodedResponse.DESCRIPTOR
    assert numbers(update) == numbers(EncodedUpdate.DESCRIPTOR)
    assert numbers(response).items() <= numbers(written).items()
    has_crowds = any(game.crowd for game in family.games)
    assert numbers(written).keys() - numbers(response).keys() <= {None if has_crowds else "proof"}
