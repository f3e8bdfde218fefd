"""Reads the command's flags, plays the match and prints its figures."""

from collections.abc import Sequence

from rich.console import Console
from rich.progress import track

from teahouse.cli.base.catalog import find_game
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.figures import print_figures
from teahouse.cli.offline.arena.match import Match, TimedBot
from teahouse.cli.offline.arena.opponents import find_baseline
from teahouse.cli.offline.arena.summary import p99_ms, summarise
from teahouse.rules.game import AnyGame
from teahouse.rules.options import read_option_text, read_options

_USUAL_SEATS = 4


def run_arena(
    game_name: str,
    *,
    deals: int,
    against: str,
    seed: int,
    seats: int | None,
    option_texts: Sequence[str],
    as_json: bool,
) -> None:
    game = find_game(game_name)
    baseline, bot = find_baseline(game, against), TimedBot(game)
    options = read_options(game, dict(map(read_option_text, option_texts)))
    match = Match(game, options, _seat_count(game, seats), seed)
    if deals < 2:
        raise CommandError(f"an interval needs two deals, so --rounds can't be {deals}")
    console = Console(stderr=True)
    # It redraws between deals: a thread doing so would count towards the bot's CPU time.
    numbers = track(
        range(deals),
        game.id,
        console=console,
        transient=True,
        auto_refresh=False,
        disable=not console.is_terminal,
    )
    figures = summarise([match.from_every_seat(number, bot, baseline) for number in numbers])
    played = {
        "game": game.id,
        "against": against,
        "seed": seed,
        "deals": deals,
        "seats": match.seats,
        "decision_p99_ms": p99_ms(bot.decisions_by_microseconds),
    }
    for part in (played, figures) if as_json else (played | figures,):
        print_figures(part, as_json)


def _seat_count(game: AnyGame, wanted: int | None) -> int:
    least, most = game.seats[0], game.seats[-1]
    if wanted is None:
        return max(least, min(_USUAL_SEATS, most))
    if wanted not in game.seats:
        allowed = least if least == most else f"{least} to {most}"
        raise CommandError(f"{game.id} has {allowed} seats, not {wanted}")
    return wanted
