"""Whatever bytes a child writes, the grader gets checked replies or a clean stop."""

import sys
from contextlib import suppress
from io import FileIO
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignments import load_key
from grader.harness.whole import whole_result
from grader.kinds.function.judge import judge_function
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.report.html import render_report
from grader.sandbox.child.calls import Capture, run_case
from grader.sandbox.watch import Child, Stopped, read_replies
from grader.sandbox.wire import Calls, Cell, Definition, Failure, Loaded, Outcome, Place, Routine, Setup
from grader.submission.model import Submission
from grader.values.convert import to_value
from grader.values.model import Record
from grader.values.parts import may_be_sent

TAGS = [kind.__name__ for kind in Record.__subclasses__()]
atoms = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text(max_size=5)
any_values = st.recursive(
    atoms
    | st.integers()
    | st.binary()
    | st.complex_numbers()
    | st.dates()
    | st.decimals()
    | st.frozensets(st.integers()),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=8,
).map(to_value)
forged = st.recursive(
    atoms | st.binary(max_size=3),
    lambda inner: st.builds(lambda tag, fields: [tag, *fields], st.sampled_from(TAGS), st.lists(inner, max_size=3)),
    max_leaves=8,
)


def framed(data):
    return len(data).to_bytes(4, "big") + data


@given(st.binary() | st.binary().map(framed) | forged.map(lambda v: framed(msgspec.msgpack.encode(Outcome(v)))))
def test_any_bytes_give_plain_replies_or_a_stop(data):
    with suppress(Stopped):
        for reply, end in read_replies(data, 10_000):
            assert end <= len(data)
            assert not isinstance(reply, Outcome) or may_be_sent(reply.value, 10_000)


def test_a_deeply_nested_reply_is_a_stop():
    nested = msgspec.msgpack.encode(Outcome("X")).replace(b"\xa1X", b"\x92\xa4List\x91" * 10_000 + b"\x00")
    with pytest.raises(Stopped):
        list(read_replies(framed(nested), 100_000))


@pytest.fixture(scope="module")
def key():
    return load_key("decision-trees")


@given(
    value=any_values,
    line=st.integers(-(2**63), 2**63 - 1),
    fails=st.booleans(),
)
def test_any_checked_reply_can_be_judged_and_shown(key, value, line, fails):
    place = Place("solution.py", line)
    outcome = Outcome(value, Failure("exception", "E", "text", [place]) if fails else None)
    exercises = [exercise for exercise in key.exercises if isinstance(exercise, FunctionKey)]
    loaded = Loaded({name: Definition(place, line, "", False) for name in key.function_names})
    seen = Observation(loaded, {exercise.id: [outcome] * len(exercise.cases) for exercise in exercises})
    submission = Submission(student="s", main="solution.py", modules={"solution.py": [Cell("x = 1\n")]})
    result = whole_result(key, "s", "none", [judge_function(key, each, submission, seen, {}) for each in exercises])
    assert result.score < 20
    assert "</html>" in render_report(key, result)


def test_printing_counts_through_streams_that_were_kept_from_loading():
    with Capture():
        out, errors = sys.stdout, sys.stderr

    def greet():
        out.write("hello ")
        errors.write("a warning")
        sys.stdout.buffer.write("Zoë".encode())

    assert run_case(Routine("greet()", ["greet"], prints=True), {"greet": greet}, {}, {}).value == "hello Zoë"


def test_a_reply_that_came_with_the_childs_first_word_is_not_waited_for(tmp_path):
    with FileIO(tmp_path / "exchange", "w+") as exchange:

        def answer_at_once(_):
            assert not runner.has_begun, "nothing else will wake us"
            reply = msgspec.msgpack.encode(Loaded(printed="hello"))
            exchange.write(len(reply).to_bytes(4, "big") + reply)
            runner.has_begun = True
            return True

        runner = SimpleNamespace(start=len, wake=list, wait=answer_at_once, exchange=exchange, has_begun=False)
        runner.pid, runner.setup = 0, Setup([], 512, scratch=str(tmp_path))
        assert next(Child(runner, {}).ask(Calls([], []), 1000)).printed == "hello"
