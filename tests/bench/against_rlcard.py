"""The Dou Dizhu bot against RLCard's rule agent: python -m tests.bench.against_rlcard [DEALS SEED]

The agent can't bid, so the first seat is the landlord at a bid of 1, whatever it holds. Each deal
is played twice: the bot as the landlord, and then as both farmers.
"""

import json
import sys

from teahouse.cli.base.catalog import find_game
from teahouse.cli.offline.arena.match import Match, TimedBot, gain, play_out
from teahouse.cli.offline.arena.summary import interval, p99_ms, summarise
from teahouse.rules.options import read_options
from tests.bench.rlcard_agent import rule_agent

GAME = find_game("doudizhu")
TARGET_WIN_RATE = 0.75
TARGET_P99_MS = 5


def both_sides(match, number, bot, rival):
    gains = []
    for bot_is_landlord in True, False:
        round_, streams = match.deal(number)
        for move in ("bid", "1"), ("pass", ""), ("pass", ""):
            round_.play(round_.step.waiting[0], GAME.read_move(*move), 0)
        side = [round_.landlord] if bot_is_landlord else round_.farmers
        players = [bot if seat in side else rival for seat in range(3)]
        gains.append(gain(play_out(round_, streams, players), side))
    return gains


def main(deal_count=2000, seed=0):
    match, bot = Match(GAME, read_options(GAME, {}), 3, seed), TimedBot(GAME)
    deals = [both_sides(match, number, bot, rule_agent) for number in range(deal_count)]
    wins = [(as_landlord > 0, as_farmers > 0) for as_landlord, as_farmers in deals]
    figures, slow_ms = summarise(deals), p99_ms(bot.decisions_by_microseconds)
    details = {
        "against": "rlcard",
        "deals": deal_count,
        "wins_as_landlord": sum(won for won, _ in wins) / deal_count,
        "wins_as_farmers": sum(won for _, won in wins) / deal_count,
        "win_rate_interval": [round(end, 4) for end in interval([sum(both) / 2 for both in wins])],
        "decision_p99_ms": slow_ms,
    }
    print(json.dumps(details), json.dumps(figures), sep="\n")
    if figures["win_rate"] < TARGET_WIN_RATE or slow_ms > TARGET_P99_MS:
        sys.exit("the Dou Dizhu bot falls short of its target")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
