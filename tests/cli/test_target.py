"""The flags that name a hall, and its transport."""

import ssl
from pathlib import Path

import grpc
import pytest

from teahouse.cli.base.errors import CommandError
from teahouse.cli.local.data_folder import DataFolder
from teahouse.cli.local.halls import Target
from teahouse.cli.player.player_profile import profile_path


def hall(server=None, transport=None, tls=False, ca_file=None, data=None):
    return Target(data, server, "a.b.c", tls, ca_file, transport).hall()


@pytest.mark.parametrize(
    ("flags", "address", "kind_of_tls"),
    [
        (["hall.invalid:1"], "hall.invalid:1", type(None)),
        (["hall.invalid:1", "grpc", True], "hall.invalid:1", grpc.ChannelCredentials),
        (["hall.invalid:1", "web"], "http://hall.invalid:1", type(None)),
        (["[::1]:1", "web", True], "https://[::1]:1", ssl.SSLContext),
        (["WS://hall.invalid/"], "http://hall.invalid", type(None)),
        (["wss://hall.invalid/games", "web"], "https://hall.invalid/games", type(None)),
        (["https://hall.invalid", None, True], "https://hall.invalid", ssl.SSLContext),
    ],
)
def test_the_address_and_the_flags_choose_the_transport(flags, address, kind_of_tls):
    found = hall(*flags)
    assert (found.address, type(found.tls)) == (address, kind_of_tls)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["ws://hall.invalid", "grpc"], "--transport grpc needs --server HOST:PORT"),
        (["ws://hall.invalid", None, True], "--tls needs a wss://"),
        (["http://hall.invalid", None, False, Path("ca")], "--ca-file needs a wss://"),
        (["wss://hall.invalid", None, False, Path(__file__)], "holds no PEM certificate"),
        (["wss://hall.invalid", None, False, Path("missing")], "missing: No such file"),
        (["hall.invalid", "web"], "is not HOST:PORT"),
        (["tcp://hall.invalid:1"], "--server: a web address is like"),
        (["ws://hall.invalid:port"], "--server: a web address is like"),
    ],
)
def test_flags_that_do_not_agree_are_named(flags, cause):
    with pytest.raises(CommandError, match=cause):
        hall(*flags)


def test_a_folder_gives_the_web_port_of_the_up_that_is_running_now(tmp_path, monkeypatch):
    for name in "no_proxy", "no_grpc_proxy":
        monkeypatch.setenv(name, "")
    folder = DataFolder(tmp_path)
    (tmp_path / "up.web").write_text("http://127.0.0.1:3")  # as an `up` that was killed leaves it
    with folder.owned():
        folder.publish_address("127.0.0.1:1")
        with pytest.raises(CommandError, match="no web port"):
            hall(data=tmp_path, transport="web")
        folder.publish_address("127.0.0.1:1", "http://127.0.0.1:2")
        assert hall(data=tmp_path).address == "127.0.0.1:1"
        assert hall(data=tmp_path, transport="web").address == "http://127.0.0.1:2"
    assert hall(data=tmp_path, transport="web") is None


def test_a_port_has_the_same_players_however_it_is_written():
    servers = "hall.invalid:443", "wss://Hall.invalid", "https://hall.invalid:443/"
    paths = {profile_path(None, hall(server).address, "default") for server in servers}
    assert len(paths) == 1
    assert profile_path(None, hall("ws://hall.invalid").address, "default") not in paths
