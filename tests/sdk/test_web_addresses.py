"""Addresses that are mistyped, or at which no hall answers."""

import ssl

import grpc
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from teahouse.sdk import Client, TeahouseError, Unreachable, new_device_secret
from teahouse.sdk._rpc.channel import Channel
from teahouse.sdk._rpc.transports import _proxy_for
from teahouse.v1.wallet_pb2 import WatchWalletRequest
from teahouse.v1.wallet_pb2_grpc import WalletServiceStub
from tests.support.ports import free_port
from tests.support.relay import page, relay_to


class Token:
    async def metadata(self):
        return (("authorization", "Bearer secret"),)


async def sign_in(address, retry_seconds=60):
    async with Client(address, retry_seconds=retry_seconds) as client:
        await client.sign_in_guest(new_device_secret())


async def watch(address, retry_seconds=60):
    channel = Channel(address, None, retry_seconds)
    try:
        method = WalletServiceStub(channel.transport).WatchWallet
        await anext(channel.watch(method, WatchWalletRequest(), Token()))
    finally:
        await channel.transport.close()


@pytest.mark.parametrize(
    "address",
    [
        *("ws://", "ws://:1", "ws://a:0", "ws://a:65536", "ws://a:b", "ws://[::1", "ws://a b"),
        *("ws://a..b", "ws://a?b", "ws://a#b", "wss://me:hunter2@a", "wws://a:1", "grpc://a:1"),
    ],
)
def test_a_bad_address_is_refused_at_once(address):
    with pytest.raises(ValueError, match=r"^a web address is like ws://HOST:PORT or wss://HOST$"):
        Client(address)


def test_tls_must_be_of_the_addresss_kind():
    context, credentials = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), grpc.ssl_channel_credentials()
    for address, tls in ("ws://a", context), ("wss://a", credentials), ("a:1", context):
        with pytest.raises(ValueError, match="tls is a"):
            Client(address, tls=tls)


@pytest.mark.parametrize(
    ("named", "used"),
    [
        ("proxy.invalid:3128", "http://proxy.invalid:3128"),
        ("http://me:secret@proxy.invalid/", "http://me:secret@proxy.invalid:80"),
        ("socks5h://proxy.invalid:7", "socks5://proxy.invalid:7"),
        ("ftp://me:secret@proxy.invalid", None),
        ("http://me:secret", None),
    ],
)
def test_the_proxy_is_read_as_people_write_it(monkeypatch, named, used):
    monkeypatch.setenv("https_proxy", named)
    monkeypatch.setenv("no_proxy", "near.invalid")
    assert _proxy_for("https://near.invalid") is None
    if used:
        assert _proxy_for("https://hall.invalid") == used
    else:
        with pytest.raises(TeahouseError, match=r"^https_proxy must be like [^@]*$"):
            _proxy_for("https://hall.invalid")


@pytest.mark.parametrize("use", [sign_in, watch])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (page(200, "Content-Type: text/html"), "such as a page"),
        (page(307, "Location: /elsewhere"), "it redirects"),
        (b"SSH-2.0-Server\r\n\r\n", "does not answer in HTTP/1.1"),
        (page(404), "does not serve all of the hall"),
    ],
    ids=["page", "redirect", "other protocol", "no such path"],
)
async def test_what_is_not_a_hall_is_named_after_one_try(use, answer, cause):
    async with relay_to(":0") as relay:
        relay.page = answer
        with pytest.raises(TeahouseError, match=cause):
            await use(relay.url)
    assert relay.connections == 1


@pytest.mark.parametrize("use", [sign_in, watch])
@pytest.mark.parametrize("status", [500, 502, 522])
async def test_a_gateways_failure_is_an_outage(use, status):
    async with relay_to(":0") as relay:
        relay.page = page(status, body='{"code": 7}')
        with pytest.raises(Unreachable, match=f"no answer from .*HTTP status {status}"):
            await use(relay.url, retry_seconds=0.001)
    assert relay.connections == 2


@pytest.mark.parametrize("use", [sign_in, watch])
async def test_a_closed_port_is_an_outage(use):
    with pytest.raises(Unreachable, match=r"no answer from ws://127\.0\.0\.1"):
        await use(f"ws://127.0.0.1:{free_port()}", retry_seconds=0)


@pytest.mark.parametrize("said", ["hello", "[]", '{"error": {"code": "odd"}}', b"\xff"])
async def test_another_programs_socket_is_named(said):
    async def greet(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await (socket.send_str if isinstance(said, str) else socket.send_bytes)(said)
        async for _ in socket:
            pass
        return socket

    async with RawTestServer(greet) as server:
        with pytest.raises(Unreachable, match="that no hall would"):
            await watch(f"ws://127.0.0.1:{server.port}")
