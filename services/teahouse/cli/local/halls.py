"""The hall that a command talks to: one that is named, or a throwaway."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import grpc

from teahouse.cli.base.errors import CommandError
from teahouse.cli.local.children import child_up
from teahouse.cli.local.data_folder import DataFolder
from teahouse.platform.auth.tokens import OPERATOR, Signer
from teahouse.platform.base.settings import Address, variable
from teahouse.sdk import Client, Operator

_TOKEN_SECONDS = 7 * 86_400
# These belong to a hall that may be running beside the throwaway one.
_NOT_INHERITED = tuple(
    map(
        variable,
        ("probe_listen", "metrics_listen", "tls_cert_file", "tls_key_file", "drain_seconds"),
    )
)


class Hall(NamedTuple):
    """How to reach a running hall, as a player or as its operator."""

    address: str
    operator_token: str
    tls: grpc.ChannelCredentials | None = None

    def client(self) -> Client:
        return Client(self.address, tls=self.tls)

    def operator(self) -> Operator:
        return Operator(self.address, self.operator_token, tls=self.tls, retry_seconds=3)


class Target(NamedTuple):
    """The flags that name a hall."""

    data: Path | None
    server: str | None
    token: str | None
    tls: bool
    ca_file: Path | None

    def hall(self) -> Hall | None:
        """The hall that the flags name, or None if that is a data folder with no `up` running."""
        self.check_server()
        hall = (
            _remote_hall(self.server, self.token) if self.server else hall_in(DataFolder(self.data))
        )
        # A token that is given replaces the folder's own, which may do anything.
        if hall and self.token:
            hall = hall._replace(operator_token=self.token.strip())
        return hall._replace(tls=self.credentials()) if hall else None

    def check_server(self) -> None:
        if not self.server:
            return
        if self.data is not None:
            raise CommandError("give --data or --server, not both")
        try:
            Address.parse(self.server)
        except ValueError as error:
            raise CommandError(f"--server: {error}") from error

    def credentials(self) -> grpc.ChannelCredentials | None:
        if self.ca_file is None:
            return grpc.ssl_channel_credentials() if self.tls else None
        try:
            return grpc.ssl_channel_credentials(self.ca_file.read_bytes())
        except OSError as error:
            raise CommandError(f"--ca-file: {self.ca_file}: {error.strerror}") from error


def _remote_hall(server: str, token: str | None) -> Hall:
    if not token:
        raise CommandError("--server needs --token: `teahouse admin token` makes one")
    return Hall(server, token.strip())


def hall_in(folder: DataFolder) -> Hall | None:
    """The hall that `up` is running in the folder, or None if there is none."""
    signer = Signer(folder.keys().signing_key)
    if not (address := folder.running_address()):
        return None
    bypass_proxy(address)
    return Hall(address, signer.sign("local", OPERATOR, _TOKEN_SECONDS))


def bypass_proxy(address: str) -> None:
    """Keeps calls to a hall on this machine off the proxy, even if it is not on loopback."""
    listed = os.environ.get("no_grpc_proxy", os.environ.get("no_proxy", ""))  # noqa: SIM112
    host = Address.parse(address).host.strip("[]")
    os.environ["no_grpc_proxy"] = f"{host},{listed}"  # noqa: SIM112


@contextmanager
def throwaway_hall(write_rooms: Callable[[Path], None] | None = None) -> Iterator[Hall]:
    """Runs an `up` in a temporary folder, without the pauses that are meant for people."""
    with tempfile.TemporaryDirectory(prefix="teahouse-") as data:
        environment = {
            name: value for name, value in os.environ.items() if name not in _NOT_INHERITED
        }
        environment[variable("hurry")] = "true"
        if write_rooms:
            (rooms := Path(data, "rooms")).mkdir()
            write_rooms(rooms)
            environment[variable("rooms_dir")] = str(rooms)
        with child_up(Path(data), env=environment) as process:
            assert process.stdout is not None
            if not process.stdout.readline() or not (hall := hall_in(DataFolder(Path(data)))):
                raise CommandError("the throwaway hall did not start")
            yield hall
