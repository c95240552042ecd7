from grader.assignments import load_assignment
from grader.authoring.verify import verify

REFERENCE = """def is_adult(age):
    return age >= 18

class Door:
    def open(self, key):
        if key is None:
            return "locked"
        return "open"
"""
TESTS = """from work import Door, is_adult
def test_child(): assert not is_adult(17)
def test_adult(): assert is_adult(40)
def test_door(): assert Door().open("k") == "open"
"""


def test_verify_says_what_the_tests_miss(make_suite):
    mistake = {"id": "strict", "change": {"in": "is_adult", "from": "age >= 18", "to": "age > 18"}, "hint": "h"}
    review = verify(load_assignment(make_suite(REFERENCE, {"work_test.py": TESTS}, {"mistakes": [mistake]})))
    found = [(each.where.rpartition("/")[2], each.message) for each in review.findings if each.weight == "finding"]
    assert (
        "work.py:2",
        "Wrong code passes every test. A test with `assert is_adult(18) == True` would catch it.",
    ) in found
    assert ("work.py:7", "No test runs this line, so code that gets it wrong passes them all.") in found
    assert "The mistake `strict` (`age > 18`) passes every test. Add one." in dict(found).values()
    assert "work.py:8" not in dict(found)


def test_a_line_that_runs_on_loading_is_not_said_never_to_run(make_suite):
    reference = "ages = [3, 40]\nages = [1, 20]\n"
    tests = "from work import ages\ndef test_ages(): assert ages == [1, 20]\n"
    review = verify(load_assignment(make_suite(reference, {"work_test.py": tests})))
    assert not [each for each in review.findings if "No test runs" in each.message]
