"""Where a call comes from, behind proxies too."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any

import structlog

Networks = tuple[IPv4Network | IPv6Network, ...]
Ip = IPv4Address | IPv6Address
# Each header maps to its entries. A proxy appends its own entry at the end.
Headers = dict[str, list[str]]
_LOOPBACK = IPv4Address("127.0.0.1")
# Any of these, or of x-forwarded-*, shows that a call came through a proxy.
_FORWARDING_HEADERS = frozenset(
    {
        "forwarded",
        "via",
        "x-real-ip",
        "x-client-ip",
        "x-cluster-client-ip",
        "x-original-forwarded-for",
        "x-envoy-external-address",
        "true-client-ip",
        "cf-connecting-ip",
        "fastly-client-ip",
        "fly-client-ip",
    }
)
_FORWARDED_FOR = re.compile(r'(?:^|;)\s*for="?([^";]*)', re.IGNORECASE)  # RFC 7239
_MAX_HOP_CHARACTERS = 256

log = structlog.get_logger()


def networks(text: str) -> Networks:
    """Parses a setting such as "10.0.0.0/8, ::1" or "none"."""
    if text.strip().lower() == "none":
        return ()
    return tuple(ip_network(part) for part in text.replace(",", " ").split())


class Addresses:
    """Finds the client address that a call's limits are counted against."""

    def __init__(self, trusted_proxies: str | None, exempt: str) -> None:
        """If no proxies are listed, one on this machine is trusted to name its own client."""
        self._believes_local = trusted_proxies is None
        self._proxies = networks(trusted_proxies or "none")
        self._exempt = networks(exempt)
        self._warned = False

    def limited(self, peer_address: str, all_headers: Iterable[tuple[str, Any]]) -> str:
        """The address to count a limit by: empty if it is exempt. Names are in lower case."""
        # A peer with no IP address is on a Unix socket.
        peer = _parsed(peer_address) or _LOOPBACK
        headers = _forwarding_headers(all_headers)
        client = self._forwarded_client(peer, headers) if headers else peer
        if client is None:
            self._warn_of_sharing(peer)
            return _counted_as(peer)
        address = _counted_as(client)
        # A loopback address in a header is another machine's or a proxy's, so it is never exempt.
        if headers and client.is_loopback:
            return address
        return "" if any(map(_network(address).overlaps, self._exempt)) else address

    def _forwarded_client(self, peer: Ip, headers: Headers) -> Ip | None:
        """Returns None if no trusted proxy has named the client."""
        if not self._is_trusted(peer):
            return _last_hop(headers) if self._believes_local and peer.is_loopback else None
        if "x-forwarded-for" not in headers:
            return _last_hop(headers)
        # Each proxy appends the address that it heard from, so the list is read from the right,
        # and only as far as trusted proxies wrote it.
        client = None
        for hop in reversed(headers["x-forwarded-for"]):
            client = _parsed(hop)
            if client is None or not self._is_trusted(client):
                break
        return client

    def _is_trusted(self, address: Ip) -> bool:
        return any(address in proxy for proxy in self._proxies)

    def _warn_of_sharing(self, proxy: Ip) -> None:
        if not self._warned:
            self._warned = True
            log.warning(
                "forwarded calls share their proxy's limits: have it write x-forwarded-for, "
                "and list it in TEAHOUSE_TRUSTED_PROXIES",
                proxy=str(proxy),
            )


def _forwarding_headers(all_headers: Iterable[tuple[str, Any]]) -> Headers:
    headers: Headers = {}
    for key, value in all_headers:
        if key in _FORWARDING_HEADERS or key.startswith("x-forwarded-"):
            hops = (hop.strip()[:_MAX_HOP_CHARACTERS] for hop in str(value).split(","))
            headers.setdefault(key, []).extend(hops)
    return headers


def _last_hop(headers: Headers) -> Ip | None:
    """A proxy writes some of these headers and passes the rest on, so they all have to agree."""
    named = {
        _parsed(headers[key][-1]) for key in ("x-forwarded-for", "x-real-ip") if key in headers
    }
    if "forwarded" in headers:
        found = _FORWARDED_FOR.search(headers["forwarded"][-1])
        named.add(_parsed(found[1]) if found else None)
    return named.pop() if len(named) == 1 else None


def _counted_as(address: Ip) -> str:
    """An IPv4 address, or an IPv6 one's /64, since one home has all of that."""
    if address.version == 4 or address.is_loopback:
        return str(address)
    return str(IPv6Network((int(address), 64), strict=False))


_network = lru_cache(4096)(ip_network)


@lru_cache(4096)
def _parsed(text: str) -> Ip | None:
    """Parses an IP address, with or without a port."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
