"""Each bot against its baselines, as the table of docs/bots.md.

python -m tests.bench.against_baselines [GAME...]
"""

import json
import subprocess
import sys

TARGET_P99_MS = 5
# By game, the deals to play and the baselines from which its bot must gain gold.
MATCHES = {
    "doudizhu": (200, ["random", "lowest"]),
    "doudizhu_chengdu": (200, ["random", "lowest"]),
    "doudizhu_zigong": (200, ["random", "lowest"]),
    "doudizhu_happy": (200, ["random", "lowest"]),
    "gandengyan": (200, ["random", "lowest"]),
    "xuezhan": (200, ["random", "lowest", "shanten"]),
    "xuezhan_six": (100, ["random", "lowest", "shanten"]),
    "zhajinhua": (500, ["random", "calling", "raising", "tight"]),
    "showhand": (500, ["random", "calling", "raising", "tight"]),
    "chexuan": (500, ["random", "calling", "raising", "tight"]),
    "niuniu": (5000, ["random", "calling"]),
    "magu": (5000, ["random", "calling"]),
    "liars_dice": (1000, ["random", "lowest", "calling", "honest"]),
}


def play(game, deals, baseline):
    flags = f"arena {game} --rounds {deals} --against {baseline} --json".split()
    lines = subprocess.check_output([sys.executable, "-m", "teahouse.cli", *flags]).splitlines()
    return json.loads(lines[0]) | json.loads(lines[1])


def main(games):
    short = []
    print("| Game | Against | Deals | Wins | Gold a round | 95% interval | 99% within, ms |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for game in games:
        deals, baselines = MATCHES[game]
        for baseline in baselines:
            found = play(game, deals, baseline)
            (low, high), slow_ms = found["interval"], found["decision_p99_ms"]
            print(
                f"| `{game}` | `{baseline}` | {deals:,} | {found['win_rate']:.0%} "
                f"| {found['gold_per_round']:.2f} | {low:.2f} to {high:.2f} | {slow_ms:.1f} |",
                flush=True,
            )
            if low <= 0 or slow_ms > TARGET_P99_MS:
                short.append(f"{game} against {baseline}")
    if short:
        sys.exit(f"short of the target: {', '.join(short)}")


if __name__ == "__main__":
    main(sys.argv[1:] or MATCHES)
