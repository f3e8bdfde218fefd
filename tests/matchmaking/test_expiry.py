import pytest
from sqlalchemy import func, select, update

from teahouse.matchmaking.accounts import accounts, password_guesses, sessions
from teahouse.matchmaking.accounts.accounts import NewLogin
from teahouse.matchmaking.settings import AccountSettings
from teahouse.matchmaking.store import attempts, expiry
from teahouse.matchmaking.store.attempts import Allowance
from teahouse.matchmaking.store.done_requests import RequestKey
from teahouse.matchmaking.store.schema import accounts as schema
from teahouse.platform.base.clock import now_ms
from teahouse.rules.parsing.errors import Refusal

pytestmark = pytest.mark.sql

SERVICE = "matchmaking"
SETTINGS = AccountSettings()
TABLES = [schema.refresh_tokens, schema.known_addresses, schema.attempts, schema.done_requests]


def counts(sql):
    return {table.name: sql.scalar(select(func.count()).select_from(table)) for table in TABLES}


def sign_up(sql):
    once, login = RequestKey.of("mei", "1"), NewLogin("mei", "a hash")
    return accounts.sign_up(sql, SETTINGS, "192.0.2.1", once, login, "")


async def test_every_row_that_expires_is_deleted_and_no_sooner(database):
    await database.transact(sign_up)
    await database.transact(expiry.delete_expired, now_ms())
    assert 0 not in (await database.transact(counts)).values()
    await database.transact(expiry.delete_expired, now_ms() + password_guesses.KNOWN_ADDRESS_MS)
    assert set((await database.transact(counts)).values()) == {0}


async def test_an_allowance_comes_back_when_its_window_has_passed(database):
    one = Allowance("tries", 1, 60_000)
    for _ in range(2):
        await database.transact(attempts.take, one, "key")
        with pytest.raises(Refusal, match="too many tries"):
            await database.transact(attempts.take, one, "key")
        await database.transact(
            lambda sql: sql.execute(update(schema.attempts).values(expires_ms=1))
        )


async def test_endless_refreshing_keeps_few_tokens_and_the_one_in_use(database, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_REFRESH_TOKENS", 3)
    token = (await database.transact(sign_up)).refresh_token
    for _ in range(6):
        await database.transact(sessions.refresh, SETTINGS, token)
    assert (await database.transact(counts))["refresh_tokens"] == 3
