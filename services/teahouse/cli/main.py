"""The commands and their flags. Each imports its own code, so that the small ones start quickly."""

import io
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from teahouse.cli.errors import CommandError
from teahouse.cli.flags import CaFile, Data, Json, Server, Tls, Token
from teahouse.platform.errors import StartupError
from teahouse.rules.errors import Unreadable

app = typer.Typer(
    help="A hall of Sichuan table games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
rooms = typer.Typer(help="Work with room files.", no_args_is_help=True)
app.add_typer(rooms, name="rooms")
Profile = Annotated[str, typer.Option(metavar="NAME", help="Another name is another player.")]


@app.command()
def up(
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to keep everything; by default, in your home."),
    ] = None,
    listen: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="By default 127.0.0.1:7700.")
    ] = None,
) -> None:
    """Run the whole hall on this machine, until Ctrl-C."""
    from teahouse.cli.up import run_up

    run_up(data, listen)


@app.command()
def serve(name: Annotated[str, typer.Argument(help="Such as matchmaking.")]) -> None:
    """Run one service, configured by TEAHOUSE_* variables."""
    from teahouse.cli.serve import run_serve

    run_serve(name)


@app.command()
def migrate(
    name: Annotated[
        str | None, typer.Argument(help="matchmaking or settlement; else both.")
    ] = None,
) -> None:
    """Bring TEAHOUSE_DATABASE_URL up to date. Safe to run from several places at once."""
    from teahouse.cli.migrate import run_migrate

    run_migrate(name)


@app.command()
def backup(
    to: Annotated[Path, typer.Argument(metavar="NEW_DIR", help="Where to put the copy.")],
    data: Data = None,
) -> None:
    """Copy the accounts, gold and history of `teahouse up`, running or not."""
    from teahouse.cli.backup import run_backup

    run_backup(data, to)


@app.command()
def keys() -> None:
    """Make the pair of keys that `serve` needs, as TEAHOUSE_* variables."""
    from teahouse.platform.tokens import Signer, new_signing_key

    signing_key = new_signing_key()
    print(f"TEAHOUSE_SIGNING_KEY={signing_key}")
    print(f"TEAHOUSE_VERIFYING_KEY={Signer(signing_key).verifying_key}")


@app.command()
def play(
    game: Annotated[str | None, typer.Argument(help="Go straight to a table of this game.")] = None,
    data: Data = None,
    server: Server = None,
    tls: Tls = False,
    ca_file: CaFile = None,
    profile: Profile = "default",
    language: Annotated[
        str | None, typer.Option(metavar="en|zh", help="By default as last time, or your locale's.")
    ] = None,
) -> None:
    """Sit down and play: at --server, at the local `up`, or else in a hall that it starts."""
    from teahouse.cli.halls import Target
    from teahouse.cli.play import run_play

    raise typer.Exit(run_play(game, Target(data, server, None, tls, ca_file), profile, language))


@app.command()
def history(
    round_id: Annotated[
        str | None, typer.Argument(metavar="[ROUND]", help="Replay it as you saw it.")
    ] = None,
    last: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="By default 20, or with --export all.")
    ] = None,
    export: Annotated[bool, typer.Option("--export", help="Print records, oldest first.")] = False,
    report: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="Report ROUND: deal, gold, cheating, conduct or other."),
    ] = None,
    text: Annotated[str, typer.Option(help="What the report says.")] = "",
    as_json: Json = False,
    profile: Profile = "default",
    login: Annotated[
        str | None, typer.Option(metavar="NAME", help="Sign in with this name and a password.")
    ] = None,
    refresh_token: Annotated[
        str | None, typer.Option(envvar="TEAHOUSE_REFRESH_TOKEN", help="Sign in with this.")
    ] = None,
    data: Data = None,
    server: Server = None,
    tls: Tls = False,
    ca_file: CaFile = None,
) -> None:
    """List, replay, export or report your rounds: by default, as the player of `teahouse play`."""
    from teahouse.cli.halls import Target
    from teahouse.cli.history import Asked, Who, run_history

    run_history(
        Asked(round_id, last, export, report, text, as_json),
        Who(profile, login, refresh_token),
        Target(data, server, None, tls, ca_file),
    )


