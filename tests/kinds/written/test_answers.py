import json
import subprocess
import sys
import time

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.key.store import pack
from grader.kinds.written.answers.read import read_answers

DATA = {
    "by-hand": "0.918",
    "split-3.5": {"left": "0.918", "right": "0.811", "the-gain": "0.128", "comparison": "lower"},
    "words": {"why": "It fits noise.", "limits": "max_depth, ccp_alpha"},
    "formulas": {"entropy": "-sum(p*log2(p))", "gain": "H(S) - sum(w*H)"},
}
CLEAN = yaml.safe_dump(DATA, sort_keys=False).replace("'", "")
JSON = json.dumps(DATA, indent=2)


@pytest.fixture(scope="module")
def texts(key):
    return lambda text: {
        name if exercise != "by-hand" else exercise: a.text
        for (exercise, name), a in read_answers(text, key).given.items()
    }


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, id=name)
        for name, text in {
            "tabs": CLEAN.replace("  ", "\t"),
            "no space": CLEAN.replace(": ", ":"),
            "space before": CLEAN.replace(":", " :"),
            "no indent": CLEAN.replace("  ", ""),
            "all indented": "  " + CLEAN.replace("\n", "\n  "),
            "ragged": CLEAN.replace("  right", "     right").replace("  comp", " comp").replace("  lim", "    lim"),
            "windows": "\ufeff" + CLEAN.replace("\n", " \r\n"),
            "old mac": CLEAN.replace("\n", "\r"),
            "hard spaces": CLEAN.replace(" ", "\u00a0"),
            "wide colons": CLEAN.replace(": ", "：").replace(":", "："),
            "other case": CLEAN.replace("split-3.5", "Split_3_5").replace("the-gain", "THE GAIN"),
            "no colon on a heading": CLEAN.replace("split-3.5:", "split-3.5").replace("formulas:", "formulas"),
            "equals signs": CLEAN.replace(": ", " = "),
            "bullets": CLEAN.replace("  ", "  - "),
            "comments": "# Ada\n---\n" + CLEAN.replace("\n", "  # done: yes\n\n# next\n") + "...\n",
            "fenced": f"```yaml\n{CLEAN}```\n",
            "smart quotes": CLEAN.replace("0.811", "“0.811”").replace("It fits noise.", "‘It fits noise.’"),
            "open quote": CLEAN.replace("0.811", '"0.811'),
            "named single part": CLEAN.replace("by-hand: ", "by-hand:\n  entropy: "),
            "next line": CLEAN.replace(": ", ":\n      "),
            "dotted": CLEAN.replace("formulas:\n", "")
            .replace("  entropy", "formulas.entropy")
            .replace("  gain", "formulas.gain"),
            "json": JSON,
            "json on one line": json.dumps(DATA),
            "json with tabs": JSON.replace("  ", "\t"),
            "json with a comma missing": JSON.replace('"0.811",', '"0.811"'),
            "flow maps": yaml.safe_dump(DATA, default_flow_style=None, width=40),
            "flow map, no spaces": CLEAN.split("split")[0]
            + "split-3.5: {left:0.918, right:0.811, the-gain:0.128, comparison:lower}\nwords"
            + CLEAN.split("words")[1],
            "anchors": CLEAN.replace("by-hand: ", "by-hand: &h ").replace("left: 0.918", "left: *h"),
            "tags": CLEAN.replace("left: ", "left: !!float "),
            "canonical": yaml.safe_dump(DATA, canonical=True),
        }.items()
    ],
)
def test_a_file_reads_the_same_however_it_is_laid_out(key, texts, text):
    assert texts(text) == texts(CLEAN)
    assert len(texts(text)) == 9
    assert read_answers(text, key).notes == []


