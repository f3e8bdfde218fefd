"""`make simulate`. docs/simulator.md says what it does."""

import argparse
import json
import os
import secrets
import sys
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from itertools import count, islice
from multiprocessing import get_context

from tests.simulation.planted import PLANTED, simulate_with

# With no number of seeds, it starts none after this long.
MAX_SECONDS = 540
_BREACHES_SHOWN = 3


def read_flags():
    parser = argparse.ArgumentParser(prog="make simulate", description=__doc__)
    parser.add_argument("--seed", type=int, help="the first; by default, a fresh one")
    parser.add_argument("--seeds", type=int, help="how many; by default, 1 with --seed")
    parser.add_argument("--planted", choices=PLANTED, help="a bug that it must catch")
    parser.add_argument("--logs", action="store_true", help="print all that the services log")
    return parser.parse_args()


def outcomes(flags):
    """A seed to a core. Strings hash alike in every worker, or sets would keep other orders."""
    os.environ["PYTHONHASHSEED"] = "0"
    first = secrets.randbelow(10**9) if flags.seed is None else flags.seed
    wanted = flags.seeds or (None if flags.seed is None else 1)
    seeds, give_up = islice(count(first), wanted), time.monotonic() + MAX_SECONDS
    workers = min(os.cpu_count() or 1, wanted or sys.maxsize)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        running = set()
        while True:
            for seed in islice(seeds, workers - len(running)):
                if wanted or time.monotonic() < give_up:
                    running.add(pool.submit(simulate_with, flags.planted, seed, flags.logs))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (each.result() for each in done)


def report(outcome):
    for at, name, level, fields in outcome.logs:
        print(f"{at:9.3f} {name:14} {level:7}", *(f"{k}={v}" for k, v in fields.items()))
    verdict = "BREACH" if outcome.breaches else "ok"
    games = " and ".join(sorted({game for game, _ in outcome.rounds}))
    counts = f"{outcome.faults.total()} faults, {outcome.rounds.total()} rounds of {games}"
    print(f"seed {outcome.seed}: {verdict}, {counts} ({outcome.digest})")
    for rule, breaches in outcome.breaches.items():
        print(f"  {rule.replace('_', ' ')}: broken {len(breaches)} times")
        print(*(f"    {breach}" for breach in breaches[:_BREACHES_SHOWN]), sep="\n")
    if outcome.breaches:
        print(f"  `make simulate SEED={outcome.seed}` gives the same run")


def main():
    flags, faults, rounds, seeds, breaches = read_flags(), Counter(), Counter(), 0, 0
    for outcome in outcomes(flags):
        report(outcome)
        faults, rounds, seeds = faults + outcome.faults, rounds + outcome.rounds, seeds + 1
        breaches += sum(map(len, outcome.breaches.values()))
    by_kind = Counter()
    for (_, kind), number in rounds.items():
        by_kind[kind] += number
    print("faults:", ", ".join(f"{number:,} {kind}" for kind, number in faults.most_common()))
    games = len({game for game, _ in rounds})
    print(f"rounds of {games} games:", ", ".join(f"{n:,} {kind}" for kind, n in by_kind.items()))
    totals = {"seeds": seeds, "faults": faults.total(), "rounds": rounds.total()}
    print(json.dumps(totals | {"breaches": breaches}))
    sys.exit(1 if breaches else 0)


if __name__ == "__main__":
    main()
