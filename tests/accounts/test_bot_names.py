import pytest

from teahouse.matchmaking.account_fields import checked_nickname
from teahouse.platform.word_list import WordList
from teahouse.rules.errors import Refusal


@pytest.mark.parametrize(
    "name",
    [
        *("Bot Jasmine", "bot_emei", "BotJasmine", "BOTJasmine", "Bot7", "Lotus (bot)", "Bot茉莉"),
        *("Ｂｏｔ Emei", "Вот Emei", "Βοτ Emei", "ʙᴏᴛ Emei", "B0t Emei", "Bót Emei", "𝐁𝐨𝐭 Emei"),
        *("B\u17b4ot Emei", "Bot\u3164Emei", "B.o.t Emei", "B o t Emei"),
        *("机器人茉莉", "茉莉（機器人）", "机 器 人", "电脑玩家2"),
    ],
)
def test_a_person_cannot_take_a_bots_name(name):
    with pytest.raises(Refusal, match="bot's") as refused:
        checked_nickname(WordList(), name)
    assert refused.value.reason_name == "WORD_NOT_ALLOWED"


@pytest.mark.parametrize("name", ["Jasmine", "Botao", "Bo Tao", "BoTao", "Abbot", "修电脑的老王"])
def test_a_name_that_only_shares_letters_with_one_is_allowed(name):
    assert checked_nickname(WordList(), name) == name
