import pytest
from structlog.testing import capture_logs

from teahouse.platform.base.addresses import Addresses
from teahouse.platform.base.settings import Settings
from teahouse.platform.rpc.grpc_server import peer_address

EXEMPT = ""
LOCAL, GATEWAY = "ipv4:127.0.0.1:5000", "ipv4:10.0.0.1:5000"
LISTED = {
    "trusted_proxies": "10.0.0.0/8, 127.0.0.1",
    "exempt_addresses": "127.0.0.0/8, ::1, 2001:db8:7::/48, 10.9.0.0/16",
}


def counted_as(peer, *headers, **settings):
    """Each header is "name: value"."""
    metadata = [tuple(part.strip() for part in header.split(":", 1)) for header in headers]
    settings = Settings(**settings)
    return Addresses(settings.trusted_proxies, settings.exempt_addresses).limited(
        peer_address(peer), metadata
    )


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("ipv4:192.0.2.1:5000", "", "192.0.2.1"),
        ("ipv4:192.0.2.1:5000", "198.51.100.7", "192.0.2.1"),
        (GATEWAY, "198.51.100.7", "198.51.100.7"),
        (GATEWAY, "127.0.0.1, 198.51.100.7", "198.51.100.7"),
        (GATEWAY, "192.0.2.1,198.51.100.7:443 , 10.2.3.4", "198.51.100.7"),
        (GATEWAY, "192.0.2.1, unknown", "10.0.0.1"),
        (GATEWAY, "", "10.0.0.1"),
        ("ipv6:%5B::ffff:10.0.0.1%5D:5000", "::ffff:192.0.2.1", "192.0.2.1"),
        ("ipv6:%5B2001:db8:1:2:3:4:5:6%5D:5000", "", "2001:db8:1:2::/64"),
        (GATEWAY, "[2001:DB8:1:2::9]:443", "2001:db8:1:2::/64"),
        ("ipv6:[::1]:5000", "192.0.2.1", "::1"),
    ],
)
def test_only_listed_proxies_are_believed(peer, forwarded_for, client):
    assert counted_as(peer, f"x-forwarded-for: {forwarded_for}", **LISTED) == client


def test_a_listed_proxys_other_headers_do_not_outweigh_x_forwarded_for():
    headers = "x-real-ip: 192.0.2.9", "x-forwarded-for: 192.0.2.1"
    assert counted_as(GATEWAY, *headers, **LISTED) == "192.0.2.1"
    assert counted_as(GATEWAY, headers[0], **LISTED) == "192.0.2.9"


def test_a_caller_at_an_exempt_address_is_exempt():
    for peer in LOCAL, "ipv6:[::1]:1", "ipv6:[2001:db8:7:1::1]:1", "unix:":
        assert counted_as(peer, **LISTED) == EXEMPT
    assert counted_as(LOCAL) == EXEMPT
    assert counted_as(LOCAL, exempt_addresses="none") == "127.0.0.1"


def test_a_listed_cafe_is_exempt_behind_a_gateway_but_a_listed_gateway_exempts_nobody():
    assert counted_as(GATEWAY, "x-forwarded-for: 2001:db8:7::5", **LISTED) == EXEMPT
    assert counted_as("ipv4:192.0.2.1:1", "x-forwarded-for: 2001:db8:7::5", **LISTED) != EXEMPT
    for header in "x-forwarded-for: 192.0.2.1", "x-forwarded-for: unknown", "via: 2 gateway":
        assert counted_as("ipv4:10.9.0.1:1", header, **LISTED) != EXEMPT


@pytest.mark.parametrize("settings", [{}, {"trusted_proxies": "none"}, LISTED])
@pytest.mark.parametrize(
    "header",
    [
        "x-forwarded-for: 192.0.2.1",
        "x-forwarded-for: 127.0.0.1",
        "x-forwarded-for: 127.0.0.9",
        "x-forwarded-for: ::1",
        "x-forwarded-for: ::ffff:127.0.0.1",
        "x-forwarded-for: unknown",
        "x-forwarded-for:",
        "x-real-ip: 127.0.0.1",
        'forwarded: for="[::1]:80"',
        "forwarded: proto=https",
        "x-forwarded-proto: https",
        "via: 2.0 proxy",
        "cf-connecting-ip: 192.0.2.1",
        "x-envoy-external-address: 192.0.2.1",
    ],
)
def test_what_a_local_proxy_forwards_is_never_exempt(header, settings):
    assert counted_as(LOCAL, header, **settings) != EXEMPT


@pytest.mark.parametrize(
    "headers",
    [
        ["x-forwarded-for: 192.0.2.1"],
        ["x-real-ip: 192.0.2.1"],
        ['forwarded: by=10.0.0.1;For="192.0.2.1:4711";proto=https'],
        ["x-forwarded-for: 198.51.100.7, 192.0.2.1", "x-real-ip: 192.0.2.1"],
        ["x-forwarded-for: 198.51.100.7", "x-forwarded-for: 192.0.2.1"],
        ['forwarded: for="198.51.100.7, for=192.0.2.1'],
    ],
)
def test_by_default_each_client_of_a_local_proxy_has_its_own_limits(headers):
    assert counted_as(LOCAL, *headers) == "192.0.2.1"
    assert counted_as(GATEWAY, *headers) == "10.0.0.1"
    assert counted_as(LOCAL, *headers, trusted_proxies="none") == "127.0.0.1"


@pytest.mark.parametrize(
    "headers",
    [
        ["x-forwarded-for: {forged}", "x-real-ip: 192.0.2.1"],
        ["x-forwarded-for: {forged}", "forwarded: for=192.0.2.1"],
        ["x-forwarded-for: 192.0.2.1", "x-real-ip: {forged}"],
        ["x-forwarded-for: {forged}, 127.0.0.1"],
        ["cf-connecting-ip: {forged}"],
    ],
)
def test_a_forged_header_that_a_local_proxy_passes_on_gets_no_limits_of_its_own(headers):
    forged = [header.format(forged="198.51.100.7") for header in headers]
    assert counted_as(LOCAL, *forged) == "127.0.0.1"


def test_the_log_names_a_proxy_that_is_not_believed():
    with capture_logs() as logs:
        counted_as(LOCAL, "x-forwarded-for: 192.0.2.1")
        counted_as(GATEWAY, "x-forwarded-for: 192.0.2.1")
    assert [line["proxy"] for line in logs] == ["10.0.0.1"]