@app.command()
def demo(game: Annotated[str, typer.Argument(help="The game to watch.")] = "doudizhu") -> None:
    """Watch real clients play a round in a throwaway hall."""
    from teahouse.cli.demo import run_demo

    run_demo(game)


@app.command()
def load(
    game: Annotated[str, typer.Argument(help="A game, or all.")],
    tables: Annotated[int, typer.Option(min=1, max=100_000, help="Tables of each game.")] = 1,
    rounds: Annotated[int, typer.Option(min=1, help="Rounds at each table.")] = 1,
    people: Annotated[
        int | None, typer.Option(min=1, help="Clients at each table; bots take the other seats.")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Play at private tables.")] = False,
    as_json: Json = False,
    data: Data = None,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    ca_file: CaFile = None,
) -> None:
    """Play many rounds through real clients: in a throwaway hall, unless one is named."""
    from teahouse.cli.halls import Target
    from teahouse.cli.load.command import Plan, run_load

    plan = Plan(tables, rounds, people, private)
    raise typer.Exit(run_load(game, plan, as_json, Target(data, server, token, tls, ca_file)))


@app.command()
def arena(
    game: Annotated[str, typer.Argument(help="The game whose bot to measure.")],
    rounds: Annotated[
        int, typer.Option(max=10_000_000, help="Deals. The bot plays each from every seat.")
    ] = 200,
    against: Annotated[
        str, typer.Option(metavar="NAME", help="The baseline, such as lowest, calling or shanten.")
    ] = "random",
    seed: Annotated[int, typer.Option(help="The same seed gives the same deals.")] = 0,
    seats: Annotated[int | None, typer.Option(help="By default four, or the nearest.")] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a room option.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a game's bot against a baseline, with no server. Gold is in units of the rate."""
    from teahouse.cli.arena.command import run_arena

    run_arena(
        game,
        deals=rounds,
        against=against,
        seed=seed,
        seats=seats,
        option_texts=option or [],
        as_json=as_json,
    )


@app.command()
def referee(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")], as_json: Json = False
) -> None:
    """Replay records through the rules. Exits 1 if a result is not as expected."""
    from teahouse.cli.referee import run_referee

    raise typer.Exit(run_referee(files, as_json))


@app.command()
def verify(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")], as_json: Json = False
) -> None:
    """Check records' deals against their commitments. Exits 1 unless every round passes."""
    from teahouse.cli.verify import run_verify

    raise typer.Exit(run_verify(files, as_json))


@app.command()
def judge(
    game: str,
    hand: Annotated[
        list[str],
        typer.Argument(metavar="HAND [vs HAND]", help="Or - to read lines from standard input."),
    ],
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a room option.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Name a hand, or compare two."""
    from teahouse.cli.judge import run_judge

    raise typer.Exit(run_judge(game, " ".join(hand), option or [], as_json))


@rooms.command("check")
def rooms_check(file: Path, as_json: Json = False) -> None:
    """Read a room file as a service would. Exits 1 if it would be refused."""
    from teahouse.cli.rooms_check import run_rooms_check

    raise typer.Exit(run_rooms_check(file, as_json))


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def admin() -> None:
    """An operator's commands."""
    from teahouse.cli import admin
    from teahouse.cli.admin.command import app

    for _, name, _ in pkgutil.iter_modules(admin.__path__):
        import_module(f"{admin.__name__}.{name}")
    app(sys.argv[2:], prog_name="teahouse admin")


def main() -> None:
    # gRPC's own log repeats, less clearly, what the errors here say.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # Children are started only to exec at once, and its fork handlers can hang that.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(prog_name="teahouse")
    except (CommandError, StartupError, Unreadable) as error:
        print(f"teahouse: {error}", file=sys.stderr)
        sys.exit(2)
