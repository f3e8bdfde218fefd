"""Every [[round]] and [[hand]] in tests/cases."""

import tomllib
from pathlib import Path

import pytest

from teahouse.cli.base.catalog import find_game
from teahouse.rules.options import read_options
from teahouse.rules.records.judge import judge_line
from teahouse.rules.records.reading import read_record
from teahouse.rules.records.referee import referee

FILES = sorted((Path(__file__).parents[1] / "cases").glob("*.toml"))


def cases(kind):
    tables = [
        case for file in FILES for case in tomllib.loads(file.read_text("utf-8")).get(kind, [])
    ]
    return [pytest.param(case, id=f"{case['game']}: {case['name']}") for case in tables]


@pytest.mark.parametrize("case", cases("round"))
def test_round(case):
    result = referee(read_record(case, find_game))
    assert {key: result.get(key) for key in case["expect"]} == case["expect"], result


@pytest.mark.parametrize("case", cases("hand"))
def test_hand(case):
    game = find_game(case["game"])
    verdict = judge_line(game, read_options(game, case.get("options", {})), case["line"])
    assert {key: verdict.get(key) for key in case["expect"]} == case["expect"], verdict
