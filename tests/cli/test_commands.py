import json

import pytest

from teahouse.platform.auth.tokens import Signer, new_signing_key
from tests.support.command import teahouse

ROUND = '[[round]]\ngame = "doudizhu"\nhands = ["3 4", "8 9", "T J"]\nstock = "5 6 7"\n'
SPRING = ROUND + 'moves = ["0 bid 3", "0 play 3 4 5 6 7"]\n'
REFUSED = ROUND + 'moves = ["1 pass"]\n'


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def referee(tmp_path, text):
    (tmp_path / "record.toml").write_text(text)
    return teahouse("referee", tmp_path / "record.toml", "--json")


def test_referee_prints_a_line_for_each_round(tmp_path):
    done = referee(tmp_path, SPRING + ROUND + REFUSED + "expect = { refused = 1 }")
    assert done.returncode == 0
    assert json_lines(done) == [
        {"finished": True, "gold": [12, -6, -6], "points": [4, 0, 0]},
        {"finished": False},
        {"refused": 1, "reason": "OUT_OF_TURN", "message": "it is not the turn of seat 1"},
    ]


@pytest.mark.parametrize("text", [REFUSED, SPRING + "expect = { gold = [6, -3, -3] }"])
def test_referee_exits_1_for_an_unexpected_result(tmp_path, text):
    assert referee(tmp_path, text).returncode == 1


def test_referee_exits_2_with_the_file_round_and_cause(tmp_path):
    done = referee(tmp_path, SPRING + ROUND + "frist = 1")
    assert done.returncode == 2
    assert "record.toml: round 2: unknown key 'frist': did you mean 'first'?" in done.stderr


def test_judge_takes_a_hand_in_one_argument_or_many():
    for hand in (
        ["4 4 4 9 9 vs 3 3 3 K K"],
        ["4", "4", "4", "9", "9", "vs", "3", "3", "3", "K", "K"],
    ):
        done = teahouse("judge", "doudizhu", *hand, "--json")
        assert json_lines(done) == [{"kind": "trio_pair", "versus": "win"}]


def test_judge_reads_lines_and_goes_on_after_one_that_it_cannot_read():
    lines = "6 6 6 9 9\n3 X\n5 5 5 5 5\n3 vs 3 4\n3 4 vs 3\n大王，小王\n"
    done = teahouse(
        "judge", "doudizhu", "-", "--json", "--option", "trio_with_pair=false", input=lines
    )
    assert json_lines(done) == [
        {"kind": "none"},
        {"error": "'X' is not a card"},
        {"error": "more copies of 5 than the deck has"},
        {"error": "the second hand, '3 4', is no combination"},
        {"kind": "none", "versus": "lose"},
        {"kind": "rocket"},
    ]


KEY = new_signing_key()
SERVE = {
    "TEAHOUSE_NATS_URL": "nats://127.0.0.1:1",  # never tried: every mistake below comes first
    "TEAHOUSE_VERIFYING_KEY": Signer(KEY).verifying_key,
}


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        ("judge doudizu 3", {}, "did you mean 'doudizhu'"),
        ("judge doudizhu 3 --option trio_with_pair", {}, "NAME=VALUE"),
        ("referee missing.toml", {}, "missing.toml: No such file"),
        ("demo chess", {}, "unknown game 'chess'"),
        ("up --listen 7700", {}, "is not HOST:PORT"),
        ("up --data /dev/null/x --listen 127.0.0.1:0", {}, "can't use /dev/null/x for data"),
        ("load doudizhu --data .", {}, "is not a data folder"),
        ("load doudizhu --server 127.0.0.1:1", {}, "--server needs --token"),
        ("up --web 7780", {}, "--web: '7780' is not HOST:PORT"),
        ("up --listen 127.0.0.1:1 --web 127.0.0.1:1", {}, "the web needs another port"),
        ("admin audit --data .", {}, "is not a data folder"),
        ("admin audit --data ~no-such-user/x", {}, "home folder of no user"),
        ("demo", {"TEAHOUSE_MIN_BUILDS": '{"python": 2}'}, "needs build 2"),
        ("serve lobby", {}, "unknown service 'lobby'"),
        ("serve climbing", {}, "TEAHOUSE_NATS_URL is not set"),
        ("serve settlement", SERVE, "TEAHOUSE_DATABASE_URL is not set"),
        (
            "serve climbing",
            SERVE | {"TEAHOUSE_VERIFYING_KEY": "x"},
            "TEAHOUSE_VERIFYING_KEY is not a key",
        ),
        ("serve settlement", SERVE | {"TEAHOUSE_STARTING_GOLD": "-1"}, "TEAHOUSE_STARTING_GOLD"),
        (
            "serve matchmaking",
            SERVE | {"TEAHOUSE_MIN_BUILDS": "ios"},
            "TEAHOUSE_MIN_BUILDS must be JSON",
        ),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(tmp_path, arguments, env, cause):
    done = teahouse(*arguments.split(), env=env, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("text", ["", "# no round yet\n"])
def test_referee_fails_on_a_file_with_no_round(tmp_path, text):
    (path := tmp_path / "record.toml").write_text(text)
    done = teahouse("referee", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "record.toml has no [[round]]" in done.stderr


def test_judge_fails_on_empty_input():
    done = teahouse("judge", "doudizhu", "-", input="")
    assert (done.returncode, done.stdout) == (2, "")


def test_judge_reads_gbk_that_comes_after_much_ascii():
    hands = f"3{' ' * 20_000}\r\n大王 小王\r\n".encode("gbk")
    assert teahouse("judge", "doudizhu", "-", input=hands).stdout == "single\nrocket\n"
