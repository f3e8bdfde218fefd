"""Calls out of the hall go through the environment's proxy, unless they are to this machine."""

import urllib.request
from ipaddress import ip_address
from urllib.parse import urlsplit


def is_local(url: str) -> bool:
    host = (urlsplit(url).hostname or "").removesuffix(".")
    try:
        address = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def opener_for(url: str) -> urllib.request.OpenerDirector:
    return urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local(url) else None))
