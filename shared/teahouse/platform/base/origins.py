"""Which web pages may call the hall."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from teahouse.platform.base.outbound import is_local
from teahouse.rules.parsing.text import quoted

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(\*\.)?([a-z0-9._-]+|\[[0-9a-f:.]+\])(:\d{1,5})?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def listed_origins(text: str) -> frozenset[str]:
    """Parses a setting such as "https://play.example.com, https://*.example.org" or "*"."""
    listed = set()
    for entry in text.lower().replace(",", " ").split():
        origin = entry.removesuffix("/").removesuffix(_USUAL_PORTS.get(entry.split(":")[0], ""))
        if origin not in ("*", "null") and not _ORIGIN.fullmatch(origin):
            raise ValueError(f"{quoted(entry)} is not an origin, such as https://play.example.com")
        listed.add(origin)
    return frozenset(listed)


class Origins:
    """Allows the listed origins, the hall's own, and pages served by the player's own machine."""

    def __init__(self, listed: str) -> None:
        self._listed = listed_origins(listed)
        self._wildcards = [each.split("*") for each in self._listed if "*" in each]

    def allow(self, origin: str, host: str, is_exempt: bool) -> bool:
        """`host` is the request's header, and `is_exempt` says that no limit would count it."""
        origin = origin.lower()
        if origin in self._listed:
            return True
        if any(origin.startswith(start) and origin.endswith(end) for start, end in self._wildcards):
            return True
        if not _ORIGIN.fullmatch(origin):
            return False
        try:
            url = urlsplit(origin)
        except ValueError:
            return False
        # A stranger's page can point its own name at a hall on its visitor's machine.
        is_own = url.netloc == host.lower() and (not is_exempt or _is_ip(url.hostname or ""))
        return is_own or is_local(origin)


def _is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
