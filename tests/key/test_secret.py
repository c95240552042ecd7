"""Hidden cases follow from nothing public, and are the same each time."""

import re
import shutil
import zlib

import pytest

from grader.assignments import build_key, bundled, load_assignment, load_key, public
from grader.key.secret import PUBLIC_SEEDS
from grader.key.store import pack

FILES = {
    "same.yaml": "{id: same, title: Same, kind: function, prompt: x, call: same(x), inputs: {x: plain}, "
    "groups: [{name: any, points: 1, generate: {with: number}}]}",
    "solution.py": "def same(x):\n    return x\n",
    "support.py": "def number(rng):\n    return {'x': int(rng.integers(10**9))}\n",
}


@pytest.fixture
def assignment(write, tmp_path):
    settings = "id: same\ntitle: Same\nreference: solution.py\nsupport: support.py\n"
    return lambda seed="": write(tmp_path / "same", FILES | {"assignment.yaml": settings + seed})


def hidden(key):
    return {case.inputs["x"] for case in key.exercises[0].cases if case.hidden}


def test_every_seed_that_is_published_counts_as_public(root):
    texts = [*(folder / "assignment.yaml" for folder in bundled().values()), *root.glob("docs/*.md")]
    seeds = {int(seed) for path in texts for seed in re.findall(r"(?m)^seed: (\d+)", path.read_text(encoding="utf-8"))}
    assert seeds | {0} == PUBLIC_SEEDS


@pytest.mark.parametrize("seed", ["", "seed: 480213"])
def test_a_public_seed_tells_nothing_of_the_hidden_cases(assignment, monkeypatch, seed):
    folder = assignment(seed)
    mine = load_key(str(folder))
    monkeypatch.setenv("GRADER_SECRET", "a student's")
    theirs = load_key(str(folder))
    assert not hidden(mine) & (hidden(theirs) | hidden(build_key(load_assignment(folder))))
    assert public(mine) == public(theirs)
    assert mine.secret.encode() not in zlib.decompress(pack(public(mine)))


def test_a_private_seed_alone_picks_the_cases(assignment):
    key = load_key(str(assignment("seed: 918273645")), "an output folder's")
    assert (min(hidden(key)), key.secret) == (81610955, "")  # as in 0.1.0


@pytest.mark.needs_linux
def test_the_users_secret_is_private_and_outlives_the_cache(assignment, monkeypatch, tmp_path):
    def cases(user):
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / user))
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        return hidden(load_key(str(assignment())))

    monkeypatch.setenv("GRADER_SECRET", "")  # as CI gives a secret that was never set
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    assert cases("ada") == cases("ada") != cases("bob")
    assert (tmp_path / "ada/exercise-grader/secret").stat().st_mode & 0o077 == 0
    (tmp_path / "no-home").touch()
    assert cases("no-home") == hidden(load_key(str(assignment())))
