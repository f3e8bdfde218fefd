import pytest

from teahouse.cli.base.catalog import find_game
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.records.reading import read_record, read_records
from teahouse.rules.records.referee import as_expected, referee

ROUND = {"game": "doudizhu", "hands": ["3 4", "8 9", "T J"], "stock": "5 6 7"}
SPRING = {"finished": True, "gold": [12, -6, -6], "points": [4, 0, 0]}


def result(*moves, **keys):
    return referee(read_record({**ROUND, "moves": list(moves), **keys}, find_game))


@pytest.mark.parametrize(
    "play",
    [
        "0 play 3 4 5 6 7",
        "0 PLAY 7,6, 5 ,4,3",
        "0 play 3s 4♥ 5♣️ 6D 7♦ @12.5",
        "０　play　３，４，５，６，７",
        "0，play，3，4，5，6，7，",
    ],
)
def test_a_move_is_read_however_it_is_typed(play):
    assert result("0 bid 3", play) == SPRING


def test_a_round_that_stops_early_is_not_finished():
    assert result("0 bid 3") == {"finished": False}


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("3 play 3", "MALFORMED_MOVE"),
        ("-1 play 3", "MALFORMED_MOVE"),
        ("0 dance", "MALFORMED_MOVE"),
        ("0 play 3x", "MALFORMED_MOVE"),
        ("0 play", "MALFORMED_MOVE"),
        ("0 pass 3", "MALFORMED_MOVE"),
        ("0 bid 99999999999999999999999", "MALFORMED_MOVE"),
        ("", "MALFORMED_MOVE"),
        ("0 play 3 @soon", "MALFORMED_MOVE"),
        ("0 play 3 @1", "MALFORMED_MOVE"),
        ("1 play 8", "OUT_OF_TURN"),
        ("0 play 8", "NOT_IN_HAND"),
        ("0 play 3 3", "NOT_IN_HAND"),
        ("0 play W", "NOT_IN_HAND"),
        ("0 pass", "MUST_LEAD"),
        ("0 bid 3", "MOVE_NOT_ALLOWED"),
        ("timeout", "RANDOM_DEFAULT"),
    ],
)
def test_a_bad_move_is_refused_with_its_reason(move, reason):
    refused = result("0 bid 3 @2", move)
    assert (refused["refused"], refused["reason"]) == (2, reason)


def test_a_refusal_says_what_is_wrong():
    assert result("0 bid 3", "0 play 3 4 5 6") == {
        "refused": 2,
        "reason": "NOT_A_COMBINATION",
        "message": "3 4 5 6 is no combination: a straight needs five cards",
    }


@pytest.mark.parametrize("move", ["1 pass", "timeout"])
def test_a_move_after_the_end_is_refused(move):
    assert result("0 bid 3", "0 play 3 4 5 6 7", move)["reason"] == "ROUND_OVER"


def test_a_timeout_is_the_bots_move_where_the_room_says_so():
    assert result("0 bid 3", "timeout", options={"timeout_play": "bot"}) == SPRING


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"game": "doudizu"}, "did you mean 'doudizhu'"),
        ({"stack": [1, 1, 1]}, "unknown key 'stack': did you mean 'stacks'"),
        ({"hands": ["3", "", "4"]}, "the hand of seat 1 is empty"),
        ({"hands": ["3", "4"]}, "doudizhu has 3 seats, not 2"),
        ({"hands": ["5 5", "5", "5"]}, "more copies of 5 than the deck has"),
        ({"hands": ["3s", "3s", "4"]}, "more copies of 3s than the deck has"),
        ({"hands": ["W", "3", "4"]}, "deck has no W"),
        ({"hands": "3 4"}, "hands must be a list"),
        ({"stacks": [1, 1]}, "3 seats but 2 stacks"),
        ({"stacks": [1, -1, 1]}, "each of stacks must be from 0"),
        ({"rate": 0}, "rate must be from 1"),
        ({"rate": True}, "rate must be a whole number"),
        ({"first": 3}, "first must be from 0 to 2"),
        ({"options": {"trio_with_pairs": False}}, "did you mean 'trio_with_pair'"),
        ({"options": {"trio_with_pair": "no"}}, "must be true or false"),
        ({"options": {"timeout_play": "best"}}, "unknown value"),
        ({"expect": {"golds": []}}, "expect: unknown key 'golds'"),
        ({"rules_version": 99}, "no rules_version 99"),
        ({"format_version": 2}, "format_version is 2"),
        ({"secret": "00"}, "secret must be 32 bytes long"),
    ],
)
def test_a_record_that_cannot_be_read_says_why(keys, cause):
    with pytest.raises(Unreadable, match=cause):
        result(**keys)


def test_a_misspelt_required_key_is_named():
    with pytest.raises(Unreadable, match="unknown key 'hand': did you mean 'hands'"):
        read_record({"game": "doudizhu", "hand": []}, find_game)


def test_a_file_may_have_a_byte_order_mark_and_other_tables():
    text = (
        '\ufeff[[hand]]\r\nx = 1\r\n[[round]]\r\ngame = "doudizhu"\r\nhands = ["3", "4", "5"]\r\n'
    )
    assert [record.position.seats for record in read_records(text.encode(), find_game)] == [3]


def test_quoted_text_cannot_act_on_a_terminal():
    assert "\x1b" not in result("0 \x1b[2J")["message"]


def test_only_an_expected_refusal_is_as_expected():
    refused = result("1 pass")
    assert as_expected(refused, {"refused": 1})
    assert not as_expected(refused, {})
    assert not as_expected(refused, {"finished": False})
