"""How long the installed command takes to start. Exits 1 if it misses a target.

python -m tests.bench.start_up
"""

import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from teahouse.cli.local.children import child
from teahouse.cli.local.nats_binary import find_nats_server

UP_TARGET_SECONDS = 3
JUDGE_TARGET_SECONDS = 0.5
UP_RUNS = 5
JUDGE_RUNS = 7
COMMAND = str(Path(sysconfig.get_path("scripts"), "teahouse"))
# As it is installed: with the default settings, and with its bytecode kept after the first run.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith("TEAHOUSE_") and name != "PYTHONDONTWRITEBYTECODE"
}
# By game: a hand, and how the answer starts.
HANDS = {
    "doudizhu": ("4 4 4 3 vs 3 3 3 RJ", "trio_single, wins"),
    "xuezhan": ("123m456m789m123p55p", "plain, multiplier 1"),
}


def up_seconds():
    """On a new data folder, so with its keys, streams and tables still to be made."""
    with tempfile.TemporaryDirectory() as data:
        up = [COMMAND, "up", "--data", data, "--listen", "127.0.0.1:0"]
        started = time.perf_counter()
        with child(up, env=ENVIRONMENT, stdout=subprocess.PIPE) as hall:
            assert hall.stdout.readline().startswith(b"ready at ")
            return time.perf_counter() - started


def judge_seconds(game):
    hand, answer = HANDS[game]
    started = time.perf_counter()
    said = subprocess.check_output([COMMAND, "judge", game, hand], env=ENVIRONMENT, text=True)
    seconds = time.perf_counter() - started
    assert said.startswith(answer), said
    return seconds


def measure() -> tuple[float, float]:
    """The median seconds of `up` until it is ready, and of the slower game's `judge`."""
    find_nats_server()  # or the first run might fetch it
    up = statistics.median(up_seconds() for _ in range(UP_RUNS))
    judge = max(statistics.median(judge_seconds(game) for _ in range(JUDGE_RUNS)) for game in HANDS)
    return up, judge


if __name__ == "__main__":
    up, judge = measure()
    print(f"teahouse up, to ready: {up:.2f} s (target {UP_TARGET_SECONDS} s)")
    print(f"teahouse judge: {judge:.2f} s (target {JUDGE_TARGET_SECONDS} s)")
    sys.exit(up > UP_TARGET_SECONDS or judge > JUDGE_TARGET_SECONDS)
