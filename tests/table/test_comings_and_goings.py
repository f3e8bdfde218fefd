"""People, bots, votes and orders in a random order, at folded tables."""

from contextlib import suppress

import pytest

from teahouse.rules.parsing.errors import Refusal
from teahouse.table.model import schedule
from tests.table.shipped import private_table, public_table

pytestmark = pytest.mark.usefixtures("no_fault_is_survived")
MAX_JOBS = 3000


def anything(table):
    rng, seating = table.rng, table.state.seating
    room, who = seating.room, rng.choice([person.arrival for person in seating.people] or [0])
    gold = rng.choice([None, 0, room.min_stack_gold, room.max_stack_gold])

    def arrive():
        if seating.expects_people and not seating.closing:
            table.arrive(gold, waited=rng.random() < 0.3)

    def answer_a_hold():
        for hold in schedule.pending_holds(table.state)[:1]:
            table.hold(hold.arrival, rng.choice([0, hold.min_gold, hold.max_gold]))

    weights = {
        lambda: table.job and table.do_next_job(): 8,
        lambda: table.ready(who): 6,
        answer_a_hold: 3,
        arrive: 2,
        table.finish_round: 1,
        lambda: table.leave(who): 1,
        lambda: table.vote(who, rng.random() < 0.6): 1,
        lambda: table.set_auto_play(who, rng.random() < 0.5): 1,
        lambda: setattr(table, "house_has_gold", not table.house_has_gold): 1,
        lambda: table.command(void=rng.random() < 0.5): 0.1,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def open_table(game_id, seed):
    if seed % 2:
        return private_table(game_id, people=1 + seed % 3, seed=seed, watched=[])
    table = public_table(game_id, seed=seed, watched=[])
    table.arrive(table.settings.room.min_stack_gold, waited=True)
    return table


@pytest.mark.parametrize("game_id", ["niuniu", "liars_dice", "dog_race", "jigsaw"])
def test_whatever_has_happened_a_table_whose_people_have_gone_frees_every_seat(game_id):
    for seed in range(12):
        table = open_table(game_id, seed)
        for _ in range(table.rng.randrange(60)):
            if not table.state.seating.closed:
                with suppress(Refusal):
                    anything(table)()
            chairs = table.state.round.chairs if table.state.playing else []
            assert len(set(chairs)) == len(chairs), seed
        for _ in range(MAX_JOBS):
            for hold in schedule.pending_holds(table.state):
                table.hold(hold.arrival, hold.max_gold)
            if table.job is None:
                break
            table.do_next_job(absent=True)
        seating = table.state.seating
        assert len(table.news("table_closed")) == 1, seed
        assert len(table.news("seat_freed")) == seating.last_arrival + seating.bot_count, seed
