"""Seeded properties of the edge between an instructor's tests and a student's code, with both ends in one process."""

import random
import sys
import threading
from collections import Counter, OrderedDict, deque
from functools import partial
from queue import SimpleQueue

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.bridge.handles import is_handle
from grader.bridge.messages import Message, encode
from grader.bridge.student import StudentEnd
from grader.kinds.suite.trusted import TrustedEnd

HASHABLE = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text(), st.binary()),
    *(st.fractions(), st.decimals(allow_nan=False), st.complex_numbers(allow_nan=False), st.uuids()),
    *(st.dates(), st.datetimes(), st.timedeltas(), st.times(), st.builds(range, st.integers(), st.integers())),
)
PLAIN = st.recursive(
    HASHABLE,
    lambda inner: st.one_of(
        *(st.lists(inner), st.tuples(inner, inner), st.lists(inner).map(deque), st.frozensets(st.integers())),
        *(st.dictionaries(st.text(), inner), st.dictionaries(st.integers(), inner).map(OrderedDict)),
        st.text().map(Counter),
    ),
    max_leaves=8,
)


class Halted(BaseException):
    pass


def halt(_):
    raise Halted


class Same:
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
    __hash__ = object.__hash__


class Secretive:
    """A test's object, as it might be handed to a student's code."""

    _answer = "secret"

    def public(self):
        return 1


def walk(thing, names):
    for name in names:
        thing = getattr(thing, name)
    return thing


FUNCTIONS = {"echo": lambda x: x, "append": lambda xs, x: xs.append(x), "same": Same, "walk": walk}


@pytest.fixture(autouse=True, scope="module")
def no_surroundings():
    class Unchanging:
        def __init__(self, _):
            self.news = list

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grader.kinds.suite.trusted.Surroundings", Unchanging)
        yield


@pytest.fixture(scope="module")
def student(no_surroundings):
    """Gives a handle to one of the student's functions, by name."""
    to_student, to_tests = SimpleQueue(), SimpleQueue()

    def from_student(data):
        to_tests.put(data)
        return to_student.get() or sys.exit()

    def from_tests(data):
        to_student.put(data)
        return to_tests.get(timeout=60)

    def serve():
        end = StudentEnd(from_student, {"__import__": lambda name, *_: FUNCTIONS[name]}, {})
        while data := to_student.get():
            to_tests.put(end.answer(*end.read(data)))

    thread = threading.Thread(target=serve)
    thread.start()
    end = TrustedEnd(from_tests, halt, "")
    end.begin(operators=[])
    yield partial(end.ask, "import")
    to_student.put(b"")
    thread.join()


@given(PLAIN)
def test_a_plain_value_comes_back_as_it_went(student, value):
    (back,) = student("echo")((value,))
    assert (back, type(back)) == (value, type(value))


@given(st.lists(PLAIN, max_size=3), PLAIN)
def test_a_change_to_an_argument_comes_back(student, items, item):
    wanted = [*items, item]
    student("append")(items, item)
    assert items == wanted


@given(PLAIN)
def test_a_handle_never_equals_a_plain_value(student, value):
    handle = student("same")()
    assert not (handle == value or value == handle or handle in [value] or [handle] == [value])
    for compare in (lambda: handle <= value, lambda: abs(handle - value) < 1, lambda: value in handle):
        with pytest.raises(TypeError):
            compare()


NAMES = ["public", "_answer", "__class__", "__dict__", "__self__", "__func__", "__globals__", "__init__", "__doc__"]
NAMES += ["__closure__", "gi_frame", "gi_code", "f_back", "f_locals", "mro", "__subclasses__", "__name__", "format"]


@given(st.sampled_from([Secretive(), Secretive, walk, (n for n in [1])]), st.lists(st.sampled_from(NAMES), max_size=4))
def test_only_public_attributes_of_what_a_test_hands_over_are_reached(student, thing, names):
    try:
        found = student("walk")(thing, names)
    except AttributeError:
        return
    is_allowed = found is thing or found is Secretive.public or getattr(found, "__func__", None) is Secretive.public
    is_students_own = is_handle(found) or is_handle(type(found)) or isinstance(found, type(type(student("echo"))))
    assert is_allowed or is_students_own or "secret" not in repr(found)
    assert found is not globals()


@pytest.mark.parametrize("name", ["_answer", "__class__", "__dict__", "__init__", "__reduce__", "__getattribute__"])
def test_a_forged_question_reaches_no_private_attribute(name):
    secret = Secretive()
    replies = []

    def forge(data):
        replies.append(msgspec.msgpack.decode(data))
        if len(replies) > 1:
            return encode(Message("return"))
        question = ["copy", "tuple", 0, [["known", 2], ["copy", "tuple", 0, [name]]]]
        return encode(Message("ask", "get", question))

    end = TrustedEnd(forge, halt, "")
    end.ask("set", None, secret)
    assert end.packer.unpack(["known", 2]) is secret
    assert (replies[1]["kind"], replies[1]["body"][3]) == ("raise", "AttributeError")


def damaged_messages(count, seed=0):
    values = [{1: (2.5, "é")}, {3}, range(4), KeyError(1), iter([]), Same(), deque([b"x"]), 10**30, Counter("a")]
    data = StudentEnd(halt, {}, {})._write(Message("return"), values)
    chance = random.Random(seed)
    for _ in range(count):
        damaged = bytearray(data)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(data))] = chance.randrange(256)
        yield bytes(damaged)


def test_a_damaged_message_is_read_or_halts_the_test():
    halts = 0
    for data in damaged_messages(2000):
        try:
            TrustedEnd(halt, halt, "").read(data)
        except Halted:
            halts += 1
    assert 0 < halts < 2000
