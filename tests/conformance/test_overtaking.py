"""A move that a prompt offered is accepted or LATE, whatever another seat has done since."""

import pickle

import pytest

from teahouse.rules.parsing.errors import Refusal
from teahouse.table.model.requests import player_entry
from teahouse.table.model.schedule import JobKind
from teahouse.v1.table_pb2 import Ready, TableAction
from tests.conformance.random_play import dealt_table, offers
from tests.conformance.test_conformance import each_game_and_the_toy
from tests.table.shipped import private_table

MOMENTS = 20  # of each round
ROUNDS = 8


def verb(table, move):
    return table.state.round.game.write_move(move).split()[0]


def submit(table, state, arrival, move):
    """It answers the prompt that the table last showed."""
    prompt_id = table.latest(arrival).prompt.id
    request = table.sdk_family.request_type(request_id="racing", prompt_id=prompt_id, move=move)
    entry = player_entry(state, arrival, request)
    entry.time_ms = table.now_ms + 600
    state.apply(entry, stored=False)


def race_offers(table):
    offered = {arrival: moves for arrival, moves in offers(table).items() if moves}
    if len(offered) < 2:
        return
    saved = pickle.dumps(table.state)
    for first, moves in offered.items():
        for move in {verb(table, move): move for move in moves}.values():
            state = pickle.loads(saved)
            submit(table, state, first, move)
            for second in offered.keys() - {first}:
                check_overtaken(table, state, second, offered[second])


def check_overtaken(table, state, arrival, moves):
    shown, round_ = table.latest(arrival), state.round
    if arrival not in state.seating.occupants:
        return  # it was leaving, and the round is over
    if round_.rules.choices(round_.seats[arrival]) == shown.choices:
        return  # what is still offered is accepted, as another test shows
    saved = pickle.dumps(state)
    for move in (
        moves if state.seating.occupants[arrival].prompt_id == shown.prompt.id else moves[:1]
    ):
        try:
            submit(table, pickle.loads(saved), arrival, move)
        except Refusal as refusal:
            assert refusal.reason_name == "LATE", round_.game.write_move(move)
            # A client that answers each prompt once must be given a new one.
            assert int(refusal.parameters["prompt_id"]) > shown.prompt.id


def play_on(table):
    """Nobody moves out of turn or gives up, so that many seats keep their choices for long."""
    round_, offered = table.state.round, offers(table)
    waited_for = [round_.arrivals[seat] for seat in table.rules.step.waiting]
    if not (movers := waited_for or [arrival for arrival in offered if offered[arrival]]):
        table.do_next_job()
        return
    arrival = table.rng.choice(movers)
    moves = offered[arrival]
    staying = [move for move in moves if verb(table, move) not in ("fold", "leave")]
    table.now_ms += 600
    table.request(arrival, move=table.rng.choice(staying or moves))


@each_game_and_the_toy
def test_a_move_that_another_seats_has_overtaken_is_accepted_or_late(entrant):
    for seed in range(ROUNDS):
        table = dealt_table(entrant, seed)
        for _ in range(MOMENTS):
            if table.state.playing and table.now_ms + 600 < table.state.round.deadline_ms:
                race_offers(table)
                play_on(table)
            elif table.state.playing:
                table.do_next_job()


@pytest.mark.parametrize("playing", [True, False])
def test_an_answer_that_a_vote_to_end_has_overtaken_is_late(playing):
    table = private_table("doudizhu", people=3)
    arrival, answer = 1, {"table": TableAction(ready=Ready())}
    if playing:
        table.deal()
        [(arrival, moves)] = offers(table).items()
        answer = {"move": moves[0]}
    prompt_id = table.latest(arrival).prompt.id
    for other in {1, 2, 3} - {arrival}:
        table.vote(other)
    assert table.job.kind in (JobKind.NOTIFY, JobKind.CLOSE)
    with pytest.raises(Refusal) as refused:
        table.request(arrival, prompt_id=prompt_id, **answer)
    assert refused.value.reason_name == "LATE"
