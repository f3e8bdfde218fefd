"""Every game's records, hands and rooms, typed as people type them, read as the clean form does."""

import re
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from teahouse.cli.base.catalog import families, find_game, game_ids
from teahouse.rules.options import read_option_text, read_options
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.toml import read_toml
from teahouse.rules.records.judge import judge_line
from teahouse.rules.records.reading import read_record, read_records
from teahouse.rules.records.referee import as_expected, referee
from teahouse.table.rooms.parse import check_rooms, read_rooms

TESTS = Path(__file__).parents[1]
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
KEYBOARD = str.maketrans("[],.0123456789 ", "【】，。０１２３４５６７８９\u3000")
# What must stay as it is: free text, a room's id, and a Lianliankan board.
KEPT = re.compile(r'((?:name|name_zh|id) = ".*"|"[A-Za-z.]{6,}",)')


def retyped(text, change):
    return "".join(part if n % 2 else change(part) for n, part in enumerate(KEPT.split(text)))


def chinese_keyboard(text):
    return re.sub('"(.*?)"', r"“\1”", text).translate(KEYBOARD)


FORMS = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gbk": lambda text: f"# 茶馆\n{text}".replace("\n", "\r\n").encode("gb18030"),
    "capitals": lambda text: retyped(text, str.upper).encode(),
    "full width": lambda text: retyped(text, lambda part: part.translate(FULL_WIDTH)).encode(),
    "chinese keyboard": lambda text: retyped(text, chinese_keyboard).encode(),
}


def playthrough(game_id):
    return (TESTS / "conformance" / "playthroughs" / f"{game_id}.toml").read_text("utf-8")


def shipped_rooms(family):
    return import_module(f"teahouse.{family.name}.service").ROOMS.read_text("utf-8")


def misspellings(table):
    """The table with each key in turn mistyped, those of its own tables too."""
    for key, value in table.items():
        others = {other: table[other] for other in table if other != key}
        for typo in key[1] + key[0] + key[2:], key + key[-1]:
            if typo != key:
                yield {**others, typo: value}, typo, key
        if key in ("options", "seconds", "expect", "multipliers"):
            for inner, typo, meant in misspellings(value):
                yield {**others, key: inner}, typo, meant


@pytest.mark.parametrize("game_id", game_ids())
def test_a_record_is_read_however_it_is_typed(game_id):
    clean = playthrough(game_id)
    [expected] = read_records(clean.encode(), find_game)
    for name, form in FORMS.items():
        [record] = read_records(form(clean), find_game)
        assert record.position == expected.position, name
        assert record.setup.options == expected.setup.options, name
        assert record.setup.chance.secret == expected.setup.chance.secret, name
        assert record.expect == expected.expect, name
        assert as_expected(referee(record), expected.expect), name


@pytest.mark.parametrize("game_id", game_ids())
def test_each_misspelt_key_of_a_record_is_named_with_the_right_one(game_id):
    [clean] = tomllib.loads(playthrough(game_id))["round"]
    for table, typo, key in misspellings(clean):
        with pytest.raises(Unreadable, match=f"'{typo}': did you mean '{key}'"):
            read_record(table, find_game)


@pytest.mark.parametrize("game_id", game_ids())
def test_a_right_key_is_never_blamed_for_another_fault(game_id):
    [clean] = tomllib.loads(playthrough(game_id))["round"]
    for key in clean:
        with pytest.raises(Unreadable, match=f"^{key} must be"):
            read_record({**clean, key: 0.5}, find_game)


@pytest.mark.parametrize("family", families(), ids=lambda family: family.name)
def test_rooms_are_read_however_they_are_typed(family):
    clean = shipped_rooms(family)
    expected = read_rooms(clean.encode(), family)
    for name, form in FORMS.items():
        assert read_rooms(form(clean), family) == expected, name


@pytest.mark.parametrize("family", families(), ids=lambda family: family.name)
def test_each_misspelt_key_of_a_room_is_named_with_the_right_one(family):
    for room in {
        room["game"]: room for room in read_toml(shipped_rooms(family).encode())["room"]
    }.values():
        seconds = dict.fromkeys([*family.game(room["game"]).deadlines, "ready"], 5)
        for table, typo, key in misspellings({**room, "seconds": seconds}):
            [fault] = check_rooms([table], family).faults
            assert f"'{typo}': did you mean '{key}'" in fault


