"""Which pages may call the hall."""

import pytest

from teahouse.platform.base.origins import Origins, listed_origins
from teahouse.platform.base.settings import Settings, WrongSettings
from tests.support.web_wire import JSON, http, upgrade
from tests.system.web.web_hall import WATCH

LISTED, OTHER = "https://play.example.com", "https://example.net"
CALL = "WalletService/GetWallet"


@pytest.mark.parametrize(
    "typed",
    [
        "https://a.example,http://[::1]:8080",
        " HTTPS://A.example/ ,\thttp://[::1]:8080/,\r\n",
        "https://a.example:443; http://[::1]:8080",
        '"https://a.example, http://[::1]:8080"',
        '["https://a.example", "http://[::1]:8080"]',
        "[https://a.example, http://[::1]:8080]",
        "https：//a.example，http://[::1]:8080、",
    ],
)
def test_a_list_means_the_same_however_it_is_typed(typed):
    assert listed_origins(typed) == {"https://a.example", "http://[::1]:8080"}


@pytest.mark.parametrize(
    "typed",
    ["a.example", "*.a.example", "https://a.example/game", "https://a.example:70000", "https://*"],
)
def test_what_is_no_origin_stops_start_up_and_is_named(typed):
    with pytest.raises(WrongSettings, match=r"TEAHOUSE_WEB_ORIGINS.*is not an origin") as error:
        Settings.load(web_origins=f"{LISTED}, {typed}")
    assert typed in str(error.value)


@pytest.mark.parametrize(
    ("listed", "origin", "allowed"),
    [
        (LISTED, LISTED, True),
        (LISTED, "http://play.example.com", False),
        (LISTED, f"{LISTED}:8443", False),
        (LISTED, f"{LISTED}.example.net", False),
        ("https://*.example.org", "https://a.b.example.org", True),
        ("https://*.example.org", "https://example.org", False),
        ("https://*.example.org", "https://notexample.org", False),
        ("https://*.example.org", "https://example.net/.example.org", False),
        ("https://茶馆.example", f"https://{'茶馆'.encode('idna').decode()}.example", True),
        ("*", OTHER, True),
        ("*", "null", True),
        ("*", "https://\udcff", False),
        ("null", "null", True),
        ("null", "file://", True),
        ("", "null", False),
        ("", "http://localhost:5173", True),
        ("", "capacitor://localhost", True),
        ("", "http://localhost.example.net", False),
        ("", "http://[::", False),
        ("", "https://hall.example", True),
        ("", "https://hall.example:443", True),
        ("", "https://hall.example:8443", False),
    ],
)
def test_who_is_allowed(listed, origin, allowed):
    assert Origins(listed).allow(origin, "hall.example", is_exempt=False) == allowed


async def test_a_strangers_name_for_this_machine_is_not_the_halls_own(hall):
    async def status(host, **headers):
        headers |= JSON | {"Host": host, "Origin": f"http://{host}"}
        return (await hall.ask("settlement", http(CALL, headers=headers))).status

    assert await status("example.net:7780") == 403
    assert await status("192.0.2.1:7780") == 401
    assert await status("example.net:7780", **{"X-Forwarded-For": "192.0.2.9"}) == 401


@pytest.mark.parametrize("path", [CALL, "/unknown"])
async def test_a_listed_page_passes_its_preflight_and_can_read_a_failure(hall, path):
    asked = {"Origin": LISTED, "Access-Control-Request-Headers": "authorization,content-type"}
    preflight = await hall.ask("settlement", http(path, headers=asked, method="OPTIONS"))
    assert preflight.status == 204
    assert preflight.headers["access-control-allow-headers"] == "authorization,content-type"
    failure = await hall.ask("settlement", http(path, headers=JSON | {"Origin": LISTED}))
    for answer in preflight, failure:
        assert answer.headers["access-control-allow-origin"] == LISTED
        assert "access-control-allow-credentials" not in answer.headers


async def test_any_other_page_gets_no_preflight_call_or_socket(hall):
    other = {"Origin": OTHER}
    preflight, call = http(CALL, headers=other, method="OPTIONS"), http(CALL, headers=JSON | other)
    for request in preflight, call, upgrade(WATCH, other):
        answer = await hall.ask("settlement", request)
        assert answer.status == 403
        assert "TEAHOUSE_WEB_ORIGINS" in answer.json["message"]
        assert not [name for name in answer.headers if name.startswith("access-control")]
    assert (await hall.ask("settlement", upgrade(WATCH, {"Origin": LISTED}))).status == 101
