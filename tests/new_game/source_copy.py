"""A copy of the source, to which One die is added by the steps of docs/adding-a-game.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOY = Path(__file__).with_name("one_die")
SOURCE_ROOTS = "protos", "services", "shared", "clients"
_MESSAGE = re.compile(r"(?:^//.*\n)*^message (\w+) \{\n((?:  .*\n)*)\}\n", re.MULTILINE)


class SourceCopy:
    def __init__(self, folder):
        self.folder = folder
        generated = shutil.ignore_patterns("__pycache__", "node_modules", "*_pb2*")
        for name in *SOURCE_ROOTS, "tests":
            shutil.copytree(ROOT / name, folder / name, ignore=generated)
        for name in "hatch_build.py", "pyproject.toml":
            shutil.copy(ROOT / name, folder)
        # Ahead of the installed source, in every process that it starts too.
        roots = os.pathsep.join(str(folder / name) for name in SOURCE_ROOTS)
        self.env = {**os.environ, "PYTHONPATH": roots}

    def python(self, *arguments):
        """Gives what it prints."""
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def teahouse(self, *arguments):
        return self.python("-m", "teahouse.cli", *arguments)

    def add_one_die(self):
        family = self.folder / "services/teahouse/dice"
        _edit(self.folder / "protos/teahouse/v1/dice.proto", _with_messages)
        shutil.copy(TOY / "one_die.py", family)
        _edit(family / "games.py", _with_game)
        _edit(family / "rooms.toml", lambda rooms: f"{rooms}\n{_read(TOY / 'rooms.toml')}")
        self.python("hatch_build.py")


def _with_messages(proto):
    for message in _MESSAGE.finditer(_read(TOY / "dice.proto")):
        name, fields = message.groups()
        # Up to the first closing brace, which is the oneof's if it has one.
        if known := re.search(
            rf"^message {name} \{{.*?(?=^ *\}})", proto, re.MULTILINE | re.DOTALL
        ):
            proto = proto[: known.end()] + fields + proto[known.end() :]
        else:
            proto += f"\n{message[0]}"
    return proto


def _with_game(games):
    games = games.replace("\nfrom ", "\nfrom teahouse.dice.one_die import OneDie\nfrom ", 1)
    return games.replace("[", "[OneDie(), ", 1)


def _read(path):
    return path.read_text("utf-8")


def _edit(path, change):
    path.write_text(change(_read(path)), "utf-8")
