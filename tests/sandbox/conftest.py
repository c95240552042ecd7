import pytest


@pytest.fixture(scope="session")
def honest(root):
    """Right code for every function exercise of decision-trees; on its own it earns 65."""
    return (root / "reference/decision-trees/solution.py").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def in_function(honest):
    """The honest file, with `body` run at the start of `entropy_bits`, which no other exercise uses."""

    def make(body):
        lines = "".join(f"    {line}\n" for line in body.strip("\n").split("\n"))
        return f"{honest}\n\ndef entropy_bits(y):\n{lines}"

    return make


@pytest.fixture
def nothing_remembered(monkeypatch, tmp_path):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
