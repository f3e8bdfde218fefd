"""What a host's name or address says, for both the services and the SDK."""

from ipaddress import ip_address


def is_this_machine(host: str) -> bool:
    """`host` is in lower case, with no port, brackets or final dot."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
