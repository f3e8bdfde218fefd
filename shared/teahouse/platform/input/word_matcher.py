"""Finds words in text, however they are disguised."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from opencc import OpenCC

from teahouse.platform.input.user_text import visible

# A mark spells something in its own script, but not on a Chinese or a Latin letter.
_LETTER = regex.compile(r"[\p{Letter}\p{Number}]|\p{Mark}(?<![\p{Han}\p{Latin}]\p{Mark}+)")
# Strokes, dots and keycaps that can be put on any letter.
_ORNAMENTS = regex.compile(r"\p{Script=Inherited}")
# Chinese, Japanese, Thai and their neighbours put nothing between words.
_SPACED = regex.compile(
    r"(?V1)[\p{Letter}--\p{East_Asian_Width=Wide}--\p{Line_Break=Complex_Context}]"
)
_CHINESE_WORD = regex.compile(r"\p{Han}{2}")
_CLAUSE_END = regex.compile(r"[,;:!?。、]|\.[. ]")
_WORD_BREAK = regex.compile(r"\s|^['’]$")
_WILDCARDS = regex.compile(r"(\*(?!\*))?\s*(.*?)\s*((?<!\*)\*)?", regex.DOTALL)


class _Spelling(NamedTuple):
    """A text as its letters and digits, and the gaps before, between and after them."""

    letters: str
    gaps: tuple[str, ...]


class _Entry(NamedTuple):
    gaps: tuple[str, ...]
    open_before: bool
    open_after: bool


class WordMatcher:
    """Finds a list's entries in a text.

    In a script that has spaces, an entry matches whole words, unless that end of it has a *.
    """

    def __init__(self, entries: Iterable[str], *, broken_up: bool = True) -> None:
        """`broken_up` also finds a word with spaces, punctuation or symbols put into it."""
        self._broken_up = broken_up
        self._by_letters: dict[str, list[_Entry]] = {}
        self._symbols: set[str] = set()
        for entry in entries:
            self._add(entry)
        self._lengths = sorted({len(letters) for letters in self._by_letters})

    def _add(self, entry: str) -> None:
        parts = _WILDCARDS.fullmatch(_plain(unicodedata.normalize("NFC", entry))[0].strip())
        assert parts
        before, word, after = parts.groups()
        (letters, gaps), _ = _spell(word)
        if _CHINESE_WORD.search(letters):
            # Symbols are not part of a Chinese word's spelling.
            gaps = ("", *(gap and " " for gap in gaps[1:-1]), "")
        if letters:
            found = _Entry(gaps, bool(before), bool(after))
            self._by_letters.setdefault(letters, []).append(found)
        elif word.strip("* "):
            self._symbols.add(word)

    def find(self, text: str) -> list[range]:
        """Where in the text each match lies."""
        if not (self._lengths or self._symbols):
            return []
        plain, origins = _plain(text)
        spans = [*self._find_words(plain), *self._find_symbols(plain)]
        return [range(origins[start], origins[stop - 1] + 1) for start, stop in spans]

    def _find_symbols(self, plain: str) -> Iterator[tuple[int, int]]:
        for symbols in self._symbols:
            start = -1
            while (start := plain.find(symbols, start + 1)) >= 0:
                yield start, start + len(symbols)

    def _find_words(self, plain: str) -> Iterator[tuple[int, int]]:
        text, places = _spell(plain)
        for start in range(len(places)):
            for stop in (start + length for length in self._lengths):
                if stop > len(places):
                    break
                for entry in self._by_letters.get(text.letters[start:stop], ()):
                    if self._fits(entry, text, start, stop):
                        first, last = places[start], places[stop - 1]
                        yield first - len(entry.gaps[0]), last + 1 + len(entry.gaps[-1])

    def _fits(self, entry: _Entry, text: _Spelling, start: int, stop: int) -> bool:
        before, *within, after = entry.gaps
        inner = list(zip(range(start + 1, stop), within, strict=True))
        # An entry's own symbols must be there, or "a$$" would match every "a".
        if not (
            text.gaps[start].endswith(before)
            and text.gaps[stop].startswith(after)
            and all(gap.strip() in text.gaps[index] for index, gap in inner)
        ):
            return False
        if not (entry.open_before or before) and _in_mid_word(text, start):
            return False
        if not (entry.open_after or after) and _in_mid_word(text, stop):
            return False
        breaks = [index for index, gap in inner if text.gaps[index] and not gap]
        return not breaks or (self._broken_up and not _is_chance(text, start, stop, breaks))


def _in_mid_word(text: _Spelling, index: int) -> bool:
    return not text.gaps[index] and _are_spaced(text, index)


def _are_spaced(text: _Spelling, index: int) -> bool:
    """Whether the characters on both sides of that gap are Latin letters, say, or are digits."""
    if not 0 < index < len(text.letters):
        return False
    pair = text.letters[index - 1 : index + 1]
    return pair.isdecimal() or all(map(_SPACED.match, pair))


def _is_chance(text: _Spelling, start: int, stop: int, breaks: list[int]) -> bool:
    """Whether the pieces are likelier to be innocent neighbours than one word broken up."""
    if text.letters[start:stop].isdecimal():
        return stop - start < 5  # "6 4" is two cards, and a longer one a telephone number
    if any(_are_spaced(text, at) and _WORD_BREAK.search(text.gaps[at]) for at in breaks):
        # "pen is" and "he'll" are innocent, and "p e n is" is not.
        sizes = [end - at for at, end in zip([start, *breaks], [*breaks, stop], strict=True)]
        return len(sizes) < 3 or sizes.count(1) < 2
    if stop - start == 2 and _CLAUSE_END.search(text.gaps[start + 1]):
        # The end of one clause and the start of the next often make a word: 时代，练习.
        return not (_is_edge(text, start) or _is_edge(text, stop))
    return False


def _is_edge(text: _Spelling, index: int) -> bool:
    return index in (0, len(text.letters)) or bool(text.gaps[index])


def _spell(plain: str) -> tuple[_Spelling, list[int]]:
    """Returns the text's spelling, and the index of each of its letters."""
    places = [letter.start() for letter in _LETTER.finditer(plain)]
    letters = "".join(plain[place] for place in places)
    return _Spelling(letters, tuple(_LETTER.split(plain))), places


def _plain(text: str) -> tuple[str, list[int]]:
    """The text as it is compared, and the index that each character of that came from."""
    forms = [_plain_form(character) for character in text]
    return "".join(forms), [index for index, form in enumerate(forms) for _ in form]


@lru_cache(maxsize=20_000)
def _plain_form(character: str) -> str:
    """Without case, width, ornament or traditional form, and empty if it is invisible."""
    form = unicodedata.normalize("NFKC", visible(character))
    form = _ORNAMENTS.sub("", unicodedata.normalize("NFKC", form.casefold()))
    return str(_simplifier().convert(form)) if regex.match(r"\p{Han}", form) else form


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
