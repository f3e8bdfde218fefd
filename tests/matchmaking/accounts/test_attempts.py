"""The limits that hold across replicas."""

import asyncio
import secrets
from collections import Counter
from itertools import count

import pytest

from teahouse.matchmaking.accounts import password_guesses
from teahouse.v1 import accounts_pb2 as pb
from teahouse.v1.accounts_pb2_grpc import AccountServiceStub
from tests.support.refusals import reason, refusal

pytestmark = pytest.mark.sql

PASSWORD = "a long password"
BUILD = pb.ClientBuild(platform="test")
CALLS = count()


def call(hall, method, request, address):
    """On each replica in turn."""
    channel = hall.channels[("matchmaking", "matchmaking 2")[next(CALLS) % 2]]
    request.client.CopyFrom(BUILD)
    metadata = [("x-forwarded-for", address)] if address else []
    return getattr(AccountServiceStub(channel), method)(request, metadata=metadata)


def sign_in(hall, name, password, address):
    request = pb.SignInWithPasswordRequest(login_name=name, password=password)
    return call(hall, "SignInWithPassword", request, address)


def sign_up(hall, name, address):
    request = pb.SignUpWithPasswordRequest(request_id="1", login_name=name, password=PASSWORD)
    return call(hall, "SignUpWithPassword", request, address)


def guest(hall, address, secret=None):
    request = pb.SignInGuestRequest(device_secret=secret or secrets.token_hex())
    return call(hall, "SignInGuest", request, address)


@pytest.fixture
def lower(monkeypatch):
    """Hashing is slow, so these tests meet lower limits."""

    def lower(name, most):
        allowance = getattr(password_guesses, name)
        monkeypatch.setattr(password_guesses, name, allowance._replace(max_attempts=most))

    return lower


async def test_racing_guesses_all_count_whether_or_not_the_name_exists(hall, lower):
    lower("AT_A_NAME_FROM_AN_ADDRESS", 3)
    await sign_up(hall, "exists", "")
    answers = {}
    for name in "exists", "does-not":
        guesses = (refusal(sign_in(hall, name, "a guess", "192.0.2.1")) for _ in range(5))
        refused = await asyncio.gather(*guesses)
        answers[name] = Counter((r.name, str(r)[:24], r.parameters.get("limit")) for r in refused)
        assert Counter(r.name for r in refused) == {"WRONG_PASSWORD": 3, "RATE_LIMITED": 2}
    assert answers["exists"] == answers["does-not"]
    limited = await refusal(sign_in(hall, "EXISTS", PASSWORD, "192.0.2.1"))
    assert 0 < limited.retry_after_seconds <= 900
    assert await reason(sign_in(hall, "exists", PASSWORD, "192.0.2.2")) is None


async def test_strangers_cannot_lock_a_player_out_of_its_own_address(hall, lower):
    lower("AT_A_NAME", 2)
    await sign_up(hall, "target", "192.0.2.10")
    answers = [
        await reason(sign_in(hall, "target", "a guess", f"198.51.100.{n}")) for n in range(3)
    ]
    assert answers == ["WRONG_PASSWORD", "WRONG_PASSWORD", "RATE_LIMITED"]
    assert await reason(sign_in(hall, "target", PASSWORD, "192.0.2.10")) is None


async def test_one_address_cannot_try_name_after_name_but_right_passwords_are_free(hall, lower):
    lower("FROM_AN_ADDRESS", 2)
    await sign_up(hall, "regular", "")
    for _ in range(3):
        await sign_in(hall, "regular", PASSWORD, "192.0.2.20")
    answers = [await reason(sign_in(hall, f"name{n}", "a guess", "192.0.2.20")) for n in range(3)]
    assert answers == ["WRONG_PASSWORD", "WRONG_PASSWORD", "RATE_LIMITED"]


async def test_even_right_passwords_cannot_keep_the_hashing_busy(hall, lower):
    lower("ALL_FROM_AN_ADDRESS", 1)
    await sign_up(hall, "eager", "")
    answers = [await reason(sign_in(hall, "eager", PASSWORD, "192.0.2.21")) for _ in range(2)]
    assert answers == [None, "RATE_LIMITED"]


async def test_a_stolen_session_gets_few_guesses_and_does_not_block_the_owner(hall, lower):
    lower("BY_A_SESSION", 2)
    owner, thief = await hall.client(), await hall.client()
    await owner.sign_up("robbed", PASSWORD)
    await thief.sign_in("robbed", PASSWORD)
    assert await reason(thief.delete_account("a guess")) == "WRONG_PASSWORD"
    assert await reason(thief.change_password("a guess", PASSWORD)) == "WRONG_PASSWORD"
    assert await reason(thief.delete_account(PASSWORD)) == "RATE_LIMITED"
    await owner.change_password(PASSWORD, "a new password")


async def test_sign_ups_of_every_kind_are_limited_for_an_address_whatever_it_claims(hall):
    def studio(subject, address):
        request = pb.SignInWithStudioRequest(studio_token=hall.studio.token(subject))
        return call(hall, "SignInWithStudio", request, address)

    await guest(hall, "2001:db8::1", "the first device")
    await sign_up(hall, "second", "2001:db8::2")
    await studio("third", "2001:db8::3")
    for fourth in (
        guest(hall, "2001:db8::4"),
        guest(hall, "127.0.0.1, 2001:db8::4"),
        sign_up(hall, "fourth", "192.0.2.99, 2001:db8::4"),
        studio("fourth", "2001:db8::4"),
    ):
        assert (await refusal(fourth)).parameters["limit"] == "sign_ups"
    await guest(hall, "2001:db8::4", "the first device")
    await guest(hall, "2001:db8:0:1::1")
    for _ in range(4):
        await guest(hall, "")
