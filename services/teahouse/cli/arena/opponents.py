"""The baselines that a game's bot can be played against."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from teahouse.cli.catalog import families
from teahouse.cli.errors import CommandError
from teahouse.rules.game import AnyGame
from teahouse.rules.shuffle import Stream
from teahouse.rules.strategy import Strategy
from teahouse.rules.text import plain, unknown


def find_baseline(game: AnyGame, name: str) -> Strategy:
    known = baselines(game)
    if (baseline := known.get(plain(name).lower())) is None:
        raise unknown(f"baseline of {game.id}", name, known)
    return baseline


def baselines(game: AnyGame) -> dict[str, Strategy]:
    """Random play, the bot itself, and those in the family's baselines.py."""
    if game.pays_prizes:
        raise CommandError(f"{game.id} has no bot to measure: it is a race between people")
    if game.against_house:
        raise CommandError(f"{game.id} has no opponents: its seats bet against the house")

    def at_random(view: Any, choices: Any, stream: Stream) -> Any:
        offered = game.offered_moves(view, choices)
        while game.write_move(move := stream.choice(offered)) == "leave":
            pass
        return move

    [module] = (f"teahouse.{f.name}.baselines" for f in families() if game.id in f.game_ids)
    own = import_module(module).BASELINES if find_spec(module) else {}
    return {"random": at_random, **own, "bot": game.bot_move}
