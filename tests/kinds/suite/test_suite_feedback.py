"""The repair search, rules and mistakes that are carried, for suites."""

import pytest
import yaml

from grader.assignments import load_key, public

RIGHT = """class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        if len(self.items) == 0:
            raise IndexError("empty")
        return self.items.pop()

def top_two(items):
    stack = Stack()
    for item in items:
        stack.push(item)
    return [stack.pop(), stack.pop()]

def password(user):
    return "swordfish"
"""
TESTS = """import pytest
from work import Stack, password
def test_one():
    stack = Stack()
    stack.push(3)
    assert stack.pop() == 3
def test_two():
    stack = Stack()
    stack.push(3)
    stack.push(4)
    assert (stack.pop(), stack.pop()) == (4, 3)
def test_three():
    stack = Stack()
    stack.push(5)
    stack.pop()
    with pytest.raises(IndexError): stack.pop()
def test_password(): assert len(password("al")) == 9
"""
QUEUE = {"in": "Stack.pop", "from": "self.items.pop()", "to": "self.items.pop(0)"}


@pytest.fixture(scope="module")
def folder(make_suite):
    second = {"id": "top", "title": "Top", "kind": "suite", "file": "work.py", "prompt": "", "tests": ["top.py"]}
    files = {
        "work_test.py": TESTS,
        "top.py": "from work import top_two\ndef test_top(): assert top_two([1, 2, 3]) == [3, 2]",
        "2-top.yaml": yaml.safe_dump(second | {"forbid": ["reversed"]}),
    }
    return make_suite(RIGHT, files, {"mistakes": [{"id": "queue", "change": QUEUE, "hint": "h"}]}, near_miss=0.5)


def test_the_search_points_to_a_slip_and_near_miss_credits_it(folder, grade):
    source = RIGHT.replace("len(self.items) == 0", "len(self.items) == 1")
    result = grade({"work.py": source}, folder, search=True)["exercises"]["work"]
    assert (result["repair"]["lines"], result["score"]) == ([9], 2)


def test_a_known_mistake_is_charged_once(folder, grade):
    results = grade({"work.py": RIGHT.replace("items.pop()", "items.pop(0)")}, folder, search=True)["exercises"]
    assert (results["work"]["mistakes"], results["work"]["score"]) == (["queue"], 3)
    assert (results["top"]["carried"], results["top"]["score"]) == (["work"], 1)


def test_a_broken_rule_loses_the_exercise(folder, grade):
    source = RIGHT + "def top_two(items): return list(reversed(items))[:2]"
    results = grade({"work.py": source}, folder, search=True)["exercises"]
    assert (results["work"]["score"], results["top"]["score"]) == (4, 0)


def test_a_handout_holds_no_answer_that_its_tests_do_not_spell_out(folder):
    plan = public(load_key(str(folder))).exercises[0].plan
    assert "wanted='4'" in repr(plan)
    assert "swordfish" not in repr(plan)


def test_a_name_in_the_prose_of_a_test_is_not_asked_for(make_suite, grade):
    reference = "def digits(n):\n    return str(n)\n\ndef size(n):\n    return len(digits(n))\n"
    files = {
        "size.txt": "It counts digits.\n\n>>> size(10)\n2\n",
        "work_test.py": "from work import *\ndef test_one():\n    assert size(1) == 1  # few digits\n",
    }
    folder = make_suite(reference, files, tests=list(files))
    assert "digits" not in load_key(str(folder)).starter["work.py"]
    assert "digits" not in grade({"work.py": "def size(n):\n    return 1\n"}, folder)["exercises"]["work"]["message"]


SHOP = """\
def tax(price):
    return price // 10

class Till:
    def __init__(self):
        self.taken = 0

    def ring(self, price):
        due = price + tax(price)
        self.taken += due

def sell(till, price):
    till.ring(price)
"""
TILL_TEST = """\
from work import Till
def test_it():
    till = Till()
    till.ring(30)
    assert till.taken == 33
"""


@pytest.fixture(scope="module")
def shop(make_suite):
    files = {
        "tax_test.py": "from work import tax\ndef test_tax(): assert tax(50) == 5",
        "till.py": TILL_TEST,
        "sell.py": TILL_TEST.replace("import Till", "import Till, sell").replace("till.ring(", "sell(till, "),
    }
    for place, name in enumerate(["till", "sell"], 2):
        spec = {"id": name, "title": name, "kind": "suite", "file": "work.py", "prompt": "", "tests": [f"{name}.py"]}
        files[f"{place}-{name}.yaml"] = yaml.safe_dump(spec)
    return make_suite(SHOP, files)


def test_a_class_that_serves_two_exercises_is_not_broken_for_one_of_them(shop, grade):
    source = SHOP.replace("till.ring(price)", "till.ring(price + tax(price))")
    assert grade({"work.py": source}, shop, search=True)["exercises"]["sell"]["repair"]["lines"] == [13]


def test_a_function_that_is_not_written_is_the_one_to_fix_first(shop, grade):
    results = grade({"work.py": SHOP.replace("return price // 10", "pass")}, shop, search=True)["exercises"]
    assert [results[name]["fix_first"] for name in ("work", "till", "sell")] == [[], ["work"], ["work"]]
    assert not any(result["look_at"] for result in results.values())
