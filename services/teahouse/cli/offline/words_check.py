"""`teahouse words check`."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from teahouse.cli.base.figures import inert
from teahouse.platform.input.word_files import WordFile, read_word_file
from teahouse.platform.input.word_list import WordList
from teahouse.platform.input.word_matcher import WordMatcher
from teahouse.rules.parsing.errors import Unreadable

_MAX_SHOWN = 10


def run_words_check(path: Path, texts: Sequence[str], as_json: bool) -> int:
    try:
        listed = read_word_file(path)
        faults = [] if listed.words else ["it has no words, so nothing would be masked"]
    except Unreadable as error:
        listed, faults = WordFile([], []), [str(error)]
    words = WordList(listed.words, listed.exceptions)
    composed = [unicodedata.normalize("NFC", word) for word in listed.words]
    unmasked = [word for word in composed if words.masked(word) == word]
    report = {
        "ok": not faults,
        "faults": faults,
        "words": listed.words,
        "exceptions": listed.exceptions,
        "exempt": [word for word in unmasked if WordMatcher([word]).find(word)],
        "single_characters": [word for word in composed if len(word) == 1],
        "masked": [words.masked(unicodedata.normalize("NFC", text)) for text in texts],
    }
    for line in [json.dumps(report)] if as_json else map(inert, _lines(path, texts, report)):
        print(line)
    return 1 if faults else 0


def _lines(path: Path, texts: Sequence[str], report: Mapping[str, Any]) -> list[str]:
    if report["faults"]:
        return [f"{path}: {fault}" for fault in report["faults"]]
    headings = {
        "words": "Words",
        "exceptions": "Exceptions",
        "exempt": "Not masked, as exceptions or the games' own words",
        "single_characters": "Single characters, which mask much innocent text",
    }
    return [
        f"{path}: ok",
        *(f"  {said} {_sample(report[key])}" for key, said in headings.items() if report[key]),
        *(f"{text} -> {masked}" for text, masked in zip(texts, report["masked"], strict=True)),
    ]


def _sample(words: Sequence[str]) -> str:
    more = ", …" if len(words) > _MAX_SHOWN else ""
    return f"({len(words):,}): {', '.join(words[:_MAX_SHOWN])}{more}"
