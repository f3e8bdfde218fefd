"""Text that one person writes and others are shown."""

import re
import unicodedata

import regex

from teahouse.platform.base.errors import invalid_field

MAX_MARKS_IN_A_ROW = 8
# Controls, line breaks, whatever overrides the direction of writing, and non-characters.
_FORBIDDEN = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufff9-\ufffb\ufffe\uffff]"
)
# The two named characters draw nothing, though Unicode classes them as symbols.
_INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Format}"
    r"\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}]"
)
_NOT_IN_KEYS = re.compile(
    r"[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)


def checked_text(field: str, text: str, max_characters: int) -> str:
    """One line in any script, as it is to be stored: in NFC, with no space at either end."""
    # Such a text is not even normalised, which would take time.
    too_long = len(text) > 4 * max_characters
    if too_long or len(text := unicodedata.normalize("NFC", text).strip()) > max_characters:
        raise invalid_field(field, f"be at most {max_characters} characters long")
    if found := _FORBIDDEN.search(text):
        raise invalid_field(field, f"not contain the control character U+{ord(found[0]):04X}")
    kinds = "".join(unicodedata.category(character)[0] for character in text)
    if "M" * (MAX_MARKS_IN_A_ROW + 1) in kinds:
        raise invalid_field(field, f"not pile more than {MAX_MARKS_IN_A_ROW} marks on a letter")
    if not visible(text).strip():
        raise invalid_field(field, "not be blank")
    return text


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def folded(text: str) -> str:
    """A name's key, without case or full-width forms.

    Login names are stored by their keys, so a change here would lock players out.
    """
    kept = _NOT_IN_KEYS.sub("", text)
    shown = "".join(each for each in kept if unicodedata.category(each) != "Cf")
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", shown).casefold())
