import io
import sys

import pytest

from grader.console import fit_output
from grader.report.wording import SIGNS


def printed(monkeypatch, text, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding, write_through=True))
    fit_output()
    sys.stdout.write(text)
    return sys.stdout.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437", "cp932"])
def test_every_sign_stays_readable_and_distinct(monkeypatch, encoding):
    signs = printed(monkeypatch, " ".join(set(SIGNS.values())), encoding).split()
    assert len(set(signs)) == len(set(SIGNS.values()))
    assert "\\" not in "".join(signs)


@pytest.mark.parametrize(("encoding", "shown"), [("utf-8", "✓ Zoë 李"), ("cp1252", "+ Zoë \\u674e")])
def test_only_what_the_encoding_lacks_is_replaced(monkeypatch, encoding, shown):
    assert printed(monkeypatch, "✓ Zoë 李", encoding) == shown
