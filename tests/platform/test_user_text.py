import pytest

from teahouse.platform.errors import StartupError
from teahouse.platform.user_text import checked_text
from teahouse.platform.word_list import WordList
from teahouse.rules.errors import Refusal

WORDS = WordList(["# rude", "", "Ass", "瓜娃子", "*darn*", "buy  gold", "straße", "*"])


@pytest.mark.parametrize(
    "text",
    ["幺妹儿", "བཀྲ་ཤིས", "ꆈꌠ", "می\u200cخواهم", "👩\u200d👩\u200d👧", "'; DROP --", "[b]%s{0}"],
)
def test_text_in_any_script_is_kept_as_it_is(text):
    assert checked_text("text", text, 10) == text


def test_text_is_composed_and_trimmed_before_it_is_measured():
    assert checked_text("text", "\u3000e\u0301e\u0301 ", 2) == "éé"


@pytest.mark.parametrize(
    "text",
    ["", " ", "\u200b", "\u3164", "x" * 21, "a" + "\u0336" * 9]
    + [f"a{control}b" for control in "\0\n\t\x1b\x7f\x9b\u2028\u202e\u2066\uffff"],
)
def test_blank_long_and_controlling_text_is_refused(text):
    with pytest.raises(Refusal) as refused:
        checked_text("text", text, 20)
    assert refused.value.parameters == {"field": "text"}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("you ASS!", "you ***!"),
        ("你是\uff21\uff53\uff53吗", "你是***吗"),
        ("a\u200bss", "****"),
        ("pass the assets", "pass the assets"),
        ("你个瓜娃子哦", "你个***哦"),
        ("goshdarnit", "gosh****it"),
        ("Buy \u3000gold", "*********"),
        ("ß STRASSE ok", "ß ******* ok"),
        ("# rude", "# rude"),
    ],
)
def test_listed_words_are_masked_in_any_case_or_width(text, shown):
    assert WORDS.masked(text) == shown


def test_a_name_with_a_listed_word_is_refused():
    WORDS.check("nickname", "Cassie")
    with pytest.raises(Refusal) as refused:
        WORDS.check("nickname", "ass99")
    assert refused.value.reason_name == "WORD_NOT_ALLOWED"


def test_a_word_list_is_utf_8_with_or_without_a_byte_order_mark(tmp_path):
    file = tmp_path / "words.txt"
    file.write_bytes("瓜娃子\r\n".encode("utf-8-sig"))
    assert WordList.read(file).masked("瓜娃子") == "***"
    file.write_bytes("瓜娃子".encode("gbk"))
    with pytest.raises(StartupError, match="UTF-8"):
        WordList.read(file)
