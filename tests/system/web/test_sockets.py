"""Streams on WebSockets: their frames, good and bad."""

import pytest
from prometheus_client import REGISTRY

from teahouse.platform.rpc import dispatcher
from teahouse.platform.rpc.call import MAX_REQUEST_BYTES
from teahouse.platform.web import socket_wire, streams
from teahouse.v1.climbing_pb2 import ClimbingServicePlayRequest, ClimbingServicePlayResponse
from teahouse.v1.table_pb2 import Leave, TableAction
from teahouse.v1.wallet_pb2 import WatchWalletResponse
from teahouse.v1.web_pb2 import StreamStart
from tests.support.web_wire import (
    CLOSE,
    CONTINUATION,
    JSON,
    PING,
    PONG,
    TEXT,
    bearer,
    error_info,
    frame,
    http,
    start,
    upgrade,
)
from tests.system.web.web_hall import PLAY, WATCH, join


def action(request_id="r", **fields):
    request = ClimbingServicePlayRequest(request_id=request_id, table=TableAction(**fields))
    return request.SerializeToString()


LEAVE = action(leave=Leave())


def padded(data, size):
    """With a field that no request has."""
    spare = size - len(data) - 5
    length = bytes([spare & 127 | 128, spare >> 7 & 127 | 128, spare >> 14])
    return data + b"\xfa\x7f" + length + bytes(spare)


@pytest.fixture(scope="module")
async def guest(hall):
    return await hall.seated()


async def reply(socket):
    while not (response := await socket.message(ClimbingServicePlayResponse)).HasField("reply"):
        pass
    return response.reply


TOO_LONG = padded(LEAVE, MAX_REQUEST_BYTES + 1)
BAD_FRAMES = {
    "text": (frame(LEAVE, TEXT), "INVALID_FIELD"),
    "a broken message": (frame(LEAVE + b"\xff"), "INVALID_FIELD"),
    "a long message": (frame(TOO_LONG), "resource_exhausted"),
    "long fragments": (
        frame(TOO_LONG[:40_000], final=False) + frame(TOO_LONG[40_000:], CONTINUATION, final=False),
        "resource_exhausted",
    ),
    "the head of a huge frame": (frame(bytes(2 * MAX_REQUEST_BYTES + 1))[:14], 1009),
    "no mask": (frame(LEAVE, masked=False), 1002),
    "an unknown kind": (frame(LEAVE, 3), 1002),
    "an extension's bit": (frame(LEAVE, reserved=4), 1002),
    "a continuation of nothing": (frame(LEAVE, CONTINUATION), 1002),
    "a message inside another": (frame(final=False) + frame(LEAVE), 1002),
    "a fragment of a ping": (frame(kind=PING, final=False), 1002),
    "many pings": (frame(kind=PING) * 900, "RATE_LIMITED"),
    "many pongs": (frame(kind=PONG) * 900, "RATE_LIMITED"),
    "many fragments": (frame(final=False) + frame(b"", CONTINUATION, False) * 900, "RATE_LIMITED"),
}


@pytest.mark.parametrize("case", BAD_FRAMES)
async def test_a_bad_frame_ends_its_stream_and_nothing_of_it_or_after_it_is_played(
    hall, guest, case
):
    sent, expected = BAD_FRAMES[case]
    socket = await hall.playing(guest)
    socket.send(sent, frame(LEAVE))
    assert await socket.cause() == expected

    socket = await hall.playing(guest)
    assert not any(player.leaving for player in socket.first.update.table.players)
    assert (await guest.place()).seat.table_id == guest.table_id


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (frame(b'{"token": ""}', TEXT), "INVALID_FIELD"),
        (frame(b"\xff"), "INVALID_FIELD"),
        (start(), "TOKEN_MISSING"),
        (start("茶"), "TOKEN_INVALID"),
        (start(padding="x" * streams.MAX_START_BYTES), "resource_exhausted"),
    ],
    ids=["text", "broken", "empty", "bad token", "long"],
)
async def test_a_bad_start_is_refused(hall, sent, expected):
    assert await (await hall.socket("settlement", WATCH, sent, frame())).cause() == expected


async def test_a_stream_that_takes_one_request_refuses_a_second(hall, guest):
    socket = await hall.watching(guest.token)
    socket.send(frame())
    assert await socket.cause() == "INVALID_FIELD"


