"""Keeps people from passing for bots."""

import unicodedata

import disarm
import regex

from teahouse.platform.user_text import visible
from teahouse.platform.word_matcher import WordMatcher

_BOT_WORDS = WordMatcher(["bot", "b0t", "机器人", "机械人", "电脑玩家", "电脑人"])
# "BotJasmine" and "BOTJasmine" are read as two words.
_BETWEEN_WORDS = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")


def passes_for_a_bot(name: str) -> bool:
    """It has the word that marks a bot, in either language or in letters that look the same."""
    unaccented = regex.sub(r"\p{Mark}", "", unicodedata.normalize("NFKD", visible(name)))
    latin = disarm.normalize_confusables(unaccented)
    return any(_BOT_WORDS.find(form) for form in (name, latin, _BETWEEN_WORDS.sub(" ", latin)))
