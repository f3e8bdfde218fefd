import json
import re

import pytest

from teahouse.cli.offline.words_check import run_words_check
from teahouse.platform.base.errors import StartupError
from teahouse.platform.input.word_files import read_word_file
from teahouse.platform.input.word_list import WordList

WORDS = ["瓜娃子", "代练", "buy gold", "darn"]


def each(line):
    return "".join(line.format(word=word, n=n) + "\n" for n, word in enumerate(WORDS, start=1))


SHAPES = [
    *(delimiter.join(WORDS) for delimiter in ["\n", "\r", ",", ", ", "，", "、", "\t", "|", "；"]),
    *map(each, ["{word},", '"{word}",', "'{word}'", " {word} \t", "{word} # why", "- {word}"]),
    *map(each, ["{n}. {word}", "{n},{word},rude", "{word}\trude", "{word}\t{n}", "{word} {n}"]),
    *map(each, ["{word}|1", "{word}=1", "{word}={{BANNED}}", "{word}=**", "{word}=nice"]),
    "# Rude\n\n// words\n瓜娃子 代练\nbuy gold\ndarn\n瓜娃子\n,,\n",
    "word\n" + each("{word}"),
    "text,category\n" + each('{word},"rude, kind {n}"'),
    "我们的词库\n序号\t备注\t敏感词\n" + each("{n}\t\t{word}"),
    "| word | why |\n|---|---|\n" + each("| {word} | cause {n} |"),
    json.dumps(WORDS),
    f"```json\n// Rude\n{json.dumps(WORDS)}\n```",
    json.dumps({"updated": "today", "words": WORDS}, ensure_ascii=False, indent=1),
    json.dumps({"rude": WORDS[:2], "spam": WORDS[2:]}),
    json.dumps([{"word": word, "tags": ["rude"]} for word in WORDS]),
    json.dumps(dict.fromkeys(WORDS, 2)),
]


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (path := tmp_path / "words.txt").write_bytes(text.encode(encoding))
        return path

    return saved


@pytest.mark.parametrize("text", SHAPES)
def test_a_list_is_read_in_any_published_shape(saved, text):
    assert read_word_file(saved(text)) == (WORDS, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_list_is_read_as_windows_saves_it(saved, encoding):
    assert WordList.read(saved("瓜娃子,\r\n代练,\r\n", encoding)).masked("代练瓜娃子") == "*****"


def test_a_phrase_is_not_cut_into_innocent_words(saved):
    others = "".join(f"word{number}\n" for number in range(30))
    words = WordList.read(saved(f"{others}考试,答案\n瓜 娃 子"))
    assert words.masked("考试答案，瓜娃子") == "****，***"
    assert words.masked("明天考试，吃瓜") == "明天考试，吃瓜"


@pytest.mark.parametrize("between", [" ", "/", " / ", "#"])
def test_short_and_latin_words_among_chinese_ones_are_entries_too(saved, between):
    words = ["瓜娃子", "代练", "屌", "sb"]
    assert read_word_file(saved(between.join(words))).words == words


@pytest.mark.parametrize("comment", ["#骂人", " #骂人", "＃骂人的 方言", "//rude"])
def test_a_comment_needs_no_spaces_after_chinese(saved, comment):
    assert read_word_file(saved(f"瓜娃子{comment}\n代练\nc#")).words == ["瓜娃子", "代练", "c#"]


def test_a_line_of_exceptions_starts_with_an_exclamation_mark(saved):
    listed = read_word_file(saved("badword\n操\n!操作、体操\n！操场"))
    assert listed == (["badword", "操"], ["操作", "体操", "操场"])


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("代练\n瓜.{0,3}子", "utf-8", "line 2: '瓜.{0,3}子' is a pattern"),
        ("代练\n(瓜|哈)娃子", "utf-8", "line 2: '(瓜|哈)娃子' is a pattern"),
        ("\n<word>代练</word>", "utf-8", "line 2: '<word>代练</word>' is markup"),
        ("words = ['darn']", "utf-8", "is markup or code"),
        ("INSERT INTO words VALUES ('代练');", "utf-8", "is markup or code"),
        ('[\n"代练"\n"darn"]', "utf-8", "line 3: not valid JSON"),
        ('[{"名": "代练"}]', "utf-8", "its word is not known"),
        ("[" * 100_000, "utf-8", "line 1"),
        ("55Oc5aiD5a2Q\n5Luj57uD", "utf-8", "line 1: '55Oc5aiD5a2Q' is in Base64"),
        ("darn heck blast drat", "utf-8", "may be one phrase or many words"),
        ("darn\n" + "瓜娃子" * 70, "utf-8", "is too long for one entry"),
        ("PK\3\4", "utf-8", "has a control character"),
        ("王八蛋\n賭博\n外掛\n代練", "big5", "line 1 is not UTF-8"),
        ("统一", "gbk", "is garbled"),
        ("色情" * 900_000, "utf-8", "larger than the limit of 5 MB"),
    ],
    ids=range(15),
)
def test_a_list_that_would_be_misread_is_refused_by_file_and_line(saved, text, encoding, cause):
    with pytest.raises(StartupError, match=rf"words\.txt: .*{re.escape(cause)}"):
        WordList.read(saved(text, encoding))


def test_the_check_says_what_was_read_and_tries_a_line(saved, capsys):
    assert run_words_check(saved("瓜娃子、炸弹、操\n!操作"), ["瓜 娃 子的操作"], False) == 0
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  Words (3): 瓜娃子, 炸弹, 操",
        "  Exceptions (1): 操作",
        "  Not masked, as exceptions or the games' own words (1): 炸弹",
        "  Single characters, which mask much innocent text (1): 操",
        "瓜 娃 子的操作 -> *****的操作",
    ]


@pytest.mark.parametrize(("text", "cause"), [("# none", "no words"), ("a\n\\d+", "line 2")])
def test_the_check_fails_on_an_empty_or_faulty_list(saved, capsys, text, cause):
    assert run_words_check(saved(text), [], True) == 1
    assert cause in json.loads(capsys.readouterr().out)["faults"][0]
