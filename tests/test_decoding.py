"""Files as editors and spreadsheets save them."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.decoding import Decoded, decode, decode_source


@pytest.mark.parametrize(
    ("encoding", "answer"),
    [
        ("cp1252", "68×5/9"),
        ("cp1252", "–0.5"),
        ("cp1251", "Дерево запоминает шум"),
        ("cp1250", "Drzewo zapamiętuje szum"),
        ("gbk", "树记住了噪声"),
        ("shift_jis", "木がノイズを覚える"),
        ("mac_roman", "très bien"),
        ("utf-16-le", "très bien"),
    ],
)
def test_an_unmarked_encoding_is_read_and_known_to_be_a_guess(encoding, answer):
    text = "# Write each answer after the colon.\r\n" * 9 + f"why: {answer}\r\n"
    saved = decode(text.encode(encoding))
    assert saved.text == text
    assert saved.guess


@pytest.mark.parametrize(
    "text", ["Núñez", "Núñez, José", "Hélène", "Ibáñez", "Inês", "Þór", "Åsa Müller, Ordóñez", "68×5/9", "£5"]
)
def test_a_few_western_accents_are_read_as_western(text):
    assert decode(text.encode("cp1252")) == Decoded(text, "Windows-1252")


@pytest.mark.parametrize("read", [decode, decode_source])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_no_guess(read, encoding):
    assert read("x = '王 ×'\r\n".encode(encoding)) == Decoded("x = '王 ×'\r\n")


@pytest.mark.parametrize(("encoding", "word"), [("cp1252", "1 °C"), ("koi8-r", "да"), ("gbk", "×")])
def test_source_is_read_by_its_coding_line(encoding, word):
    text = f"# -*- coding: {encoding} -*-\nx = '{word}'\n"
    assert decode_source(text.encode(encoding)) == Decoded(text)


@pytest.mark.parametrize("coding", ["utf-8", "ascii", "nonsense", "hex", "punycode", "unicode_escape"])
def test_source_with_a_coding_line_that_does_not_fit_is_still_read(coding):
    text = f"# coding: {coding}\nx = '20 °C \\ud800'\n"
    saved = decode_source(text.encode("cp1252"))
    assert saved.text == text
    assert saved.guess


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe"]), st.binary())
def test_any_bytes_give_text_that_can_be_saved(mark, data):
    for saved in (decode(mark + data), decode_source(mark + data)):
        assert saved.text.encode().decode() == saved.text


def test_utf8_loads_no_detector():
    script = "import sys, grader.decoding as d; d.decode(b'\\xc3\\x97'); sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