@pytest.mark.parametrize(
    "value",
    [
        "|\n    One: two # three\n\n      limits: four\n    # five",
        "|-  # note\n    limits: a\n    words: b",
        ">\n    One\n    two.\n\n    Three.",
        ">\n    One\n      two\n    three",
        "One\n    two\n\n    three",
        "\n    One\n    two",
        "One\n    - two\n    - three",
        "'It''s # not: a comment'  # this is",
        '"A \\"quote\\", a\\nbreak and \\u00e9"',
        '"Open\n    limits: inside\n    closed"',
        'It\'s C#, "quoted" and 50% # comment',
        "no",
        "1.10",
    ],
)
def test_valid_yaml_reads_as_yaml_would(texts, value):
    text = f"words:\n  why: {value}\n  limits: x\n"
    assert texts(text) == {name: v.strip() for name, v in yaml.load(text, yaml.BaseLoader)["words"].items()}


@given(
    st.text(st.sampled_from([*"ab1 \n:#-'\"|>[]{},&*!?%@\\é"]), max_size=60).map(lambda text: f"w{text}w"),
    st.booleans(),
    st.sampled_from([None, "'", '"', "|", ">"]),
    st.sampled_from([False, None, True]),
    st.integers(10, 60),
)
def test_whatever_yaml_writes_is_read_back(texts, why, bare, style, flow, width):
    why = why[1:] + " 7" if bare else why
    data = {"words": {"why": why, "limits": "x"}, "by-hand": "1"}
    text = yaml.safe_dump(data, default_style=style, default_flow_style=flow, width=width, sort_keys=False)
    assert texts(text) == {"why": why.strip(), "limits": "x", "by-hand": "1"}, text


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("One reason: it fits noise: all of it", "One reason: it fits noise: all of it"),
        ("It fits\nthe noise, which is bad", "It fits the noise, which is bad"),
        ("It fits.\n  For example: a leaf for each row", "It fits. For example: a leaf for each row"),
        ("\nIn short: it fits the noise", "In short: it fits the noise"),
        ("|\nIt fits the noise", "It fits the noise"),
        ('"Noise" is what it fits', '"Noise" is what it fits'),
        ("'It's noise'", "It's noise"),
        ("[1] says: noise", "[1] says: noise"),
        ("*noise* & more", "*noise* & more"),
        ("It has no\n    limits on depth", "It has no limits on depth"),
        ("It has no\n  limits on depth at all", "It has no limits on depth at all"),
    ],
)
def test_prose_that_yaml_would_refuse_is_kept_whole(texts, typed, read):
    assert texts(f"words:\n  why: {typed}\n  limits: x\n") == {"why": read, "limits": "x"}


@given(
    st.text(st.characters(exclude_characters="\r\n"), max_size=20) | st.text("'\"[]{}|>&*!:-#? a", max_size=8),
    st.integers(0, 8),
)
def test_one_bad_line_costs_at_most_its_own_answer(texts, junk, which):
    lines = CLEAN.split("\n")
    at = [at for at, line in enumerate(lines) if ": " in line][which]
    name = lines[at].split(":")[0]
    others = {other: text for other, text in texts(CLEAN).items() if other != name.strip()}
    lines[at] = f"{name}: {junk}"
    assert others.items() <= texts("\n".join(lines)).items()


@given(
    st.text() | st.lists(st.sampled_from([*":\n {}[]-&*|'\",?#", "\n  ", "words", "why", "by-hand", "<<"])).map("".join)
)
def test_any_file_is_marked_and_can_be_written_out(key, mark, text):
    for result in mark(key, text).values():
        assert result.score == 0
        assert all(part.answer.encode() is not None for part in result.parts)


@pytest.mark.parametrize("line", ["oops", "}{", "note: see below", "  note: see below", '"', "- x"])
def test_a_stray_line_between_answers_costs_nothing(texts, line):
    assert texts(CLEAN.replace("  right", f"{line}\n  right")) == texts(CLEAN)


