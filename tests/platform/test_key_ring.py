from datetime import UTC, datetime

import pytest

from teahouse.platform.auth.key_ring import read_verifying_keys, write_verifying_keys
from teahouse.platform.auth.tokens import PLAYER, Signer, Verifier, new_signing_key
from teahouse.platform.base.errors import StartupError
from teahouse.rules.parsing.errors import Refusal

NEW, OLD = Signer(new_signing_key()), Signer(new_signing_key())


def keys(text):
    return text.format(new=NEW.verifying_key, old=OLD.verifying_key)


def answer(verifier, token):
    try:
        return verifier.token(f"Bearer {token}").subject
    except Refusal as refusal:
        return refusal.reason_name


@pytest.mark.parametrize(
    ("listed", "old_answer"),
    [
        ("{new},{old}", "mei"),
        (" {old} ,\n{new},\n", "mei"),
        ("{new},{old}@2999-01-01", "mei"),
        ("{new},{old}@1970-01-01", "TOKEN_EXPIRED"),
        ("{new}", "TOKEN_INVALID"),
    ],
)
def test_every_listed_key_verifies_until_it_retires(listed, old_answer):
    verifier = Verifier(keys(listed))
    assert answer(verifier, NEW.sign("mei", PLAYER, 60)) == "mei"
    assert answer(verifier, OLD.sign("mei", PLAYER, 60)) == old_answer


def test_a_remembered_token_goes_with_its_key():
    verifier, token = Verifier(keys("{old}")), OLD.sign("mei", PLAYER, 60)
    assert answer(verifier, token) == "mei"
    verifier.key_ring.rotate("", keys("{new}"))
    assert answer(verifier, token) == "TOKEN_EXPIRED"


@pytest.mark.parametrize("when", ["2030-01-31", "2030-01-31T00:00Z", "2030-01-31T08:00:00+08:00"])
def test_a_time_is_in_utc_unless_it_says_otherwise(when):
    read = read_verifying_keys(keys("{new},{old}@" + when))
    assert list(read.values()) == [None, datetime(2030, 1, 31, tzinfo=UTC)]
    assert read_verifying_keys(write_verifying_keys(read)) == read


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        (",", "is not a key"),
        ("{new},oops", "is not a key"),
        ("{new},{old}@", "needs a time"),
        ("{new},{old}@tomorrow", "needs a time"),
        ("{new},{old},{old}@1970-01-01", "one key twice"),
    ],
)
def test_a_bad_list_is_refused(listed, message):
    with pytest.raises(StartupError, match=message):
        Verifier(keys(listed))
