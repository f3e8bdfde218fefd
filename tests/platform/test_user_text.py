import pytest

from teahouse.platform.input.user_text import checked_text, folded
from teahouse.rules.parsing.errors import Refusal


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
    + list("\u17b4\u180b\u2065\u2800\U000e0fff\U0001d159")
    + [f"a{control}b" for control in "\0\n\t\x1b\x7f\x9b\u2028\u202e\u2066\uffff"],
)
def test_blank_long_and_controlling_text_is_refused(text):
    with pytest.raises(Refusal) as refused:
        checked_text("text", text, 20)
    assert refused.value.parameters == {"field": "text"}


def test_the_keys_of_stored_login_names_do_not_change():
    assert folded("Ａ\u200b\ufe0fß") == "ass"
    assert folded("ᠠ\u180bᠨ") == "ᠠ\u180bᠨ"