def test_every_hand_is_judged_however_it_is_typed():
    for file in (TESTS / "cases").glob("*.toml"):
        for case in tomllib.loads(file.read_text("utf-8")).get("hand", []):
            game, line = find_game(case["game"]), case["line"]
            options = read_options(game, case.get("options", {}))
            chinese = re.sub(r"(?<=\d)m", "万", line).replace("RJ", "大王").replace("BJ", "小王")
            for typed in (
                f"\ufeff{line.swapcase()}\r\n",
                line.translate(FULL_WIDTH),
                chinese.replace(" ", "，").translate(KEYBOARD),
            ):
                verdict, clean = (judge_line(game, options, text) for text in (typed, line))
                assert verdict == clean or "error" in verdict.keys() & clean.keys(), typed


def test_tiles_may_be_written_in_chinese_numerals():
    game = find_game("xuezhan")
    options = read_options(game, {})
    verdict = judge_line(game, options, "一二三万四五六萬 七八九条 2345索")
    assert verdict == judge_line(game, options, "123456m 789s 2345s")
    assert verdict["waits"] == ["2s", "5s"]


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("TRIO_WITH_PAIR＝ＦＡＬＳＥ", ("trio_with_pair", False)),
        ("caps=【１，２】", ("caps", [1, 2])),
        ("timeout_play=“Bot”", ("timeout_play", "Bot")),
        ("timeout_play = Bot", ("timeout_play", "Bot")),
    ],
)
def test_an_option_is_read_however_it_is_typed(text, option):
    assert read_option_text(text) == option


ROUND = 'game = "doudizhu"\nhands = ["3", "4", "5"]\n'


def test_rounds_keep_their_order_whatever_the_case_of_their_headers():
    headers = ["[[round]]", "[[Round]]", "\ufeff[[round]]"]
    text = "".join(f"{header}\n{ROUND}rate = {n}\n" for n, header in enumerate(headers, start=1))
    assert [r.setup.rate_gold for r in read_records(text.encode(), find_game)] == [1, 2, 3]


def test_an_expected_reason_is_read_in_any_case():
    text = f'[[round]]\n{ROUND}moves = ["1 pass"]\nexpect = {{ reason = "out_of_turn" }}'
    [record] = read_records(text.encode(), find_game)
    assert as_expected(referee(record), record.expect)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"[[rounds]]\n{ROUND}", "unknown key 'rounds': did you mean 'round'"),
        (f"format_verison = 1\n[[round]]\n{ROUND}", "did you mean 'format_version'"),
        (f"[round]\n{ROUND}", "each round must start with [[round]]"),
        (ROUND, "put [[round]] on a line above it"),
        (f"[[round]]\n{ROUND}[options]", "head its table [round.options]"),
        (f"[[round]]\n{ROUND}rate = 1\nRATE = 2", "line 5, column 9, at the end of 'RATE = 2'"),
        (f'[[round]]\n{ROUND}rate = 1\n"RATE" = 2', "the key 'rate' is given twice"),
        (f"[[round]]\r\n{ROUND}rate ＝ 1；\r\n", "line 4, column 9, at '；' of 'rate ＝ 1；'"),
        (f"[[round]]\n{ROUND}rate = 1万\n", "line 4, column 9, at '万'"),
        (f"[[round]]\n{ROUND}name = “老“王”茶馆”\n", "line 4, column 11, at '王'"),
        (f"[[round]]\n{ROUND}expect = {{ gold = ['1'] }}", "each of gold must be a whole number"),
        ("x = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(text, cause):
    with pytest.raises(Unreadable, match=re.escape(cause)):
        read_records(text.encode(), find_game)


@pytest.mark.parametrize("quotes", ['""', "''", "“”", "””", "‘’", "＂＂", '“"'])
def test_free_text_is_kept_as_typed(quotes):
    name = "【ＶＩＰ】\u3000斗地主，第１场。＃Ａ #b"
    assert read_toml(f"Name＝{quotes[0]}{name}{quotes[1]} ＃“".encode()) == {"name": name}


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("\"'\\\n#“”‘’＃，A\ufffd", max_size=8), max_size=4), st.booleans())
def test_valid_toml_keeps_its_text(texts, multiline):
    written = tomli_w.dumps({"texts": texts}, multiline_strings=multiline)
    assert read_toml(written.encode()) == {"texts": texts}
