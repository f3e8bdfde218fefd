import pytest

from teahouse.platform.addresses import Addresses

ADDRESSES = Addresses("10.0.0.0/8, 127.0.0.1", "127.0.0.0/8, ::1, 2001:db8:7::/48")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("ipv4:192.0.2.1:5000", "", "192.0.2.1"),
        ("ipv4:192.0.2.1:5000", "198.51.100.7", "192.0.2.1"),
        ("ipv4:10.0.0.1:5000", "198.51.100.7", "198.51.100.7"),
        ("ipv4:10.0.0.1:5000", "127.0.0.1, 198.51.100.7", "198.51.100.7"),
        ("ipv4:10.0.0.1:5000", "192.0.2.1,198.51.100.7:443 , 10.2.3.4", "198.51.100.7"),
        ("ipv4:10.0.0.1:5000", "192.0.2.1, unknown", "10.0.0.1"),
        ("ipv4:10.0.0.1:5000", "", "10.0.0.1"),
        ("ipv6:%5B::ffff:10.0.0.1%5D:5000", "::ffff:192.0.2.1", "192.0.2.1"),
        ("ipv6:%5B2001:db8:1:2:3:4:5:6%5D:5000", "", "2001:db8:1:2::/64"),
        ("ipv4:10.0.0.1:5000", "[2001:DB8:1:2::9]:443", "2001:db8:1:2::/64"),
        ("ipv6:[::1]:5000", "192.0.2.1", "::1"),
    ],
)
def test_only_trusted_proxies_are_believed(peer, forwarded_for, client):
    assert ADDRESSES.behind(peer, forwarded_for) == client


def test_loopback_is_exempt_unless_it_forwards_for_somebody_else():
    assert ADDRESSES.is_exempt(ADDRESSES.behind("ipv4:127.0.0.1:1", ""))
    assert ADDRESSES.is_exempt(ADDRESSES.behind("ipv6:[::1]:1", ""))
    assert ADDRESSES.is_exempt(ADDRESSES.behind("ipv6:[2001:db8:7:1::1]:1", ""))
    assert not ADDRESSES.is_exempt(ADDRESSES.behind("ipv4:127.0.0.1:1", "192.0.2.1"))
    assert not Addresses("none", "none").is_exempt("127.0.0.1")
