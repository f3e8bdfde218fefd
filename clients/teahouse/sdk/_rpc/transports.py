"""Chooses the transport by the address: the web for a URL, and gRPC for HOST:PORT."""

import re
import ssl
from contextlib import suppress
from typing import cast
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import grpc

from teahouse.rules.parsing.hosts import is_this_machine
from teahouse.sdk._rpc.web_errors import NotAHall
from teahouse.sdk.errors import TeahouseError

Tls = grpc.ChannelCredentials | ssl.SSLContext

_WEB_SCHEMES = {"ws": "http", "wss": "https", "http": "http", "https": "https"}
_GRPC_SCHEMES = "dns", "ipv4", "ipv6", "unix", "unix-abstract", "vsock", "xds", "google-c2p"
_PROXY_PORTS = {"http": 80, "socks5": 1080, "socks5h": 1080}
_HOST = re.compile(r"[\w.:%-]+")
_ANSWERED_IN_HTTP_1 = "Trying to connect an http1.x server"  # gRPC has no code for this.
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
    scheme, found, _ = address.strip().partition("://")
    return bool(found) and scheme.lower() in _WEB_SCHEMES


def web_url(address: str) -> str:
    """The address as http:// or https://, with no final slash. A ValueError quotes none of it."""
    try:
        url = urlsplit(address.strip())
        host = (url.hostname or "").encode("idna").decode()
        is_plain = not (url.query or url.fragment or "@" in url.netloc)
        if url.scheme in _WEB_SCHEMES and _HOST.fullmatch(host) and url.port != 0 and is_plain:
            return f"{_WEB_SCHEMES[url.scheme]}://{url.netloc}{url.path.rstrip('/')}"
    except ValueError:
        pass
    raise ValueError("a web address is like ws://HOST:PORT or wss://HOST")


def open_channel(address: str, tls: Tls | None) -> grpc.aio.Channel:
    """Connects through the environment's proxy, unless the address is this machine's loopback."""
    scheme, is_url, _ = address.partition("://")
    if is_url and scheme not in _GRPC_SCHEMES:
        return _open_web_channel(web_url(address), tls)
    if isinstance(tls, ssl.SSLContext):
        raise ValueError("for gRPC, tls is a grpc.ChannelCredentials: an SSLContext is for wss://")
    options = [*_OPTIONS.items(), ("grpc.enable_http_proxy", int(not _is_loopback(address)))]
    if tls is None:
        return grpc.aio.insecure_channel(address, options)
    return grpc.aio.secure_channel(address, tls, options)


def is_not_a_hall(error: Exception | None) -> str | None:
    """Gives the cause, if the failure shows that something else answers at the address."""
    if isinstance(error, NotAHall):
        return error.details()
    if isinstance(error, grpc.aio.AioRpcError) and _ANSWERED_IN_HTTP_1 in (error.details() or ""):
        return "it does not answer in gRPC: if it is the web port, begin the address with ws://"
    return None


def _open_web_channel(url: str, tls: Tls | None) -> grpc.aio.Channel:
    from teahouse.sdk._rpc.web_channel import WebChannel  # aiohttp takes a while to import.

    if tls is not None and not (url.startswith("https:") and isinstance(tls, ssl.SSLContext)):
        raise ValueError("on the web, tls is an ssl.SSLContext, and the address begins with wss://")
    return cast(grpc.aio.Channel, WebChannel(url, tls, _proxy_for(url)))


def _proxy_for(url: str) -> str | None:
    scheme, netloc, *_ = urlsplit(url)
    if _is_loopback(netloc) or proxy_bypass(netloc) or not (named := getproxies().get(scheme)):
        return None
    with suppress(ValueError):  # The error is dropped, since it could quote a password.
        proxy = urlsplit(named if "://" in named else f"http://{named}")
        if proxy.hostname and (usual_port := _PROXY_PORTS.get(proxy.scheme)):
            port = "" if proxy.port else f":{usual_port}"
            return f"{proxy.scheme.removesuffix('h')}://{proxy.netloc}{port}"
    raise TeahouseError(f"{scheme}_proxy must be like http://HOST:PORT or socks5://HOST:PORT")


def _is_loopback(address: str) -> bool:
    return is_this_machine(_AROUND_HOST.sub("", address.lower()))
