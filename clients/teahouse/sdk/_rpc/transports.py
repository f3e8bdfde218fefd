"""Chooses the transport by the address: the web for a URL, and gRPC for HOST:PORT."""

import re
import ssl
from ipaddress import ip_address
from typing import cast
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import grpc

Tls = grpc.ChannelCredentials | ssl.SSLContext

_WEB_SCHEMES = {"ws": "http", "wss": "https", "http": "http", "https": "https"}
_OPTIONS = {
    "grpc.use_local_subchannel_pool": 1,  # a connection of its own, as on a device
    "grpc.initial_reconnect_backoff_ms": 200,
    "grpc.max_reconnect_backoff_ms": 1_000,
    # A dead connection is dropped within the shortest turn, since new streams would use it too.
    "grpc.keepalive_time_ms": 6_000,
    "grpc.keepalive_timeout_ms": 3_000,
    "grpc.http2.ping_timeout_ms": 3_000,
}
# A scheme of gRPC's, an IPv6 address's brackets, a name's final dot and a port.
_AROUND_HOST = re.compile(r"^(dns:(//[^/]*/)?|ipv[46]:)?\[?|[].]?(:\d+)?$")


def is_web(address: str) -> bool:
    scheme, found, _ = address.partition("://")
    return bool(found) and scheme.lower() in _WEB_SCHEMES


def open_channel(address: str, tls: Tls | None) -> grpc.aio.Channel:
    """Connects through the environment's proxy, unless the address is this machine's loopback."""
    if is_web(address):
        return _open_web_channel(address, tls)
    if isinstance(tls, ssl.SSLContext):
        raise ValueError("for gRPC, tls is a grpc.ChannelCredentials: an SSLContext is for wss://")
    options = [*_OPTIONS.items(), ("grpc.enable_http_proxy", int(not _is_loopback(address)))]
    if tls is None:
        return grpc.aio.insecure_channel(address, options)
    return grpc.aio.secure_channel(address, tls, options)


def _open_web_channel(address: str, tls: Tls | None) -> grpc.aio.Channel:
    from teahouse.sdk._rpc.web_channel import WebChannel  # aiohttp takes a while to import.

    url = urlsplit(address)
    scheme = _WEB_SCHEMES[url.scheme]
    if not url.hostname or url.port == 0 or url.query or url.fragment:
        raise ValueError("a web address is like ws://HOST:PORT or wss://HOST")
    if tls is not None and not (scheme == "https" and isinstance(tls, ssl.SSLContext)):
        raise ValueError("on the web, tls is an ssl.SSLContext, and the address begins with wss://")
    base = f"{scheme}://{url.netloc}{url.path.rstrip('/')}"
    is_direct = _is_loopback(url.netloc) or proxy_bypass(url.netloc)
    channel = WebChannel(base, tls, proxy=None if is_direct else getproxies().get(scheme))
    return cast(grpc.aio.Channel, channel)


def _is_loopback(address: str) -> bool:
    host = _AROUND_HOST.sub("", address.lower())
    try:
        ip = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_loopback or ip.is_unspecified