def test_unknown_and_repeated_keys_get_a_note_with_their_line(key):
    answers = read_answers("name: Ada\nsplit-3.5:\n  left: 1\n  middle: 2\n  left: 3\n  left:\nby-hand: 4\n", key)
    assert {place[1]: answer.text for place, answer in answers.given.items()} == {"left": "3", "entropy": "4"}
    first, second, third = answers.notes
    assert "line 1: `name` is not a written exercise" in first
    assert "line 4: `middle` is not a part of `split-3.5`" in second
    assert "line 5: `left` of `split-3.5` is also answered on line 3" in third


def test_a_misspelt_key_counts_but_one_with_another_number_does_not(key, texts):
    text = CLEAN.replace("formulas", "formulae").replace("comparison", "comparision")
    assert texts(text) == texts(CLEAN)
    assert len(read_answers(text, key).notes) == 2
    assert texts("split-3.5:\n  left: 1\nsplit-4.5:\n  left: 2\n  right: 3\n") == {"left": "1"}


def test_one_answer_for_several_parts_gets_a_note(key):
    answers = read_answers("split-3.5: 0.128\n", key)
    assert not answers.given
    assert "has several parts" in answers.notes[0]


def test_text_cut_short_by_a_hash_gets_a_note(key):
    assert "`#1`" in read_answers("words:\n  why: The #1 cause is noise\n", key).notes[0]


@pytest.mark.parametrize("blank", ["", "# a number", "null", "~", '""', "[]", "?", "???", "TODO", "...", "___", "|"])
def test_a_blank_is_no_answer(texts, blank):
    assert texts(f"by-hand: {blank}\nwords:\n  why: {blank}\n  limits: {blank}\n") == {}


def test_the_starters_own_words_are_no_answer(key):
    starter = "by-hand: 0\nwords:\n  why: Explain in two sentences.\n"
    given = read_answers(starter, replace(key, starter={"answers.yaml": starter})).given
    assert list(given) == [("by-hand", "entropy")]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "rest",
    [
        BOMB + "words:\n  limits: *a40\n",
        "words:\n  limits: &a [*a, *a]\n",
        "words: &a {<<: *a, limits: *a}\n",
        "words:\n  limits: " + "[" * 100_000,
        "words:\n  limits: " + "[" * 190 + "]" * 190,
        "words:\n  limits: " + "a, " * 300_000,
        "words:\n  limits: &a\n    " + "- " * 20_000,
        "words:\n  limits: '" + "' " * 300_000,
        "words: {" + " " * 500_000 + "x",
        "words:\n" + "  limits: [a]\n" * 100_000,
        "words:\n" + ("  limits: [" + "a," * 9000 + "]\n") * 100,
        "k: v\n" * 500_000,
    ],
    ids=range(12),
)
def test_a_bomb_is_refused_at_once_and_costs_only_its_own_answer(key, mark, rest):
    start = time.process_time()
    results = mark(key, "by-hand: 0.918\n" + rest)
    assert time.process_time() - start < 1
    assert (results["by-hand"].status, results["words"].score) == ("passed", 0)
    assert len(results["words"].parts[1].answer) < 25_000


def test_an_ordinary_file_is_marked_without_importing_yaml_or_numpy(key, tmp_path):
    (tmp_path / "key").write_bytes(pack(key))
    text = CLEAN.replace("It fits", "|\n    It fits").replace("0.811", '"0.811"')
    text = text.replace("max_depth, ccp_alpha", "[max_depth, ccp_alpha]")
    code = f"""
import pathlib, sys
from grader.kinds.written.judge import judge_written
from grader.assignments import unpack
from grader.kinds.written.answers.read import read_answers
key = unpack(pathlib.Path("key").read_bytes())
answers = read_answers({text!r}, key)
print(sum(each.score for each in judge_written(key.exercises, answers, key.hints, False).values()))
print({{"yaml", "numpy"}} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.stdout.split() == ["22", "set()"], done.stderr
