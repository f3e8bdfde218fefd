import re
import tomllib
from importlib.resources import files

import pytest

from teahouse.cli.base.catalog import families, shipped_rooms
from teahouse.platform.input.word_list import WordList
from teahouse.rules.parsing.errors import Refusal

ENGLISH = ["Ass", "*darn*", "buy  gold", "straße", "hell", "penis", "jj", "a$$", "f***", "64"]
WORDS = WordList([*ENGLISH, "瓜娃子", "代练", "賭博", "【外挂】", "🖕", "*"], ["西瓜娃子"])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("you ASS!", "you ***!"),
        ("你是\uff21\uff53\uff53吗", "你是***吗"),
        ("你个瓜娃子哦", "你个***哦"),
        ("你个瓜，娃子哦", "你个****哦"),
        ("goshdarnit", "gosh****it"),
        ("ß STRASSE ok", "ß ******* ok"),
        ("you a$$!", "you ***!"),
        ("找代.练加我", "找***加我"),
        ("西瓜娃子和瓜娃子", "西瓜娃子和***"),
        ("好🖕", "好*"),
    ],
)
def test_only_the_listed_word_is_masked(text, shown):
    assert WORDS.masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [f"瓜{gap}娃{gap}子" for gap in [*" .，*_😀\u200b\u17b4\u180b\u2065\u3164\u2800\u0336", " - "]]
    + ["瓜\u0e31娃\u0e31子", "代\u05bf练", "he\u0e31ll"]
    + ["代練", "代，练", "赌博", "外挂", "Buy \u3000gold", "buy-gold", "buygold", "f***"]
    + ["a\u200bss", "a\u17b4ss", "a s s", "a.s.s", "he-ll", "p e n is", "a\u0336s\u0336s", "ⓐⓢⓢ"],
)
def test_a_word_is_found_through_its_disguise(text):
    assert WORDS.masked(text) == "*" * len(text)


@pytest.mark.parametrize(
    "text",
    [
        *("pass the assets", "he'll play", "the pen is mine", "as sure", "a fine day", "f"),
        *("这个时代，练习很重要", "瓜分了娃子", "I had J J", "play 6 4", "won 1640 gold"),
    ],
)
def test_innocent_text_is_left_alone(text):
    assert WORDS.masked(text) == text


def test_a_name_with_a_listed_word_is_refused():
    WORDS.check("nickname", "Cassie")
    with pytest.raises(Refusal) as refused:
        WORDS.check("nickname", "ass99")
    assert refused.value.reason_name == "WORD_NOT_ALLOWED"


def test_the_games_words_are_exempt_but_not_what_is_made_of_them():
    words = WordList(["炸弹", "制作炸弹", "摸", "bomb"])
    assert words.masked("炸弹！炸彈！自摸, Bomb") == "炸弹！炸彈！自摸, Bomb"
    assert words.masked("制作炸弹，摸") == "****，*"


def test_every_games_name_and_kind_of_hand_is_exempt():
    terms = set()
    for family in families():
        rooms = tomllib.loads(shipped_rooms(family.name).read_text("utf-8"))["room"]
        terms |= {term for room in rooms for term in re.findall("[一-鿿]{2,}", room["name_zh"])}
        section = files("teahouse.terminal.texts") / f"{family.name}.toml"
        texts = tomllib.loads(section.read_text("utf-8"))
        terms |= {both[1] for key, both in texts.items() if re.search("_KIND_|PATTERN_", key)}
    assert {"炸弹", "自摸"} & terms
    words = WordList(sorted(terms))
    assert [term for term in terms if words.masked(term) != term] == []
