"""The SDK's check of a deal, against a table that cheats in each way that it could."""

import pytest

from teahouse.sdk import ShuffleMismatch
from teahouse.sdk._table.shuffle_check import ShuffleCheck
from teahouse.sdk.climbing import CLIMBING
from teahouse.sdk.dice import DICE
from teahouse.table.views.table_view import shuffle_proof
from tests.conformance.random_play import dealt_table, entrants, play_out
from tests.table.test_by_the_clock import bet, betting, finish


def check(tamper):
    table = dealt_table(next(e for e in entrants() if e.game.id == "doudizhu"), seed=0)
    play_out(table, bots=True)
    updates, checker = table.updates[1], ShuffleCheck()
    tamper(updates)
    for update in updates:
        if update.prompt.HasField("ready"):
            checker.promise = checker.promise_for(update.table)
            checker.promise.own_bytes = table.state.round.chance.seat_bytes[0]
        checker.watch(update.table, CLIMBING.sightings(update))
    return checker.verified_round_ids


def other_secret(updates):
    updates[-1].table.result.proof.secret = bytes(32)


def own_bytes_ignored(updates):
    updates[-1].table.result.proof.seat_bytes[0] = b"chosen"


def others_bytes_changed(updates):
    updates[-1].table.result.proof.seat_bytes[1] = b"chosen"


def one_card_changed(updates):
    first = next(update for update in updates if update.view.hand)
    first.view.hand[0] = updates[-1].view.seats[1].played[0]


def kitty_changed(updates):
    updates[-1].view.kitty[0] = next(update for update in updates if update.view.hand).view.hand[0]


def test_an_honest_deal_is_verified():
    assert check(lambda updates: None) == {"t-1"}


@pytest.mark.parametrize(
    "tamper",
    [other_secret, own_bytes_ignored, others_bytes_changed, one_card_changed, kitty_changed],
)
def test_a_rigged_deal_is_not(tamper):
    with pytest.raises(ShuffleMismatch, match="round t-1"):
        check(tamper)


def race_with_a_promise():
    table, checker = betting(500), ShuffleCheck()
    checker.promise = checker.promise_for(table.latest(1).table)
    return table, checker


def see_result(table, checker):
    finish(table)
    update = table.latest(1)
    update.table.result.proof.CopyFrom(shuffle_proof(table.state.round))
    checker.watch(update.table, DICE.sightings(update))
    return checker.verified_round_ids


def test_a_race_that_ended_while_the_player_was_away_is_not_checked_against_the_next():
    table, checker = race_with_a_promise()
    table.request(1, move=bet(10, checker.promise.own_bytes))
    checker.promise.acknowledged = True
    finish(table)
    table.do_next_job()
    assert table.state.round.id == "t-2"
    assert see_result(table, checker) == set()


@pytest.mark.parametrize(("arrived", "verified"), [(False, set()), (True, {"t-1"})])
def test_an_unanswered_bets_race_is_checked_only_if_the_bet_arrived(arrived, verified):
    table, checker = race_with_a_promise()
    if arrived:
        table.request(1, move=bet(10, checker.promise.own_bytes))
    assert see_result(table, checker) == verified


def test_a_race_must_use_the_bytes_of_an_acknowledged_bet():
    table, checker = race_with_a_promise()
    table.request(1, move=bet(10, b"chosen"))
    checker.promise.acknowledged = True
    with pytest.raises(ShuffleMismatch, match="this player's bytes"):
        see_result(table, checker)
