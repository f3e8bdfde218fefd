"""Finds the services and games."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from teahouse.platform.families import family_names
from teahouse.rules.game import AnyGame, Family
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import plain, quoted, unknown

if TYPE_CHECKING:
    from teahouse import sdk
    from teahouse.platform.process import Service


def _family(name: str) -> Family:
    family: Family = import_module(f"teahouse.{name}.games").FAMILY
    return family


def families() -> list[Family]:
    return [*map(_family, family_names())]


def shipped_rooms(family_name: str) -> Path:
    return Path(import_module(f"teahouse.{family_name}").__path__[0], "rooms.toml")


def game_ids() -> list[str]:
    return [game_id for family in families() for game_id in family.game_ids]


@lru_cache
def _family_of(game_id: str) -> Family | None:
    """Finds a game's family. Imports are slow, so one whose rooms name the game is tried first."""

    def has_no_room(name: str) -> bool:
        return f'"{game_id}"' not in shipped_rooms(name).read_text("utf-8")

    likeliest_first = map(_family, sorted(family_names(), key=has_no_room))
    return next((family for family in likeliest_first if game_id in family.game_ids), None)


def find_game(name: str, rules_version: int | None = None) -> AnyGame:
    game_id = plain(name).lower()
    if (family := _family_of(game_id)) is None:
        raise unknown("game", name, game_ids())
    if (game := family.game(game_id, rules_version)) is None:
        raise Unreadable(f"this release has no rules_version {quoted(rules_version)} of {game_id}")
    return game


def service_names() -> list[str]:
    """Matchmaking is last, so that in one process it starts with every room announced."""
    return [*family_names(), "settlement", "matchmaking"]


def find_service(name: str) -> "Service[Any]":
    if name not in service_names():
        raise unknown("service", name, service_names())
    service: Service[Any] = import_module(f"teahouse.{name}.service").SERVICE
    return service


def sdk_family(name: str) -> "sdk.Family[Any, Any]":
    family: sdk.Family[Any, Any] = getattr(import_module(f"teahouse.sdk.{name}"), name.upper())
    return family
