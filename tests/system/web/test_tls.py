"""TLS on each event loop, since a socket is handed from one library to another inside it."""

import asyncio
import ssl

import pytest

from teahouse.platform.rpc.call import MAX_REQUEST_BYTES
from teahouse.v1.wallet_pb2 import WatchWalletResponse
from tests.support.certificates import make_certificates
from tests.support.web_wire import CLOSE, JSON, bearer, frame, http, start, upgrade
from tests.system.web.web_hall import WATCH


@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
async def test_calls_and_streams_work_over_tls_and_only_so(
    hall, replica, tmp_path, capfd, monkeypatch, loop
):
    monkeypatch.setattr("teahouse.platform.process._GRACE_SECONDS", 0)
    files, guest = make_certificates(tmp_path / "tls"), await hall.guest()
    settings = {"tls_cert_file": files.cert, "tls_key_file": files.key}
    if loop == "asyncio":
        name = await replica("settlement", **settings)
    else:
        await hall.spawn(name := "settlement apart", own={name: settings})
    assert hall.urls[name].startswith("https://")
    tls = ssl.create_default_context(cafile=files.ca)
    call = http("WalletService/GetWallet", headers=JSON | bearer(guest.token))

    with pytest.raises((asyncio.IncompleteReadError, ConnectionError)):
        await hall.ask(name, call)
    connection = await hall.connect(name, tls=tls)
    assert (await connection.ask(call)).json["wallet"]["availableGold"] == "10000"
    assert (await connection.ask(upgrade(WATCH))).status == 101
    # It has only an unknown field, and is many times the size of the first buffer that reads it.
    connection.send(start(guest.token), frame(b"\xfa\x7f\x80\x80\x03" + bytes(3 * 2**14)))
    assert (await connection.message(WatchWalletResponse)).wallet.available_gold == 10_000

    for sent, cause in [
        (frame(bytes(MAX_REQUEST_BYTES + 1)), "resource_exhausted"),
        (frame(masked=False), 1002),
        (frame(kind=CLOSE), 1000),
    ]:
        (socket := await hall.watching(guest.token, name, tls=tls)).send(sent)
        assert await socket.cause() == cause
        socket.close()
    (await hall.watching(guest.token, name, tls=tls)).reset()

    if loop == "asyncio":
        await hall.stop(name)
    else:
        hall.processes[name].terminate()
        assert await asyncio.to_thread(hall.processes[name].wait) == 0
    assert await connection.cause() == "UNAVAILABLE"
    assert "Traceback" not in capfd.readouterr().err
