"""Where a call comes from, behind proxies too."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any
from urllib.parse import unquote

import structlog
from grpc.aio import ServicerContext

Networks = tuple[IPv4Network | IPv6Network, ...]
_LOOPBACK = IPv4Address("127.0.0.1")

log = structlog.get_logger()


def networks(text: str) -> Networks:
    """From a setting, such as "10.0.0.0/8, ::1" or "none"."""
    if text.strip().lower() == "none":
        return ()
    return tuple(ip_network(part) for part in text.replace(",", " ").split())


class Addresses:
    def __init__(self, trusted_proxies: str, exempt: str) -> None:
        self._proxies = networks(trusted_proxies)
        self._exempt = networks(exempt)
        self._warned = False

    def of(self, context: ServicerContext[Any, Any]) -> str:
        metadata = context.invocation_metadata() or ()
        forwarded = [str(value) for key, value in metadata if key == "x-forwarded-for"]
        if forwarded and not self._proxies and not self._warned:
            self._warned = True
            log.warning("x-forwarded-for is ignored: behind a proxy, set TEAHOUSE_TRUSTED_PROXIES")
        return self.behind(context.peer(), ",".join(forwarded))

    def limited(self, context: ServicerContext[Any, Any]) -> str:
        """The address to count a limit by: empty if it is exempt."""
        address = self.of(context)
        return "" if self.is_exempt(address) else address

    def behind(self, peer: str, forwarded_for: str) -> str:
        """An IPv4 address, or an IPv6 one's /64, since one home has all of that.

        Each proxy appends the address that it heard from, so the list is read from the right, and
        only as far as trusted proxies wrote it.
        """
        client = _parsed(unquote(peer).partition(":")[2]) or _LOOPBACK  # or a Unix socket
        for hop in reversed(forwarded_for.split(",")):
            if not any(client in proxy for proxy in self._proxies):
                break
            if (earlier := _parsed(hop.strip()[:64])) is None:
                break
            client = earlier
        if client.version == 4 or client.is_loopback:
            return str(client)
        return str(IPv6Network((int(client), 64), strict=False))

    def is_exempt(self, address: str) -> bool:
        """Whether many players are expected there, so that it says nothing about any one."""
        network = _network(address)
        return any(network.overlaps(exempt) for exempt in self._exempt)


_network = lru_cache(4096)(ip_network)


@lru_cache(4096)
def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    """With or without a port."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
