"""Which web pages may call the hall."""

import re
import unicodedata
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from teahouse.platform.base.outbound import is_local
from teahouse.rules.parsing.text import quoted

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(\*\.)?([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
# A list may be typed as JSON, with quotes that no shell has removed, or with Chinese punctuation.
_SEPARATORS = re.compile(r"""[\s,;、"'“”]+""")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def listed_origins(text: str) -> frozenset[str]:
    """Parses a setting such as "https://play.example.com, https://*.example.org" or "*"."""
    text = unicodedata.normalize("NFKC", text).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    return frozenset(_listed_origin(entry) for entry in _SEPARATORS.split(text) if entry)


def _listed_origin(entry: str) -> str:
    if (origin := _canonical(entry)) in ("*", "null"):
        return origin
    with suppress(ValueError):
        scheme, _, rest = origin.partition("://")
        host, colon, port = rest.partition(":")
        origin = f"{scheme}://{host.encode('idna').decode()}{colon}{port}"  # as a browser sends it
        if _ORIGIN.fullmatch(origin) and urlsplit(origin).port != 0:
            return origin
    example = "such as https://play.example.com: a scheme and a host, with no path"
    raise ValueError(f"{quoted(entry)} is not an origin, {example}")


def _canonical(origin: str) -> str:
    """Some native clients write the usual port, and some web views give a file's scheme."""
    if (origin := origin.lower()) == "file://":
        return "null"
    return origin.removesuffix("/").removesuffix(_USUAL_PORTS.get(origin.partition(":")[0], ""))


class Origins:
    """Allows the listed origins, the hall's own, and pages served by the player's own machine."""

    def __init__(self, listed: str) -> None:
        self._listed = listed_origins(listed)
        self._wildcards = [each.split("*") for each in self._listed if "*." in each]

    def allow(self, origin: str, host: str, is_exempt: bool) -> bool:
        """`host` is the request's header, and `is_exempt` says that no limit would count it."""
        if not (origin.isascii() and origin.isprintable()):  # The answer repeats it.
            return False
        origin = _canonical(origin)
        if origin in self._listed or "*" in self._listed:
            return True
        if not _ORIGIN.fullmatch(origin):
            return False
        if any(origin.startswith(start) and origin.endswith(end) for start, end in self._wildcards):
            return True
        try:
            url = urlsplit(origin)
        except ValueError:
            return False
        # A stranger's page can point its own name at a hall on its visitor's machine.
        is_own = origin == _canonical(f"{url.scheme}://{host}") and (
            not is_exempt or _is_ip(url.hostname or "")
        )
        return is_own or is_local(origin)


def _is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
