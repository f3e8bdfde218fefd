import io
import os
from pathlib import Path

import pytest

from teahouse.platform.base.files import MEGABYTE, read_file, read_lines
from teahouse.rules.parsing.encoding import decode
from teahouse.rules.parsing.errors import Unreadable


def lines_of(data, longest=10):
    return list(read_lines(io.BufferedReader(io.BytesIO(data)), longest))


def test_a_file_is_read_up_to_its_limit(tmp_path):
    (path := tmp_path / "file").touch()
    os.truncate(path, MEGABYTE)
    assert len(read_file(path, 1)) == MEGABYTE
    os.truncate(path, MEGABYTE + 1)
    with pytest.raises(Unreadable, match="larger than the limit of 1 MB"):
        read_file(path, 1)


def test_an_endless_device_is_refused():
    with pytest.raises(Unreadable, match="larger than the limit of 1 MB"):
        read_file(Path("/dev/zero"), 1)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"]
)
def test_lines_are_read_in_any_encoding_and_with_any_ends(encoding):
    assert lines_of("3\r\n大王\r4\n5".encode(encoding)) == ["3\n", "大王\n", "4\n", "5"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "条",
        "大王",
        "代练",
        "瓜娃子\n",
        "123万 55筒",
        'name_zh = "斗地主"',
        "3 " * 200_000 + "春天",
    ],
    ids=range(8),
)
def test_a_short_text_is_read_in_any_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text", ["straße", "да", "~{a~}", "a+AGE-b", "\x1b$B", "# coding: gbk\n茶"]
)
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


def test_a_line_in_none_of_the_encodings_is_named():
    with pytest.raises(Unreadable, match="line 3 is not UTF-8"):
        decode("darn\rheck\r\ncafé\n".encode("cp1252"))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("鬥地主", "big5"), ("血戰到底", "big5"), ("Große Runde", "cp1252"), ("Débutants", "cp1252")],
)
def test_another_code_page_is_never_taken_for_gbk(name, encoding):
    with pytest.raises(Unreadable, match="line 2 is not UTF-8, nor clearly GBK"):
        decode(f'[[room]]\nname = "{name}"\n'.encode(encoding))


def test_a_line_is_read_up_to_its_limit():
    with pytest.raises(Unreadable, match="line 2 is longer than the limit of 3 characters"):
        lines_of(b"333\n4444\n", longest=3)
