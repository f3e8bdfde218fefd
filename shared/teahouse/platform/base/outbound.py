"""Calls out of the hall go through the environment's proxy, unless they are to this machine."""

import urllib.request
from urllib.parse import urlsplit

from teahouse.rules.parsing.hosts import is_this_machine


def is_local(url: str) -> bool:
    return is_this_machine((urlsplit(url).hostname or "").removesuffix("."))


def opener_for(url: str) -> urllib.request.OpenerDirector:
    return urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local(url) else None))