async def test_no_cookie_header_or_query_of_the_upgrade_authorises_a_stream(hall, guest):
    headers = bearer(guest.token) | {"Cookie": f"token={guest.token}"}
    path = f"{WATCH}?token={guest.token}"
    socket = await hall.socket("settlement", path, start(), frame(), headers=headers)
    assert (await socket.cause(), socket.skipped) == ("TOKEN_MISSING", [])


async def test_a_socket_that_never_starts_is_told_counted_and_then_cut(hall, monkeypatch):
    def so_far():
        labels = {"reason": "TOKEN_MISSING"}
        return REGISTRY.get_sample_value("teahouse_refusals_total", labels) or 0

    monkeypatch.setattr(streams, "START_SECONDS", 0.05)
    monkeypatch.setattr(socket_wire, "CLOSING_SECONDS", 0.05)
    before, socket = so_far(), await hall.socket("settlement", WATCH, start()[:3])
    assert (await socket.cause(), so_far()) == ("TOKEN_MISSING", before + 1)
    await socket.until_closed()


async def test_a_socket_that_never_sends_its_request_is_told(hall, guest, monkeypatch):
    monkeypatch.setattr(dispatcher, "REQUEST_SECONDS", 0.05)
    socket = await hall.socket("settlement", WATCH, start(guest.token))
    assert error_info(await socket.ending()).metadata == {"field": "request"}


async def test_the_url_must_name_the_table_that_is_joined(hall, guest):
    frames = start(guest.token), frame(join(guest.table_id))
    socket = await hall.socket("climbing", f"{PLAY}?table=%ff%00", *frames)
    assert error_info(await socket.ending()).metadata == {"field": "teahouse-table"}


async def test_messages_may_come_in_fragments_with_pings_between(hall, guest):
    first = StreamStart(token=guest.token).SerializeToString()
    longest = padded(b"", MAX_REQUEST_BYTES)
    socket = await hall.socket(
        "settlement",
        WATCH,
        *(frame(final=False), frame(first[:9], CONTINUATION, False), frame(b"tea", PING)),
        frame(first[9:], CONTINUATION),
        *(frame(longest[:-1], final=False), frame(longest[-1:], CONTINUATION)),
    )
    assert await socket.frame() == (PONG, b"tea")
    assert (await socket.message(WatchWalletResponse)).HasField("wallet")


async def test_requests_that_are_sent_without_waiting_are_answered_in_order(hall, guest):
    socket, ids = await hall.playing(guest), [f"r{n}" for n in range(30)]
    socket.send(*(frame(padded(action(each), 20_000)) for each in ids))
    assert [(await reply(socket)).request_id for _ in ids] == ids


async def test_a_connection_that_has_made_calls_can_be_upgraded(hall, guest):
    connection = await hall.connect("settlement")
    call = http("WalletService/GetWallet", b"{}", JSON | bearer(guest.token))
    connection.send(call, upgrade("/nowhere"), call, upgrade(WATCH))
    assert [(await connection.response()).status for _ in range(4)] == [200, 404, 200, 101]
    connection.send(start(guest.token), frame())
    assert (await connection.message(WatchWalletResponse)).HasField("wallet")


@pytest.mark.parametrize("payload", [b"", (1001).to_bytes(2), (4000).to_bytes(2) + b"bye"])
async def test_a_clients_close_is_answered(hall, guest, payload):
    socket = await hall.watching(guest.token)
    socket.send(frame(payload, CLOSE))
    assert await socket.cause() == 1000
    await socket.until_closed()


async def test_a_stream_that_ends_well_has_an_empty_status(hall):
    socket = await hall.playing(await hall.seated())
    socket.send(frame(padded(LEAVE, MAX_REQUEST_BYTES)))
    assert await socket.ending() is None
    assert ClimbingServicePlayResponse.FromString(socket.skipped[-1]).end.stand_up_reason


@pytest.mark.parametrize("failing", [(socket_wire.SocketWire, "_take"), (streams, "parsed")])
async def test_a_fault_in_a_sockets_code_is_logged_and_answered(hall, logs, monkeypatch, failing):
    monkeypatch.setattr(*failing, lambda *_: 1 / 0)
    assert await (await hall.socket("settlement", WATCH, start())).cause() == "internal"
    [logged] = [line for line in logs if line["event"] == "a socket failed"]
    assert isinstance(logged["exc_info"], ZeroDivisionError)
    logs.remove(logged)
