"""Opens the sockets that a process listens on."""

import socket

from teahouse.platform.base.errors import StartupError
from teahouse.platform.base.settings import Address


def listen_on(address: Address, setting: str) -> socket.socket:
    """If it can't, the error names the setting and the cause."""
    try:
        found = socket.getaddrinfo(address.host.strip("[]"), address.port, type=socket.SOCK_STREAM)
        family, _, _, _, socket_address = min(found, key=lambda each: each[0] != socket.AF_INET)
        both = socket_address[0] == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(socket_address, family=family, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (while")[0]
        raise StartupError(f"{setting}: can't listen on {address}: {cause}") from error


def check_can_listen(address: Address, setting: str) -> None:
    """Fails early and with the cause, which gRPC would not report."""
    listen_on(address, setting).close()
